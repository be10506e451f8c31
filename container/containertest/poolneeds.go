package containertest

import (
	"cmp"
	"regexp"
	"strconv"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// The emulator takes any machine type, so each of these names only families
// that surely lack a feature. A seeded pool without a type lacks none.
var (
	noResourceManagers = regexp.MustCompile(`^(e2|f1|g1|n1)-`)
	noTier1            = regexp.MustCompile(`^(e2|f1|g1|n1|t2a|t2d)-`)
	noConfidential     = regexp.MustCompile(`^(e2|f1|g1|n1|n2|c2|t2a|t2d)-`)

	machineCPUs = regexp.MustCompile(`^\w+-[a-z]+-(\d{1,4})(-|$)`)
	logSize     = regexp.MustCompile(`^([\d.]+)([KMG])i$`)
)

const (
	poolKubelet = "config.kubeletConfig."
	tier1CPUs   = 30
)

var poolNeeds = []need{
	{
		func(pool object) bool {
			text := func(path string) string { return jsontree.Get[string](pool, poolKubelet+path) }
			return noResourceManagers.MatchString(machineOf(pool)) && (cmp.Or(text("topologyManager.policy"), "none") != "none" || text("memoryManager.policy") == "Static")
		},
		"The topology manager and the memory manager are not supported on this machine type.",
	},
	{logsOutgrowDisk, "The total size of a container's logs must not exceed 1% of the node's storage."},
	{
		func(pool object) bool {
			return !olderThan(jsontree.Get[string](pool, "version"), "1.35") &&
				(jsontree.At(pool, "config.linuxNodeConfig.cgroupMode") == "CGROUP_MODE_V1" || jsontree.At(pool, "config.effectiveCgroupMode") == "EFFECTIVE_CGROUP_MODE_V1")
		},
		"Node pools with cgroupv1 is not supported from version 1.35.",
	},
	{func(pool object) bool { return hasTier1(pool) && !fitsTier1(pool) }, "Tier 1 bandwidth is not supported on this machine type."},
	{func(pool object) bool { return hasTier1(pool) && gvnicOff(pool) }, "Tier 1 bandwidth requires gVNIC."},
	{
		func(pool object) bool {
			return confidentialType(jsontree.Get[object](pool, "config")) != "" && noConfidential.MatchString(machineOf(pool))
		},
		"Confidential nodes are not supported on this machine type.",
	},
	{
		func(pool object) bool {
			return jsontree.Get[bool](pool, "config.fastSocket.enabled") && !jsontree.Get[bool](pool, "config.gvnic.enabled")
		},
		"Fast Socket requires gVNIC.",
	},
	needsVersion(shutdownPeriod, "1.35"),
	needsVersion("crashLoopBackOff.maxContainerRestartPeriod", "1.35"),
	needsVersion("reservedResourcesConfig.cpuReservedMillicore", "1.37"),
	needsVersion("reservedResourcesConfig.memoryReservedMib", "1.37"),
	{
		func(pool object) bool {
			config := jsontree.Get[object](pool, "config")
			return hasDiskPerformance(config) && config["diskType"] != nil && !hyperdisk(config)
		},
		"Provisioned IOPS and throughput can be specified only for hyperdisk-balanced.",
	},
	{
		func(pool object) bool {
			registry := jsontree.Get[object](pool, "config.containerdConfig.privateRegistryAccessConfig")
			return registry["enabled"] != true && registry["certificateAuthorityDomainConfig"] != nil
		},
		"Certificates cannot be specified while private registry access is disabled.",
	},
	{
		func(pool object) bool {
			return jsontree.Get[bool](pool, "queuedProvisioning.enabled") &&
				cmp.Or(jsontree.Get[string](pool, "config.reservationAffinity.consumeReservationType"), "ANY_RESERVATION") == "ANY_RESERVATION"
		},
		"Queued provisioning requires the reservation affinity NO_RESERVATION.",
	},
}

func needsVersion(setting, version string) need {
	return need{
		func(pool object) bool {
			return jsontree.At(pool, poolKubelet+setting) != nil && olderThan(jsontree.Get[string](pool, "version"), version)
		},
		"Kubelet setting " + setting + " requires node version " + version + " or later.",
	}
}

func machineOf(pool object) string { return jsontree.Get[string](pool, "config.machineType") }
func hasTier1(pool object) bool    { return jsontree.At(pool, bandwidthTier) == "TIER_1" }

// gvnicOff tells a gVNIC that was turned off from one that was never set.
func gvnicOff(pool object) bool {
	return jsontree.At(pool, "config.gvnic") != nil && !jsontree.Get[bool](pool, "config.gvnic.enabled")
}

func fitsTier1(pool object) bool {
	if m := machineCPUs.FindStringSubmatch(machineOf(pool)); m != nil {
		if cpus, _ := strconv.Atoi(m[1]); cpus < tier1CPUs {
			return false
		}
	}
	return !noTier1.MatchString(machineOf(pool))
}

// confidentialType returns the technology in use, if any. A type turns the feature on without the flag.
func confidentialType(config object) string {
	if jsontree.Get[bool](config, "confidentialNodes.enabled") {
		return cmp.Or(jsontree.Get[string](config, "confidentialNodes.confidentialInstanceType"), "SEV")
	}
	return jsontree.Get[string](config, "confidentialNodes.confidentialInstanceType")
}

func hyperdisk(config object) bool { return config["diskType"] == "hyperdisk-balanced" }

func hasDiskPerformance(config object) bool {
	return countSet(config, "bootDisk.provisionedIops", "bootDisk.provisionedThroughput") > 0
}

func logsOutgrowDisk(pool object) bool {
	m := logSize.FindStringSubmatch(cmp.Or(jsontree.Get[string](pool, poolKubelet+"containerLogMaxSize"), "10Mi"))
	diskGiB := jsontree.Int(pool, "config.diskSizeGb")
	if m == nil || diskGiB == 0 || jsontree.Int(pool, "config.ephemeralStorageLocalSsdConfig.localSsdCount") > 0 {
		return false
	}
	size, _ := strconv.ParseFloat(m[1], 64)
	sizeGiB := size / map[string]float64{"K": 1 << 20, "M": 1 << 10, "G": 1}[m[2]]
	return 100*sizeGiB*float64(cmp.Or(jsontree.Int(pool, poolKubelet+"containerLogMaxFiles"), 5)) > float64(diskGiB)
}
