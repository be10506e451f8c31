package patches

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/gkeshim/gkeshim/container" //nolint:revive,staticcheck // The rows then read as the library's own do.
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func text(name, api string, mode Mode) Field {
	return Field{Name: name, API: api, Type: String, Mode: mode}
}

// disks writes a secondary_boot_disks block for each "IMAGE" or "IMAGE:MODE".
func disks(images ...string) string {
	return repeated("secondary_boot_disks", "disk_image = %q", "mode", images)
}

// repeated writes a block for each entry. What follows a colon is the value of an optional attribute.
func repeated(name, format, optional string, entries []string) (blocks string) {
	for _, entry := range entries {
		first, second, both := strings.Cut(entry, ":")
		body := fmt.Sprintf(format, first)
		if both {
			body += fmt.Sprintf("\n%s = %q", optional, second)
		}
		blocks += rig.Block(name, body)
	}
	return blocks
}

func bootDisks(order Order, mode Mode) Field {
	return Field{
		Name: "secondary_boot_disks", API: "secondaryBootDisks", Type: Blocks, Mode: mode, ForceNew: true, Entries: Entries{Order: order},
		Fields: []Field{text("disk_image", "diskImage", Required), text("mode", "mode", Optional)},
	}
}

func TestForceNew(t *testing.T) {
	reservation := func(mode Mode) []Field {
		return []Field{{Name: "reservation_affinity", API: "reservationAffinity", Type: Block, Mode: mode, ForceNew: true, Fields: []Field{
			text("type", "consumeReservationType", Required), {Name: "values", API: "values", Type: Strings},
		}}}
	}
	const anyReservation, noReservation = `reservation_affinity { type = "ANY_RESERVATION" }`, `reservation_affinity { type = "NO_RESERVATION" }`
	run(t, []sequence{
		{
			name: "a map", block: "node_config",
			rows: []Field{{Name: "metadata", API: "metadata", Type: Map, ForceNew: true, Owned: []string{"disable-legacy-endpoints"}}},
			steps: []step{
				{want: `create {}`},
				{write: `metadata = { a = 1 }`, want: `replace {"config":{"metadata":{"a":"1"}}}`},
				{write: `metadata = { a = 2 }`, want: `replace {"config":{"metadata":{"a":"2"}}}`},
				{write: `metadata = { a = 2, disable-legacy-endpoints = true }`, want: idle},
				{write: "metadata = { a = 2 }\nlabels = { b = 1 }", want: `{"labels":{"labels":{"b":"1"}}}`},
				{write: `metadata = { "a.b" = 2 }`, want: `replace {"config":{"metadata":{"a.b":"2"}}}`},
				{write: `metadata = { "a.b" = 3 }`, want: `replace {"config":{"metadata":{"a.b":"3"}}}`},
				{want: `replace {}`},
			},
		},
		{
			name: "a Computed map", block: "node_config",
			rows: []Field{{Name: "metadata", API: "metadata", Type: Map, Mode: Computed, ForceNew: true, Owned: []string{"disable-legacy-endpoints"}}},
			steps: []step{
				{write: `metadata = { a = 1, b = 1 }`, want: `create {"config":{"metadata":{"a":"1","b":"1"}}}`},
				{want: idle},
				{write: `metadata = { a = 1 }`, want: `replace {"config":{"metadata":{"a":"1"}}}`},
				{write: `metadata = { a = "" }`, want: `replace {"config":{"metadata":{"a":""}}}`},
			},
		},
		{
			name: "a list", block: "node_config",
			rows: []Field{{Name: "tags", API: "tags", Type: Strings, ForceNew: true}},
			steps: []step{
				{write: `tags = ["a", "b"]`, want: `create {"config":{"tags":["a","b"]}}`},
				{write: `tags = ["b", "a"]`, want: idle},
				{write: `tags = ["a", "c"]`, want: `replace {"config":{"tags":["a","c"]}}`},
				{write: `tags = ["a"]`, want: `replace {"config":{"tags":["a"]}}`},
				{want: `replace {}`},
				{write: `tags = []`, want: idle},
			},
		},
		{
			name: "a set", block: "node_config",
			rows: []Field{{Name: "tags", API: "tags", Type: Strings, ForceNew: true, Entries: Entries{Order: AsSet}}},
			steps: []step{
				{write: `tags = ["a"]`, want: `create {"config":{"tags":["a"]}}`},
				{write: "tags = [\"a\"]\nlabels = { b = 1 }", want: `{"labels":{"labels":{"b":"1"}}}`},
				{write: `tags = ["b"]`, want: `replace {"config":{"tags":["b"]}}`},
				{want: `replace {}`},
			},
		},
		{
			name: "a block", block: "node_config", rows: reservation(Optional),
			steps: []step{
				{want: `create {}`},
				{drift: `config.reservationAffinity = {}`, want: idle},
				{write: anyReservation, want: `replace {"config":{"reservationAffinity":{"consumeReservationType":"ANY_RESERVATION"}}}`},
				{write: noReservation, want: `replace {"config":{"reservationAffinity":{"consumeReservationType":"NO_RESERVATION"}}}`},
				{drift: `config.reservationAffinity.values = ["x"]`, write: noReservation, want: idle},
				{want: `replace {}`},
			},
		},
		{
			name: "a Computed block", block: "node_config", rows: reservation(Computed),
			steps: []step{
				{write: anyReservation, want: `create {"config":{"reservationAffinity":{"consumeReservationType":"ANY_RESERVATION"}}}`},
				{want: idle},
				{write: noReservation, want: `replace {"config":{"reservationAffinity":{"consumeReservationType":"NO_RESERVATION"}}}`},
			},
		},
		{
			name: "repeated blocks", block: "node_config", rows: []Field{bootDisks(AnyOrder, Optional)},
			steps: []step{
				{write: disks("a", "b"), want: `create {"config":{"secondaryBootDisks":[{"diskImage":"a"},{"diskImage":"b"}]}}`},
				{write: disks("b", "a"), want: idle},
				{write: disks("a", "c"), want: `replace {"config":{"secondaryBootDisks":[{"diskImage":"a"},{"diskImage":"c"}]}}`},
				{write: disks("a", "a"), want: `replace {"config":{"secondaryBootDisks":[{"diskImage":"a"},{"diskImage":"a"}]}}`},
				{want: `replace {}`},
			},
		},
		{
			name: "a set of blocks", block: "node_config", rows: []Field{bootDisks(AsSet, Computed)},
			steps: []step{
				{write: disks("a"), want: `create {"config":{"secondaryBootDisks":[{"diskImage":"a"}]}}`},
				{want: idle},
				{
					write: disks("a:CONTAINER_IMAGE_CACHE"),
					want:  `replace {"config":{"secondaryBootDisks":[{"diskImage":"a","mode":"CONTAINER_IMAGE_CACHE"}]}}`,
				},
			},
		},
		{
			name: "one child of blocks with a key", block: "node_config",
			rows: []Field{{Name: "gpu", API: "accelerators", Type: Blocks, Update: "accelerators", Key: []string{"type"}, Fields: []Field{
				text("type", "acceleratorType", Required), {Name: "count", API: "acceleratorCount", Type: Int, Mode: Required},
				{Name: "partition", API: "gpuPartitionSize", Type: String, ForceNew: true},
			}}},
			steps: []step{
				{write: gpus("a:1g"), want: `create {"config":` + accelerators("a:1g") + `}`},
				{write: gpus("b:2g", "a:1g"), want: accelerators("b:2g", "a:1g+")},
				{write: gpus("b:2g", "a:3g"), want: `replace {"config":` + accelerators("b:2g", "a:3g") + `}`},
			},
		},
		{
			name: "one child of a block that can be updated", block: "node_config",
			rows: []Field{{Name: "linux", API: "linuxNodeConfig", Type: Block, Update: "linuxNodeConfig", Fields: []Field{
				text("time_zone", "timeZone", Optional), {Name: "sysctls", API: "sysctls", Type: Map, ForceNew: true},
			}}},
			steps: []step{
				{want: `create {}`},
				{write: `linux { time_zone = "UTC" }`, want: `{"linuxNodeConfig":{"timeZone":"UTC"}}`},
				{write: `linux { sysctls = { a = 1 } }`, want: `replace {"config":{"linuxNodeConfig":{"sysctls":{"a":"1"}}}}`},
				{want: `replace {}`},
			},
		},
	})
}

