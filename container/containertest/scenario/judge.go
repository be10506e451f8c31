package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// judge compares outcomes with the script, or with update rewrites the script.
// It stops at the first step that fails, since later ones follow from it.
func (r Runner) judge(s *script, outcomes []*outcome) []string {
	// A large provider is slow to build, and most scenarios never need it here.
	provider := sync.OnceValue(r.Provider)
	for i, o := range outcomes {
		j := judge{script: s, step: i + 1, update: r.Update}
		j.messages("error", o.errors)
		j.messages("warning", o.warnings)
		if o.planned {
			j.whole("plan", strings.Join(o.plan, ""))
		} else {
			j.whole("plan", "refused\n")
		}
		j.whole("sent", strings.Join(o.sent, ""))
		j.facts("held", o.held, inAPI)
		j.facts("state", o.state, func(f fact) bool { return inSchema(provider(), f) })
		if len(o.next) > 0 {
			j.failf("the next plan is not empty:\n%s", strings.Join(o.next, ""))
		}
		if len(j.failures) > 0 {
			return j.failures
		}
	}
	return nil
}

type judge struct {
	*script
	step     int
	update   bool
	failures []string
}

func (j *judge) failf(format string, args ...any) {
	j.failures = append(j.failures, fmt.Sprintf("step %d: ", j.step)+fmt.Sprintf(format, args...))
}

func (j *judge) messages(kind string, messages []string) {
	want, expected := j.section(name(j.step, kind))
	got := strings.Join(strings.Fields(strings.Join(messages, " ")), " ")
	switch {
	case !expected && got != "":
		j.failf("unexpected %s: %s", kind, got)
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

func (j *judge) whole(kind, got string) {
	want, expected := j.section(name(j.step, kind))
	same := slices.Equal(lines(want), lines(got))
	switch {
	case j.update && (!same || !expected):
		j.set(name(j.step, kind), got)
	case expected && !same:
		j.failf("%s differs (-want +got):\n%s", kind, cmp.Diff(strings.Join(lines(want), "\n")+"\n", strings.Join(lines(got), "\n")+"\n"))
	}
}

func (j *judge) facts(kind string, subjects map[string]jsontree.Node, possible func(fact) bool) {
	text, expected := j.section(name(j.step, kind))
	var rewritten strings.Builder
	for line := range strings.Lines(text) {
		facts, _ := parseFacts(line) // parse has checked them
		for _, want := range facts {
			subject, exists := subjects[want.subject]
			got := fact{want.subject, want.path, jsontree.Format(jsontree.At(subject, want.path))}
			switch {
			case !exists && want.path != "":
				j.failf("%s: there is no %s, only %q", kind, want.subject, slices.Sorted(maps.Keys(subjects)))
			case got.value == "null" && !possible(got):
				j.failf("%s: %s can have nothing at %s; check its spelling and indexes", kind, want.subject, want.path)
			case got != want && j.update:
				line = got.String() + "\n"
			case got != want:
				j.failf("%s %s %s:\n  want %s\n   got %s", kind, want.subject, want.path, want.value, got.value)
			}
		}
		rewritten.WriteString(line)
	}
	if kind == "held" && len(lines(text)) == 0 {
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
