package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

// Report is the output of `gkeshim replay --json`. Its field names are a promise.
type Report struct {
	Exchanges int `json:"exchanges"`
	// Shown has the dialects that bring the emulator closer to the log, and RuledOut
	// those that take it further away. The log says nothing of the others.
	Shown    []Verdict `json:"shown"`
	RuledOut []Verdict `json:"ruled_out"`
	// Differences are what is left with the dialects that are shown.
	Differences []Difference `json:"differences"`
	Notes       []string     `json:"notes"`
}

// Verdict is a dialect, and the first difference that comes of being wrong about it.
type Verdict struct {
	Dialect  containertest.Dialect `json:"dialect"`
	Evidence Difference            `json:"evidence"`
}

// verdict takes two replays, of which the first is the worse.
func verdict(dialect containertest.Dialect, worse, better []Difference) Verdict {
	return Verdict{dialect, worse[slices.IndexFunc(worse, func(d Difference) bool { return !slices.Contains(better, d) })]}
}

// closer sorts the replay that differs less first. One call with another outcome outweighs any number of fields.
func closer(a, b []Difference) int {
	outcomes := func(list []Difference) int {
		return len(slices.DeleteFunc(slices.Clone(list), func(d Difference) bool { return d.Path != "" }))
	}
	return cmp.Or(cmp.Compare(outcomes(a), outcomes(b)), cmp.Compare(len(a), len(b)))
}

// Run finds the dialects that fit the recording best, and notes the result in the recording.
func (r *Recording) Run(ctx context.Context) (Report, error) {
	report := Report{Exchanges: len(r.Exchanges), Shown: []Verdict{}, Notes: append([]string{}, r.notes...)}
	r.Dialects = []containertest.Dialect{}
	var err error
	if report.Differences, err = r.Compare(ctx); err != nil {
		return report, err
	}
	// One dialect can hide or stand in for another, so the best is taken first, and the rest are tried again.
	for {
		report.RuledOut = []Verdict{}
		var best containertest.Dialect
		least := report.Differences
		for _, d := range containertest.Dialects() {
			if slices.Contains(r.Dialects, d) {
				continue
			}
			switch found, err := r.Compare(ctx, append(slices.Clone(r.Dialects), d)...); {
			case err != nil:
				return report, err
			case closer(found, least) < 0:
				best, least = d, found
			case closer(found, report.Differences) > 0:
				report.RuledOut = append(report.RuledOut, verdict(d, found, report.Differences))
			}
		}
		if best == "" {
			r.Differences = Lines(report.Differences)
			return report, nil
		}
		r.Dialects, report.Shown = append(r.Dialects, best), append(report.Shown, verdict(best, report.Differences, least))
		report.Differences = least
	}
}

// Lines words a list as a report or a recording has it.
func Lines[T fmt.Stringer](items []T) []string {
	lines := []string{}
	for _, item := range items {
		lines = append(lines, item.String())
	}
	return lines
}

func (v Verdict) String() string { return fmt.Sprintf("%s (%v)", v.Dialect, v.Evidence) }

// Text renders the report for a terminal.
func (r Report) Text() string {
	return fmt.Sprintf("Calls replayed: %d. Differences: %d. Dialects settled: %d.\n", r.Exchanges, len(r.Differences), len(r.Shown)+len(r.RuledOut)) +
		textfile.Section("Notes", r.Notes) +
		textfile.Section("The emulator differs", Lines(r.Differences)) +
		textfile.Section("Dialects that the log shows, with what differs without each", Lines(r.Shown)) +
		textfile.Section("Dialects that the log rules out, with what differs under each", Lines(r.RuledOut))
}
