package calls

import (
	"testing"

	"google.golang.org/api/googleapi"
)

func TestOnlyARefusalThatWillPassIsBusy(t *testing.T) {
	for _, c := range []struct {
		code    int
		message string
		busy    bool
	}{
		{400, "Cluster is running incompatible operation operation-1.", true},
		{400, "The boot disk is too small.", false},
		{403, "Quota exceeded for the limit 'Write requests per minute'.", true},
		{403, "The caller lacks a required permission.", false},
		{409, "Already exists.", false},
		{429, "", true},
		{503, "Please wait and try again.", false},
	} {
		if busy := Busy(&googleapi.Error{Code: c.code, Message: c.message}); busy != c.busy {
			t.Errorf("%d %q: busy is %t, want %t", c.code, c.message, busy, c.busy)
		}
	}
}
