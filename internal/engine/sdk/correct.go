package sdk

import (
	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Without the wrapper, the plan is the SDK's. This file reads it from ResourceData,
// which every host fills, and corrects it by the raw values where there are any.

func (r *Reader) fromResourceData(table *topology.Resource, path string) *topology.Intent {
	top := table.Top.Row
	prior, planned := make([]meaning.Value, len(top.Fields)), make([]meaning.Value, len(top.Fields))
	for i, row := range top.Fields {
		c := r.change(row, meaning.Join(path, row.Name))
		prior[i], planned[i] = c.Prior, c.Planned
	}
	in := r.newIntent(table, path, meaning.Change{Prior: meaning.Group(prior), Planned: meaning.Group(planned), Config: r.configuredFields(top, path)})
	in.Mark()
	for i, row := range top.Fields {
		if at := meaning.Join(path, row.Name); table.Top.Sections[i].ListsPools() {
			r.namePools(in, row, planned[i])
		} else {
			planned[i] = r.correct(row, in.At(i), r.rawPlan(at), at)
		}
	}
	in.AlignPools(func(pool topology.Site, moved bool) meaning.Value {
		if !moved {
			return r.correctFields(pool.Row, pool.Change, r.rawPlan(pool.Path), pool.Path)
		}
		written := pool.Row.With(r.writtenFields(pool.Row, pool.Config, pool.Path), pool.Row.Key, pool.Planned.At(pool.Row.Key[0]))
		if pool.Prior.State != meaning.Known {
			// A new pool is sent all that is written, even what would be no change to an old one.
			return written
		}
		if r.host == Terraform {
			written = withoutIgnored(pool.Row, meaning.Change{Prior: pool.Prior, Planned: pool.Planned, Config: written})
		}
		pool.Config = written
		return in.ProposePool(pool)
	})
	in.ForgetLegacyEntries()
	return in
}

// namePools gives each block that has no name that of its own pool. The SDK gives it that of its position.
func (r *Reader) namePools(in *topology.Intent, row *meaning.Row, planned meaning.Value) {
	names, _ := r.poolNames(in) // the plan has reported any error
	for j, key := range PoolKeys(r.config()) {
		if key.Name.State == meaning.Null && j < len(planned.Items) && names[j].State == meaning.Known {
			planned.Items[j].Items[row.Key[0]] = names[j]
		}
	}
}

// withoutIgnored returns what a moved block writes, with its pool's own value wherever
// the plan has neither. That is ignore_changes at work, which goes by position.
func withoutIgnored(block *meaning.Row, c meaning.Change) meaning.Value {
	items := make([]meaning.Value, len(block.Fields))
	for i, row := range block.Fields {
		switch child := c.At(i); {
		case row.Type == meaning.Block && child.Config.State == meaning.Known && child.Planned.State == meaning.Known:
			items[i] = withoutIgnored(row, child)
		case !row.Blank(child.Config) && !row.Same(child.Planned, row.Propose(child.Config, child.Planned)):
			items[i] = child.Prior
		default:
			items[i] = child.Config
		}
	}
	return meaning.Group(items)
}

// PlannedBlock is Planned for the one block at path. Trusted is as in topology.Intent.
func (r *Reader) PlannedBlock(block *meaning.Row, path string) (c meaning.Change, trusted bool) {
	c = r.change(block, path)
	c.Config = r.configured(block, path)
	c.Planned = r.correct(block, c, r.rawPlan(path), path)
	return c, r.host >= Terraform
}

// rawPlan returns the raw plan at a path, which alone shows what is unknown.
// It is null without a raw configuration.
func (r *Reader) rawPlan(path string) cty.Value {
	if !IsObject(r.config()) || !IsObject(r.plan()) {
		return cty.NilVal
	}
	return Descend(r.plan(), path)
}

// correct returns a row's planned value without the zeros that the SDK filled
// in, and unknown where the plan leaves the choice to GKE.
func (r *Reader) correct(row *meaning.Row, c meaning.Change, plan cty.Value, path string) meaning.Value {
	switch {
	case row.Type == meaning.Block && c.Planned.State == meaning.Known:
		return r.correctFields(row, c, Descend(plan, "0"), path+".0")
	case row.Mode != meaning.Output && !plan.IsKnown() && row.IsUnset(c.Config) && row.IsSet(c.Prior) && row.Type != meaning.Block:
		// ResourceData still shows the old value.
		return unknown
	case row.Type == meaning.Blocks && !row.Same(c.Prior, c.Planned) && row.IsSet(c.Planned):
		return row.Propose(withoutFilledZeros(row, c.Planned, c.Config), c.Prior)
	case row.Mode != meaning.Computed && row.IsUnset(c.Planned) && row.IsSet(c.Prior):
		return row.Undo(c.Prior)
	case !row.Type.Scalar() || !c.Planned.Zero() || !row.IsSet(c.Planned):
		return c.Planned
	case row.OneOf != "" && c.Config.State != meaning.Known:
		return meaning.Value{}
	case row.Mode != meaning.Computed && c.Config.State == meaning.Null && !c.Prior.Zero():
		return row.Undo(c.Prior)
	default:
		return r.ifExists(c.Planned, path)
	}
}

func (r *Reader) correctFields(block *meaning.Row, c meaning.Change, plan cty.Value, path string) meaning.Value {
	if !IsObject(plan) {
		plan = cty.NilVal
	}
	for i := range c.Planned.Items {
		row := block.Fields[i]
		c.Planned.Items[i] = r.correct(row, c.At(i), Descend(plan, row.Name), meaning.Join(path, row.Name))
	}
	return c.Planned
}

// ifExists returns a zero if it is a real one, and null if the SDK filled it in.
func (r *Reader) ifExists(zero meaning.Value, path string) meaning.Value {
	if _, exists := r.d.GetOkExists(path); !exists {
		return meaning.Value{}
	}
	return zero
}

// withoutFilledZeros sets to null the zeros in repeated blocks that nobody wrote. It asks
// the configuration, since ResourceData may report the zero of another entry at that position.
func withoutFilledZeros(row *meaning.Row, planned, config meaning.Value) meaning.Value {
	if row.Entries.Order == meaning.AsSet {
		config = unknown // a set's entries do not line up with the configuration's
	}
	fields := func(block, config meaning.Value) {
		for i := range block.Items {
			block.Items[i] = withoutFilledZeros(row.Fields[i], block.Items[i], config.At(i))
		}
	}
	switch {
	case row.Type == meaning.Block:
		fields(planned, config)
	case row.Type == meaning.Blocks:
		for i, entry := range planned.Items {
			fields(entry, config.At(i))
		}
	case config.State != meaning.Known && row.Mode != meaning.Required && planned.Zero() && len(planned.Items) == 0:
		return meaning.Value{}
	}
	return planned
}
