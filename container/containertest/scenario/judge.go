package scenario

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// judge compares outcomes with the script, or with Update rewrites the script.
// It stops at the first step that fails, since later ones follow from it.
func (r Runner) judge(s *script, outcomes []*outcome) []string {
	provider, err := r.open(context.Background(), s)
	if err != nil {
		return []string{err.Error()}
	}
	readOnly := func(address, path string) bool { return isReadOnly(provider, address, path) }
	for i, o := range outcomes {
		j := judge{script: s, step: i + 1, update: r.Update, overwriteEmpty: r.OverwriteEmpty}
		j.messages("error", o.errors, o.errors)
		j.defaultSeed(o)
		j.warnings(o)
		if o.planned {
			j.whole("plan", planLines(o.plan, readOnly))
		} else {
			j.whole("plan", requiredLines("refused"))
		}
		j.whole("sent", requiredLines(strings.Join(o.sent, "")))
		j.facts("held", o.held, inAPI)
		j.facts("state", o.state, func(f fact) bool { return inSchema(provider, f) })
		if len(o.next) > 0 {
			j.failf("the next plan is not empty:\n%s", recording(planLines(o.next, readOnly)))
		}
		if len(j.failures) > 0 {
			return j.failures
		}
	}
	return nil
}

type judge struct {
	*script
	step                   int
	update, overwriteEmpty bool
	failures               []string
}

func (j *judge) failf(format string, args ...any) {
	j.failures = append(j.failures, fmt.Sprintf("step %d: ", j.step)+fmt.Sprintf(format, args...))
}

// defaultSeed explains an error that comes from a cluster which the scenario never mentions.
func (j *judge) defaultSeed(o *outcome) {
	_, seeded := j.section("seed.json")
	createsC := slices.ContainsFunc(o.plan, func(c change) bool {
		return c.action == "create" && c.name == "c" && strings.Contains(c.address, "_cluster.")
	})
	if len(j.failures) > 0 && createsC && !seeded {
		j.failf(`the default seed already has a cluster named "c"; give yours another name, or add a seed.json section that holds []`)
	}
}

func (j *judge) warnings(o *outcome) {
	want, checked := j.section(name(j.step, "plan-warning"))
	switch {
	case !checked:
		// Without a section of their own, the plan's warnings may be expected as the step's.
		j.messages("warning", o.applyWarnings, slices.Concat(o.planWarnings, o.applyWarnings))
		return
	case len(lines(want)) > 0:
		j.messages("plan-warning", nil, o.planWarnings)
	case len(o.planWarnings) > 0:
		j.failf("unexpected plan-warning: %s", squeeze(strings.Join(o.planWarnings, " ")))
	}
	j.messages("warning", o.applyWarnings, o.applyWarnings)
}

// messages looks for a section's lines in all. Without the section, it requires unwanted to be empty.
func (j *judge) messages(kind string, unwanted, all []string) {
	want, expected := j.section(name(j.step, kind))
	got := squeeze(strings.Join(all, " "))
	switch {
	case !expected && len(unwanted) > 0:
		j.failf("unexpected %s: %s", kind, squeeze(strings.Join(unwanted, " ")))
	case expected && got == "":
		j.failf("there was no %s", kind)
	default:
		for _, part := range lines(want) {
			if !strings.Contains(got, part) {
				j.failf("the %s lacks %q: %s", kind, part, got)
			}
		}
	}
}

func (j *judge) whole(kind string, got []line) {
	text, expected := j.section(name(j.step, kind))
	want := lines(text)
	if expected && satisfies(want, got) || !expected && !j.update {
		return
	}
	// An empty section says that nothing may happen, which is what most regressions break.
	guarded := expected && len(want) == 0 && !j.overwriteEmpty
	if j.update && !guarded {
		j.set(name(j.step, kind), recording(got))
		return
	}
	for i := range got {
		got[i].unrecorded = got[i].optional != nil && got[i].optional() && !slices.Contains(want, squeeze(got[i].text))
	}
	j.failf("%s differs (-want +got):\n%s", kind, lineDiff(text, recording(got)))
	if j.update {
		j.failf("an update does not fill the empty section %s; if the change is right, delete the section or set Runner.OverwriteEmpty", name(j.step, kind))
	}
}

func (j *judge) facts(kind string, subjects map[string]jsontree.Node, possible func(fact) bool) {
	section, expected := j.section(name(j.step, kind))
	var rewritten strings.Builder
	for text := range strings.Lines(section) {
		facts, _ := parseFacts(text) // parse has checked them
		for _, want := range facts {
			subject, exists := subjects[want.subject]
			value, absent := valueAt(subject, want.path)
			got := fact{want.subject, want.path, jsontree.Format(value)}
			switch {
			case !exists && want.path != "":
				j.failf("%s: there is no %s, only %q", kind, want.subject, slices.Sorted(maps.Keys(subjects)))
			case absent && !possible(got):
				j.failf("%s: %s can have nothing at %s; check its spelling and indexes", kind, want.subject, want.path)
			case got != want && j.update:
				text = got.String() + "\n"
			case got != want:
				j.failf("%s %s %s:\n  want %s\n   got %s", kind, want.subject, want.path, want.value, got.value)
			}
		}
		rewritten.WriteString(text)
	}
	if kind == "held" && len(lines(section)) == 0 {
		for _, resource := range slices.Sorted(maps.Keys(subjects)) {
			leaves := jsontree.Leaves(inspect.Covered(resource, subjects[resource]))
			for _, path := range slices.Sorted(maps.Keys(leaves)) {
				rewritten.WriteString(fact{resource, path, leaves[path]}.String() + "\n")
			}
		}
	}
	if j.update && expected {
		j.set(name(j.step, kind), rewritten.String())
	}
}
