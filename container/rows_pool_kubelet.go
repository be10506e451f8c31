package container

import (
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/go-cty/cty"
)

var unsafeSysctl = regexp.MustCompile(`^(kernel[./](shm|msg)[\w./-]*\*?|kernel[./]sem|(fs[./]mqueue|net)[./]([\w./-]+\*?|\*))$`)

func kubeletConfig() Field {
	// The logs of a container may take only a share of the boot disk.
	needsDisk := Request{Needs: []Need{{Row: "node_config.disk_size_gb"}, {Row: "node_config.boot_disk.size_gb"}}}
	return Field{
		Name: "kubelet_config", API: "kubeletConfig", Type: Block, Mode: Computed, Update: "kubeletConfig",
		Description: "Settings of the kubelet on each node.",
		Effect:      RecreatesNodes,
		Rules: append(evictionRules(),
			ordered("image_gc_low_threshold_percent", "image_gc_high_threshold_percent", true),
			ordered("image_minimum_gc_age", "image_maximum_gc_age", true),
			ordered("shutdown_grace_period_critical_pods_seconds", "shutdown_grace_period_seconds", false),
			onCreate(needs("shutdown_grace_period_critical_pods_seconds", "shutdown_grace_period_seconds")),
		),
		Fields: []Field{
			{
				Name: "cpu_cfs_quota", API: "cpuCfsQuota", Type: Bool, Mode: Computed, Send: SendZero, Default: cty.True,
				Description: "Whether containers are throttled at their CPU limits.",
				Quirks: []Quirk{WarnIfUnwritten("CPU limits are not enforced on these nodes. Older providers turned them off whenever a " +
					"kubelet_config block left cpu_cfs_quota out. Write cpu_cfs_quota = true to enforce them, which " +
					"re-creates the nodes, or cpu_cfs_quota = false to keep them off.")},
			},
			{
				Name: "cpu_cfs_quota_period", API: "cpuCfsQuotaPeriod", Type: Duration,
				Default: cty.StringVal("100ms"), Check: DurationBetween(time.Millisecond, time.Second),
				Description: "The window over which CPU use is measured against a limit.",
			},
			{
				Name: "cpu_manager_policy", API: "cpuManagerPolicy", Type: String,
				Default: cty.StringVal("none"), Check: Enum("none", "static"),
				Description: "Whether Guaranteed pods with whole CPUs get those CPUs to themselves.",
			},
			{
				Name: "pod_pids_limit", API: "podPidsLimit", Type: Int, Check: Between(1024, 4194303),
				Description: "The most processes that one pod may run.",
				Docs:        Docs{Absent: "no limit"},
			},
			readOnlyPort("insecureKubeletReadonlyPortEnabled"),
			{
				Name: "single_process_oom_kill", API: "singleProcessOomKill", Type: Bool, Send: SendAlways,
				Follows:     []string{"linux_node_config.cgroup_mode"},
				Variants:    []Variant{onCgroup("V1", cty.True), onCgroup("V2", cty.False)},
				Description: "Whether running out of memory kills one process and not the whole container.",
				Docs:        Docs{Absent: "null in the state, where GKE does not tell the cgroup version"},
			},
			{
				Name: "allowed_unsafe_sysctls", API: "allowedUnsafeSysctls", Type: Strings,
				Check:       Satisfying("within kernel.shm*, kernel.msg*, kernel.sem, fs.mqueue.* or net.*", unsafeSysctl.MatchString),
				Description: "The unsafe sysctls, or patterns ending in *, that pods may set.",
			},
			{
				Name: "container_log_max_size", API: "containerLogMaxSize", Type: Quantity, Request: needsDisk,
				Default: cty.StringVal("10Mi"), Check: MebibytesBetween(10, 500),
				Description: "The size at which a container's log is rotated.",
			},
			{
				Name: "container_log_max_files", API: "containerLogMaxFiles", Type: Int, Request: needsDisk,
				Default: cty.NumberIntVal(5), Check: Between(2, 10),
				Description: "How many log files are kept for a container.",
			},
			{
				Name: "container_log_max_workers", API: "containerLogMaxWorkers", Type: Int, Mode: Resettable,
				Default: cty.NumberIntVal(1), Check: Between(1, 10),
				Description: "How many logs are rotated at once.",
			},
			{
				Name: "container_log_monitor_interval", API: "containerLogMonitorInterval", Type: ProtoDuration, Mode: Resettable,
				Default: cty.StringVal("10s"), Check: DurationBetween(3*time.Second, 5*time.Minute),
				Description: "How often logs are checked for rotation.",
			},
			{
				Name: "image_gc_low_threshold_percent", API: "imageGcLowThresholdPercent", Type: Int,
				Default: cty.NumberIntVal(80), Check: Between(10, 85),
				Description: "The disk use at which deleting unused images stops.",
			},
			{
				Name: "image_gc_high_threshold_percent", API: "imageGcHighThresholdPercent", Type: Int,
				Default: cty.NumberIntVal(85), Check: Between(10, 85),
				Description: "The disk use at which deleting unused images starts.",
			},
			{
				Name: "image_minimum_gc_age", API: "imageMinimumGcAge", Type: Duration,
				Default: cty.StringVal("2m"), Check: DurationBetween(time.Nanosecond, 2*time.Minute),
				Description: "How long an unused image is safe from deletion.",
			},
			{
				Name: "image_maximum_gc_age", API: "imageMaximumGcAge", Type: Duration,
				Default: cty.StringVal("0s"), Check: anyDuration(),
				Description: "How long an image may stay unused before it is deleted. 0s sets no limit.",
			},
			{
				Name: "max_parallel_image_pulls", API: "maxParallelImagePulls", Type: Int, Mode: Computed, Check: Between(2, 5),
				Follows:     []string{"."},
				Description: "How many images a node pulls at once.",
				Docs:        Docs{Absent: "2 or 3, by disk type"},
			},
			evictionBlock("eviction_soft", "evictionSoft",
				"The levels below which pods are evicted once a grace period has passed.",
				func(s signal) Field { return s.threshold }),
			evictionBlock("eviction_soft_grace_period", "evictionSoftGracePeriod",
				"How long each soft level may be crossed before pods are evicted.",
				func(signal) Field { return Field{Type: Duration, Check: DurationBetween(0, 5*time.Minute)} }),
			evictionBlock("eviction_minimum_reclaim", "evictionMinimumReclaim",
				"How much an eviction frees beyond the level that caused it.",
				func(signal) Field { return Field{Type: Percent, Check: PercentBetween(0, 10)} }),
			{
				Name: "eviction_max_pod_grace_period_seconds", API: "evictionMaxPodGracePeriodSeconds", Type: Int,
				Default: cty.Zero, Check: Between(0, 300),
				Description: "The longest that a softly evicted pod may take to stop.",
			},
			{
				Name: "shutdown_grace_period_seconds", API: "shutdownGracePeriodSeconds", Type: Int, Mode: Computed,
				Send: SendZero, Default: cty.NumberIntVal(shutdownPeriod), Check: Enum("0", "30", "120"),
				Description: "How long a Spot node waits for its pods when it shuts down. 0 turns the wait off.",
				Variants:    spotOnly(shutdownPeriod),
			},
			{
				Name: "shutdown_grace_period_critical_pods_seconds", API: "shutdownGracePeriodCriticalPodsSeconds",
				Type: Int, Mode: Computed, Send: SendZero, Default: cty.NumberIntVal(15), Check: Between(0, 120),
				Description: "The part of the shutdown wait that is kept for critical pods.",
				Quirks:      []Quirk{OnWrite(writeCriticalPeriod)},
				Variants:    spotOnly(15),
			},
			{
				Name: "memory_manager", API: "memoryManager", Type: Block, Request: Request{Needs: []Need{needsMachine}},
				Description: "How memory is placed on NUMA nodes.",
				Fields: []Field{{
					Name: "policy", API: "policy", Type: Caseless, Mode: Computed,
					Default: cty.StringVal("None"), Check: Enum("None", "Static"),
					Description: "Whether Guaranteed pods get their memory pinned.",
				}},
			},
			{
				Name: "topology_manager", API: "topologyManager", Type: Block, Request: Request{Needs: []Need{needsMachine}},
				Description: "How CPUs, memory and devices are aligned on NUMA nodes.",
				Fields: []Field{
					{
						Name: "policy", API: "policy", Type: String, Mode: Computed,
						Default: cty.StringVal("none"), Check: Enum("none", "best-effort", "restricted", "single-numa-node"),
						Description: "How strictly alignment is required.",
					},
					{
						Name: "scope", API: "scope", Type: String, Mode: Computed,
						Default: cty.StringVal("container"), Check: Enum("container", "pod"),
						Description: "The unit whose resources are aligned together.",
					},
				},
			},
			{
				Name: "crash_loop_back_off", API: "crashLoopBackOff", Type: Block,
				Description: "How crashing containers are restarted.",
				Fields: []Field{{
					Name: "max_container_restart_period", API: "maxContainerRestartPeriod", Type: Duration,
					Default: cty.StringVal("5m"), Check: DurationBetween(time.Second, 5*time.Minute),
					Description: "The longest wait between restarts.",
				}},
			},
			{
				Name: "reserved_system_cpus", API: "reservedSystemCpus", Type: CPUSet, Mode: Resettable,
				Description: "The CPUs that are kept for the node's own services.",
			},
			{
				Name: "reserved_resources_config", API: "reservedResourcesConfig", Type: Block,
				Description: "What is set aside for the node's own services.",
				Fields: []Field{
					{
						Name: "cpu_reserved_millicore", API: "cpuReservedMillicore", Type: Int, Check: count(1),
						Description: "The CPU to set aside, in millicores.",
						Docs:        Docs{Absent: "GKE's formula"},
					},
					{
						Name: "memory_reserved_mib", API: "memoryReservedMib", Type: Int, Check: count(1),
						Description: "The memory to set aside, in MiB.",
						Docs:        Docs{Absent: "GKE's formula"},
					},
					{
						Name: "effective_cpu_reserved_millicore", API: "effectiveCpuReservedMillicore", Type: Int, Mode: Output,
						Follows:     []string{"cpu_reserved_millicore", "machine_type"},
						Description: "The CPU that is set aside, whoever chose the amount.",
					},
					{
						Name: "effective_memory_reserved_mib", API: "effectiveMemoryReservedMib", Type: Int, Mode: Output,
						Follows:     []string{"memory_reserved_mib", "machine_type"},
						Description: "The memory that is set aside, whoever chose the amount.",
					},
				},
			},
		},
	}
}

