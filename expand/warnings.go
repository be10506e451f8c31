package expand

import (
	"context"
	"errors"
	"log"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// listeners has a func(diag.Diagnostic) for each ResourceData whose update is
// running under WithWarnings. A callback that returns an error has no context to carry it.
var listeners sync.Map

// WithWarnings turns an Update callback that returns an error into one for
// Resource.UpdateWithoutTimeout, which also shows the user the warnings that
// [AsError] met on the way.
func WithWarnings(update func(*schema.ResourceData, any) error) schema.UpdateContextFunc {
	return func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		var (
			mu       sync.Mutex
			warnings diag.Diagnostics
		)
		listeners.Store(d, func(w diag.Diagnostic) {
			mu.Lock()
			defer mu.Unlock()
			// A block that is updated early is looked at again with the rest.
			if !slices.ContainsFunc(warnings, func(seen diag.Diagnostic) bool { return text(seen) == text(w) }) {
				warnings = append(warnings, w)
			}
		})
		defer listeners.Delete(d)
		err := update(d, meta)
		mu.Lock()
		defer mu.Unlock()
		return slices.Concat(warnings, diag.FromErr(err))
	}
}

// AsError joins the errors among an update's diagnostics, for a callback that
// returns an error. The warnings go to the user if the callback runs under
// [WithWarnings], and otherwise only to the provider's log.
func AsError(d *schema.ResourceData, diags diag.Diagnostics) error {
	stored, _ := listeners.Load(d)
	listener, listening := stored.(func(diag.Diagnostic))
	var problems []error
	for _, found := range diags {
		switch {
		case found.Severity == diag.Error:
			problems = append(problems, errors.New(text(found)))
		case listening:
			listener(found)
		default:
			log.Printf("[WARN] %s", text(found))
		}
	}
	return errors.Join(problems...)
}

func text(d diag.Diagnostic) string { return strings.TrimSuffix(d.Summary+": "+d.Detail, ": ") }
