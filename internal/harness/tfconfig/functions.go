package tfconfig

import (
	"errors"
	"path"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// functions are those of Terraform's that modules use around these blocks.
var functions = map[string]function.Function{
	"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "max": stdlib.MaxFunc, "min": stdlib.MinFunc,
	"format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "join": stdlib.JoinFunc, "split": stdlib.SplitFunc,
	"lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "substr": stdlib.SubstrFunc, "trimspace": stdlib.TrimSpaceFunc,
	"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc,
	"regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
	"coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc,
	"distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc,
	"merge": stdlib.MergeFunc, "range": stdlib.RangeFunc, "reverse": stdlib.ReverseListFunc, "slice": stdlib.SliceFunc,
	"sort": stdlib.SortFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
	"setintersection": stdlib.SetIntersectionFunc, "setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc,
	"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
	"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"can":   tryfunc.CanFunc, "try": tryfunc.TryFunc,

	"chomp": stdlib.ChompFunc, "chunklist": stdlib.ChunklistFunc, "parseint": stdlib.ParseIntFunc, "title": stdlib.TitleFunc,

	// Only Terraform has these.
	"alltrue": quantifier(false), "anytrue": quantifier(true), "index": loose(2, position), "one": loose(1, one),
	"startswith": textTest(strings.HasPrefix), "endswith": textTest(strings.HasSuffix), "strcontains": textTest(strings.Contains),
	"basename": basename, "sensitive": loose(1, first), "nonsensitive": loose(1, first),

	// Terraform's versions of these differ from cty's.
	"coalesce": loose(1, coalesce), "length": loose(1, length), "lookup": loose(2, lookup), "replace": replace,
}

var unknownFunction = loose(0, func([]cty.Value) (cty.Value, error) { return cty.DynamicVal, nil })

// loose makes a function that takes at least the given number of arguments, of
// any type. If one of those is unknown then so is the result, but further
// arguments reach the implementation as they are.
func loose(least int, impl func([]cty.Value) (cty.Value, error)) function.Function {
	spec := &function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true, AllowUnknown: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	}
	for range least {
		spec.Params = append(spec.Params, function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true})
	}
	return function.New(spec)
}

var basename = function.New(&function.Spec{
	Params: []function.Parameter{{Type: cty.String}},
	Type:   function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		return cty.StringVal(path.Base(args[0].AsString())), nil
	},
})

func textTest(test func(text, part string) bool) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}, {Type: cty.String}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
		},
	})
}

// quantifier makes a function of a list of bools that gives decisive if any entry is that.
func quantifier(decisive bool) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.List(cty.Bool)}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			answer := cty.BoolVal(!decisive)
			for _, entry := range args[0].AsValueSlice() {
				if !entry.IsKnown() {
					answer = entry
				} else if entry.RawEquals(cty.True) == decisive {
					return cty.BoolVal(decisive), nil
				}
			}
			return answer, nil
		},
	})
}

func first(args []cty.Value) (cty.Value, error) { return args[0], nil }

func isSequence(v cty.Value) bool {
	return !v.IsNull() && v.CanIterateElements() && !v.Type().IsMapType() && !v.Type().IsObjectType()
}

func position(args []cty.Value) (cty.Value, error) {
	if isSequence(args[0]) {
		for i, entry := range args[0].AsValueSlice() {
			if same := entry.Equals(args[1]); !same.IsKnown() {
				return cty.UnknownVal(cty.Number), nil
			} else if same.True() {
				return cty.NumberIntVal(int64(i)), nil
			}
		}
	}
	return cty.NilVal, errors.New("the first argument must be a list that has the second")
}

func one(args []cty.Value) (cty.Value, error) {
	if !isSequence(args[0]) || args[0].LengthInt() > 1 {
		return cty.NilVal, errors.New("the argument must be a list or a set of at most one entry")
	}
	return append(args[0].AsValueSlice(), cty.NullVal(cty.DynamicPseudoType))[0], nil
}

func coalesce(args []cty.Value) (cty.Value, error) {
	for _, arg := range args {
		if !arg.IsNull() && !arg.RawEquals(cty.StringVal("")) {
			return arg, nil
		}
	}
	return cty.NilVal, errors.New("every argument is null or empty")
}

func length(args []cty.Value) (cty.Value, error) {
	switch v := args[0]; {
	case v.Type() == cty.String:
		return stdlib.Strlen(v)
	case v.IsNull() || !v.CanIterateElements():
		return cty.NilVal, errors.New("the argument must be a string or a collection")
	case v.Type().IsSetType():
		return v.Length(), nil // Unknown entries may turn out to be the same.
	default:
		return cty.NumberIntVal(int64(v.LengthInt())), nil
	}
}

func lookup(args []cty.Value) (cty.Value, error) {
	key, err := convert.Convert(args[1], cty.String)
	if t := args[0].Type(); err != nil || key.IsNull() || args[0].IsNull() || !t.IsMapType() && !t.IsObjectType() {
		return cty.NilVal, errors.New("the arguments must be a map and a key")
	}
	if v, ok := args[0].AsValueMap()[key.AsString()]; ok {
		return v, nil
	}
	if len(args) < 3 {
		return cty.NilVal, errors.New("the key is missing and there is no default")
	}
	if t := args[0].Type(); t.IsMapType() {
		if fallback, err := convert.Convert(args[2], t.ElementType()); err == nil {
			return fallback, nil
		}
	}
	return args[2], nil
}

var slashed = regexp.MustCompile(`^/.*/$`)

var replace = function.New(&function.Spec{
	Params: stdlib.ReplaceFunc.Params(),
	Type:   function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if pattern := args[1].AsString(); slashed.MatchString(pattern) {
			return stdlib.RegexReplace(args[0], cty.StringVal(pattern[1:len(pattern)-1]), args[2])
		}
		return stdlib.Replace(args[0], args[1], args[2])
	},
})
