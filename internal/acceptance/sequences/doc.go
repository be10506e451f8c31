// Package sequences has no code but its tests, which put a resource through
// random sequences of edits, imports, faults and other people's changes, and
// check the eight rules after every step.
package sequences
