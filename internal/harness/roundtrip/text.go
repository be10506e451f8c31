package roundtrip

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// Text renders the report for a terminal.
func (r Report) Text() string {
	var out strings.Builder
	for i, step := range r.Steps {
		if i > 0 {
			out.WriteString("\n")
		}
		fmt.Fprintf(&out, "== Step %d: %s\n", i+1, step.File)
		step.write(&out)
	}
	return out.String()
}

func (s Step) write(out *strings.Builder) {
	section := func(title string, lines []string, ifNone string) {
		if len(lines) > 0 {
			fmt.Fprintf(out, "\n%s:\n  %s\n", title, strings.Join(lines, "\n  "))
		} else if ifNone != "" && len(s.Errors) == 0 {
			fmt.Fprintf(out, "\n%s: %s\n", title, ifNone)
		}
	}
	section("Skipped, as the library does not cover them", s.Skipped, "")
	section("Notes", s.Notes, "")
	section("Plan", planLines(s.Plan), "no changes")
	section("Requests", requestLines(s.Requests), "none")
	section("GKE holds", grouped(s.Held, func(held jsontree.Object) map[string]string { return jsontree.Leaves(held) }), "")
	section("In state as GKE's defaults", grouped(s.Defaults, Values.leaves), "")
	section("In state from an earlier step, no longer written", grouped(s.Kept, Values.leaves), "")
	section("Warnings", s.Warnings, "")
	section("Errors", s.Errors, "")
	section("Next plan", planLines(s.NextPlan), "empty")
	switch {
	case s.Converged:
		out.WriteString("\nConverged.\n")
	case len(s.Errors) > 0:
		out.WriteString("\nRefused.\n")
	default:
		out.WriteString("\nDid not converge.\n")
	}
}

func planLines(changes []Change) []string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, string(c.Action)+" "+c.Address)
		for _, d := range c.Changes {
			if c.Action == driver.Update {
				lines = append(lines, "  "+d.String())
			} else {
				lines = append(lines, "  "+d.Path+" = "+string(d.After))
			}
		}
	}
	return lines
}

func requestLines(requests []Request) []string {
	var lines []string
	for _, r := range requests {
		lines = append(lines, r.Method+" "+r.Path)
		if r.Body != nil {
			lines = append(lines, "  "+jsontree.Format(r.Body))
		}
	}
	return lines
}

func (v Values) leaves() map[string]string {
	leaves := make(map[string]string, len(v))
	for path, value := range v {
		leaves[path] = string(value)
	}
	return leaves
}

// grouped lists leaves under the name of their resource.
func grouped[T any](groups map[string]T, leavesOf func(T) map[string]string) []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		leaves := leavesOf(groups[name])
		if len(leaves) > 0 {
			lines = append(lines, name)
		}
		for _, path := range slices.Sorted(maps.Keys(leaves)) {
			lines = append(lines, "  "+path+" = "+leaves[path])
		}
	}
	return lines
}
