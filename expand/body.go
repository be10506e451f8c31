package expand

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/gkeshim/gkeshim/internal/bind"
	"github.com/gkeshim/gkeshim/internal/model"
)

// Bodies are built as JSON, which is what every version of the client shares.
type members map[string]json.RawMessage

// rowJSON encodes the API field that holds row i, once it has the value next.
// It starts from what GKE holds, so fields that no row maps are kept.
func rowJSON(block *model.Node, plan *bind.Plan, held reflect.Value, i int, next model.Value) (json.RawMessage, error) {
	n := block.Fields[i]
	switch {
	case next.State == model.Null && n.Switch != "":
		return json.Marshal(map[string]bool{n.Switch: false})
	case next.State == model.Null && n.Kind.Scalar() && !n.Presence:
		// The request must name the field, so it gets the value that absence means.
		next = n.Default
		next.State = model.Known
	case next.State == model.Null && n.Kind.Scalar():
		next = n.Default
	}
	owner := bind.Clone(held)
	if err := plan.WriteRow(owner, i, next, bind.Clears); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(owner.Interface())
	if err != nil {
		return nil, err
	}
	var fields members
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return nil, err
	}
	name, _, wrapped := strings.Cut(n.API, ".")
	if fields[name] == nil && (wrapped || n.Kind == model.Block) {
		return json.RawMessage("{}"), nil
	}
	return fields[name], nil
}

// nest puts value at a dotted path, with the etag, if any, beside its first step.
func nest(path string, value json.RawMessage, etag string) (json.RawMessage, error) {
	name, rest, deeper := strings.Cut(path, ".")
	var err error
	if deeper {
		if value, err = nest(rest, value, ""); err != nil {
			return nil, err
		}
	}
	object := members{name: value}
	if etag != "" {
		if object["etag"], err = json.Marshal(etag); err != nil {
			return nil, err
		}
	}
	return json.Marshal(object)
}

// route wraps a row's value in the request that takes it. The etag makes GKE
// refuse the request if the object has changed since it was read.
func route(n *model.Node, value json.RawMessage, object reflect.Value) (Request, error) {
	r, etag := Request{}, bind.Text(object, "etag")
	var err error
	switch {
	case n.Route == model.SetAutoscaling:
		r.Call = SetAutoscaling
		r.Body, err = nest("autoscaling", value, "")
	case !bind.IsCluster(object):
		r.Call = UpdateNodePool
		r.Body, err = nest(n.Route, value, etag)
	default:
		r.Call = UpdateCluster
		if value, err = nest(n.Route, value, etag); err == nil {
			r.Body, err = nest("update", value, "")
		}
	}
	return r, err
}
