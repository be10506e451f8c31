package scenario

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// change is what a plan does to one resource.
type change struct {
	action, address string
	// name is the planned value of the attribute of that name.
	name        string
	differences []inspect.Difference
}

func newChange(action, address string, before, after jsontree.Node) change {
	c := change{action: action, address: address, name: jsontree.Get[string](after, "name")}
	if action == "update" {
		c.differences = inspect.Differences(before, after)
	}
	return c
}

func (c change) heading() string { return c.action + " " + c.address }

// line is one line of a plan or sent section.
type line struct {
	text string
	// optional reports whether a scenario may leave the line out. It is nil for a required line.
	optional func() bool
	// unrecorded keeps the line out of what Update writes.
	unrecorded bool
}

var inlinePool = regexp.MustCompile(`^node_pool\.[0-9]+\.`)

// planLines lists a plan. A scenario must not break whenever its provider gains
// a Computed attribute, so two kinds of line are optional. Terraform compares
// inline pools by position, so where a position loses its pool, every attribute
// shows a change that follows from the change of name. And the change of a
// read-only attribute follows from that of one which the user writes.
func planLines(changes []change, readOnly func(address, path string) bool) []line {
	var listed []line
	for _, c := range slices.SortedFunc(slices.Values(changes), func(a, b change) int { return strings.Compare(a.heading(), b.heading()) }) {
		listed = append(listed, line{text: c.heading()})
		newNames := map[string]string{}
		for _, d := range c.differences {
			if position := inlinePool.FindString(d.Path); position != "" && d.Path == position+"name" && string(d.Before) != "null" {
				newNames[position] = string(d.After)
			}
		}
		for _, d := range c.differences {
			position := inlinePool.FindString(d.Path)
			newName, vacated := newNames[position]
			follows := vacated && d.Path != position+"name"
			listed = append(listed, line{
				text:       "  " + d.String(),
				optional:   func() bool { return follows || readOnly(c.address, d.Path) },
				unrecorded: follows && newName == "null",
			})
		}
	}
	return listed
}

func requiredLines(text string) []line {
	var listed []line
	for one := range strings.Lines(text) {
		listed = append(listed, line{text: strings.TrimSuffix(one, "\n")})
	}
	return listed
}

// recording returns the text that Update writes.
func recording(got []line) string {
	var text strings.Builder
	for _, l := range got {
		if !l.unrecorded {
			text.WriteString(l.text + "\n")
		}
	}
	return text.String()
}

// satisfies reports whether want has every required line of got, in order, and no line that got lacks.
func satisfies(want []string, got []line) bool {
	for _, l := range got {
		if len(want) > 0 && want[0] == squeeze(l.text) {
			want = want[1:]
		} else if l.optional == nil || !l.optional() {
			return false
		}
	}
	return len(want) == 0
}
