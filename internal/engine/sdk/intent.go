package sdk

import (
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// newIntent gives a change its record and what follows from the host.
func (r *Reader) newIntent(table *topology.Resource, path string, c meaning.Change) *topology.Intent {
	in := &topology.Intent{
		Resource: table, Change: c, Path: path, Where: r.Where, Undecided: r.takeMetUnknown, HandedBack: r.handedBack,
		Trusted: r.host >= Terraform, Warned: r.host == Wrapped,
	}
	in.Copied = r.host == Upjet
	switch {
	case c.Prior.State != meaning.Known:
	case r.host == Wrapped:
		in.Record, in.Resets, in.DeletesDefaultPool = r.message().Record, r.message().Told.Resets, r.message().Told.DeletesDefaultPool
	case table.Kind != topology.SingleBlock:
		in.Record = table.Open(r.stored(), c.Prior, path)
	}
	if table.Kind == topology.Cluster && c.Prior.State == meaning.Known {
		in.DefaultPool = topology.ReadDefaultPoolStatus(r.storedText)
	}
	return in
}

// handedBack tells a block that Terraform took from the state by its read-only attributes, which nobody can write.
func (r *Reader) handedBack(site topology.Site) bool {
	if site.Role == topology.Pools {
		return r.host == Wrapped && r.message().Told.Ignored[site.Pool]
	}
	block := Descend(r.config(), site.Path)
	return r.host >= Terraform && site.Role != topology.Top && slices.ContainsFunc(site.Row.Fields, func(row *meaning.Row) bool {
		return row.Mode == meaning.Output && Usable(Descend(block, row.Name))
	})
}

// unplanned returns the raw configuration and the raw state of the block in which a table sits.
func (r *Reader) unplanned(table *topology.Resource, path string) *topology.Intent {
	top := table.Top.Row
	return r.newIntent(table, path, meaning.Change{Config: r.configuredFields(top, path), Prior: asState.fields(top, Descend(r.state(), path))})
}

// Proposed returns what a plan asks for, from the raw configuration and the raw
// state alone. Path is that of the block in which the table sits.
func (r *Reader) Proposed(table *topology.Resource, path string) (*topology.Intent, error) {
	in := r.unplanned(table, path)
	names, err := r.poolNames(in)
	if err != nil {
		return nil, err
	}
	in.Propose(names)
	in.ForgetLegacyEntries()
	in.IgnoreUnsureNodeConfig()
	if r.host == Wrapped {
		in.Moved = r.message().Told.Moved
	}
	return in, nil
}

// forPlan returns what the plan in progress asks for, from the best source there is.
func (r *Reader) forPlan(table *topology.Resource, path string) (*topology.Intent, error) {
	creating := r.d.Id() == ""
	if creating {
		r.state = func() cty.Value { return cty.NilVal } // the plan of a replacement still has the old one's
	}
	if IsObject(r.config()) && (creating || IsObject(r.state())) {
		return r.Proposed(table, path)
	}
	in := r.fromResourceData(table, path)
	if creating {
		in.Prior = meaning.Value{}
	}
	in.IgnoreUnsureNodeConfig()
	_, err := r.poolNames(in)
	return in, err
}

// ForRead is Planned for a callback that goes on to write the state. A refresh
// has no plan, so it takes the raw state, which is far cheaper than ResourceData.
func (r *Reader) ForRead(table *topology.Resource) *topology.Intent {
	if !IsObject(r.state()) || !r.config().IsNull() || !r.plan().IsNull() {
		in := r.Planned(table, "")
		// A bridge's refresh looks like an update, but for having no change and no finished record.
		text, _ := r.d.Get(topology.RecordAttribute).(string)
		before, _ := r.storedText(topology.RecordAttribute)
		in.Applying = in.Creating || r.host >= Terraform || text != before || in.Changes(in.Root()) || len(in.Moved) > 0
		return in
	}
	if a := r.aside(); a != nil {
		r.state = func() cty.Value { return a.State }
	}
	stored := func() meaning.Value { return asState.fields(table.Top.Row, r.state()) }
	in := r.newIntent(table, "", meaning.Change{Prior: stored(), Planned: stored(), Config: unknown})
	in.ForgetLegacyEntries()
	return in
}

// Planned returns what is being applied.
func (r *Reader) Planned(table *topology.Resource, path string) *topology.Intent {
	var in *topology.Intent
	if r.host == Wrapped {
		in = r.fromPlan(table, path)
	} else {
		in = r.fromResourceData(table, path)
	}
	fresh, _ := r.d.(interface{ IsNewResource() bool })
	in.Applying, in.Creating = true, fresh != nil && fresh.IsNewResource()
	return in
}

// fromPlan reads the wrapper's plan: nothing is sent that it did not show.
func (r *Reader) fromPlan(table *topology.Resource, path string) *topology.Intent {
	in, shown := r.unplanned(table, path), asState.fields(table.Top.Row, Descend(r.plan(), path))
	var names []meaning.Value
	if table.PoolsSection() != nil {
		for _, key := range PoolKeys(r.plan()) {
			names = append(names, key.Name)
		}
	}
	in.Propose(names)
	in.ForgetLegacyEntries()
	in.IgnoreUnsureNodeConfig()
	in.Settle(shown, r.message().Told.Moved, r.message().Told.Removed)
	return in
}
