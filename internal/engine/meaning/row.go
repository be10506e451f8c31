// Package meaning holds compiled rows and says what their values mean: when a
// value is unset, when two are the same, and what a configuration asks for.
// It knows nothing of the SDK, of API structs or of node pools.
package meaning

import (
	"slices"
	"strings"
	"sync"
)

// Type is container.Type.
type Type uint8

// The types.
const (
	Bool Type = iota + 1
	Int
	Float
	String
	Caseless
	Toggle
	Duration
	ProtoDuration
	Quantity
	Percent
	CPUSet
	Strings
	Map
	Block
	Blocks
)

// Scalar reports whether the type holds a single value.
func (t Type) Scalar() bool { return t < Strings }

// Text reports whether Terraform sees the type as a string.
func (t Type) Text() bool { return t >= String && t < Strings }

// Collection reports whether the type holds any number of entries.
func (t Type) Collection() bool { return !t.Scalar() && t != Block }

// Mode is container.Mode.
type Mode uint8

// The modes.
const (
	Optional Mode = iota
	Computed
	Required
	Output
	Resettable
)

// Send is container.Send.
type Send uint8

// The send rules.
const (
	SendPlain Send = iota
	SendZero
	SendAlways
	SendEmpty
)

// Order is container.Order.
type Order uint8

// The orders.
const (
	AnyOrder Order = iota
	InOrder
	AsSet
)

// Row is a compiled container.Field, where its fields are documented. It is
// never modified once its table is built.
type Row struct {
	Name, API, Description string

	Type     Type
	Mode     Mode
	Default  Value
	Send     Send
	Check    Check
	Clear    string
	OneOf    string
	Owned    []string
	Warning  string
	Update   string
	ForceNew bool
	Literal  bool
	Shown    bool
	Fields   []*Row
	Key      []int
	Rules    []Rule
	Follows  []string
	Removal  Removal
	Spelling Spelling
	Entries  Entries
	Request  Request
	Docs     Docs
	Variants []Variant
	Hooks    Hooks
	// Effect and Sensitive include those of the enclosing blocks.
	Effect     Effect
	Sensitive  bool
	Deprecated string

	// Variant is the variant that [Row.In] applied to this copy of the row.
	Variant Variant
	// Recreates means that Effect has RecreatesNodes.
	Recreates bool
	// Kept means that GKE may keep the value when a request leaves it out,
	// because of this row or of an enclosing block.
	Kept bool
	// Bindings is where package wire caches its bindings, by struct type.
	Bindings *sync.Map

	zeroIsUnset bool
	places      []*Place
	copies      *sync.Map
}

// Spelling is container.Spelling.
type Spelling struct {
	Unset     string
	Canonical func(string) string
	Same      func(held, written string) bool
	Inexact   func(written string) bool
	Aliases   []string
	AliasOf   string
}

// Entries is container.Entries.
type Entries struct {
	Order         Order
	OwnedPrefixes []string
	OwnedUnless   string
	AllIn         string
	SkipIfZero    string
}

// Docs is container.Docs.
type Docs struct {
	Absent  string
	Excused map[string]string
}

// Inherit gives a new row what follows from its parent, which may be nil. It
// must be called before the row's children are built, and Finish after.
func (r *Row) Inherit(parent *Row) {
	if r.Spelling.AliasOf != "" {
		// Its other name would keep the value.
		r.Request.Kept = true
	}
	r.Recreates, r.Kept = r.Effect&RecreatesNodes != 0, r.KeptByItself()
	if parent == nil {
		return
	}
	r.Recreates, r.Kept = r.Recreates || parent.Recreates, r.Kept || parent.Kept
	r.ForceNew, r.Effect, r.Sensitive = r.ForceNew || parent.ForceNew, r.Effect|parent.Effect, r.Sensitive || parent.Sensitive
	if parent.Mode == Output {
		r.Mode = Output
	}
}

// Finish derives what a row needs from its own fields and its children.
func (r *Row) Finish() {
	r.Bindings, r.copies = new(sync.Map), new(sync.Map)
	r.collectPlaces()
	// Modules pass zeros for want of null. Where GKE would take the zero for
	// "not set", it has to count as unwritten.
	switch {
	case r.Mode == Required, r.Type == Bool, r.Send == SendEmpty:
	case r.Type.Text():
		r.zeroIsUnset = true
	case !r.HasPresence():
		r.zeroIsUnset = r.Mode == Computed || !r.Default.Zero() || !r.Check.Allows(r.Type, Value{})
	}
}

// KeptByItself reports whether this row, in some place, says that GKE keeps it
// when a request leaves it out.
func (r *Row) KeptByItself() bool {
	return r.Request.Kept || r.Request.OmitUnchanged || slices.ContainsFunc(r.Variants, func(v Variant) bool { return v.OmitUnchanged })
}

// HasPresence reports whether GKE tells the row's zero from its absence.
func (r *Row) HasPresence() bool { return r.Send == SendZero || r.Send == SendAlways }

// Index returns the position of the named child, or -1.
func (r *Row) Index(name string) int {
	return slices.IndexFunc(r.Fields, func(f *Row) bool { return f.Name == name })
}

// Find follows a dotted path of names through single blocks. It returns the row
// and the position of each step, or nil if there is no such row.
func (r *Row) Find(path string) (*Row, []int) {
	var steps []int
	for name := range strings.SplitSeq(path, ".") {
		i := r.Index(name)
		if i < 0 || steps != nil && r.Type != Block {
			return nil, nil
		}
		r, steps = r.Fields[i], append(steps, i)
	}
	return r, steps
}

// Any reports whether the row, or any row below it, satisfies test.
func (r *Row) Any(test func(*Row) bool) bool {
	return test(r) || slices.ContainsFunc(r.Fields, func(f *Row) bool { return f.Any(test) })
}

// ComputedPaths lists the rows below this one that keep a value which nobody wrote, by dotted names from path.
func (r *Row) ComputedPaths(path string) []string {
	var paths []string
	for _, f := range r.Fields {
		if at := Join(path, f.Name); f.Mode != Required && f.Mode != Output {
			paths = append(append(paths, at), f.ComputedPaths(at)...)
		} else {
			paths = append(paths, f.ComputedPaths(at)...)
		}
	}
	return paths
}

// Join extends a dotted path. Either part may be empty.
func Join(path, step string) string {
	if path == "" || step == "" {
		return path + step
	}
	return path + "." + step
}
