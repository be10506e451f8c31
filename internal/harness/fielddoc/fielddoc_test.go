package fielddoc

import (
	"flag"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite docs/fields.md")

func TestPageIsCurrent(t *testing.T) {
	const page = "../../../docs/fields.md"
	want, err := Markdown()
	if err == nil && *update {
		err = os.WriteFile(page, []byte(want), 0o600)
	}
	got, readErr := os.ReadFile(page)
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("docs/fields.md is stale; run go test ./internal/harness/fielddoc -update (-want +got):\n%s", diff)
	}
}
