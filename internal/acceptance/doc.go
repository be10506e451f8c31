// Package acceptance holds the tests that span the library, the reference
// provider and the emulator: scenarios, upgrades and real clients.
package acceptance
