// Package benchmark measures the library against handwritten code.
// docs/performance.md has the figures and the commands.
package benchmark
