package container

import "github.com/hashicorp/go-cty/cty"

func imageRows() []Field {
	withImage, kept := Request{Group: "image", Recreates: true}, Request{Kept: true}
	return []Field{
		{
			Name: "image_type", API: "imageType", Type: Caseless, Mode: Computed, Default: cty.StringVal("COS_CONTAINERD"),
			Update: "imageType", Request: withImage,
			Description: "The nodes' operating system.",
		},
		{
			Name: "node_image_config", API: "nodeImageConfig", Type: Block, Mode: Computed, Update: ".", Request: withImage,
			Description: "The exact image that the nodes boot. Unless it is written, GKE picks one for the version.",
			Fields: []Field{
				{Name: "image", API: "image", Type: String, Mode: Computed, Request: kept, Description: "The image's name."},
				{Name: "image_project", API: "imageProject", Type: String, Mode: Computed, Request: kept, Description: "The project that holds it."},
			},
		},
		feature("gcfs_config", "gcfsConfig", Computed,
			"Image streaming. A new pool without this block follows the cluster's default.",
			"Whether containers start before their images have been downloaded whole."),
		{
			Name: "logging_variant", API: "loggingConfig.variantConfig.variant", Type: String, Mode: Computed, Default: cty.StringVal("DEFAULT"),
			Check: Enum("DEFAULT", "MAX_THROUGHPUT"), Spelling: Spelling{Unset: "VARIANT_UNSPECIFIED"},
			Update: "loggingConfig", Request: Request{Recreates: true},
			Description: "Which logging agent the nodes run.",
		},
		{
			Name: "windows_node_config", API: "windowsNodeConfig", Type: Block, Mode: Computed, Update: "windowsNodeConfig",
			Request:     Request{Recreates: true},
			Description: "Settings of Windows nodes.",
			Fields: []Field{{
				Name: "osversion", API: "osVersion", Type: String, Mode: Computed,
				Check:       Enum("OS_VERSION_LTSC2019", "OS_VERSION_LTSC2022", "OS_VERSION_LTSC2025"),
				Spelling:    Spelling{Unset: "OS_VERSION_UNSPECIFIED"},
				Description: "The release of Windows Server.",
			}},
		},
		{
			Name: "effective_cgroup_mode", API: "effectiveCgroupMode", Type: String, Mode: Output,
			Description: "The cgroup version that the nodes run, whoever chose it.",
		},
	}
}
