package tfconfig

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

// Options are what the command line adds to a configuration.
type Options struct {
	// Variables apply in order, after a folder's own tfvars files.
	Variables []Variable
	// Modules has the folders that stand for remote module sources.
	Modules map[string]string
}

// Variable is the value of one --var or, with File set, one --var-file.
type Variable struct{ Name, Value, File string }

// Load reads a file or a folder, with the modules that it calls. If a path that
// the caller named cannot be used, the error is an *fs.PathError.
func Load(path string, options Options) (*Module, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	l := &loader{Options: options, parsed: map[string]*Module{}}
	var root *Module
	if info.IsDir() {
		if root, err = l.folder(path); err == nil {
			err = l.readManifest(path)
		}
	} else {
		root = newModule("")
		err = root.readFile(path)
	}
	if err == nil {
		root, err = l.withChildren(root, "")
	}
	if err != nil {
		return nil, err
	}
	root.Notes = l.notes
	if state := filepath.Join(path, "terraform.tfstate"); info.IsDir() && exists(state) {
		root.Notes = append(root.Notes, failf(hcl.Range{Filename: state}, "the state is not read: only the .tf files are"))
	}
	return root, root.readInputs(options.Variables)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

type loader struct {
	Options
	// parsed is keyed by folder.
	parsed map[string]*Module
	// downloaded has the folders that terraform init filled, by the dotted names of the calls.
	downloaded map[string]string
	calls      int
	notes      []Message
}

func (m *Module) readFile(path string) error {
	text, err := textfile.Read(path)
	if err != nil {
		return err
	}
	return m.addFile(path, text)
}

// files lists a folder's files that end in a suffix, or in that and .json. Like
// Terraform, it leaves out hidden ones, such as editors' locks.
func files(dir, suffix string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && name[0] != '.' && strings.HasSuffix(strings.TrimSuffix(name, ".json"), suffix) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, err
}

var overrideFile = regexp.MustCompile(`(^|_)override\.tf(\.json)?$`)

func (l *loader) folder(dir string) (*Module, error) {
	if m := l.parsed[dir]; m != nil {
		return m, nil
	}
	paths, err := files(dir, ".tf")
	if err == nil && len(paths) == 0 {
		err = &fs.PathError{Op: "read", Path: dir, Err: errors.New("the directory has no .tf files")}
	}
	if err != nil {
		return nil, err
	}
	m := newModule(dir)
	for _, path := range paths {
		if !overrideFile.MatchString(filepath.Base(path)) {
			err = m.readFile(path)
		} else {
			l.notes = append(l.notes, failf(top(path), "override files are not modelled: this run goes on as if the file were not there"))
		}
		if err != nil {
			return nil, err
		}
	}
	l.parsed[dir] = m
	return m, nil
}

func (l *loader) readManifest(root string) error {
	path := filepath.Join(root, ".terraform", "modules", "modules.json")
	text, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var manifest struct{ Modules []struct{ Key, Dir string } }
	if err := json.Unmarshal(text, &manifest); err != nil {
		return fmt.Errorf("%s: %w; run terraform init again", path, err)
	}
	l.downloaded = map[string]string{}
	for _, m := range manifest.Modules {
		if l.downloaded[m.Key] = m.Dir; !filepath.IsAbs(m.Dir) {
			l.downloaded[m.Key] = filepath.Join(root, m.Dir)
		}
	}
	return nil
}

// withChildren returns a copy of a module with its calls followed. The prefix
// has the names of the calls that lead to it, each with a dot after it.
func (l *loader) withChildren(parsed *Module, prefix string) (*Module, error) {
	m := *parsed
	m.children, m.types, m.sources = map[string]*Module{}, maps.Clone(m.types), maps.Clone(m.sources)
	for _, name := range sortedKeys(m.calls) {
		call := m.calls[name]
		if l.calls++; l.calls > maxRepeats {
			return nil, failf(call.DefRange, "module.%s calls itself, or is beyond the limit of %d module calls", name, maxRepeats)
		}
		source := literal(argument(call, "source"))
		dir := l.locate(source, filepath.Dir(call.DefRange.Filename), prefix+name)
		if dir == "" {
			l.notes = append(l.notes, failf(call.DefRange, "module.%s is not run; to run it, use terraform init in the folder, or --module '%s=DIR'", name, packageOf(source)))
			continue
		}
		child, err := l.folder(dir)
		if unreadable := new(fs.PathError); errors.As(err, &unreadable) {
			problem := failf(call.DefRange, "module.%s cannot be read: %v", name, err)
			if m.dir != "" {
				return nil, problem
			}
			// A single file is often far from the modules that it names.
			l.notes = append(l.notes, problem)
			continue
		}
		if err == nil {
			err = checkArguments(call, child)
		}
		if err == nil {
			child, err = l.withChildren(child, prefix+name+".")
		}
		if err != nil {
			return nil, err
		}
		m.children[name] = child
		maps.Copy(m.types, child.types)
		maps.Copy(m.sources, child.sources)
	}
	return &m, nil
}

var callArguments = []string{"source", "version", "providers", "depends_on", "count", "for_each"}

// checkArguments also catches a folder that holds the wrong module, or another version of it.
func checkArguments(call *hcl.Block, child *Module) error {
	arguments, diags := call.Body.JustAttributes()
	for _, name := range sortedKeys(arguments) {
		if child.variables[name] == nil && !slices.Contains(callArguments, name) {
			return failf(arguments[name].NameRange, "the module in %s has no variable %s", child.dir, name)
		}
	}
	return firstError(diags, call.DefRange)
}

// literal returns an attribute's text, or nothing if that needs evaluating.
func literal(attribute *hcl.Attribute) string {
	if attribute == nil {
		return ""
	}
	v, err := new(meter).evaluate(attribute.Expr, nil, nil)
	if err != nil || v.Type() != cty.String || v.IsNull() {
		return ""
	}
	return v.AsString()
}

// remoteSource splits a source into its package and the folder after "//".
var remoteSource = regexp.MustCompile(`^((?:[^/?]*://)?[^?]*?)(?://([^?]*))?(?:\?.*)?$`)

func packageOf(source string) string { return remoteSource.ReplaceAllString(source, "$1") }

// locate returns the folder of a module's source, or nothing.
func (l *loader) locate(source, callerDir, key string) string {
	if dir, ok := l.Modules[source]; ok {
		return dir
	}
	if local := strings.ReplaceAll(source, `\`, "/"); strings.HasPrefix(local+"/", "./") || strings.HasPrefix(local+"/", "../") {
		return filepath.Join(callerDir, local)
	}
	if dir, ok := l.Modules[packageOf(source)]; ok {
		return filepath.Join(dir, remoteSource.ReplaceAllString(source, "$2"))
	}
	return l.downloaded[key]
}
