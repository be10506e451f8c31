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

// checkPlan does the part of validation and planning that needs the state, where the wrapper does not.
func checkPlan(m Mount, resource *schema.Resource) schema.CustomizeDiffFunc {
	return func(ctx context.Context, d *schema.ResourceDiff, _ any) error {
		r := NewReader(d)
		if r.host == Wrapped && m.Kind != topology.SingleBlock {
			return r.checkTable(m.Resource, "")
		}
		if r.host == Wrapped || d.Id() != "" && replaces(resource, d) {
			return nil // a replacement is planned again, as a new resource
		}
		var problems []error
		for _, path := range r.Occurrences(m) {
			in, err := r.forPlan(m.Resource, path)
			if err == nil {
				err = errors.Join(amend(in, d), checkUnannounced(ctx, in, d))
			}
			problems = append(problems, err)
		}
		return errors.Join(problems...)
	}
}

// amend brings the SDK's diff in line with what the rows mean, or refuses it.
func amend(in *topology.Intent, d *schema.ResourceDiff) error {
	if d.Id() == "" {
		return in.Review().Err
	}
	if in.NodeConfigIsUnsure() {
		_ = d.Clear(topology.NodeConfigAttribute) // Install has made sure that it is Computed
	}
	clearUnreadOutputs(in, d)
	if in.Kind != topology.SingleBlock && hidesChange(in, d) {
		_ = d.SetNewComputed(topology.RecordAttribute) // it fails only for an attribute that is not Computed
	}
	if len(d.GetChangedKeysPrefix("")) == 0 {
		return nil
	}
	review := in.Review()
	forceNew(review.Replaces, d)
	// This goes by the diff, so that it covers the provider's own attributes too.
	if keys := d.GetChangedKeysPrefix(topology.NodeConfigAttribute); in.DefaultPoolGone() && len(keys) > 0 && review.Err == nil && review.Replaces == nil {
		return topology.EditWithoutDefaultPool(strings.TrimRight(slices.Min(keys), ".#%"))
	}
	return review.Err
}

// hidesChange reports whether there is something to apply for which the SDK has no diff.
func hidesChange(in *topology.Intent, d *schema.ResourceDiff) bool {
	return in.Undeclaring() != nil || slices.ContainsFunc(in.PlannedPools(), in.Remakes) ||
		len(in.Record.Absent) > 0 && in.Config.State == meaning.Known && !in.Copied && in.Changes(in.Root()) && !showsChange(d)
}

// showsChange reports whether a diff changes a value. A count alone may be the SDK's {} for null.
func showsChange(d *schema.ResourceDiff) bool {
	return slices.ContainsFunc(d.GetChangedKeysPrefix(""), func(key string) bool {
		return !strings.HasSuffix(key, ".#") && !strings.HasSuffix(key, ".%") && d.HasChange(key)
	})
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

// forceNew plans a replacement for the rows at some paths.
func forceNew(paths []string, d *schema.ResourceDiff) {
	for _, path := range paths {
		for _, key := range d.GetChangedKeysPrefix(path) {
			// The flag on a list covers only its length, so it goes on each step down to the key.
			for end := len(path); end <= len(key); end++ {
				if end == len(key) || key[end] == '.' {
					_ = d.ForceNew(key[:end]) // it fails only for a step that does not change
				}
			}
		}
	}
}
