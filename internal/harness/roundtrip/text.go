package roundtrip

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

// Text renders the report for a terminal, with what matters most first. It
// lists the values that are GKE's defaults only if asked to.
func (r Report) Text(defaults bool) string {
	var out strings.Builder
	out.WriteString("This is what gkeshim's provider does to an emulator. For the Google provider, use gkeshim explain.\n")
	for i, step := range r.Steps {
		fmt.Fprintf(&out, "\n== Step %d: %s\n\n%s\n", i+1, textfile.OneLine(step.File), step.verdict())
		step.write(&out, defaults)
	}
	return out.String()
}

func (s Step) verdict() string {
	switch {
	case s.Converged:
		return "Converged. The next plan is empty."
	case len(s.Errors) > 0:
		return "Refused."
	default:
		return "Did not converge."
	}
}

// unaffected says no more than a step without effects has shown.
func (s Step) unaffected() string {
	switch {
	case !s.hadNodes:
		return "there were none, as a run starts with an empty state"
	case len(s.Skipped)+len(s.Notes) > 0:
		return "not affected by what was run; see below for what was not"
	default:
		return "not affected"
	}
}

func (s Step) write(out *strings.Builder, defaults bool) {
	section := func(title string, lines []string, ifNone string) {
		if len(lines) == 0 && ifNone != "" && len(s.Errors) == 0 {
			fmt.Fprintf(out, "\n%s: %s\n", title, ifNone)
		}
		out.WriteString(textfile.Section(title, lines))
	}
	section("Errors", s.Errors, "")
	section("Next plan", planLines(s.NextPlan), "")
	section("Running nodes", effectLines(s.Effects), s.unaffected())
	section("Plan", planLines(s.Plan), "no changes")
	section("Requests", requestLines(s.Requests), "none")
	section("Warnings", strings.FieldsFunc(strings.Join(s.Warnings, "\n"), func(r rune) bool { return r == '\n' }), "")
	section("GKE holds, among the rest", grouped(s.Held, func(held jsontree.Object) map[string]string { return jsontree.Leaves(held) }), "")
	section("In state as effective_taints", taintLines(s.EffectiveTaints), "")
	section("In state from an earlier step, no longer written", grouped(s.Kept, Values.leaves), "")
	if lines := grouped(s.Defaults, Values.leaves); defaults {
		section("In state as GKE's defaults", lines, "")
	} else if len(lines) > 0 {
		out.WriteString("\nThe state also has GKE's defaults, which --defaults lists.\n")
	}
	section("Notes", s.Notes, "")
	section("Skipped, as the library does not cover them", s.Skipped, "")
}

func effectLines(effects []Effect) []string {
	var lines []string
	for _, e := range effects {
		lines = append(lines, e.String())
	}
	return lines
}

func taintLines(pools map[string]jsontree.List) []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(pools)) {
		lines = append(lines, name)
		for _, taint := range pools[name] {
			part := func(name string) string { return jsontree.Get[string](taint, name) }
			lines = append(lines, "  "+part("key")+"="+part("value")+":"+part("effect"))
		}
	}
	return lines
}

func planLines(changes []Change) []string {
	var lines []string
	for _, c := range changes {
		heading := string(c.Action) + " " + c.Address
		if len(c.ReplacedFor) > 0 {
			heading += ", because of " + strings.Join(c.ReplacedFor, ", ")
		}
		lines = append(lines, heading)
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
