// Package tfconfig evaluates enough of the Terraform language to run a pasted
// configuration: variable defaults, locals, count, for_each, dynamic blocks and
// common functions. Whatever else it meets, it reports with file and line.
package tfconfig

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
)

// Module is one parsed file.
type Module struct {
	// Resources are keyed by "TYPE.NAME".
	Resources map[string]*hcl.Block
	Providers []*hcl.Block
	Imports   []*hcl.Block
	// Others are the blocks that have no part in a run: data sources, modules and so on.
	Others []*hcl.Block

	variables map[string]*hcl.Block
	locals    hcl.Attributes
}

// Message is a remark about a place in the file.
type Message struct {
	Where hcl.Range
	Text  string
	// TopLevel marks a remark about a whole resource, data source or the like.
	TopLevel bool
}

func (m Message) Error() string {
	return fmt.Sprintf("%s:%d: %s", m.Where.Filename, m.Where.Start.Line, m.Text)
}

func failf(where hcl.Range, format string, args ...any) error {
	return Message{Where: where, Text: fmt.Sprintf(format, args...)}
}

// firstError returns HCL's first complaint. Later ones tend to follow from it.
func firstError(diags hcl.Diagnostics, fallback hcl.Range) error {
	for _, d := range diags {
		if d.Severity == hcl.DiagError {
			if d.Subject != nil {
				fallback = *d.Subject
			}
			return Message{Where: fallback, Text: strings.TrimSuffix(d.Summary+": "+d.Detail, ": ")}
		}
	}
	return nil
}

var moduleSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "ephemeral", LabelNames: []string{"type", "name"}},
	{Type: "action", LabelNames: []string{"type", "name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "check", LabelNames: []string{"name"}},
	{Type: "locals"}, {Type: "terraform"}, {Type: "import"}, {Type: "moved"}, {Type: "removed"},
}}

// Parse reads clean UTF-8: JSON if the name ends in .json, and HCL otherwise.
func Parse(name string, text []byte) (*Module, error) {
	top := hcl.Range{Filename: name, Start: hcl.InitialPos}
	isJSON := strings.HasSuffix(strings.ToLower(name), ".json")
	if err := checkLimits(top, text, isJSON); err != nil {
		return nil, err
	}
	var file *hcl.File
	var diags hcl.Diagnostics
	if isJSON {
		file, diags = hcljson.Parse(text, name)
	} else {
		file, diags = hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	}
	if err := firstError(diags, top); err != nil {
		return nil, err
	}
	content, diags := file.Body.Content(moduleSchema)
	if err := firstError(diags, top); err != nil {
		return nil, err
	}
	m := &Module{Resources: map[string]*hcl.Block{}, variables: map[string]*hcl.Block{}, locals: hcl.Attributes{}}
	for _, block := range content.Blocks {
		if err := m.add(block); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m *Module) add(block *hcl.Block) error {
	switch block.Type {
	case "resource":
		return declare(m.Resources, strings.Join(block.Labels, "."), block, block.DefRange)
	case "variable":
		return declare(m.variables, block.Labels[0], block, block.DefRange)
	case "locals":
		attributes, diags := block.Body.JustAttributes()
		for name, attribute := range attributes {
			if err := declare(m.locals, name, attribute, attribute.NameRange); err != nil {
				return err
			}
		}
		return firstError(diags, block.DefRange)
	case "provider":
		m.Providers = append(m.Providers, block)
	case "import":
		m.Imports = append(m.Imports, block)
	case "terraform", "output":
	default:
		m.Others = append(m.Others, block)
	}
	return nil
}

func declare[T any](declared map[string]*T, name string, item *T, where hcl.Range) error {
	if declared[name] != nil {
		return failf(where, "%s is declared twice", name)
	}
	declared[name] = item
	return nil
}