const shutdownPeriod = 30

// writeCriticalPeriod spells out the whole period, without which GKE refuses a part of it.
func writeCriticalPeriod(kubelet Message, seconds int64) {
	kubelet.Set("shutdownGracePeriodCriticalPodsSeconds", seconds)
	if !kubelet.Has("shutdownGracePeriodSeconds") {
		kubelet.Set("shutdownGracePeriodSeconds", shutdownPeriod)
	}
}

// spotOnly is for a shutdown period, which GKE refuses on other pools. State format 1
// has the Spot default on every pool, and so have the configurations made from it.
func spotOnly(spotDefault int64) []Variant {
	return []Variant{{Place: OnDemand(), Default: cty.Zero, Ignored: []cty.Value{cty.NumberIntVal(spotDefault), cty.Zero}, Settable: Never}}
}

// onCgroup gives a row the default that it has on one cgroup version.
func onCgroup(version string, value cty.Value) Variant {
	return Variant{Default: value, Place: Place{
		Name:  "pools on cgroup " + strings.ToLower(version),
		Flags: map[string]string{"effective_cgroup_mode": "effectiveCgroupMode"}, Value: "EFFECTIVE_CGROUP_MODE_" + version,
	}}
}

func readOnlyPort(api string) Field {
	return Field{
		Name: "insecure_kubelet_readonly_port_enabled", API: api, Type: Toggle, Mode: Computed, Send: SendAlways,
		Follows:     []string{"."},
		Description: "Whether the kubelet serves its unauthenticated port 10255.",
		Docs:        Docs{Absent: "the cluster's default, which depends on its version"},
	}
}
