package patches

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest/scenario"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/testdata/fork"
)

const root = "../../.."

func read(path string) string { return string(rig.Must(os.ReadFile(filepath.Join(root, path)))) }

// examples returns the guides' code blocks in a language, without the indentation of their list.
func examples(language string) (blocks []string) {
	for _, m := range regexp.MustCompile("(?s)( *)```"+language+"(\n.*?)```").FindAllStringSubmatch(read("CONTRIBUTING.md")+read("docs/forks.md"), -1) {
		blocks = append(blocks, strings.ReplaceAll(m[2], "\n"+m[1], "\n")[1:])
	}
	return blocks
}

func TestContributingsGoIsCodeThatTestsRun(t *testing.T) {
	sources := []string{"container/rows_pool_kubelet.go", "testdata/fork/rows.go", "container/roundtrip_test.go"}
	blocks := append(examples("go"), examples("text")...)
	if len(blocks) != len(sources) {
		t.Fatalf("there are %d examples, and sources for %d", len(blocks), len(sources))
	}
	words := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	for i, block := range blocks {
		if !strings.Contains(words(read(sources[i])), words(block)) {
			t.Errorf("%s does not have this example:\n%s", sources[i], block)
		}
	}
}

// The go command leaves testdata out of ./..., so the fork's scenarios run here too.
func TestFork(t *testing.T) {
	scenario.Runner{New: fork.New}.Run(t, root+"/testdata/fork/testdata")
}

func TestContributingsScenario(t *testing.T) {
	dir := t.TempDir()
	rig.Check(t, os.WriteFile(filepath.Join(dir, "example.txtar"), []byte(examples("txtar")[0]), 0o600))
	scenario.Runner{Provider: rig.Provider}.Run(t, dir)
}

func TestManualsLinksLeadSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/fields/*.md"} {
		for _, page := range rig.Must(fs.Glob(os.DirFS(root), pattern)) {
			for _, m := range link.FindAllStringSubmatch(read(page), -1) {
				target, anchor := filepath.Join(filepath.Dir(page), cmp.Or(m[1], filepath.Base(page))), m[2]
				named := func(h []string) bool {
					return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
				}
				if _, err := os.Stat(filepath.Join(root, target)); err != nil {
					t.Errorf("%s: %v", page, err)
				} else if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(read(target), -1), named) {
					t.Errorf("%s: %s has no heading #%s", page, target, anchor)
				}
			}
		}
	}
}
