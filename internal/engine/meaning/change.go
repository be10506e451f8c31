package meaning

import "slices"

// Change is what the user asks of one row.
type Change struct {
	Prior Value
	// Planned is unknown where the plan leaves the choice to GKE.
	Planned Value
	// Config tells whether the row is written. At apply its value may not be the
	// planned one, because of ignore_changes. It is unknown where the caller
	// passed no raw configuration.
	Config Value
}

// At returns the change of a block's child, or of a list's entry.
func (c Change) At(i int) Change {
	return Change{c.Prior.At(i), c.Planned.At(i), c.Config.At(i)}
}

// Descend returns the change of a nested row, by the positions that [Row.Find] gave for its path.
func (c Change) Descend(steps []int) Change {
	return Change{c.Prior.Descend(steps), c.Planned.Descend(steps), c.Config.Descend(steps)}
}

// Changed reports whether the planned value means something other than the prior one.
func (r *Row) Changed(c Change) bool {
	switch {
	case r.Mode == Computed && r.OneOf == "" && r.IsUnset(c.Planned):
		return false
	case r.Type.Scalar() && c.Planned.State == Null && c.Prior.Zero() && (r.OneOf != "" || r.Default.Zero()):
		// State stores null as zero, so no plan can have shown this as a change.
		return false
	case r.Type != Block || c.Planned.State != Known:
		return !r.Same(c.Prior, c.Planned)
	}
	for i, f := range r.Fields {
		if f.Changed(c.At(i)) {
			return true
		}
	}
	return r.HasPresence() && c.Prior.State != Known
}

// Replacements lists the ForceNew rows, at or below this one, that the change
// alters or may alter once its values are known. Path is the row's own.
func (r *Row) Replacements(c Change, path string) []string {
	if r.ForceNew {
		c.Planned = r.Propose(c.Planned, c.Prior)
		if r.Mode != Output && r.Changed(c) {
			return []string{path}
		}
		return nil
	}
	if r.Replaces(c) {
		return []string{path}
	}
	if r.Type == Blocks {
		return r.entryReplacements(c, path)
	}
	if c.Planned.State == Unknown || c.Planned.State == Null && r.Keeps(c.Planned, c.Prior) {
		return nil
	}
	var paths []string
	for i, f := range r.Fields {
		paths = append(paths, f.Replacements(c.At(i), path+".0."+f.Name)...)
	}
	return paths
}

// entryReplacements reports the list itself if an entry that stays changes a ForceNew child.
func (r *Row) entryReplacements(c Change, path string) []string {
	priors := r.ByIdentity(c.Prior)
	replaces := func(entry Value) bool {
		prior, existed := priors[r.Identity(entry)]
		for i, f := range r.Fields {
			if existed && f.Replacements(Change{Prior: prior, Planned: entry}.At(i), path) != nil {
				return true
			}
		}
		return false
	}
	if r.Keyed() && slices.ContainsFunc(c.Planned.Without(r.Skipped).Items, replaces) {
		return []string{path}
	}
	return nil
}
