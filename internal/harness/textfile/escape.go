package textfile

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Escape makes text safe for a terminal. Control characters other than the line
// feed, and invisible ones such as those that reverse the direction of writing,
// become escapes. They are JSON's, so that JSON keeps its meaning.
func Escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
