// Package acceptance holds the tests that span the library, the reference
// provider and the emulator: scenarios, round trips, properties, upgrades and
// real clients.
package acceptance
