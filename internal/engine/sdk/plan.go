package sdk

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// checkPlan does the part of validation and planning that needs the state.
func checkPlan(m Mount, resource *schema.Resource) schema.CustomizeDiffFunc {
	return func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		if d.Id() != "" && (len(d.GetChangedKeysPrefix("")) == 0 || replaces(resource, d)) {
			return nil // a replacement is planned again, as a new resource
		}
		var problems []error
		r := NewReader(d)
		for _, path := range r.occurrences(m) {
			in := r.forPlan(m.Resource, path)
			stage := meaning.Planning
			if in.Config.State != meaning.Known {
				stage = meaning.PlanningUnsure
			}
			if in.IgnoreUnsureNodeConfig() {
				_ = d.Clear(topology.NodeConfigAttribute) // Install has made sure that it is Computed
			}
			findings, forced := r.validate(in, stage), []string(nil)
			if d.Id() != "" {
				clearUnreadOutputs(in, d)
				forced = forceNew(in, d)
			}
			for _, f := range findings {
				// A replacement is checked again as a new resource, so the old one's state
				// can refuse only the change that forces it.
				if forced == nil || slices.ContainsFunc(forced, func(path string) bool { return strings.HasPrefix(path+".", f.Path+".") }) {
					problems = append(problems, f.Err)
				}
			}
			if d.Id() != "" {
				problems = append(problems, in.CheckDefaultPool(), checkIdleNodeConfig(in, d, errors.Join(problems...) != nil))
			} else if !r.CopiesState() {
				problems = append(problems, in.CheckNewCluster())
			}
		}
		return errors.Join(problems...)
	}
}

// replaces reports whether one of the provider's top-level scalars replaces the resource.
func replaces(r *schema.Resource, d *schema.ResourceDiff) bool {
	for name, s := range r.SchemaMap() {
		if s.ForceNew && s.Elem == nil && len(d.GetChangedKeysPrefix(name)) > 0 {
			return true
		}
	}
	return false
}

// clearUnreadOutputs drops the "known after apply" that the SDK plans for a list
// which the state lacks: because it is older, or because a bridge drops empty lists.
func clearUnreadOutputs(in *topology.Intent, d *schema.ResourceDiff) {
	paths := []string{topology.UndeclaredAttribute}
	for site := range in.Root().All() {
		for _, row := range site.Row.Fields {
			if row.Mode == meaning.Output && !row.Type.Scalar() && site.Prior.State == meaning.Known && !in.Moved[site.Pool] {
				paths = append(paths, meaning.Join(site.Path, row.Name))
			}
		}
	}
	changed := map[string]bool{}
	for _, key := range d.GetChangedKeysPrefix("") {
		changed[key] = true
	}
	for _, path := range paths {
		if changed[path+".#"] || changed[path+".%"] {
			_ = d.Clear(path) // it fails only for an attribute that is not ours
		}
	}
}

// checkIdleNodeConfig refuses an edit to a cluster's node_config once the default pool is
// gone. It goes by the diff, so that it covers the provider's own attributes too.
func checkIdleNodeConfig(in *topology.Intent, d *schema.ResourceDiff, refused bool) error {
	site, ok := in.NodeConfig()
	if !ok || !in.Record.DefaultPoolGone() {
		return nil
	}
	if keys := d.GetChangedKeysPrefix(site.Row.Name); len(keys) > 0 && !refused {
		return topology.EditWithoutDefaultPool(strings.TrimRight(slices.Min(keys), ".#%"))
	}
	return nil
}

// forceNew plans a replacement if a ForceNew row changes in meaning, in the
// resource or in an inline pool that is found by its name. It returns those rows' paths.
func forceNew(in *topology.Intent, d *schema.ResourceDiff) (forced []string) {
	paths := in.Replacements(in.Root())
	for _, pool := range in.PlannedPools() {
		if pool.Prior.State == meaning.Known {
			paths = append(paths, in.Replacements(pool)...)
		}
	}
	for _, path := range paths {
		// A moved pool's value may equal the one that its position had, and then there
		// is no key to mark. The next plan shows the change.
		for _, key := range d.GetChangedKeysPrefix(path) {
			// The flag on a list covers only its length, so it goes on each step down to the key.
			for end := len(path); end <= len(key); end++ {
				// ForceNew fails only for a step that does not change.
				if (end == len(key) || key[end] == '.') && d.ForceNew(key[:end]) == nil {
					forced = append(forced, path)
				}
			}
		}
	}
	return forced
}
