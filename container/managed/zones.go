package managed

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// This file checks a cluster's rows against its location, which is no row.

// checkOwnZone refuses a zonal cluster's own zone in node_locations, since the state would never have it.
func (c Client) checkOwnZone(d *schema.ResourceDiff) error {
	config, location := d.GetRawConfig(), get[string](d, "location")
	if location == "" && leavesOut(config, "location") {
		location = c.Location
	}
	if !has(config, "node_locations") || location == "" {
		return nil
	}
	for _, zone := range config.GetAttr("node_locations").AsValueSlice() {
		if zone.RawEquals(cty.StringVal(location)) {
			return fmt.Errorf("node_locations has %q, which is the cluster's location: list only the other zones", location)
		}
	}
	return nil
}

// warnOfZonalAutopilot speaks up before a replacement deletes a cluster for one that GKE refuses.
func warnOfZonalAutopilot(_ context.Context, req schema.ValidateResourceConfigFuncRequest, resp *schema.ValidateResourceConfigFuncResponse) {
	location := writtenText(req.RawConfig, "location")
	if attribute(req.RawConfig, "enable_autopilot").RawEquals(cty.True) && strings.Count(location, "-") == 2 {
		resp.Diagnostics = append(resp.Diagnostics, warning("An Autopilot cluster needs a region",
			fmt.Sprintf("location is the zone %q, so GKE is likely to refuse the cluster.", location))...)
	}
}
