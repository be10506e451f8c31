package explain

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

// MaxSize is the most bytes that a plan may have.
const MaxSize = 256 << 20

// plan has the parts of `terraform show -json` that matter here. Most of a file
// is the same values again, as prior_state and planned_values, and is never held.
type plan struct {
	FormatVersion   string           `json:"format_version"`
	PlannedValues   *struct{}        `json:"planned_values"`
	ResourceChanges []resourceChange `json:"resource_changes"`
	Deferred        []struct {
		Change resourceChange `json:"resource_change"`
	} `json:"deferred_changes"`
	Variables     map[string]struct{ Value json.RawMessage }
	Configuration struct {
		Root struct {
			Variables map[string]struct{ Sensitive bool }
		} `json:"root_module"`
	}
	Errored bool
}

type resourceChange struct {
	Address, Mode, Type string
	Reason              string `json:"action_reason"`
	Change              struct {
		Actions         []string
		Before, After   json.RawMessage
		AfterUnknown    json.RawMessage `json:"after_unknown"`
		BeforeSensitive json.RawMessage `json:"before_sensitive"`
		AfterSensitive  json.RawMessage `json:"after_sensitive"`
		ReplacePaths    []jsontree.List `json:"replace_paths"`
	}
}

const howToSave = "run terraform plan -out=tfplan, and give the output of terraform show -json tfplan"

func parse(text []byte) (*plan, error) {
	p := new(plan)
	err := json.Unmarshal(text, p)
	firstLine, _, _ := bytes.Cut(text, []byte("\n"))
	switch {
	case err != nil && bytes.HasPrefix(firstLine, []byte(`{"@level"`)):
		return nil, errors.New("this is the stream of terraform plan -json, which has no values; " + howToSave)
	case err != nil:
		return nil, fmt.Errorf("not a plan in JSON: %w; %s", textfile.Locate(text, err), howToSave)
	case p.FormatVersion == "", p.PlannedValues == nil && p.ResourceChanges == nil:
		return nil, errors.New("this JSON is not a plan, and may be a state; " + howToSave)
	case !strings.HasPrefix(p.FormatVersion, "0.") && !strings.HasPrefix(p.FormatVersion, "1."):
		return nil, fmt.Errorf("the plan's format_version is %q, and only 0.x and 1.x are understood", p.FormatVersion)
	case p.Errored:
		return nil, errors.New("terraform plan failed, so this plan lacks changes and cannot be applied")
	}
	return p, nil
}

// tree decodes a part of a plan that is known to be valid. One that is missing is null.
func tree(part json.RawMessage) jsontree.Node {
	n, _ := jsontree.Parse(part)
	return n
}
