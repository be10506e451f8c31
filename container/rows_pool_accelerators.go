package container

import (
	"fmt"
	"path"
	"strings"
)

func acceleratorRows() []Field {
	return []Field{
		{
			Name: "guest_accelerator", API: "accelerators", Type: Blocks, Mode: Computed, Key: []string{"type"}, Entries: Entries{SkipIfZero: "count"},
			Update: "accelerators", Effect: MayRecreateNodes,
			Description: "The GPUs of each node.",
			Docs:        Docs{Excused: map[string]string{"maxTimeSharedClientsPerGpu": betaOnly}},
			Fields: []Field{
				{
					Name: "type", API: "acceleratorType", Type: String, Mode: Required, ForceNew: true, Spelling: Spelling{Canonical: path.Base},
					Description: "The model, by name or URL.",
				},
				{Name: "count", API: "acceleratorCount", Type: Int, Mode: Required, ForceNew: true, Check: count(0), Description: "How many a node has."},
				replacing(Field{Name: "gpu_partition_size", API: "gpuPartitionSize", Type: String, Description: "The size of the instances that each GPU is split into."}),
				gpuDriver(),
				{
					Name: "gpu_sharing_config", API: "gpuSharingConfig", Type: Block, Mode: Resettable,
					Description: "Lets several containers use one GPU.",
					Fields: []Field{
						{
							Name: "gpu_sharing_strategy", API: "gpuSharingStrategy", Type: String, Mode: Computed,
							Check: Enum("TIME_SHARING", "MPS"), Spelling: Spelling{Unset: "GPU_SHARING_STRATEGY_UNSPECIFIED"},
							Description: "Whether they take turns or run side by side.",
						},
						{Name: "max_shared_clients_per_gpu", API: "maxSharedClientsPerGpu", Type: Int, Mode: Computed, Check: count(1), Description: "How many may share it."},
					},
				},
			},
		},
		fixed(Field{
			Name: "gpudirect_strategy", API: "gpuDirectConfig.gpuDirectStrategy", Type: Caseless,
			Check: Enum("RDMA"), Spelling: Spelling{Unset: "GPU_DIRECT_STRATEGY_UNSPECIFIED", Canonical: strings.ToUpper},
			Description: "How GPUs on different nodes reach each other's memory.",
		}),
		fastSocket(),
	}
}

func fastSocket() Field {
	row := feature("fast_socket", "fastSocket", Optional, "NCCL Fast Socket, a faster transport between GPU nodes.", "Whether the nodes have it.")
	row.Effect, row.Request.Needs = MayRecreateNodes, []Need{{Row: "node_config.gvnic"}}
	return row
}

func gpuDriver() Field {
	return Field{
		Name: "gpu_driver_installation_config", API: "gpuDriverInstallationConfig", Type: Block, Mode: Computed,
		Description: "The driver that GKE installs.",
		Rules: []Rule{{
			Description: "`specific_version` needs `gpu_driver_version = \"SPECIFIC\"`.",
			Reads:       []string{"specific_version", "gpu_driver_version"},
			Check: func(v Values) error {
				if driver := v.Text("gpu_driver_version"); v.Written("specific_version") && driver != "SPECIFIC" {
					return fmt.Errorf(`specific_version (%q) needs gpu_driver_version = "SPECIFIC", not %q`, v.Text("specific_version"), driver)
				}
				return nil
			},
		}},
		Fields: []Field{
			{
				Name: "gpu_driver_version", API: "gpuDriverVersion", Type: String, Mode: Computed,
				Check: Enum("INSTALLATION_DISABLED", "DEFAULT", "LATEST", "SPECIFIC"), Spelling: Spelling{Unset: "GPU_DRIVER_VERSION_UNSPECIFIED"},
				Description: "Which driver, if any.",
				Docs:        Docs{Absent: "DEFAULT from 1.30.1-gke.1156000, none before"},
			},
			{Name: "specific_version", API: "specificVersion", Type: String, Mode: Computed, Description: "The driver's exact version."},
		},
	}
}
