package tfconfig

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

// input is the value that a file or a flag gives a variable of the root module.
type input struct {
	cty.Value
	where hcl.Range
}

// readInputs gathers the variables' values in Terraform's order of precedence.
func (m *Module) readInputs(flags []Variable) error {
	m.inputs = map[string]input{}
	var sources []Variable
	if m.dir != "" {
		auto, err := files(m.dir, ".auto.tfvars")
		if err != nil {
			return err
		}
		for _, path := range append([]string{filepath.Join(m.dir, "terraform.tfvars"), filepath.Join(m.dir, "terraform.tfvars.json")}, auto...) {
			if exists(path) {
				sources = append(sources, Variable{File: path})
			}
		}
	}
	for _, source := range append(sources, flags...) {
		read := m.readVar
		if source.File != "" {
			read = m.readVarFile
		}
		if err := read(source); err != nil {
			return err
		}
	}
	for _, name := range sortedKeys(m.inputs) {
		if m.variables[name] == nil {
			m.Notes = append(m.Notes, failf(m.inputs[name].where, "there is a value for var.%s, which is not declared", name))
		}
	}
	return nil
}

func (m *Module) readVarFile(source Variable) error {
	text, err := textfile.Read(source.File)
	if err != nil {
		return err
	}
	body, err := parseBody(source.File, text)
	if err != nil {
		return err
	}
	attributes, diags := body.JustAttributes()
	if err := firstError(diags, top(source.File)); err != nil {
		return err
	}
	var budget meter
	for _, name := range sortedKeys(attributes) {
		v, err := budget.evaluate(attributes[name].Expr, nil, nil)
		if err != nil {
			return err
		}
		m.inputs[name] = input{v, attributes[name].Range}
	}
	return nil
}

// readVar takes a flag's value as Terraform does: as text, unless the variable
// has a type that is not a string, a number or a bool.
func (m *Module) readVar(flag Variable) error {
	given := input{cty.StringVal(flag.Value), hcl.Range{Filename: "--var " + flag.Name}}
	if block := m.variables[flag.Name]; block != nil {
		if t := argument(block, "type"); t != nil && !slices.Contains([]string{"string", "number", "bool"}, hcl.ExprAsKeyword(t.Expr)) {
			if err := checkLimits(given.where, []byte(flag.Value), false); err != nil {
				return err
			}
			expr, diags := hclsyntax.ParseExpression([]byte(flag.Value), given.where.Filename, hcl.InitialPos)
			err := firstError(diags, given.where)
			if err == nil {
				addMeters(expr)
				given.Value, err = new(meter).evaluate(expr, nil, nil)
			}
			if err != nil {
				return err
			}
		}
	}
	m.inputs[flag.Name] = given
	return nil
}

func (s *scope) variable(name string, where hcl.Range) (result, error) {
	given, source, err := s.given(name)
	block := s.module.variables[name]
	switch {
	case err != nil, block == nil && source != nil:
		return given, err
	case block == nil:
		return s.undeclared(failf(where, "var.%s is not declared; declare it with a default", name))
	}
	if nullable := argument(block, "nullable"); source != nil && given.IsNull() && nullable != nil {
		if v, _ := s.meter.evaluate(nullable.Expr, nil, nil); v.RawEquals(cty.False) {
			source = nil
		}
	}
	if source == nil {
		fallback := argument(block, "default")
		if fallback == nil {
			return s.missing(name, where)
		}
		if given.Value, err = s.meter.evaluate(fallback.Expr, nil, nil); err != nil {
			return given, err
		}
	}
	given.Value, err = conform(given.Value, block, *cmp.Or(source, &block.DefRange))
	if err == nil && s.isSensitive(block) {
		given.sensitive = true
		if err = s.meter.check(given.Value, where); err == nil {
			s.tellIfSensitive(given)
		}
	}
	return given, err
}

// given returns the value that a variable gets from outside its module, and its place, which is nil if there is none.
func (s *scope) given(name string) (result, *hcl.Range, error) {
	if s.caller == nil {
		if in, ok := s.module.inputs[name]; ok {
			return result{Value: in.Value}, &in.where, nil
		}
	} else if attribute := s.arguments[name]; attribute != nil {
		r, err := s.caller.value(attribute.Expr, s.turn)
		return r, &attribute.Range, err
	}
	return result{}, nil, nil
}

// missing names every variable without a value, so that one run is enough to learn them all.
func (s *scope) missing(name string, where hcl.Range) (result, error) {
	lacking := slices.DeleteFunc(sortedKeys(s.module.variables), func(other string) bool {
		_, hasInput := s.module.inputs[other]
		return other != name && (hasInput || s.arguments[other] != nil || argument(s.module.variables[other], "default") != nil)
	})
	remedy := "use --var or --var-file"
	if s.caller != nil {
		remedy = "add arguments to " + strings.TrimSuffix(s.prefix, ".")
	}
	return s.undeclared(failf(where, "var.%s has no default; %s to give a value to: %s", name, remedy, strings.Join(lacking, ", ")))
}

// conform gives a value the type that its variable declares.
func conform(v cty.Value, variable *hcl.Block, source hcl.Range) (cty.Value, error) {
	declared := argument(variable, "type")
	if declared == nil {
		return v, nil
	}
	t, defaults, diags := typeexpr.TypeConstraintWithDefaults(declared.Expr)
	if keyword := hcl.ExprAsKeyword(declared.Expr); keyword == "list" || keyword == "map" {
		return v, nil // This is Terraform's shorthand for a collection of anything.
	} else if err := firstError(diags, variable.DefRange); err != nil {
		return v, err
	}
	if defaults != nil && !v.IsNull() {
		v = defaults.Apply(v)
	}
	v, err := convert.Convert(v, t)
	if err != nil {
		return v, failf(source, "the value of var.%s does not have its type: %v", variable.Labels[0], err)
	}
	return v, nil
}
