package scenario

import (
	"context"
	"errors"
	"regexp"
	"strings"
)

// place is what the in-process engine puts before a provider's message, and Terraform does not.
var place = regexp.MustCompile(`(?m)^(\d+\.tf:\d+: )?\w+_\w+\.[\w-]+: `)

// Record runs a scenario in process, and returns it with each step's plan,
// requests, errors and warnings as its expectations. If the result would still
// fail, as when a step does not converge, it comes with an error that says why.
func (r Runner) Record(ctx context.Context, scenario []byte) ([]byte, error) {
	s, err := parse(scenario)
	if err != nil {
		return nil, err
	}
	gke, err := s.start()
	if err != nil {
		return nil, err
	}
	defer gke.Close()
	outcomes, err := r.inProcess(ctx, s, gke)
	if err != nil {
		return nil, err
	}
	for i, o := range outcomes {
		for kind, messages := range map[string][]string{"error": o.errors, "warning": o.applyWarnings} {
			if len(messages) > 0 {
				s.set(name(i+1, kind), place.ReplaceAllString(strings.Join(messages, "\n"), "")+"\n")
			}
		}
	}
	r.Update, r.OverwriteEmpty = true, true
	if failures := r.judge(s, outcomes); failures != nil {
		err = errors.New(strings.Join(failures, "\n"))
	}
	return s.format(), err
}