// gpus writes a gpu block for each "TYPE" or "TYPE:PARTITION".
func gpus(types ...string) string { return repeated("gpu", "type = %q\ncount = 1", "partition", types) }

// accelerators is the JSON for gpus. A type that ends in "+" has the driver that GKE filled in.
func accelerators(types ...string) string {
	for i, gpu := range types {
		gpu, filled := strings.CutSuffix(gpu, "+")
		gpu, partition, _ := strings.Cut(gpu, ":")
		types[i] = fmt.Sprintf(`{"acceleratorCount":"1","acceleratorType":%q`, gpu)
		if filled {
			types[i] += `,"gpuDriverInstallationConfig":{"gpuDriverVersion":"DEFAULT"}`
		}
		if partition != "" {
			types[i] += fmt.Sprintf(`,"gpuPartitionSize":%q`, partition)
		}
		types[i] += "}"
	}
	return `{"accelerators":[` + strings.Join(types, ",") + `]}`
}

func gpuRow(order Order, key ...string) []Field {
	return []Field{{
		Name: "gpu", API: "accelerators", Type: Blocks, Update: "accelerators", Key: key, Entries: Entries{Order: order},
		Fields: []Field{
			text("type", "acceleratorType", Required), {Name: "count", API: "acceleratorCount", Type: Int, Mode: Required},
			text("partition", "gpuPartitionSize", Computed),
		},
	}}
}

