package scenario

import (
	"maps"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// outcome is what a step did, in the same form from either engine.
type outcome struct {
	// planned is false if the plan was refused.
	planned     bool
	plan, next  []change
	sent        []string
	held, state map[string]jsontree.Node
	errors      []string
	// planWarnings came before the apply, and applyWarnings from it.
	planWarnings, applyWarnings []string
}

// observe notes what the emulator received and now holds.
func (o *outcome) observe(gke *containertest.Server) {
	o.held = inspect.Held(gke.Emulator)
	for _, r := range inspect.Writes(gke.Emulator) {
		_, path, _ := strings.Cut(r.Path, "/clusters")
		text := r.Method + " clusters" + path + "\n"
		body, _ := jsontree.Parse(r.Body) // a DELETE has none
		leaves := jsontree.Leaves(body)
		for _, leaf := range slices.Sorted(maps.Keys(leaves)) {
			if leaf != "etag" && leaf != "update.etag" {
				text += "  " + leaf + " = " + leaves[leaf] + "\n"
			}
		}
		o.sent = append(o.sent, text)
	}
	if len(o.plan) > 1 {
		// Terraform applies resources in parallel.
		slices.Sort(o.sent)
	}
}
