package container

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/model"
)

// Install adds the table's attributes to a resource, with their validation and
// diff suppression. The resource's own checks stay.
//
// A resource's table goes at the top of r. Blocks that r already has, such as
// node_config, keep their other attributes. A block's table goes into each of
// the parents, which are dotted block names such as "node_pool.node_config",
// or at the top if none is given.
//
// Call it after setting r.Schema and r.CustomizeDiff.
func (t Table) Install(r *schema.Resource, parents ...string) error {
	root, err := t.root()
	if err != nil {
		return err
	}
	if r == nil || r.SchemaFunc != nil {
		return errors.New("installing a table needs a resource that uses Schema, not SchemaFunc")
	}
	if len(parents) == 0 {
		parents = []string{""}
	}
	for _, parent := range parents {
		top, err := mount(root, parent)
		if err != nil {
			return err
		}
		if err := merge(top, r, ""); err != nil {
			return err
		}
		r.ValidateRawResourceConfigFuncs = append(r.ValidateRawResourceConfigFuncs, validateConfig(top))
		if own := r.CustomizeDiff; own != nil {
			r.CustomizeDiff = customdiff.All(own, checkPlan(top, r))
		} else {
			r.CustomizeDiff = checkPlan(top, r)
		}
	}
	return nil
}

// mount wraps a table in the provider's blocks that lead to it, so that it
// can be walked from the top of a resource.
func mount(root *model.Node, parents string) (*model.Node, error) {
	if root.Resource() {
		if parents != "" {
			return nil, fmt.Errorf("%q: a resource's table goes at the top of the resource", parents)
		}
		return root, nil
	}
	names := strings.FieldsFunc(parents, func(r rune) bool { return r == '.' })
	n := root
	for i := len(names) - 1; i >= 0; i-- {
		n = &model.Node{Name: names[i], Kind: model.Blocks, Fields: []*model.Node{n}, Traits: model.Traits{Shared: true}}
	}
	return &model.Node{Kind: model.Block, Fields: []*model.Node{n}, Traits: model.Traits{Shared: true}}, nil
}

func merge(n *model.Node, r *schema.Resource, path string) error {
	if r.Schema == nil {
		r.Schema = map[string]*schema.Schema{}
	}
	for _, f := range n.Fields {
		own, at := r.Schema[f.Name], model.Join(path, f.Name)
		if own == nil && f.API == "" {
			return fmt.Errorf("%s: the resource has no such block", at)
		}
		if own == nil || !f.Shared {
			r.Schema[f.Name] = rowSchema(f, n)
			continue
		}
		if f.Kind.Scalar() {
			continue
		}
		block, ok := own.Elem.(*schema.Resource)
		switch {
		case !ok || own.Type != schema.TypeList || block.SchemaFunc != nil:
			return fmt.Errorf("%s: must be a TypeList whose Elem is a *schema.Resource with a Schema", at)
		case f.Mode == model.Computed && !own.Computed && !own.Required:
			return fmt.Errorf("%s: must be Computed as well as Optional, because GKE fills in what it holds", at)
		}
		if f.Mode == model.Computed && own.DiffSuppressFunc == nil {
			own.DiffSuppressFunc = suppress(f, n)
		}
		if err := merge(f, block, at); err != nil {
			return err
		}
	}
	return nil
}
