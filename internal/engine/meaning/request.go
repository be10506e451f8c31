package meaning

import (
	"encoding/json"
	"maps"
	"slices"
)

// Request says how GKE takes a row. It has container.Request and the quirks that bear on it.
type Request struct {
	Call, Group string
	Needs       []Need
	// Kept means that GKE keeps the value when a request leaves it out, and
	// OmitUnchanged that a request has it only if it changes.
	Kept, OmitUnchanged bool
	// InputOnly is for a row that counts at creation only. Unread is for one that
	// an update takes too. GKE reports neither.
	InputOnly, Unread bool
	Switch            string
	OnlyWith          Condition
}

// Need is container.Need.
type Need struct {
	Row string
	For []Value
}

// Condition is a sibling, and the values that it must have. Without any, it must stay as it is.
type Condition struct {
	Row    string
	Values []Value
}

// Effect is container.Effect.
type Effect uint8

// The effects.
const (
	RestartsControlPlane Effect = 1 << iota
	Resizes
	MayRecreateNodes
	RecreatesNodes
)

// Owner is container.Owner.
type Owner uint8

// The owners.
const (
	User Owner = iota
	GKE
	Unsure
)

// Message is container.Message.
type Message interface {
	Has(path string) bool
	Bool(path string) bool
	Text(path string) string
	Strings(path string) []string
	JSON(path string) json.RawMessage
	Set(path string, value any)
	Delete(path string)
}

// Outgoing is container.Outgoing.
type Outgoing struct {
	Request, Held Message
	Config        Scope
	Again         func()
}

// Hooks are a row's own functions. The constructors of container.Quirk document them.
type Hooks struct {
	Read     func(held Message) Value
	Write    func(draft Message, v Value)
	Create   func(draft Message)
	Update   func(Outgoing)
	Replaces func(block Scope) bool
	Owner    func(key, value string, listed bool, held Message) Owner
}

// Inline is the API of a row that has no field of its own: a block whose children
// sit in the enclosing message, the key of a map's entry, or a derived value.
const Inline = "."

// RuledOut reports whether what GKE holds for child i loses its meaning when the
// block goes from one value to the next.
func (r *Row) RuledOut(i int, before, after Value) bool {
	condition := r.Fields[i].Request.OnlyWith
	j := r.Index(condition.Row)
	return j >= 0 && !r.Fields[j].Same(before.At(j), after.At(j)) && (condition.Values == nil || !r.Admits(i, after))
}

// Admits reports whether a block has the value, if there is one, without which child i means nothing.
func (r *Row) Admits(i int, block Value) bool {
	condition := r.Fields[i].Request.OnlyWith
	j := r.Index(condition.Row)
	return j < 0 || condition.Values == nil || r.Fields[j].among(condition.Values, block.At(j))
}

func (r *Row) among(values []Value, v Value) bool {
	return slices.ContainsFunc(values, func(listed Value) bool { return r.Same(listed, v) })
}

// Starts reports whether a change makes the row rest on what it needs, or rest on
// it more. Any other change lets go of that, and so has to come first.
func (r *Row) Starts(need Need, c Change) bool {
	before, after := r.Effective(c.Prior), r.Effective(c.Planned)
	from, hadSize := r.Type.Magnitude(before)
	to, hasSize := r.Type.Magnitude(after)
	switch {
	case need.For != nil:
		return r.among(need.For, c.Planned)
	case after.State != Known:
		return false
	case r.Type == Bool:
		return after.Bool
	case hadSize && hasSize:
		return to > from
	default:
		return !r.IsDefault(c.Planned)
	}
}

// Replaces reports whether a change to a block or a list, which can be updated as
// such, is one that no request can make.
func (r *Row) Replaces(c Change) bool {
	if r.Type == Blocks && slices.ContainsFunc(r.Key, func(k int) bool { return r.Fields[k].ForceNew }) && r.Changed(c) {
		before, after := r.ByIdentity(c.Prior), r.ByIdentity(c.Planned)
		return c.Planned.State == Unknown || !maps.EqualFunc(before, after, func(Value, Value) bool { return true })
	}
	return r.Type == Block && c.Prior.State == Known && c.Planned.State == Known && slices.ContainsFunc(r.Fields, func(f *Row) bool {
		return f.Hooks.Replaces != nil && f.Hooks.Replaces(Scope{Row: r, Config: c.Planned, Prior: c.Prior})
	})
}