func TestLists(t *testing.T) {
	tags := func(order Order) []Field {
		return []Field{{Name: "tags", API: "tags", Type: Strings, Update: "tags.tags", Entries: Entries{Order: order}}}
	}
	// No row maps the driver, so it shows which held entry a request's entry was made from.
	unordered := []step{
		{write: gpus("a:1g", "b"), want: `create {"config":` + accelerators("a:1g", "b") + `}`},
		{write: gpus("b", "a"), want: idle},
		{write: gpus("c", "a"), want: accelerators("c", "a:1g+")},
		{write: gpus("c", "b"), want: accelerators("c+", "b")},
		{write: gpus("c:2g", "b"), want: accelerators("c:2g", "b+")},
		{write: gpus("b"), want: accelerators("b+")},
	}
	run(t, []sequence{
		{name: "a set", block: "node_config", rows: tags(AsSet), steps: []step{
			{write: `tags = ["a", "a"]`, want: `create {"config":{"tags":["a"]}}`},
			{write: `tags = ["b"]`, want: `{"tags":{"tags":["b"]}}`},
			{drift: `config.tags = ["b", "x"]`, write: `tags = ["b"]`, want: `{"tags":{"tags":["b"]}}`},
			{want: `{"tags":{}}`},
		}},
		{name: "an ordered list", block: "node_config", rows: tags(InOrder), steps: []step{
			{write: `tags = ["a", "b"]`, want: `create {"config":{"tags":["a","b"]}}`},
			{write: `tags = ["b", "a"]`, want: `{"tags":{"tags":["b","a"]}}`},
			{drift: `config.tags = ["a", "b"]`, write: `tags = ["b", "a"]`, want: `{"tags":{"tags":["b","a"]}}`},
			{write: `tags = ["b", "a", "b"]`, want: `{"tags":{"tags":["b","a","b"]}}`},
		}},
		{name: "blocks without a key", block: "node_config", rows: gpuRow(AnyOrder), steps: unordered},
		{name: "a set of blocks", block: "node_config", rows: gpuRow(AsSet), steps: []step{
			{write: gpus("a:1g"), want: `create {"config":` + accelerators("a:1g") + `}`},
			{write: gpus("a"), want: idle},
			{write: gpus("b"), want: accelerators("b")},
			{write: gpus("b:2g"), want: accelerators("b:2g")},
			{write: gpus("b", "c"), want: accelerators("c", "b:2g+")},
			{write: gpus("c"), want: accelerators("c+")},
		}},
		{name: "ordered blocks", block: "node_config", rows: gpuRow(InOrder), steps: []step{
			{write: gpus("a:1g", "b"), want: `create {"config":` + accelerators("a:1g", "b") + `}`},
			{write: gpus("a", "b"), want: idle},
			{write: gpus("b", "a"), want: accelerators("b+", "a:1g+")},
		}},
		{name: "blocks with a key", block: "node_config", rows: gpuRow(AnyOrder, "type"), steps: []step{
			{write: gpus("a:1g", "b"), want: `create {"config":` + accelerators("a:1g", "b") + `}`},
			{write: gpus("b", "a"), want: idle},
			{write: gpus("c", "a:2g"), want: accelerators("c", "a:2g+")},
			{write: gpus("a", "a"), refused: `more than one gpu block has type "a"`},
		}},
		{name: "the entry that writes more is matched first", block: "node_config", rows: gpuRow(AnyOrder), steps: []step{
			{write: gpus("a:1g", "a:2g"), want: `create {"config":` + accelerators("a:1g", "a:2g") + `}`},
			{write: gpus("a", "a:1g"), want: idle},
		}},
	})
}

