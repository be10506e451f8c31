// Package tfconfig reads and evaluates enough of the Terraform language to run
// the resources of one provider: variables, locals, modules, count, for_each,
// dynamic blocks and common functions. Whatever else it meets, it reports with
// file and line.
package tfconfig

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
)

// Module is one parsed file or folder, with the modules that it calls.
type Module struct {
	Providers []*hcl.Block
	// Notes are remarks from loading it.
	Notes []Message

	// The resources are keyed by "TYPE.NAME", and the rest by name.
	resources, variables, outputs, calls map[string]*hcl.Block
	locals                               hcl.Attributes
	imports                              []*hcl.Block
	// others have no part in a run: data sources, checks and so on.
	others []*hcl.Block

	// dir is the module's folder. It is empty for a single file, which may be
	// cut out of a larger configuration and so refer to things that it lacks.
	dir string
	// children has the calls whose source was found.
	children map[string]*Module
	// types has the type of each resource in the module and in its children.
	types  map[string]bool
	inputs map[string]input
	// sources has the text of each file, by name, in the module and in its children.
	sources map[string][]byte
}

// Message is a remark about a place in a file.
type Message struct {
	Where hcl.Range
	Text  string
	// TopLevel marks a remark about a whole resource, data source or the like.
	TopLevel bool
}

func (m Message) Error() string {
	if m.Where.Start.Line == 0 {
		return m.Where.Filename + ": " + m.Text
	}
	return fmt.Sprintf("%s:%d: %s", m.Where.Filename, m.Where.Start.Line, m.Text)
}

func failf(where hcl.Range, format string, args ...any) Message {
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

func newModule(dir string) *Module {
	blocks := func() map[string]*hcl.Block { return map[string]*hcl.Block{} }
	return &Module{
		resources: blocks(), variables: blocks(), outputs: blocks(), calls: blocks(),
		locals: hcl.Attributes{}, types: map[string]bool{}, sources: map[string][]byte{}, dir: dir,
	}
}

// Parse reads one file of clean UTF-8: JSON if the name ends in .json, and HCL
// otherwise. It follows no module calls.
func Parse(name string, text []byte) (*Module, error) {
	m := newModule("")
	if err := m.addFile(name, text); err != nil {
		return nil, err
	}
	return m, nil
}

func top(name string) hcl.Range { return hcl.Range{Filename: name, Start: hcl.InitialPos} }

func parseBody(name string, text []byte) (hcl.Body, error) {
	isJSON := strings.HasSuffix(strings.ToLower(name), ".json")
	if err := checkLimits(top(name), text, isJSON); err != nil {
		return nil, err
	}
	var file *hcl.File
	var diags hcl.Diagnostics
	if isJSON {
		file, diags = hcljson.Parse(text, name)
	} else {
		file, diags = hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	}
	if err := firstError(diags, top(name)); err != nil {
		return nil, err
	}
	if native, ok := file.Body.(*hclsyntax.Body); ok {
		addMeters(native)
	}
	return file.Body, nil
}

const isVarFile = "this is a file of variable values, not a configuration; give the folder as the step, and this file with --var-file"

var (
	varFileName = regexp.MustCompile(`(?i)\.tfvars(\.json)?$`)
	// terraformOutput matches the start of a plan or a state in JSON.
	terraformOutput = regexp.MustCompile(`^\s*\{\s*"(format_version|terraform_version|planned_values|resource_changes)"|^\s*\{\s*"version":\s*\d+,\s*"terraform_version"`)
	planKey         = regexp.MustCompile(`"(planned_values|resource_changes)"\s*:`)
)

func (m *Module) addFile(name string, text []byte) error {
	switch isOutput := terraformOutput.Match(text); {
	case varFileName.MatchString(name):
		return failf(top(name), isVarFile)
	case bytes.Contains(text, []byte("---[ REQUEST ]---")):
		return failf(top(name), "this is a debug log, not a configuration; give it to gkeshim replay")
	case isOutput && planKey.Match(text):
		return failf(top(name), "this is a Terraform plan in JSON, not a configuration; give it to gkeshim explain, or give the folder that it was made from")
	case isOutput:
		return failf(top(name), "this is Terraform's state, or other JSON that it wrote, not a configuration; give the folder that it was made from")
	}
	body, err := parseBody(name, text)
	if err != nil {
		return err
	}
	if native, ok := body.(*hclsyntax.Body); ok && m.dir == "" && len(native.Blocks) == 0 && len(native.Attributes) > 0 {
		return failf(top(name), isVarFile)
	}
	m.sources[name] = text
	content, diags := body.Content(moduleSchema)
	if err := firstError(diags, top(name)); err != nil {
		return err
	}
	for _, block := range content.Blocks {
		if err := m.add(block); err != nil {
			return err
		}
	}
	return nil
}

func (m *Module) add(block *hcl.Block) error {
	name := strings.Join(block.Labels, ".")
	switch block.Type {
	case "resource":
		m.types[block.Labels[0]] = true
		return declare(m.resources, name, block, block.DefRange)
	case "variable":
		return declare(m.variables, name, block, block.DefRange)
	case "output":
		return declare(m.outputs, name, block, block.DefRange)
	case "module":
		return declare(m.calls, name, block, block.DefRange)
	case "locals":
		attributes, diags := block.Body.JustAttributes()
		for _, name := range sortedKeys(attributes) {
			if err := declare(m.locals, name, attributes[name], attributes[name].NameRange); err != nil {
				return err
			}
		}
		return firstError(diags, block.DefRange)
	case "provider":
		m.Providers = append(m.Providers, block)
	case "import":
		m.imports = append(m.imports, block)
	case "terraform":
	default:
		m.others = append(m.others, block)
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

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// argument picks one attribute out of a block, or returns nil.
func argument(block *hcl.Block, name string) *hcl.Attribute {
	content, _, _ := block.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

var nameLike = regexp.MustCompile(`\b\w{1,64}\b`)

// Words returns every word that could be a name, from the files of the module and of its children.
func (m *Module) Words() map[string]bool {
	words := map[string]bool{}
	for _, text := range m.sources {
		for _, word := range nameLike.FindAll(text, -1) {
			words[string(word)] = true
		}
	}
	return words
}
