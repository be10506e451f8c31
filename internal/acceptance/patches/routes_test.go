package patches

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	. "github.com/gkeshim/gkeshim/container" //nolint:revive,staticcheck // The rows then read as the library's own do.
)

func TestRoutes(t *testing.T) {
	machine := Request{Group: "machine"}
	run(t, []sequence{
		{
			name: "a dotted route", block: "node_config",
			rows: []Field{{Name: "tags", API: "tags", Type: Strings, Update: "tags.tags"}},
			steps: []step{
				{write: `tags = ["a"]`, want: `create {"config":{"tags":["a"]}}`},
				{write: `tags = ["a", "b"]`, want: `{"tags":{"tags":["a","b"]}}`},
				{write: `tags = ["b", "a"]`, want: idle},
				{want: `{"tags":{}}`},
			},
		},
		{
			name: "a route to the message around the field", block: "node_config",
			rows: []Field{{Name: "logging_variant", API: "loggingConfig.variantConfig.variant", Type: String, Default: cty.StringVal("DEFAULT"), Update: "loggingConfig"}},
			steps: []step{
				{want: `create {}`},
				{write: `logging_variant = "DEFAULT"`, want: idle},
				{write: `logging_variant = "MAX_THROUGHPUT"`, want: `{"loggingConfig":{"variantConfig":{"variant":"MAX_THROUGHPUT"}}}`},
				{want: `{"loggingConfig":{"variantConfig":{"variant":"DEFAULT"}}}`},
			},
		},
		{
			name: "a shared request, with a number that it takes as a string", block: "node_config",
			rows: []Field{
				{Name: "machine_type", API: "machineType", Type: String, Mode: Computed, Update: "machineType", Request: machine},
				{Name: "image_type", API: "imageType", Type: Caseless, Mode: Computed, Update: "imageType"},
				{Name: "disk_size_gb", API: "diskSizeGb", Type: Int, Mode: Computed, Update: "diskSizeGb", Request: machine},
			},
			steps: []step{
				{write: `disk_size_gb = 40`, want: `create {"config":{"diskSizeGb":40}}`},
				{write: `disk_size_gb = 50`, want: `{"diskSizeGb":"50"}`},
				{
					write: "disk_size_gb = 60\nmachine_type = \"e2-small\"\nimage_type = \"ubuntu_containerd\"",
					want:  `{"diskSizeGb":"60","machineType":"e2-small"}` + "\n" + `{"imageType":"ubuntu_containerd"}`,
				},
			},
		},
		{
			name: "two routes into one message", block: "node_config",
			rows: []Field{
				{Name: "cgroup_mode", API: "linuxNodeConfig.cgroupMode", Type: String, Update: "linuxNodeConfig", Request: Request{Group: "linux"}},
				{Name: "sysctls", API: "linuxNodeConfig.sysctls", Type: Map, Update: "linuxNodeConfig", Request: Request{Group: "linux"}},
			},
			steps: []step{
				{want: `create {}`},
				{
					write: "cgroup_mode = \"CGROUP_MODE_V2\"\nsysctls = { a = 1 }",
					want:  `{"linuxNodeConfig":{"cgroupMode":"CGROUP_MODE_V2","sysctls":{"a":"1"}}}`,
				},
				{
					write: "cgroup_mode = \"CGROUP_MODE_V2\"\nsysctls = { a = 2 }",
					want:  `{"linuxNodeConfig":{"cgroupMode":"CGROUP_MODE_V2","sysctls":{"a":"2"}}}`,
				},
			},
		},
		{
			// The emulator's nodePools.update has no such field, so only the right call converges.
			name: "another call",
			rows: []Field{{
				Name: "auto_repair", API: "management.autoRepair", Type: Bool, Mode: Computed,
				Update: "management", Request: Request{Call: "nodePools.setManagement"},
			}},
			steps: []step{
				{want: `create {}`},
				{write: `auto_repair = false`, want: `{"management":{"autoRepair":false,"autoUpgrade":true}}`},
				{write: `auto_repair = true`, want: `{"management":{"autoRepair":true,"autoUpgrade":true}}`},
			},
		},
	})
}

func TestBadRoutesAreNamed(t *testing.T) {
	disk := func(update string, request Request) Patch {
		return Add("node_config", Field{Name: "disk", API: "diskSizeGb", Type: Int, Update: update, Request: request})
	}
	inGroup := Edit("labels", func(f *Field) { f.Request.Group = "g" })
	for _, c := range []struct {
		patches []Patch
		want    string
	}{
		{[]Patch{disk("nonsense", Request{})}, `node_config.disk: a nodePools.update request has no field "nonsense"`},
		{[]Patch{disk("bootDisk.nonsense", Request{})}, `has no field "bootDisk.nonsense"`},
		{[]Patch{disk("diskSizeGb.value", Request{})}, `has no field "diskSizeGb.value"`},
		{[]Patch{disk("diskType", Request{})}, `node_config.disk: a nodePools.update request takes a string at "diskType"`},
		{[]Patch{disk("bootDisk", Request{})}, `BootDisk at "bootDisk"`},
		{[]Patch{disk("diskSizeGb", Request{Call: "nodePools.setSize"})}, `a nodePools.setSize request has no field "diskSizeGb"`},
		{[]Patch{disk("diskSizeGb", Request{Call: "nodePools.nonsense"})}, `cannot be sent by "nodePools.nonsense"`},
		{[]Patch{disk("diskSizeGb", Request{Call: "nodePools.delete"})}, `cannot be sent by "nodePools.delete"`},
		{[]Patch{disk("diskSizeGb", Request{Call: "clusters.update"})}, `cannot be sent by "clusters.update"`},
		{[]Patch{inGroup, disk("nodeCount", Request{Call: "nodePools.setSize", Group: "g"})}, "the rows of a Group need the same Call"},
		{[]Patch{disk("", Request{})}, "needs either Update or ForceNew"},
	} {
		for version, fit := range map[string]func(Table) error{"v1": Fit[gke.NodePool], "v1beta1": Fit[beta.NodePool]} {
			table, err := NodePool().Patch(c.patches...)
			if err == nil {
				err = fit(table)
			}
			if !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("%s: got the error %v, want one with %q", version, err, c.want)
			}
		}
	}
}
