package meaning

import (
	"slices"
)

// Keeps reports whether a configuration leaves the row's prior value alone.
func (r *Row) Keeps(config, prior Value) bool {
	switch {
	case r.Mode == Output, r.Request.InputOnly && prior.State == Known && !r.ForceNew:
		return true
	case r.Blank(config):
		return !r.removes(config, prior) || r.Ignores(prior)
	case slices.Contains(r.Spelling.Aliases, config.Str):
		return prior.Alias == config.Str || prior.Alias == AnyAlias
	default:
		return r.Ignores(config) && (r.Ignores(prior) || r.IsDefault(prior))
	}
}

// Propose returns the value that config asks for, given the prior one. What was
// never written keeps its value, what was written and is gone is undone, and GKE's
// own entries stay. What is unknown in config is unknown in the result.
func (r *Row) Propose(config, prior Value) Value {
	switch {
	case r.Keeps(config, prior):
		return prior
	case r.Blank(config) && prior.State == Null:
		return prior
	case r.Blank(config):
		return r.Undo(prior)
	case config.State == Unknown, r.Type.Scalar():
		return config
	case r.Type == Block:
		return r.ProposeFields(config, prior)
	case r.Type == Blocks:
		return r.withOthers(r.proposeEntries(config, prior), prior)
	default:
		return r.withOthers(config, prior)
	}
}

// ProposeFields is Propose for one block, or one entry of a list of blocks.
func (r *Row) ProposeFields(config, prior Value) Value {
	if config.State != Known {
		return config
	}
	items := make([]Value, len(r.Fields))
	for i, f := range r.Fields {
		if !r.Displaced(i, config) || f.Variant.Settable == Overridden {
			items[i] = f.Propose(config.At(i), prior.At(i))
		}
	}
	return r.withoutRuledOut(config, prior, Group(items))
}

// withoutRuledOut takes back the reset of each child that its siblings leave no room for.
func (r *Row) withoutRuledOut(config, prior, planned Value) Value {
	for i, f := range r.Fields {
		switch {
		case f.Removal.To.State != Known && !f.Shown, !f.Blank(config.At(i)), r.Admits(i, planned):
		case f.Shown && f.IsDefault(planned.At(i)):
			planned.Items[i] = Value{}
		default:
			planned.Items[i] = prior.At(i)
		}
	}
	return planned
}

// proposeEntries gives each entry the Computed values of the prior entry that it
// is. Without a key, that is one which agrees with all that the entry writes,
// so nothing passes from one entry to another by position.
func (r *Row) proposeEntries(config, prior Value) Value {
	if !r.IsSet(config) {
		return config
	}
	items := make([]Value, len(config.Items))
	if r.Keyed() {
		priors := r.ByIdentity(prior)
		for i, entry := range config.Items {
			items[i] = r.ProposeFields(entry, priors[r.Identity(entry)])
		}
		return Group(items)
	}
	agrees := func(prior, entry Value) bool { return r.sameFields(prior, r.ProposeFields(entry, prior)) }
	for i, j := range Match(prior.Items, config.Items, agrees) {
		items[i] = r.ProposeFields(config.Items[i], prior.At(j))
	}
	return Group(items)
}

// withOthers adds the prior entries that GKE may have put there, and those that
// no configuration wrote where the record tells. A row with Entries.AllIn needs
// none, since its state has only the declared entries.
func (r *Row) withOthers(config, prior Value) Value {
	if !r.HasOwned() && r.Type != Map || r.Entries.AllIn != "" {
		return config
	}
	written := r.ByIdentity(config)
	if _, ok := written[r.Entries.OwnedUnless]; ok && r.Entries.OwnedUnless != "" {
		return config
	}
	for _, entry := range prior.Items {
		if _, ok := written[r.Identity(entry)]; !ok && (entry.Claim == Undeclared || r.MayBeOwned(entry)) {
			config = Group(append(slices.Clip(config.Items), entry))
		}
	}
	return config
}

// Displaced reports whether block leaves child i unset and sets a rival of it.
func (r *Row) Displaced(i int, block Value) bool {
	return r.Fields[i].IsUnset(block.At(i)) && r.HasRival(i, block)
}

// HasRival reports whether block sets another member of child i's one-of, or a sibling in its Removal.By.
func (r *Row) HasRival(i int, block Value) bool {
	return r.rival(i, block, func(f *Row, v Value) bool { return !f.IsUnset(v) }) ||
		slices.ContainsFunc(r.Fields[i].Removal.By, func(name string) bool { return !block.At(r.Index(name)).Zero() })
}

func (r *Row) rival(i int, block Value, counts func(*Row, Value) bool) bool {
	group := r.Fields[i].OneOf
	if group == "" {
		return false
	}
	for j, f := range r.Fields {
		if j != i && f.OneOf == group && counts(f, block.At(j)) {
			return true
		}
	}
	return false
}

// DropFillerZeros sets to null the zeros in a block that only stand for the
// unused members of a one-of. State spells those members so, and so do
// configurations that were written from it. With several zeros and nothing else,
// a configuration has chosen no member, but a state still holds a real zero.
func (r *Row) DropFillerZeros(block Value, isConfig bool) {
	chosen := func(f *Row, v Value) bool { return !f.IsUnset(v) && (isConfig || !v.Zero() || !f.Type.Scalar()) }
	var fillers []int
	for i, f := range r.Fields {
		if v := block.At(i); f.Type.Scalar() && v.State == Known && v.Zero() && r.rival(i, block, chosen) {
			fillers = append(fillers, i)
		}
	}
	for _, i := range fillers {
		block.Items[i] = Value{}
	}
}
