package containertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// TestTraitsMatchTheDiscoveryDocument fails when a newer client calls for go generate.
func TestTraitsMatchTheDiscoveryDocument(t *testing.T) {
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
	for message := range schemas {
		for name, property := range jsontree.Get[object](schemas, message+".properties") {
			got := traitsOf[message+"."+name]
			// Presence and oneofs are in the protos alone.
			want := traits{
				hasPresence: got.hasPresence, oneof: got.oneof, output: jsontree.Get[bool](property, "readOnly"),
				duration: jsontree.At(property, "format") == "google-duration", timestamp: jsontree.At(property, "format") == "google-datetime",
			}
			for _, path := range []string{"enum", "items.enum"} {
				for _, value := range jsontree.Get[list](property, path) {
					want.values = append(want.values, jsontree.Get[string](value, ""))
				}
			}
			if diff := cmp.Diff(want, got, cmp.AllowUnexported(traits{})); diff != "" {
				t.Errorf("%s.%s is out of date; run go generate (-API +generated):\n%s", message, name, diff)
			}
		}
	}
}
