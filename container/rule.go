package container

import "github.com/gkeshim/gkeshim/internal/engine/meaning"

// Rule is a check across the children of a block. It runs on every block that
// is written, before anything is planned. Under a bridge that skips validation,
// it runs at plan, when something that it reads changes.
type Rule struct {
	// Reads lists the children that Check looks at, as dotted paths. The rule
	// waits until all of them are known, an error points at the first, and
	// removing one from the table removes the rule.
	Reads []string
	// Check returns an error that names the attributes and their values.
	Check func(Values) error
	// Description states the rule for the field reference.
	Description string
	// AtPlan delays the rule until the prior state is known. A rule needs it to
	// use [Values.Prior], [Values.Changed] or [Values.Creating].
	AtPlan bool
	// Warn makes the error a warning. With AtPlan it takes [Wrap], since the SDK has no warnings there.
	Warn bool
}

// Values is the configuration of the block that a [Rule] judges. Paths are
// those in [Rule.Reads]. An attribute that is not written reads as zero.
type Values struct{ scope meaning.Scope }

// Written reports whether the attribute or block has a value.
func (v Values) Written(path string) bool {
	s := v.scope.At(path)
	return s.Row != nil && s.Row.IsSet(s.Config)
}

// Bool returns a Bool attribute.
func (v Values) Bool(path string) bool { return v.scope.At(path).Config.Bool }

// Int returns an Int attribute.
func (v Values) Int(path string) int64 { return v.scope.At(path).Config.Int }

// Float returns a Float attribute.
func (v Values) Float(path string) float64 { return v.scope.At(path).Config.Float }

// Text returns an attribute of one of the string types.
func (v Values) Text(path string) string { return v.scope.At(path).Config.Str }

// Strings returns a Strings attribute.
func (v Values) Strings(path string) []string {
	var list []string
	for _, entry := range v.scope.At(path).Config.Items {
		list = append(list, entry.Str)
	}
	return list
}

// Map returns a Map attribute.
func (v Values) Map(path string) map[string]string {
	entries := map[string]string{}
	for _, entry := range v.scope.At(path).Config.Items {
		entries[entry.Key] = entry.Str
	}
	return entries
}

// Blocks returns the entries of a repeated block. They have no prior values.
func (v Values) Blocks(path string) []Values {
	s := v.scope.At(path)
	var entries []Values
	for _, entry := range s.Config.Items {
		entries = append(entries, Values{meaning.Scope{Row: s.Row, Config: entry, Where: s.Where}})
	}
	return entries
}

// Prior returns the block as the state has it.
func (v Values) Prior() Values {
	v.scope.Config = v.scope.Prior
	return v
}

// Changed reports whether the configuration asks for something that the state does not have.
func (v Values) Changed(path string) bool {
	s := v.scope.At(path)
	return s.Row != nil && s.Changed()
}

// Creating reports whether the state has no such block yet.
func (v Values) Creating() bool { return v.scope.Prior.State == meaning.Null }

// In reports whether the block is in a kind of pool or cluster. If that is not
// known yet, the rule's error is held back until it is.
func (v Values) In(p Place) bool { return v.scope.Where != nil && v.scope.Where((*meaning.Place)(&p)) }
