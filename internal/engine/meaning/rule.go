package meaning

// Rule is container.Rule.
type Rule struct {
	Reads       []string
	Check       func(Scope) error
	Description string
	AtPlan      bool
	Warn        bool
}

// Scope is a row with its written and prior values, as a Rule sees it.
type Scope struct {
	Row           *Row
	Config, Prior Value
	Where         Where
}

// At narrows the scope to a dotted path of names. Its Row is nil if there is
// no such row.
func (s Scope) At(path string) Scope {
	if s.Row == nil {
		return s
	}
	row, steps := s.Row.Find(path)
	if row == nil {
		return Scope{Where: s.Where}
	}
	return Scope{row, s.Config.Descend(steps), s.Prior.Descend(steps), s.Where}
}

func (s Scope) child(i int) Scope {
	return Scope{s.Row.Fields[i], s.Config.At(i), s.Prior.At(i), s.Where}
}

// Proposed returns the value that the row will have.
func (s Scope) Proposed() Value { return s.Row.Propose(s.Config, s.Prior) }

// Changed reports whether the configuration asks for something that the prior
// state does not have. Where there is no prior value, whatever is written does.
func (s Scope) Changed() bool {
	if s.Prior.State == Null {
		return s.Row.IsSet(s.Config)
	}
	return s.Row.Changed(Change{Prior: s.Prior, Planned: s.Proposed()})
}
