// Package patches tests what a fork's own rows can say.
package patches
