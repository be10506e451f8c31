package meaning

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Check is the set of values that a row allows. The zero Check allows every
// well-formed value.
type Check struct {
	// Allowed describes the set, to follow "must be".
	Allowed string
	// Types lists the types that the check makes sense for.
	Types []Type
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
func (c Check) Allows(t Type, v Value) bool {
	if !t.WellFormed(v.Str) {
		return false
	}
	if c.Ranged {
		m, ok := t.Magnitude(v)
		return ok && m >= c.Min && m <= c.Max
	}
	text := v.Str
	if t == Int {
		text = strconv.FormatInt(v.Int, 10)
	}
	if c.Enum != nil {
		return slices.ContainsFunc(c.Enum, func(e string) bool {
			return e == text || t == Caseless && strings.EqualFold(e, text)
		})
	}
	return c.Accepts == nil || c.Accepts(text)
}

// Allowed describes the values that the row allows, or returns "" for any.
func (r *Row) Allowed() string {
	return cmp.Or(r.Check.Allowed, syntax[r.Type])
}

var syntax = map[Type]string{
	Toggle:        `"TRUE" or "FALSE"`,
	Duration:      `a duration such as "30s"`,
	ProtoDuration: `a duration such as "30s"`,
	Quantity:      "a size in Ki, Mi or Gi",
	Percent:       `a percentage such as "10%"`,
	CPUSet:        `a list of CPUs such as "0-3,8"`,
}

// Violations describes each way in which a scalar, a list of strings or a map
// breaks the row's Check. Unknown and unset values break nothing.
func (r *Row) Violations(v Value, path string) []string {
	if r.Mode == Output || !r.IsSet(v) {
		return nil
	}
	var found []string
	check := func(c Check, t Type, v Value, subject, allowed string) {
		if v.State == Known && !c.Allows(t, v) {
			found = append(found, fmt.Sprintf("%s is %s; it must be %s", subject, r.Format(v), allowed))
		}
	}
	switch {
	case r.Type.Scalar():
		check(r.Check, r.Type, v, path, r.Allowed())
	case r.Type == Strings:
		for i, entry := range v.Items {
			check(r.Check, String, entry, Join(path, strconv.Itoa(i)), r.Allowed())
		}
	case r.Type == Map:
		for _, entry := range v.Items {
			if keys := r.Check.Keys; keys != nil {
				check(*keys, String, Text(entry.Key), "A key of "+path, keys.Allowed)
			}
			check(r.Check, String, entry, fmt.Sprintf("%s[%q]", path, entry.Key), r.Allowed())
		}
	case r.Type == Blocks && !r.Check.Allows(Int, Value{Int: int64(len(v.Items))}):
		found = append(found, fmt.Sprintf("The number of %s blocks is %d; it must be %s", path, len(v.Items), r.Allowed()))
	}
	return found
}
