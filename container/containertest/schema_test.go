package containertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// TestListsMatchTheDiscoveryDocument catches a misspelt entry, and one that a newer client outdates.
func TestListsMatchTheDiscoveryDocument(t *testing.T) {
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", "google.golang.org/api/container/v1beta1").Output()
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "container-api.json"))
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsontree.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	schemas := jsontree.Get[object](document, "schemas")
	for message, names := range presence {
		for _, name := range names {
			if jsontree.At(schemas, message+".properties."+name) == nil {
				t.Errorf("the API has no %s.%s", message, name)
			}
		}
	}
	for path, values := range enums {
		var want []string
		for _, value := range jsontree.Get[list](schemas, strings.Replace(path, ".", ".properties.", 1)+".enum") {
			want = append(want, jsontree.Get[string](value, ""))
		}
		if diff := cmp.Diff(want, strings.Fields(values)); diff != "" {
			t.Errorf("%s (-API +listed):\n%s", path, diff)
		}
	}
	for message := range schemas {
		for name, property := range jsontree.Get[object](schemas, message+".properties") {
			// An event is never part of a request.
			if is := jsontree.At(property, "format") == "google-duration"; is != slices.Contains(durations, name) && !strings.HasSuffix(message, "Event") {
				t.Errorf("%s.%s is a Duration: %t", message, name, is)
			}
		}
	}
}
