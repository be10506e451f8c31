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
	before      jsontree.Node
	differences []inspect.Difference
}

func newChange(action, address string, before, after jsontree.Node) change {
	c := change{action: action, address: address, name: jsontree.Get[string](after, "name"), before: before}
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

var (
	inlinePool = regexp.MustCompile(`^node_pool\.[0-9]+\.`)
	inBlock    = regexp.MustCompile(`^(.*\.[0-9]+)\.[^.]+$`)
)

// planLines lists a plan. A scenario must not break whenever its provider gains a
// Computed attribute or learns to plan one, so a line is optional if it only follows
// from another. Terraform compares inline pools by position, so where a position loses
// its pool or gets another's, every attribute follows from the change of name. The others
// are a read-only attribute, a value that becomes unknown, and a zero in a new block.
func planLines(changes []change, readOnly func(address, path string) bool) []line {
	var listed []line
	for _, c := range slices.SortedFunc(slices.Values(changes), func(a, b change) int { return strings.Compare(a.heading(), b.heading()) }) {
		listed = append(listed, line{text: c.heading()})
		newNames := c.shiftedPositions()
		for _, d := range c.differences {
			position := inlinePool.FindString(d.Path)
			newName, shifted := newNames[position]
			follows := shifted && d.Path != position+"name"
			listed = append(listed, line{
				text: "  " + d.String(),
				optional: func() bool {
					return follows || string(d.After) == jsontree.Format(inspect.Unknown) || c.isZeroInNewBlock(d) || readOnly(c.address, d.Path)
				},
				unrecorded: follows && newName == "null",
			})
		}
	}
	return listed
}

// shiftedPositions returns the new name at each position that loses its pool, or gets one from another position.
func (c change) shiftedPositions() map[string]string {
	renamed, left := map[string]inspect.Difference{}, map[string]bool{}
	for _, d := range c.differences {
		if position := inlinePool.FindString(d.Path); position != "" && d.Path == position+"name" {
			renamed[position], left[string(d.Before)] = d, string(d.Before) != "null"
		}
	}
	newNames := map[string]string{}
	for position, d := range renamed {
		if left[string(d.Before)] || left[string(d.After)] {
			newNames[position] = string(d.After)
		}
	}
	return newNames
}

func (c change) isZeroInNewBlock(d inspect.Difference) bool {
	block := inBlock.FindStringSubmatch(d.Path)
	return block != nil && inspect.Empty(string(d.After)) && jsontree.At(c.before, block[1]) == nil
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
