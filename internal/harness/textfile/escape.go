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

// OneLine keeps a name from a file from passing for a line of a report.
func OneLine(text string) string { return strings.ReplaceAll(text, "\n", `\n`) }

// Section returns indented lines under a title, or nothing if there are none.
func Section(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("\n" + title + ":\n")
	for _, line := range lines {
		out.WriteString("  " + OneLine(line) + "\n")
	}
	return out.String()
}

// Shorten cuts a value that would fill a screen. A report's JSON has it whole.
func Shorten(value string) string {
	const longest = 300
	if len(value) <= longest {
		return value
	}
	return strings.ToValidUTF8(value[:longest], "") + "..."
}
