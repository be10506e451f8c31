package sdk

import (
	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

func (r *Reader) newIntent(table *topology.Resource, path string, c meaning.Change) *topology.Intent {
	in := &topology.Intent{Resource: table, Change: c, Path: path, Where: r.Where}
	if table.RecordsUndeclared() && c.Prior.State == meaning.Known {
		in.Record = table.ReadRecord(r.undeclared(), r.storedText)
		in.MarkUndeclared()
	}
	return in
}

// Proposed returns what a plan asks for, from the raw configuration and the raw
// state alone. Path is that of the block in which the table sits.
func (r *Reader) Proposed(table *topology.Resource, path string, creating bool) *topology.Intent {
	c := meaning.Change{Config: r.configuredFields(table.Top.Row, path)}
	if !creating {
		c.Prior = asState.fields(table.Top.Row, descend(r.state(), path))
	}
	in := r.newIntent(table, path, c)
	in.Propose()
	in.ForgetLegacyEntries()
	return in
}

// forPlan returns what the plan in progress asks for, from the best source there is.
func (r *Reader) forPlan(table *topology.Resource, path string) *topology.Intent {
	creating := r.d.Id() == ""
	if isObject(r.config()) && (creating || isObject(r.state())) {
		return r.Proposed(table, path, creating)
	}
	in := r.Planned(table, path)
	if creating {
		in.Prior = meaning.Value{}
	}
	return in
}

// ForRead is Planned for a callback that goes on to write the state. A refresh
// has no plan, so it takes the raw state, which is far cheaper than ResourceData.
func (r *Reader) ForRead(table *topology.Resource) *topology.Intent {
	if !isObject(r.state()) || !r.config().IsNull() || !r.plan().IsNull() {
		return r.Planned(table, "")
	}
	stored := func() meaning.Value { return asState.fields(table.Top.Row, r.state()) }
	in := r.newIntent(table, "", meaning.Change{Prior: stored(), Planned: stored(), Config: unknown})
	in.ForgetLegacyEntries()
	return in
}

// Planned returns what is being applied. The values come from ResourceData,
// which every caller fills. Raw values only correct it, where there are any.
func (r *Reader) Planned(table *topology.Resource, path string) *topology.Intent {
	top := table.Top.Row
	prior, planned := make([]meaning.Value, len(top.Fields)), make([]meaning.Value, len(top.Fields))
	for i, row := range top.Fields {
		c := r.change(row, meaning.Join(path, row.Name))
		prior[i], planned[i] = c.Prior, c.Planned
	}
	in := r.newIntent(table, path, meaning.Change{Prior: meaning.Group(prior), Planned: meaning.Group(planned), Config: r.configuredFields(top, path)})
	for i, row := range top.Fields {
		if at := meaning.Join(path, row.Name); !table.Top.Sections[i].ListsPools() {
			planned[i] = r.correct(row, in.At(i), r.rawPlan(at), at)
		}
	}
	in.AlignPools(func(pool topology.Site, moved bool) meaning.Value {
		if moved && pool.Prior.State != meaning.Known {
			// A new pool is sent all that is written, even what would be no change to an old one.
			return r.writtenFields(pool.Row, pool.Config, pool.Path)
		}
		if moved {
			return pool.Row.In(r.Where(pool.Path)).ProposeFields(r.writtenFields(pool.Row, pool.Config, pool.Path), pool.Prior)
		}
		return r.correctFields(pool.Row, pool.Change, r.rawPlan(pool.Path), pool.Path)
	})
	in.ForgetLegacyEntries()
	return in
}

// PlannedBlock is Planned for the one block at path.
func (r *Reader) PlannedBlock(block *meaning.Row, path string) meaning.Change {
	c := r.change(block, path)
	c.Config = r.configured(block, path)
	c.Planned = r.correct(block, c, r.rawPlan(path), path)
	return c
}

// rawPlan returns the raw plan at a path, which alone shows what is unknown.
// It is null without a raw configuration.
func (r *Reader) rawPlan(path string) cty.Value {
	if !isObject(r.config()) || !isObject(r.plan()) {
		return cty.NilVal
	}
	return descend(r.plan(), path)
}

// correct returns a row's planned value without the zeros that the SDK filled
// in, and unknown where the plan leaves the choice to GKE.
func (r *Reader) correct(row *meaning.Row, c meaning.Change, plan cty.Value, path string) meaning.Value {
	switch {
	case row.Type == meaning.Block:
		return r.correctFields(row, c, descend(plan, "0"), path+".0")
	case row.Mode == meaning.Computed && !plan.IsKnown() && row.IsUnset(c.Config) && row.IsSet(c.Prior):
		// ResourceData still shows the old value.
		return unknown
	case row.Type == meaning.Blocks && !row.Same(c.Prior, c.Planned) && row.IsSet(c.Planned):
		return row.Propose(withoutFilledZeros(row, c.Planned, c.Config), c.Prior)
	case !row.Type.Scalar() || !c.Planned.Zero() || !row.IsSet(c.Planned):
		return c.Planned
	case row.OneOf != "" && c.Config.State != meaning.Known, row.Mode != meaning.Computed && row.HasPresence() && c.Config.State == meaning.Null:
		return meaning.Value{}
	default:
		return r.ifExists(c.Planned, path)
	}
}

func (r *Reader) correctFields(block *meaning.Row, c meaning.Change, plan cty.Value, path string) meaning.Value {
	if !isObject(plan) {
		plan = cty.NilVal
	}
	for i := range c.Planned.Items {
		row := block.Fields[i]
		c.Planned.Items[i] = r.correct(row, c.At(i), descend(plan, row.Name), meaning.Join(path, row.Name))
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
