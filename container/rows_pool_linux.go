package container

import (
	"slices"

	"github.com/hashicorp/go-cty/cty"
)

func linuxNodeConfig() Field {
	return Field{
		Name: "linux_node_config", API: "linuxNodeConfig", Type: Block, Mode: Computed, Update: "linuxNodeConfig",
		Effect:      RecreatesNodes,
		Description: "Settings of the nodes' Linux system.",
		Fields:      slices.Concat(kernelRows(), memoryRows(), resettable(tuningRows()), resettable(systemRows())),
	}
}

// resettable gives that mode to rows that upstream lacks, at any depth of single blocks, so that an import claims none.
func resettable(rows []Field) []Field {
	for i, row := range rows {
		if row.Mode == Optional {
			rows[i].Mode = Resettable
		}
		if row.Type == Block {
			resettable(row.Fields)
		}
	}
	return rows
}

// prefixedEnum is a row for an enum whose values, UNSPECIFIED too, share a prefix.
func prefixedEnum(row Field, prefix string, values ...string) Field {
	for i := range values {
		values[i] = prefix + values[i]
	}
	row.Type, row.Check, row.Spelling.Unset = String, Enum(values...), prefix+"UNSPECIFIED"
	return row
}

func kernelRows() []Field {
	return []Field{
		{Name: "sysctls", API: "sysctls", Type: Map, Description: "Kernel parameters. GKE takes only those on its list, which grows with its versions."},
		prefixedEnum(Field{
			Name: "cgroup_mode", API: "cgroupMode", Mode: Computed,
			// Versions from 1.35 have no cgroup v1.
			Request:     Request{Needs: []Need{{Row: "version", For: []cty.Value{cty.StringVal("CGROUP_MODE_V1")}}}},
			Description: "The cgroup version.",
			Docs:        Docs{Absent: "depends on the cluster's first version; see `effective_cgroup_mode`"},
		}, "CGROUP_MODE_", "V1", "V2"),
		{
			Name: "node_kernel_module_loading", API: "nodeKernelModuleLoading", Type: Block,
			Description: "Which kernel modules may be loaded.",
			Fields: []Field{{
				Name: "policy", API: "policy", Type: String,
				Check: Enum("ENFORCE_SIGNED_MODULES", "DO_NOT_ENFORCE_SIGNED_MODULES"), Spelling: Spelling{Unset: "POLICY_UNSPECIFIED"},
				Description: "Whether a module must be signed.",
				Docs:        Docs{Absent: "depends on the hardware"},
			}},
		},
		{
			Name: "accurate_time_config", API: "accurateTimeConfig", Type: Block,
			Description: "How the nodes keep time.",
			Fields: []Field{{
				Name: "enable_ptp_kvm_time_sync", API: "enablePtpKvmTimeSync", Type: Bool, Send: SendZero, Default: cty.False,
				Description: "Whether their clocks follow the host's through PTP.",
			}},
		},
	}
}

func tuningRows() []Field {
	schedulers := Enum("mq-deadline", "bfq", "kyber", "none")
	return []Field{
		{
			Name: "kernel_overrides", API: "kernelOverrides", Type: Block,
			Description: "Kernel settings that are not sysctls.",
			Fields: []Field{
				{
					Name: "kernel_commandline_overrides", API: "kernelCommandlineOverrides", Type: Block,
					Description: "Boot arguments that trade protection for speed.",
					Fields: []Field{
						prefixedEnum(Field{Name: "init_on_alloc", API: "initOnAlloc", Description: "Set to stop zeroing memory when it is allocated."},
							"INIT_ON_ALLOC_", "OFF"),
						prefixedEnum(Field{Name: "spec_rstack_overflow", API: "specRstackOverflow", Description: "Set to drop the guard against speculative return stack overflow."},
							"SPEC_RSTACK_OVERFLOW_", "OFF"),
					},
				},
				{
					Name: "lru_gen", API: "lruGen", Type: Block,
					Description: "The multi-generational LRU, another way to choose which pages to reclaim.",
					Fields: []Field{
						{Name: "enabled", API: "enabled", Type: Bool, Default: cty.False, Description: "Whether the kernel uses it."},
						{Name: "min_ttl_ms", API: "minTtlMs", Type: Int, Default: cty.Zero, Check: count(0), Description: "For how many milliseconds a used page is safe."},
					},
				},
			},
		},
		{
			Name: "disk_io_scheduler", API: "diskIoScheduler", Type: Block,
			Description: "How the kernel orders disk requests.",
			Fields: []Field{
				{Name: "node_system_io_scheduler", API: "nodeSystemIoScheduler", Type: String, Check: schedulers, Description: "The scheduler of the disk that the system runs on."},
				{Name: "node_attached_disk_io_scheduler", API: "nodeAttachedDiskIoScheduler", Type: String, Check: schedulers, Description: "The scheduler of attached disks."},
			},
		},
		{
			Name: "node_vfio_config", API: "nodeVfioConfig", Type: Block,
			Description: "Direct access to devices from user space.",
			Fields: []Field{{
				Name: "dma_entry_limit", API: "dmaEntryLimit", Type: Int, Default: cty.NumberIntVal(65535), Check: Between(65535, 4194304),
				Description: "The most DMA mappings that a container may hold.",
			}},
		},
	}
}

func systemRows() []Field {
	resolverLines := func(name, api, file string) Field {
		return Field{
			Name: name, API: api, Type: Blocks, Entries: Entries{Order: InOrder},
			Description: "A line to add to `" + file + "`.",
			Fields: []Field{
				{Name: "key", API: "key", Type: String, Mode: Required, Description: "The setting."},
				{Name: "value", API: "value", Type: Strings, Entries: Entries{Order: InOrder}, Description: "Its values."},
			},
		}
	}
	return []Field{
		{Name: "time_zone", API: "timeZone", Type: String, Description: "The nodes' time zone."},
		{
			Name: "additional_etc_hosts", API: "additionalEtcHosts", Type: Blocks, Entries: Entries{Order: InOrder},
			Description: "A line to add to `/etc/hosts`.",
			Fields: []Field{
				{Name: "ip", API: "ip", Type: String, Mode: Required, Description: "An IPv4 or IPv6 address."},
				{Name: "host", API: "host", Type: String, Mode: Required, Description: "The name that it gets."},
			},
		},
		resolverLines("additional_etc_resolv_conf", "additionalEtcResolvConf", "/etc/resolv.conf"),
		resolverLines("additional_etc_systemd_resolved_conf", "additionalEtcSystemdResolvedConf", "/etc/systemd/resolved.conf"),
		{
			Name: "custom_node_init", API: "customNodeInit", Type: Block,
			Description: "What a node runs when it starts.",
			Fields: []Field{{
				Name: "init_script", API: "initScript", Type: Block,
				Description: "A shell script.",
				Fields: []Field{
					{Name: "gcs_uri", API: "gcsUri", Type: String, OneOf: "source", Description: "The Cloud Storage object that holds it."},
					{
						Name: "gcs_generation", API: "gcsGeneration", Type: Int, Mode: Computed, Follows: []string{"."}, Quirks: []Quirk{OnlyWith("gcs_uri")},
						Description: "The generation of that object.",
					},
					{
						Name: "gcp_secret_manager_secret_uri", API: "gcpSecretManagerSecretUri", Type: String, OneOf: "source",
						Description: "The secret's version in Secret Manager that holds it.",
					},
					{Name: "args", API: "args", Type: Strings, Entries: Entries{Order: InOrder}, Description: "Its arguments."},
				},
			}},
		},
	}
}
