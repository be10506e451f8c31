package model

import (
	"slices"
	"strconv"
	"strings"
)

// Check is the set of values that a row allows. The zero Check allows every
// well-formed value.
type Check struct {
	// Allowed describes the set, to follow "must be".
	Allowed string
	// Kinds lists the kinds that the check makes sense for.
	Kinds []Kind
	// Ranged means that Min and Max bound the value's magnitude, inclusively.
	Ranged   bool
	Min, Max float64
	Enum     []string
	// Accepts judges a string, an entry of a list or a value of a map.
	Accepts func(string) bool
	// Keys judges the keys of a map.
	Keys *Check
}

// Allows reports whether a scalar, or an entry of a list or map, is valid.
func (c Check) Allows(k Kind, v Value) bool {
	if !k.WellFormed(v.Str) {
		return false
	}
	if c.Ranged {
		m, ok := k.Magnitude(v)
		return ok && m >= c.Min && m <= c.Max
	}
	text := v.Str
	if k == Int {
		text = strconv.FormatInt(v.Int, 10)
	}
	if c.Enum != nil {
		return slices.ContainsFunc(c.Enum, func(e string) bool {
			return e == text || k == Caseless && strings.EqualFold(e, text)
		})
	}
	return c.Accepts == nil || c.Accepts(text)
}

// Allowed describes the values that the row allows, or returns "" for any.
func (n *Node) Allowed() string {
	if n.Check.Allowed != "" {
		return n.Check.Allowed
	}
	return map[Kind]string{
		Toggle:        `"TRUE" or "FALSE"`,
		Duration:      `a duration such as "30s"`,
		ProtoDuration: `a duration such as "30s"`,
		Quantity:      "a size in Ki, Mi or Gi",
		Percent:       `a percentage such as "10%"`,
		CPUSet:        `a list of CPUs such as "0-3,8"`,
	}[n.Kind]
}

// Rule is a check across the children of a block.
type Rule struct {
	Description string
	// Reads lists the paths that Check looks at. It waits until all are known.
	Reads []string
	// Planned rules need the prior state, so they run at plan, not at validate.
	Planned bool
	Check   func(Scope) error
}

// Scope is the block that a Rule judges.
type Scope struct {
	Node          *Node
	Config, Prior Value
	Autopilot     bool
}

// At narrows the scope to a dotted path of child names. Its Node is nil if
// there is no such row.
func (s Scope) At(path string) Scope {
	name, rest, deeper := strings.Cut(path, ".")
	i := s.Node.Index(name)
	if i < 0 || deeper && s.Node.Fields[i].Kind != Block {
		return Scope{}
	}
	if s = s.Child(i); deeper {
		return s.At(rest)
	}
	return s
}

// Child narrows the scope to child i.
func (s Scope) Child(i int) Scope {
	return Scope{s.Node.Fields[i], s.Config.At(i), s.Prior.At(i), s.Autopilot}
}
