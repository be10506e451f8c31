package tfconfig

import (
	"errors"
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

	// Terraform's versions of these differ from cty's.
	"coalesce": loose(1, coalesce), "length": loose(1, length), "lookup": loose(2, lookup), "replace": loose(3, replace),
}

// loose makes a function that takes at least the given number of arguments, of any type.
func loose(least int, impl func([]cty.Value) (cty.Value, error)) function.Function {
	parameter := function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}
	spec := &function.Spec{
		VarParam: &parameter,
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	}
	for range least {
		spec.Params = append(spec.Params, parameter)
	}
	return function.New(spec)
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
	return args[2], nil
}

var slashed = regexp.MustCompile(`^/.*/$`)

func replace(args []cty.Value) (cty.Value, error) {
	if pattern := args[1]; pattern.Type() == cty.String && !pattern.IsNull() && slashed.MatchString(pattern.AsString()) {
		inner := strings.TrimSuffix(pattern.AsString()[1:], "/")
		return stdlib.RegexReplace(args[0], cty.StringVal(inner), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}
