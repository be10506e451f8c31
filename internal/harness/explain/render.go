package explain

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

// style is how a report's parts are written. Each format takes one string.
type style struct {
	heading, change, detail string
	// literal keeps text from a plan from being taken for anything else.
	literal func(string) string
	// room is the length at which the report stops listing changes, or 0.
	room int
}

// Text renders the report for a terminal.
func (r Report) Text() string {
	return r.render(style{heading: "%s:\n", change: "  %s\n", detail: "    %s\n", literal: textfile.OneLine})
}

// Markdown renders the report for a pull request's comment, within the 65,536 characters that GitHub takes.
func (r Report) Markdown() string {
	return r.render(style{heading: "#### %s\n\n", change: "- %s\n", detail: "  - %s\n", literal: codeSpan, room: 60000})
}

var backticks = regexp.MustCompile("`+")

// codeSpan puts text between more backticks than it has in a row. Markup, HTML and mentions do nothing there.
func codeSpan(text string) string {
	text = textfile.Escape(textfile.OneLine(text))
	fence := ""
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run)
	}
	if fence != "" || strings.TrimSpace(text) != text || text == "" {
		text = " " + text + " "
	}
	return fence + "`" + text + "`" + fence
}

func (r Report) render(s style) string {
	var out strings.Builder
	if len(r.Changes) == 0 {
		out.WriteString("The plan changes no cluster or node pool.\n")
	}
	for i, c := range r.Changes {
		text := c.render(s)
		if i == 0 || r.Changes[i-1].Effect != c.Effect {
			phrase := c.Effect.Phrase()
			text = strings.Repeat("\n", min(i, 1)) + fmt.Sprintf(s.heading, strings.ToUpper(phrase[:1])+phrase[1:]) + text
		}
		if s.room > 0 && out.Len()+len(text) > s.room {
			fmt.Fprintf(&out, "\nThere is no room for %d more, of which the worst is: %s.\n", len(r.Changes)-i, c.Effect.Phrase())
			break
		}
		out.WriteString(text)
	}
	if r.OtherChanges > 0 {
		fmt.Fprintf(&out, "\nChanges to other kinds of resource, which are not explained: %d.\n", r.OtherChanges)
	}
	return out.String()
}

func (c Change) render(s style) string {
	var out strings.Builder
	fmt.Fprintf(&out, s.change, s.literal(c.Resource)+" ("+s.literal(c.Address)+")")
	for _, cause := range c.Causes {
		line := s.literal(cause.Path + ": " + textfile.Shorten(string(cause.Before)) + " -> " + textfile.Shorten(string(cause.After)))
		if cause.OnlySpelling {
			line += " (only a spelling)"
		}
		fmt.Fprintf(&out, s.detail, line)
	}
	for _, note := range c.Notes {
		fmt.Fprintf(&out, s.detail, note)
	}
	return out.String()
}
