package expand

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
)

// warningsNote has the JSON of the warnings so far, each as its summary and its detail.
const warningsNote sdk.Note = "warnings"

// WithWarnings turns an Update callback that returns an error into one for
// Resource.UpdateWithoutTimeout, which also shows the user the warnings that
// [AsError] met on the way.
func WithWarnings(update func(*schema.ResourceData, any) error) schema.UpdateContextFunc {
	return func(_ context.Context, d *schema.ResourceData, meta any) (diags diag.Diagnostics) {
		defer warningsNote.Set(d, "[]")()
		err := update(d, meta)
		for _, w := range notedWarnings(d) {
			diags = append(diags, diag.Diagnostic{Severity: diag.Warning, Summary: w[0], Detail: w[1]})
		}
		return append(diags, diag.FromErr(err)...)
	}
}

func notedWarnings(d *schema.ResourceData) (warnings [][2]string) {
	_ = json.Unmarshal([]byte(warningsNote.Get(d)), &warnings) // only AsError writes it
	return warnings
}

// AsError joins the errors among an update's diagnostics, for a callback that
// returns an error. The warnings go to the user if the callback runs under
// [WithWarnings], and otherwise only to the provider's log.
func AsError(d *schema.ResourceData, diags diag.Diagnostics) error {
	var problems []error
	for _, found := range diags {
		text, w := strings.TrimSuffix(found.Summary+": "+found.Detail, ": "), [2]string{found.Summary, found.Detail}
		switch noted := notedWarnings(d); {
		case found.Severity == diag.Error:
			problems = append(problems, errors.New(text))
		case noted == nil:
			log.Printf("[WARN] %s", text)
		case !slices.Contains(noted, w): // a block that is updated early is looked at again with the rest
			encoded, _ := json.Marshal(append(noted, w)) // strings always encode
			warningsNote.Set(d, string(encoded))
		}
	}
	return errors.Join(problems...)
}
