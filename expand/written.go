package expand

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/model"
)

// Written reports whether the configuration sets the attribute at path, such as
// "node_pool.1.node_count", even to zero. It is for a provider's own Computed
// attributes, where ResourceData.Get may return an old value or a neighbour's.
//
// Without a raw configuration it reports whether the plan sets a new value.
func Written(d *schema.ResourceData, path string) bool {
	if d == nil {
		return false
	}
	if config := d.GetRawConfig(); model.IsObject(config) {
		if v := model.Descend(config, path); v.IsKnown() {
			return !v.IsNull()
		}
	}
	_, exists := d.GetOkExists(path) //nolint:staticcheck // Nothing else tells zero from unset here.
	return exists && (d.Id() == "" || d.IsNewResource() || d.HasChange(path))
}
