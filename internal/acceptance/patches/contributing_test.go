package patches

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest/scenario"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/testdata/fork"
)

const root = "../../.."

func read(path string) string { return string(rig.Must(os.ReadFile(filepath.Join(root, path)))) }

// examples returns CONTRIBUTING.md's code blocks in a language, without the indentation of their list.
func examples(language string) (blocks []string) {
	for _, m := range regexp.MustCompile("(?s)( *)```"+language+"(\n.*?)```").FindAllStringSubmatch(read("CONTRIBUTING.md"), -1) {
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

func TestContributingLinksToFilesThatExist(t *testing.T) {
	for _, link := range regexp.MustCompile(`]\(([^)#]+)`).FindAllStringSubmatch(read("CONTRIBUTING.md"), -1) {
		if _, err := os.Stat(filepath.Join(root, link[1])); err != nil {
			t.Error(err)
		}
	}
}
