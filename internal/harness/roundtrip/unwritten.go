package roundtrip

import (
	"encoding/json"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// unwritten sorts the values in a resource's blocks that its configuration lacks.
func (r *run) unwritten(c driver.Change, state jsontree.Node) (defaults, kept Values) {
	if r.written[c.Address] == nil || c.Action == driver.Create || c.Action == driver.Replace {
		r.written[c.Address] = map[string]string{}
	}
	config, history := inspect.Tree(c.Instance.Config), r.written[c.Address]
	written := jsontree.Leaves(config)
	defaults, kept = Values{}, Values{}
	for path, value := range jsontree.Leaves(state) {
		// An inline pool's history goes by its name, as the pool does.
		id := path
		if rest, inline := strings.CutPrefix(path, "node_pool."); inline {
			index, attribute, _ := strings.Cut(rest, ".")
			id = jsontree.Get[string](state, "node_pool."+index+".name") + "/" + attribute
		}
		isWritten := written[path] != "" && (!inspect.Empty(written[path]) || written[path] == value)
		switch {
		case !strings.Contains(path, ".0."), strings.Contains(path, "effective_taints"):
		case isWritten:
			history[id] = value
		case history[id] == value && (!inspect.Empty(value) || value == "false"):
			kept[path] = json.RawMessage(value)
		case !inspect.Empty(value) && !mirrored(path, config):
			defaults[path] = json.RawMessage(value)
		}
	}
	return defaults, kept
}

// mirrored reports whether a path is in a cluster's second view of its pools:
// it has both node_config and node_pool, and the user writes at most one.
func mirrored(path string, config jsontree.Node) bool {
	inline := jsontree.At(config, "node_pool.0") != nil
	return strings.HasPrefix(path, "node_pool.") && !inline || strings.HasPrefix(path, "node_config.") && inline
}