func TestRequiredAndInputOnlyRows(t *testing.T) {
	run(t, []sequence{
		{
			name: "a required nested block", block: "node_config",
			rows: []Field{{Name: "containerd", API: "containerdConfig", Type: Block, Update: "containerdConfig", Fields: []Field{{
				Name: "cgroups", API: "writableCgroups", Type: Block, Mode: Required,
				Fields: []Field{{Name: "enabled", API: "enabled", Type: Bool, Mode: Required}},
			}}}},
			steps: []step{
				{write: `containerd {}`, refused: "cgroups"},
				{write: rig.Block("containerd.cgroups", ""), refused: "enabled"},
				{want: `create {}`},
				{write: rig.Block("containerd.cgroups", "enabled = true"), want: `{"containerdConfig":{"writableCgroups":{"enabled":true}}}`},
				{write: rig.Block("containerd.cgroups", "enabled = false"), want: `{"containerdConfig":{"writableCgroups":{"enabled":false}}}`},
				{drift: `config.containerdConfig = {}`, write: rig.Block("containerd.cgroups", "enabled = false"), want: idle},
				{write: rig.Block("containerd.cgroups", "enabled = true"), want: `{"containerdConfig":{"writableCgroups":{"enabled":true}}}`},
				{want: `{"containerdConfig":{}}`},
			},
		},
		{
			name: "an input-only row",
			rows: []Field{{Name: "initial_node_count", API: "initialNodeCount", Type: Int, Request: Request{InputOnly: true}}},
			steps: []step{
				{write: `initial_node_count = 2`, want: `create {"initialNodeCount":2}`},
				{drift: `initialNodeCount = 5`, write: `initial_node_count = 2`, want: idle},
				{write: `initial_node_count = 3`, want: idle},
				{want: idle},
			},
		},
		{
			name: "an input-only row that replaces the pool",
			rows: []Field{{Name: "initial_node_count", API: "initialNodeCount", Type: Int, Mode: Computed, ForceNew: true, Request: Request{InputOnly: true}}},
			steps: []step{
				{write: `initial_node_count = 2`, want: `create {"initialNodeCount":2}`},
				{drift: `initialNodeCount = null`, write: `initial_node_count = 2`, want: idle},
				{want: idle},
				{write: `initial_node_count = 3`, want: `replace {"initialNodeCount":3}`},
			},
		},
		{
			name: "an input-only child stays out of updates", block: "node_config",
			rows: []Field{{Name: "linux", API: "linuxNodeConfig", Type: Block, Update: "linuxNodeConfig", Fields: []Field{
				{Name: "time_zone", API: "timeZone", Type: String, Request: Request{InputOnly: true}}, {Name: "sysctls", API: "sysctls", Type: Map},
			}}},
			steps: []step{
				{write: `linux { time_zone = "UTC" }`, want: `create {"config":{"linuxNodeConfig":{"timeZone":"UTC"}}}`},
				{write: rig.Block("linux", "time_zone = \"UTC\"\nsysctls = { a = 1 }"), want: `{"linuxNodeConfig":{"sysctls":{"a":"1"}}}`},
			},
		},
	})
}

