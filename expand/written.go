package expand

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/model"
)

// Written returns the value that the configuration gives an attribute, such as
// "node_pool.1.node_count", and whether it gives one, even zero. It is for a
// provider's own Computed attributes, where ResourceData.Get may return an old
// value or a neighbour's. Unlike Get, it knows nothing of ignore_changes.
//
// Without a raw configuration, what the plan newly sets counts as written.
func Written[T bool | int | float64 | string](d *schema.ResourceData, path string) (value T, ok bool) {
	if d == nil {
		return value, false
	}
	kind := map[any]model.Kind{false: model.Bool, 0: model.Int, 0.0: model.Float, "": model.String}[value]
	if config := d.GetRawConfig(); model.IsObject(config) {
		if v := kind.FromCty(model.Descend(config, path)); v.State != model.Unknown {
			value, _ = kind.ToSDK(v).(T)
			return value, v.State == model.Known
		}
	}
	planned, exists := d.GetOkExists(path) //nolint:staticcheck // Nothing else tells zero from unset here.
	if exists && (d.Id() == "" || d.IsNewResource() || d.HasChange(path)) {
		value, ok = planned.(T)
	}
	return value, ok
}
