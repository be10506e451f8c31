package meaning

import "slices"

// Place is container.Place.
type Place struct {
	Name   string
	Flags  map[string]string
	Value  string
	Unless bool
}

// FlagOff is the Value of a place in which a bool is false, and not just absent.
const FlagOff = "false"

// Holds evaluates a place, given a way to read its flags. It is false if that
// depends on a flag that is not known.
func (p *Place) Holds(read func(attribute, api string) (set, known bool)) bool {
	allKnown := true
	for attribute, api := range p.Flags {
		set, known := read(attribute, api)
		if set {
			return !p.Unless
		}
		allKnown = allKnown && known
	}
	return p.Unless && allKnown
}

// Where reports whether the pool or cluster at hand is known to be of a kind.
type Where func(*Place) bool

// Settable is container.Settable.
type Settable uint8

// When a row can be set.
const (
	Always Settable = iota
	AtCreation
	Never
	Overridden
)

// Variant is container.Variant.
type Variant struct {
	Place         *Place
	Default       Value
	Ignored       []Value
	Settable      Settable
	OmitUnchanged bool
}

// MaxPlaces is the most places that the variants of one table can name.
const MaxPlaces = 64

func (r *Row) collectPlaces() {
	add := func(p *Place) {
		if !slices.Contains(r.places, p) {
			r.places = append(r.places, p)
		}
	}
	for _, v := range r.Variants {
		add(v.Place)
	}
	for _, f := range r.Fields {
		for _, p := range f.places {
			add(p)
		}
	}
}

// In returns the row as it is in one pool or cluster: the first variant that
// fits is applied, here and in each row below. The result has the same children
// in the same order, so a Value suits both.
func (r *Row) In(where Where) *Row {
	var holding uint64
	for i, p := range r.places {
		if where(p) {
			holding |= 1 << i
		}
	}
	if holding == 0 {
		return r
	}
	cached, _ := r.copies.Load(holding)
	row, ok := cached.(*Row)
	if !ok {
		row = r.apply(where)
		r.copies.Store(holding, row)
	}
	return row
}

func (r *Row) apply(where Where) *Row {
	row := *r
	row.places, row.Fields = nil, slices.Clone(r.Fields)
	for i, f := range row.Fields {
		row.Fields[i] = f.In(where)
	}
	if i := slices.IndexFunc(r.Variants, func(v Variant) bool { return where(v.Place) }); i >= 0 {
		row.Variant = r.Variants[i]
		row.Request.OmitUnchanged = row.Request.OmitUnchanged || row.Variant.OmitUnchanged
		if row.Variant.Default.State == Known {
			row.Default = row.Variant.Default
		}
	}
	return &row
}

// Ignores reports whether v is among the values that mean nothing in this place.
func (r *Row) Ignores(v Value) bool {
	same := func(ignored Value) bool { return r.sameScalar(ignored, v) }
	return v.State == Known && (r.Variant.Settable == Overridden || slices.ContainsFunc(r.Variant.Ignored, same))
}

// Unsendable reports whether v must stay out of requests in this place.
func (r *Row) Unsendable(v Value) bool { return r.Variant.Settable == Never && r.Ignores(v) }

// UnsendableEntry reports whether an entry of a list of blocks would lack a Required child.
func (r *Row) UnsendableEntry(entry Value) bool {
	for i, f := range r.Fields {
		if f.Mode == Required && f.Unsendable(entry.At(i)) {
			return true
		}
	}
	return false
}
