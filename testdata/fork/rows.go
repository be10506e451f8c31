package fork

import (
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/container"
)

// poolTable returns the library's table with one row changed and five added.
// container.AddPoolRows has rows of these names too; these show how to write one.
func poolTable() (container.Table, error) {
	return container.NodePool().Patch(
		container.Edit("kubelet_config.pod_pids_limit", func(f *container.Field) {
			f.Check = container.Between(4096, 65536)
		}),
		container.Add("node_config", container.Field{
			Name: "disk_size_gb", API: "diskSizeGb", Type: container.Int, Mode: container.Computed,
			Update: "diskSizeGb", // where a nodePools.update request takes it
		}),
		container.Add("node_config", resourceLabels()),
		container.Add("node_config", oauthScopes()),
		container.Add("node_config", guestAccelerator()),
		container.Add("", management()),
	)
}

// clusterTable returns the library's table with a row that has a call of its own.
func clusterTable() (container.Table, error) {
	return container.Cluster().Patch(container.Add("", container.Field{
		Name: "enable_legacy_abac", API: "legacyAbac.enabled", Type: container.Bool,
		Update: "enabled", Request: container.Request{Call: "clusters.setLegacyAbac"},
	}))
}

// resourceLabels is a map to which GKE adds entries of its own.
func resourceLabels() container.Field {
	return container.Field{
		Name: "resource_labels", API: "resourceLabels", Type: container.Map,
		Update:  "resourceLabels.labels",
		Entries: container.Entries{OwnedPrefixes: []string{"goog-gke"}},
	}
}

// management has a call of its own, which turns off any flag that a request omits.
func management() container.Field {
	flag := func(name, api string) container.Field {
		return container.Field{Name: name, API: api, Type: container.Bool, Mode: container.Computed, Default: cty.True}
	}
	return container.Field{
		Name: "management", API: "management", Type: container.Block, Mode: container.Computed, Literal: true,
		Update: "management", Request: container.Request{Call: "nodePools.setManagement"},
		Fields: []container.Field{flag("auto_repair", "autoRepair"), flag("auto_upgrade", "autoUpgrade")},
	}
}

const scopePrefix = "https://www.googleapis.com/auth/"

// oauthScopes is a set that no request can change, and whose entries have two spellings.
func oauthScopes() container.Field {
	return container.Field{
		Name: "oauth_scopes", API: "oauthScopes", Type: container.Strings, Mode: container.Computed, ForceNew: true,
		Entries: container.Entries{Order: container.AsSet},
		Owned:   []string{scopePrefix + "monitoring.write", scopePrefix + "logging.write"},
		Spelling: container.Spelling{Canonical: func(scope string) string {
			return scopePrefix + strings.TrimPrefix(scope, scopePrefix)
		}},
	}
}

// guestAccelerator is a repeated block without a key, in which GKE fills in the driver.
// No request can remove the last entry, since protobuf sends an empty list as no list.
func guestAccelerator() container.Field {
	return container.Field{
		Name: "guest_accelerator", API: "accelerators", Type: container.Blocks, Mode: container.Computed,
		Update:  "accelerators",
		Entries: container.Entries{SkipIfZero: "count"},
		Fields: []container.Field{
			{Name: "type", API: "acceleratorType", Type: container.String, Mode: container.Required},
			{Name: "count", API: "acceleratorCount", Type: container.Int, Mode: container.Required},
			{Name: "gpu_driver_installation_config", API: "gpuDriverInstallationConfig", Type: container.Block, Mode: container.Computed, Fields: []container.Field{
				{Name: "gpu_driver_version", API: "gpuDriverVersion", Type: container.String, Mode: container.Required},
			}},
		},
	}
}
