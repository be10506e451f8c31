package tfconfig

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// operand describes a function's argument to an estimate. Only a list or a set has entries.
type operand struct {
	text          string
	entries, size float64
}

// estimates bound the work of the functions that can make much from little.
// Each is given at least three operands, of which the missing ones are zero.
var estimates = map[string]func([]operand) float64{
	"format": func(args []operand) float64 { return formatted(args, 1) },
	"formatlist": func(args []operand) float64 {
		turns := 1.0
		for i, arg := range args {
			turns, args[i].size = max(turns, arg.entries), arg.size/max(arg.entries, 1)
		}
		return formatted(args, turns)
	},
	"join": func(args []operand) (n float64) {
		for _, list := range args[1:] {
			n += list.entries * args[0].size
		}
		return n
	},
	"replace": func(args []operand) float64 { return args[0].size * args[2].size },
	"split":   func(args []operand) float64 { return args[1].size * valueSize },
	"regexall": func(args []operand) float64 {
		return float64(1+strings.Count(args[0].text, "(")) * args[1].size * valueSize
	},
	"distinct": func(args []operand) float64 { return args[0].entries * args[0].size / 4 },
}

var (
	formatVerb = regexp.MustCompile(`%[^a-zA-Z%]*`)
	digits     = regexp.MustCompile(`[0-9]+`)
)

// formatted supposes that each verb prints the largest argument and pads it.
func formatted(args []operand, turns float64) float64 {
	largest := 0.0
	for _, arg := range args[1:] {
		largest = max(largest, arg.size)
	}
	n := args[0].size
	for _, verb := range formatVerb.FindAllString(args[0].text, -1) {
		n += largest
		for _, number := range digits.FindAllString(verb, -1) {
			width, _ := strconv.ParseFloat(number, 64) // A number out of range gives infinity.
			n += width
		}
	}
	return n * turns
}

// guard charges a function's estimate before it runs.
func (m *meter) guard(f function.Function, estimate func([]operand) float64, where hcl.Range) function.Function {
	impl := func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		operands := make([]operand, max(len(args), 3))
		for i, arg := range args {
			operands[i].size = float64(m.size(arg, maxHandled, where))
			if known := arg.IsKnown() && !arg.IsNull(); known && arg.Type() == cty.String {
				operands[i].text = arg.AsString()
			} else if known && isSequence(arg) {
				operands[i].entries = float64(arg.LengthInt())
			}
		}
		if m.spend(int(min(estimate(operands), maxHandled+1)), where); m.exceeded != nil {
			return cty.NilVal, errors.New("too large")
		}
		return f.Call(args)
	}
	return function.New(&function.Spec{Params: f.Params(), VarParam: f.VarParam(), Type: f.ReturnTypeForValues, Impl: impl})
}
