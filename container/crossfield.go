package container

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/model"
)

// validateConfig runs the rules that need nothing but the configuration.
func validateConfig(top *model.Node) schema.ValidateRawResourceConfigFunc {
	return func(_ context.Context, req schema.ValidateResourceConfigFuncRequest, resp *schema.ValidateResourceConfigFuncResponse) {
		j := judge{}
		j.block(model.Scope{Node: top, Config: top.FieldsFromCty(req.RawConfig)}, "")
		for _, f := range j.findings {
			// Terraform may point at an enclosing block, so the text has the path too.
			resp.Diagnostics = append(resp.Diagnostics, diag.Diagnostic{
				Severity: diag.Error, Summary: "Invalid " + f.name, Detail: f.err.Error() + ".", AttributePath: ctyPath(f.path),
			})
		}
	}
}

// judge walks what is written and runs either the planned rules or the others.
type judge struct {
	planned  bool
	findings []finding
}

type finding struct {
	name, path string
	err        error
}

func (j *judge) report(block, child string, err error) {
	name, _, _ := strings.Cut(child, ".")
	if block != "" {
		err = fmt.Errorf("%s: %w", block, err)
	}
	j.findings = append(j.findings, finding{name, model.Join(block, name), err})
}

func (j *judge) block(s model.Scope, path string) {
	if s.Config.State != model.Known {
		return
	}
	for _, rule := range s.Node.Rules {
		if rule.Planned != j.planned || !known(s, rule.Reads) {
			continue
		}
		if err := rule.Check(s); err != nil {
			j.report(path, rule.Reads[0], err)
		}
	}
	for i, f := range s.Node.Fields {
		switch f.Kind {
		case model.Block:
			j.block(s.Child(i), model.Join(path, f.Name+".0"))
		case model.Blocks:
			j.entries(s.Child(i), path)
		}
		if f.OneOf != "" && !j.planned {
			j.oneOf(s, i, path)
		}
	}
}

func known(s model.Scope, paths []string) bool {
	for _, path := range paths {
		if !s.At(path).Config.WhollyKnown() {
			return false
		}
	}
	return true
}

func (j *judge) oneOf(s model.Scope, i int, path string) {
	f := s.Node.Fields[i]
	for k, other := range s.Node.Fields[:i] {
		if other.OneOf == f.OneOf && f.Says(s.Config.At(i)) && other.Says(s.Config.At(k)) {
			j.report(path, f.Name, fmt.Errorf("%s and %s cannot both be set", other.Name, f.Name))
		}
	}
}

func (j *judge) entries(s model.Scope, path string) {
	n := s.Node
	priors, seen := n.Entries(s.Prior), make(map[string]bool, len(s.Config.Items))
	for i, entry := range s.Config.Items {
		id := n.Identity(entry)
		prior := priors[id]
		if n.Key == nil { // a block of the provider's, which only has positions
			prior = s.Prior.At(i)
		}
		j.block(model.Scope{Node: n, Config: entry, Prior: prior, Autopilot: s.Autopilot}, model.Join(path, n.Name+"."+strconv.Itoa(i)))

		identified := n.Key != nil && !j.planned
		for _, k := range n.Key {
			identified = identified && entry.At(k).State == model.Known
		}
		if identified && seen[id] {
			j.report(path, n.Name, duplicate(n, entry))
		}
		seen[id] = seen[id] || identified
	}
}

func duplicate(n *model.Node, entry model.Value) error {
	parts := make([]string, len(n.Key))
	for i, k := range n.Key {
		parts[i] = n.Fields[k].Name + " " + strconv.Quote(entry.At(k).Str)
	}
	return errors.New("more than one " + n.Name + " block has " + strings.Join(parts, " and "))
}
