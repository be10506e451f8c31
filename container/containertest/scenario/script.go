package scenario

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const noRefresh = "-refresh=false"

var (
	fileSections = []string{"dialects", "seed.json", "provider", "needs-terraform"}
	// stepSections are in the order that Update writes them.
	stepSections = []string{"drift", "faults", "flags", "tf", "plan", "plan-warning", "sent", "held", "state", "error", "warning"}
	// txtar would take a marker with white space after it for ordinary text.
	markerSpace = regexp.MustCompile(`(?m)^(-- .* --)[ \t]+$`)
	stepSection = regexp.MustCompile(`^([1-9][0-9]{0,2})\.([a-z-]+)$`)
)

// script is a parsed scenario.
type script struct {
	archive *txtar.Archive
	steps   int
	// project is the value of the provider's argument of that name.
	project string
	// provider is set by Runner.open.
	provider *driver.Provider
}

func parse(text []byte) (*script, error) {
	s := &script{archive: txtar.Parse(markerSpace.ReplaceAll(text, []byte("$1"))), project: "p"}
	seen, numbers := map[string]bool{}, map[int]bool{}
	for _, f := range s.archive.Files {
		number, kind := split(f.Name)
		switch {
		case seen[f.Name]:
			return nil, fmt.Errorf("section %s appears twice", f.Name)
		case kind < 0 && !slices.Contains(fileSections, f.Name):
			return nil, fmt.Errorf("unknown section %q; there are %q and, after a step's number and a dot, %q", f.Name, fileSections, stepSections)
		case kind >= 0 && slices.Contains([]string{"drift", "held", "state"}, stepSections[kind]):
			if _, err := parseFacts(string(f.Data)); err != nil {
				return nil, fmt.Errorf("section %s: %w", f.Name, err)
			}
		}
		seen[f.Name], numbers[number], s.steps = true, true, max(s.steps, number)
	}
	if !seen["1.tf"] {
		return nil, errors.New("section 1.tf is missing")
	}
	for n := 1; n <= s.steps; n++ {
		if !numbers[n] {
			return nil, fmt.Errorf("step %d has no sections", n)
		} else if seen[name(n, "error")] && seen[name(n, "state")] {
			return nil, fmt.Errorf("step %d: the state cannot be checked after an error", n)
		}
		for _, flag := range words[string](s, name(n, "flags")) {
			if flag != noRefresh {
				return nil, fmt.Errorf("section %s: unknown flag %q; there is only %s", name(n, "flags"), flag, noRefresh)
			}
		}
	}
	return s, nil
}

func name(step int, kind string) string { return strconv.Itoa(step) + "." + kind }

// split returns a section's step and its index in stepSections, or 0 and -1.
func split(section string) (step, kind int) {
	m := stepSection.FindStringSubmatch(section)
	if m == nil {
		return 0, -1
	}
	step, _ = strconv.Atoi(m[1])
	return step, slices.Index(stepSections, m[2])
}

func (s *script) section(name string) (string, bool) {
	for _, f := range s.archive.Files {
		if f.Name == name {
			return string(f.Data), true
		}
	}
	return "", false
}

// set replaces a step's section, or adds it in its place.
func (s *script) set(section, text string) {
	step, kind := split(section)
	at := len(s.archive.Files)
	for i, f := range slices.Backward(s.archive.Files) {
		if f.Name == section {
			s.archive.Files[i].Data = []byte(text)
			return
		} else if otherStep, otherKind := split(f.Name); otherStep > step || otherStep == step && otherKind > kind {
			at = i
		}
	}
	s.archive.Files = slices.Insert(s.archive.Files, at, txtar.File{Name: section, Data: []byte(text)})
}

func (s *script) format() []byte { return txtar.Format(s.archive) }

// config returns the configuration in force at a step, and its section.
func (s *script) config(step int) (section, text string) {
	for ; ; step-- {
		if text, ok := s.section(name(step, "tf")); ok {
			return name(step, "tf"), text
		}
	}
}

func (s *script) skipsRefresh(step int) bool {
	return slices.Contains(words[string](s, name(step, "flags")), noRefresh)
}

func words[T ~string](s *script, section string) []T {
	text, _ := s.section(section)
	var list []T
	for _, word := range strings.Fields(strings.ReplaceAll(strings.Join(lines(text), " "), ",", " ")) {
		list = append(list, T(word))
	}
	return list
}

// lines returns the lines that are neither blank nor comments, with runs of
// white space made single.
func lines(text string) []string {
	var kept []string
	for line := range strings.Lines(text) {
		if line = squeeze(line); line != "" && line[0] != '#' {
			kept = append(kept, line)
		}
	}
	return kept
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func (s *script) start() (*containertest.Server, error) {
	gke, err := containertest.NewServer(words[containertest.Dialect](s, "dialects")...)
	if err != nil {
		return nil, err
	}
	seed, ok := s.section("seed.json")
	if !ok {
		seed = `{"name": "c"}`
	}
	if err := gke.Seed([]byte(seed)); err != nil {
		gke.Close()
		return nil, err
	}
	return gke, nil
}

// prepare makes a step's drift and queues its faults.
func (s *script) prepare(step int, gke *containertest.Server) error {
	text, _ := s.section(name(step, "drift"))
	facts, err := parseFacts(text)
	for _, f := range facts {
		if f.path == "" && f.value == "null" {
			err = errors.Join(err, gke.Delete(f.subject))
		} else {
			err = errors.Join(err, gke.Set(f.subject, f.path, f.value))
		}
	}
	if err = errors.Join(err, gke.Inject(words[containertest.Fault](s, name(step, "faults"))...)); err != nil {
		return fmt.Errorf("step %d: %w", step, err)
	}
	return nil
}

// fact is a line "SUBJECT PATH = JSON".
type fact struct{ subject, path, value string }

func (f fact) String() string { return strings.TrimSpace(f.subject+" "+f.path) + " = " + f.value }

func parseFacts(text string) ([]fact, error) {
	var facts []fact
	for line := range strings.Lines(text) {
		if len(lines(line)) == 0 {
			continue
		}
		left, right, _ := strings.Cut(line, "=")
		names := append(strings.Fields(left), "")
		value, err := jsontree.Parse([]byte(right))
		if err != nil || len(names) < 2 || len(names) > 3 {
			return nil, fmt.Errorf("%q is not of the form SUBJECT PATH = JSON", strings.TrimSpace(line))
		}
		facts = append(facts, fact{names[0], names[1], jsontree.Format(value)})
	}
	return facts, nil
}
