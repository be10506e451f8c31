package roundtrip

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/container/containertest/scenario"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// draft is what a run leaves for a scenario.
type draft struct {
	// configs has each step's resources, as they were evaluated.
	configs []func() []byte
	// arguments are the provider's.
	arguments string
	// standIns are the clusters that the run supplied.
	standIns jsontree.List
	// sensitive means that some configuration had a sensitive value.
	sensitive bool
}

// Scenario returns the run as a scenario that stands alone, given how the emulator was set up. It is run once more,
// to record what it does. A scenario that fails, as one that does not converge must, comes with the reason.
func (r Report) Scenario(ctx context.Context, dialects []containertest.Dialect, seeds jsontree.List) ([]byte, error) {
	if r.draft.sensitive {
		return nil, errors.New("the configuration has sensitive values, which a scenario would show; use a copy with harmless ones that are not marked sensitive")
	}
	archive := &txtar.Archive{Comment: []byte("Saved by gkeshim roundtrip. Say here what it shows.\n")}
	add := func(name, text string) {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(text)})
	}
	if len(dialects) > 0 {
		add("dialects", strings.Trim(fmt.Sprint(dialects), "[]"))
	}
	add("seed.json", jsontree.Format(append(append(jsontree.List{}, seeds...), r.draft.standIns...)))
	add("provider", r.draft.arguments)
	for i, config := range r.draft.configs {
		add(fmt.Sprintf("%d.tf", i+1), string(config()))
	}
	text, err := scenario.Runner{New: provider.New}.Record(ctx, txtar.Format(archive))
	if text == nil {
		return nil, err
	}
	recorded := txtar.Parse(text).Files
	for i, step := range r.Steps {
		refused := slices.ContainsFunc(recorded, func(f txtar.File) bool { return f.Name == fmt.Sprintf("%d.error", i+1) })
		if refused != (len(step.Errors) > 0) {
			return nil, fmt.Errorf("step %d would end otherwise in a scenario, which has only the GKE resources as they were evaluated", i+1)
		}
	}
	return text, err
}