func TestOwnedEntries(t *testing.T) {
	labels := func(owned []string, prefixes ...string) []Field {
		return []Field{{Name: "tagged", API: "resourceLabels", Type: Map, Update: "resourceLabels.labels", Owned: owned, Entries: Entries{OwnedPrefixes: prefixes}}}
	}
	steps := []step{
		{want: `create {}`},
		{write: `tagged = {}`, want: idle},
		{write: `tagged = { a = 1 }`, want: `{"resourceLabels":{"labels":{"a":"1"}}}`},
		{drift: `config.resourceLabels.goog = "x"`, write: `tagged = { a = 1 }`, want: `{"resourceLabels":{"labels":{"a":"1"}}}`},
		{want: `{"resourceLabels":{}}`},
	}
	refusing := []containertest.Dialect{containertest.RefusedGKELabels}
	run(t, []sequence{
		{name: "by key", block: "node_config", rows: labels([]string{"goog-gke-node-pool-provisioning-model"}), dialects: refusing, steps: steps},
		{name: "by prefix", block: "node_config", rows: labels(nil, "goog-gke"), dialects: refusing, steps: steps},
		{
			name: "in a list", block: "node_config",
			rows: []Field{{Name: "tags", API: "tags", Type: Strings, Update: "tags.tags", Entries: Entries{OwnedPrefixes: []string{"gke-"}}}},
			steps: []step{
				{want: `create {}`},
				{drift: `config.tags = ["gke-node"]`, want: idle},
				{drift: `config.tags = ["gke-node", "x"]`, want: idle},
				{write: `tags = ["a"]`, want: `{"tags":{"tags":["a"]}}`},
				{drift: `config.tags = ["gke-node", "a"]`, write: `tags = ["a"]`, want: idle},
			},
		},
		{
			name: "unless an entry is written", block: "node_config",
			rows: []Field{{Name: "tags", API: "tags", Type: Strings, Update: "tags.tags", Owned: []string{"gke"}, Quirks: []Quirk{OwnedUnless("all")}}},
			steps: []step{
				{write: `tags = ["all", "gke"]`, want: `create {"config":{"tags":["all","gke"]}}`},
				{write: `tags = ["all"]`, want: `{"tags":{"tags":["all"]}}`},
			},
		},
		{
			name: "in a set", block: "node_config",
			rows: []Field{{Name: "tags", API: "tags", Type: Strings, Update: "tags.tags", Entries: Entries{Order: AsSet, OwnedPrefixes: []string{"gke-"}}}},
			steps: []step{
				{want: `create {}`},
				{drift: `config.tags = ["gke-node"]`, want: idle},
				{drift: `config.tags = ["gke-node", "x"]`, want: idle},
				{write: `tags = ["a"]`, want: `{"tags":{"tags":["a"]}}`},
				{drift: `config.tags = ["gke-node", "a"]`, write: `tags = ["a"]`, want: idle},
			},
		},
	})
}

func TestSameness(t *testing.T) {
	isPrefix := Spelling{Same: strings.HasPrefix}
	run(t, []sequence{
		{
			name: "Same", block: "node_config",
			rows: []Field{{Name: "machine", API: "machineType", Type: String, Mode: Computed, Update: "machineType", Spelling: isPrefix}},
			steps: []step{
				{write: `machine = "e2-standard-2"`, want: `create {"config":{"machineType":"e2-standard-2"}}`},
				{write: `machine = "e2-standard"`, want: idle},
				{write: `machine = "e2-standard-22"`, want: `{"machineType":"e2-standard-22"}`},
			},
		},
		{
			name: "Same in a list", block: "node_config",
			rows: []Field{{Name: "tags", API: "tags", Type: Strings, Update: "tags.tags", Spelling: isPrefix}},
			steps: []step{
				{write: `tags = ["a", "b"]`, want: `create {"config":{"tags":["a","b"]}}`},
				{drift: `config.tags = ["b1", "a1"]`, write: `tags = ["a", "b"]`, want: idle},
				{write: `tags = ["a", "c"]`, want: `{"tags":{"tags":["a","c"]}}`},
			},
		},
		{
			name: "Same in a map", block: "node_config",
			rows: []Field{{Name: "sysctls", API: "linuxNodeConfig.sysctls", Type: Map, Update: "linuxNodeConfig", Spelling: isPrefix}},
			steps: []step{
				{write: `sysctls = { a = 12 }`, want: `create {"config":{"linuxNodeConfig":{"sysctls":{"a":"12"}}}}`},
				{write: `sysctls = { a = 1 }`, want: idle},
				{write: `sysctls = { a = 1, b = 2 }`, want: `{"linuxNodeConfig":{"sysctls":{"a":"12","b":"2"}}}`},
			},
		},
		{
			name: "Canonical", block: "node_config",
			rows: []Field{{Name: "tags", API: "tags", Type: Strings, Update: "tags.tags", Spelling: Spelling{Canonical: strings.ToLower}}},
			steps: []step{
				{write: `tags = ["A", "b"]`, want: `create {"config":{"tags":["a","b"]}}`},
				{write: `tags = ["B", "a"]`, want: idle},
				{write: `tags = ["B", "C"]`, want: `{"tags":{"tags":["b","c"]}}`},
			},
		},
		{
			name: "Unset", block: "node_config",
			rows: []Field{{Name: "cgroup", API: "linuxNodeConfig.cgroupMode", Type: String, Update: "linuxNodeConfig", Spelling: Spelling{Unset: "CGROUP_MODE_UNSPECIFIED"}}},
			steps: []step{
				{write: `cgroup = "CGROUP_MODE_UNSPECIFIED"`, want: `create {}`},
				{want: idle},
			},
		},
	})
}
