package benchmark

import (
	"strconv"
	"strings"

	gke "google.golang.org/api/container/v1"
)

// The baseline: the same fields in the manner of terraform-provider-google, with
// type assertions one way and map literals the other. It tracks no presence and
// applies no defaults, so it does less than the library.

func only(list any) (map[string]any, bool) {
	blocks := list.([]any)
	if len(blocks) == 0 || blocks[0] == nil {
		return nil, false
	}
	return blocks[0].(map[string]any), true
}

func expandKubelet(list any) *gke.NodeKubeletConfig {
	m, ok := only(list)
	if !ok {
		return nil
	}
	k := &gke.NodeKubeletConfig{
		CpuCfsQuota:                            m["cpu_cfs_quota"].(bool),
		SingleProcessOomKill:                   m["single_process_oom_kill"].(bool),
		CpuCfsQuotaPeriod:                      m["cpu_cfs_quota_period"].(string),
		CpuManagerPolicy:                       m["cpu_manager_policy"].(string),
		ContainerLogMaxSize:                    m["container_log_max_size"].(string),
		ContainerLogMonitorInterval:            m["container_log_monitor_interval"].(string),
		ImageMinimumGcAge:                      m["image_minimum_gc_age"].(string),
		ImageMaximumGcAge:                      m["image_maximum_gc_age"].(string),
		ReservedSystemCpus:                     m["reserved_system_cpus"].(string),
		PodPidsLimit:                           int64(m["pod_pids_limit"].(int)),
		ContainerLogMaxFiles:                   int64(m["container_log_max_files"].(int)),
		ContainerLogMaxWorkers:                 int64(m["container_log_max_workers"].(int)),
		ImageGcLowThresholdPercent:             int64(m["image_gc_low_threshold_percent"].(int)),
		ImageGcHighThresholdPercent:            int64(m["image_gc_high_threshold_percent"].(int)),
		MaxParallelImagePulls:                  int64(m["max_parallel_image_pulls"].(int)),
		EvictionMaxPodGracePeriodSeconds:       int64(m["eviction_max_pod_grace_period_seconds"].(int)),
		ShutdownGracePeriodSeconds:             int64(m["shutdown_grace_period_seconds"].(int)),
		ShutdownGracePeriodCriticalPodsSeconds: int64(m["shutdown_grace_period_critical_pods_seconds"].(int)),
		InsecureKubeletReadonlyPortEnabled:     m["insecure_kubelet_readonly_port_enabled"] == "TRUE",
		ForceSendFields:                        []string{"CpuCfsQuota", "InsecureKubeletReadonlyPortEnabled"},
	}
	for _, sysctl := range m["allowed_unsafe_sysctls"].([]any) {
		k.AllowedUnsafeSysctls = append(k.AllowedUnsafeSysctls, sysctl.(string))
	}
	if b, ok := only(m["eviction_soft"]); ok {
		k.EvictionSoft = &gke.EvictionSignals{
			MemoryAvailable:   b["memory_available"].(string),
			NodefsAvailable:   b["nodefs_available"].(string),
			NodefsInodesFree:  b["nodefs_inodes_free"].(string),
			ImagefsAvailable:  b["imagefs_available"].(string),
			ImagefsInodesFree: b["imagefs_inodes_free"].(string),
			PidAvailable:      b["pid_available"].(string),
		}
	}
	if b, ok := only(m["eviction_soft_grace_period"]); ok {
		k.EvictionSoftGracePeriod = &gke.EvictionGracePeriod{
			MemoryAvailable:   b["memory_available"].(string),
			NodefsAvailable:   b["nodefs_available"].(string),
			NodefsInodesFree:  b["nodefs_inodes_free"].(string),
			ImagefsAvailable:  b["imagefs_available"].(string),
			ImagefsInodesFree: b["imagefs_inodes_free"].(string),
			PidAvailable:      b["pid_available"].(string),
		}
	}
	if b, ok := only(m["eviction_minimum_reclaim"]); ok {
		k.EvictionMinimumReclaim = &gke.EvictionMinimumReclaim{
			MemoryAvailable:   b["memory_available"].(string),
			NodefsAvailable:   b["nodefs_available"].(string),
			NodefsInodesFree:  b["nodefs_inodes_free"].(string),
			ImagefsAvailable:  b["imagefs_available"].(string),
			ImagefsInodesFree: b["imagefs_inodes_free"].(string),
			PidAvailable:      b["pid_available"].(string),
		}
	}
	if b, ok := only(m["memory_manager"]); ok {
		k.MemoryManager = &gke.MemoryManager{
			Policy: b["policy"].(string),
		}
	}
	if b, ok := only(m["topology_manager"]); ok {
		k.TopologyManager = &gke.TopologyManager{
			Policy: b["policy"].(string),
			Scope:  b["scope"].(string),
		}
	}
	if b, ok := only(m["crash_loop_back_off"]); ok {
		k.CrashLoopBackOff = &gke.CrashLoopBackOffConfig{
			MaxContainerRestartPeriod: b["max_container_restart_period"].(string),
		}
	}
	if b, ok := only(m["reserved_resources_config"]); ok {
		k.ReservedResourcesConfig = &gke.ReservedResourcesConfig{
			CpuReservedMillicore: int64(b["cpu_reserved_millicore"].(int)),
			MemoryReservedMib:    int64(b["memory_reserved_mib"].(int)),
		}
	}
	return k
}

