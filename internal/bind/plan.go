// Package bind ties rows to the fields of a generated API struct by JSON tag,
// so that one table serves every version of the client.
package bind

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/gkeshim/gkeshim/internal/model"
)

// Plan says where each child of a block lives in one struct type.
type Plan struct {
	node   *model.Node
	typ    reflect.Type
	rows   []row
	toggle hop
}

// row locates a child: through any wrapper messages, then in the last hop.
type row struct {
	hops []hop
	elem *Plan
}

type hop struct {
	index, force int
	goName       string
}

// For returns the plan of a block for a struct pointer type. Its error lists
// every row that does not fit.
func For(n *model.Node, t reflect.Type) (*Plan, error) {
	if cached, ok := n.Bindings.Load(t); ok {
		if plan, ok := cached.(*Plan); ok {
			return plan, nil
		}
	}
	if !IsMessage(t) {
		return nil, fmt.Errorf("%s is not a pointer to a struct of the GKE client", t)
	}
	var problems []error
	plan := build(n, t.Elem(), n.Name, &problems)
	if len(problems) > 0 {
		return nil, fmt.Errorf("the table does not fit %s:\n%w", t.Elem(), errors.Join(problems...))
	}
	n.Bindings.Store(t, plan)
	return plan, nil
}

func build(n *model.Node, t reflect.Type, path string, problems *[]error) *Plan {
	plan := &Plan{node: n, typ: t, rows: make([]row, len(n.Fields))}
	if n.Switch != "" {
		if hops, leaf := locate(t, n.Switch); leaf != nil && leaf.Kind() == reflect.Bool {
			plan.toggle = hops[0]
		} else {
			*problems = append(*problems, fmt.Errorf("%s: %s has no bool %q", path, t, n.Switch))
		}
	}
	for i, f := range n.Fields {
		at := model.Join(path, f.Name)
		hops, leaf := locate(t, f.API)
		switch {
		case leaf == nil:
			*problems = append(*problems, fmt.Errorf(
				"%s: %s has no field %q; upgrade google.golang.org/api, or drop the row with container.Remove(%q)",
				at, t, f.API, at))
		case !fits(f.Kind, leaf):
			*problems = append(*problems, fmt.Errorf("%s: the row's type cannot hold %s, the type of %q", at, leaf, f.API))
		case f.Kind == model.Block:
			plan.rows[i] = row{hops, build(f, leaf.Elem(), at, problems)}
		case f.Kind == model.Blocks:
			plan.rows[i] = row{hops, build(f, leaf.Elem().Elem(), at, problems)}
		default:
			plan.rows[i] = row{hops: hops}
		}
	}
	return plan
}

// locate resolves a dotted JSON path. The type is nil if there is no such field.
func locate(t reflect.Type, api string) ([]hop, reflect.Type) {
	var hops []hop
	leaf := reflect.PointerTo(t)
	for name := range strings.SplitSeq(api, ".") {
		if !IsMessage(leaf) {
			return nil, nil
		}
		layout := LayoutOf(leaf.Elem())
		f, ok := layout.Fields[name]
		if !ok || layout.Force < 0 {
			return nil, nil
		}
		hops, leaf = append(hops, hop{f.Index[0], layout.Force, f.Name}), f.Type
	}
	return hops, leaf
}

func fits(k model.Kind, t reflect.Type) bool {
	switch k {
	case model.Bool, model.Toggle:
		return t.Kind() == reflect.Bool
	case model.Int:
		return t.Kind() == reflect.Int64
	case model.Float:
		return t.Kind() == reflect.Float64
	case model.Strings:
		return t == reflect.TypeFor[[]string]()
	case model.Map:
		return t == reflect.TypeFor[map[string]string]()
	case model.Block:
		return IsMessage(t)
	case model.Blocks:
		return t.Kind() == reflect.Slice && IsMessage(t.Elem())
	default:
		return t.Kind() == reflect.String
	}
}