func flattenKubelet(k *gke.NodeKubeletConfig) []map[string]any {
	if k == nil {
		return nil
	}
	m := map[string]any{
		"cpu_cfs_quota":                               k.CpuCfsQuota,
		"single_process_oom_kill":                     k.SingleProcessOomKill,
		"cpu_cfs_quota_period":                        k.CpuCfsQuotaPeriod,
		"cpu_manager_policy":                          k.CpuManagerPolicy,
		"container_log_max_size":                      k.ContainerLogMaxSize,
		"container_log_monitor_interval":              k.ContainerLogMonitorInterval,
		"image_minimum_gc_age":                        k.ImageMinimumGcAge,
		"image_maximum_gc_age":                        k.ImageMaximumGcAge,
		"reserved_system_cpus":                        k.ReservedSystemCpus,
		"pod_pids_limit":                              k.PodPidsLimit,
		"container_log_max_files":                     k.ContainerLogMaxFiles,
		"container_log_max_workers":                   k.ContainerLogMaxWorkers,
		"image_gc_low_threshold_percent":              k.ImageGcLowThresholdPercent,
		"image_gc_high_threshold_percent":             k.ImageGcHighThresholdPercent,
		"max_parallel_image_pulls":                    k.MaxParallelImagePulls,
		"eviction_max_pod_grace_period_seconds":       k.EvictionMaxPodGracePeriodSeconds,
		"shutdown_grace_period_seconds":               k.ShutdownGracePeriodSeconds,
		"shutdown_grace_period_critical_pods_seconds": k.ShutdownGracePeriodCriticalPodsSeconds,
		"allowed_unsafe_sysctls":                      k.AllowedUnsafeSysctls,
		"insecure_kubelet_readonly_port_enabled":      strings.ToUpper(strconv.FormatBool(k.InsecureKubeletReadonlyPortEnabled)),
	}
	if b := k.EvictionSoft; b != nil {
		m["eviction_soft"] = []map[string]any{{
			"memory_available":    b.MemoryAvailable,
			"nodefs_available":    b.NodefsAvailable,
			"nodefs_inodes_free":  b.NodefsInodesFree,
			"imagefs_available":   b.ImagefsAvailable,
			"imagefs_inodes_free": b.ImagefsInodesFree,
			"pid_available":       b.PidAvailable,
		}}
	}
	if b := k.EvictionSoftGracePeriod; b != nil {
		m["eviction_soft_grace_period"] = []map[string]any{{
			"memory_available":    b.MemoryAvailable,
			"nodefs_available":    b.NodefsAvailable,
			"nodefs_inodes_free":  b.NodefsInodesFree,
			"imagefs_available":   b.ImagefsAvailable,
			"imagefs_inodes_free": b.ImagefsInodesFree,
			"pid_available":       b.PidAvailable,
		}}
	}
	if b := k.EvictionMinimumReclaim; b != nil {
		m["eviction_minimum_reclaim"] = []map[string]any{{
			"memory_available":    b.MemoryAvailable,
			"nodefs_available":    b.NodefsAvailable,
			"nodefs_inodes_free":  b.NodefsInodesFree,
			"imagefs_available":   b.ImagefsAvailable,
			"imagefs_inodes_free": b.ImagefsInodesFree,
			"pid_available":       b.PidAvailable,
		}}
	}
	if b := k.MemoryManager; b != nil {
		m["memory_manager"] = []map[string]any{{
			"policy": b.Policy,
		}}
	}
	if b := k.TopologyManager; b != nil {
		m["topology_manager"] = []map[string]any{{
			"policy": b.Policy,
			"scope":  b.Scope,
		}}
	}
	if b := k.CrashLoopBackOff; b != nil {
		m["crash_loop_back_off"] = []map[string]any{{
			"max_container_restart_period": b.MaxContainerRestartPeriod,
		}}
	}
	if b := k.ReservedResourcesConfig; b != nil {
		m["reserved_resources_config"] = []map[string]any{{
			"cpu_reserved_millicore":           b.CpuReservedMillicore,
			"memory_reserved_mib":              b.MemoryReservedMib,
			"effective_cpu_reserved_millicore": b.EffectiveCpuReservedMillicore,
			"effective_memory_reserved_mib":    b.EffectiveMemoryReservedMib,
		}}
	}
	return []map[string]any{m}
}

func expandAutoscaling(list any) *gke.NodePoolAutoscaling {
	m, ok := only(list)
	if !ok {
		return nil
	}
	return &gke.NodePoolAutoscaling{
		Enabled:           true,
		MinNodeCount:      int64(m["min_node_count"].(int)),
		MaxNodeCount:      int64(m["max_node_count"].(int)),
		TotalMinNodeCount: int64(m["total_min_node_count"].(int)),
		TotalMaxNodeCount: int64(m["total_max_node_count"].(int)),
		LocationPolicy:    m["location_policy"].(string),
	}
}

func flattenAutoscaling(a *gke.NodePoolAutoscaling) []map[string]any {
	if a == nil || !a.Enabled {
		return nil
	}
	return []map[string]any{{
		"min_node_count":       a.MinNodeCount,
		"max_node_count":       a.MaxNodeCount,
		"total_min_node_count": a.TotalMinNodeCount,
		"total_max_node_count": a.TotalMaxNodeCount,
		"location_policy":      a.LocationPolicy,
	}}
}
