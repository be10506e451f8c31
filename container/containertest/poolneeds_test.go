package containertest_test

import (
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest"
)

const tier1 = `"networkPerformanceConfig": {"totalEgressBandwidthTier": "TIER_1"}`

// TestOrderOfPoolUpdates sends each pair of updates in the right order, and then the second one too soon.
func TestOrderOfPoolUpdates(t *testing.T) {
	const (
		large        = `"machineType": "n2-standard-32"`
		confidential = `"config": {"machineType": "n2d-standard-2", "confidentialNodes": {"enabled": true}}`
	)
	var exchanges []exchange
	for _, c := range []struct{ name, pool, first, second, refused string }{
		{"topology manager", `"config": {}`, `"machineType": "c4-standard-2"`, `"kubeletConfig": {"topologyManager": {"policy": "restricted"}}`, "machine type"},
		{"memory manager off", `"config": {"machineType": "c4-standard-2", "kubeletConfig": {"memoryManager": {"policy": "Static"}}}`,
			`"kubeletConfig": {}`, `"machineType": "e2-medium"`, "machine type"},
		{"larger logs", `"config": {}`, `"diskSizeGb": 200`, `"kubeletConfig": {"containerLogMaxSize": "400Mi"}`, "1%"},
		{"a smaller disk", `"config": {"kubeletConfig": {"containerLogMaxSize": "100Mi", "containerLogMaxFiles": 10}}`, `"kubeletConfig": {}`, `"diskSizeGb": 50`, "1%"},
		{"1.35", `"version": "1.34", "config": {` + cgroupV1 + `}`, `"linuxNodeConfig": {"cgroupMode": "CGROUP_MODE_V2"}`, `"nodeVersion": "1.35"`, "cgroupv1"},
		{"a newer setting", `"version": "1.34"`, `"nodeVersion": "1.35"`, `"kubeletConfig": {"crashLoopBackOff": {"maxContainerRestartPeriod": "1m"}}`, "version 1.35"},
		{"Tier 1 and the machine", `"config": {"machineType": "n2-standard-16"}`, large, `"nodeNetworkConfig": {` + tier1 + `}`, "machine type"},
		{"Tier 1 and gVNIC", `"config": {"gvnic": {}, ` + large + `}`, `"gvnic": {"enabled": true}`, `"nodeNetworkConfig": {` + tier1 + `}`, "gVNIC"},
		{"Tier 1 off", `"networkConfig": {` + tier1 + `}, "config": {` + large + `}`, `"nodeNetworkConfig": {}`, `"gvnic": {}`, "gVNIC"},
		{"confidential nodes off", confidential, `"confidentialNodes": {}`, `"machineType": "e2-standard-4"`, "machine type"},
		{"another confidential type", confidential, `"confidentialNodes": {}`, `"confidentialNodes": {"confidentialInstanceType": "SEV_SNP"}`, "must be disabled"},
		{"Fast Socket on", `"config": {}`, `"gvnic": {"enabled": true}`, `"fastSocket": {"enabled": true}`, "gVNIC"},
		{"Fast Socket off", `"config": {"gvnic": {"enabled": true}, "fastSocket": {"enabled": true}}`, `"fastSocket": {}`, `"gvnic": {}`, "gVNIC"},
	} {
		exchanges = append(exchanges,
			exchange{name: c.name, steps: steps{newPool(c.pool), updateQ(c.first), updateQ(c.second)}},
			exchange{name: c.name + " too soon", steps: steps{newPool(c.pool), updateQ(c.second)}, refused: c.refused})
	}
	runExchanges(t, exchanges)
}

func TestMeaninglessValues(t *testing.T) {
	const image = `"image": "mine", "imageProject": "p"`
	script := func(fields string) string {
		return `"linuxNodeConfig": {"customNodeInit": {"initScript": {` + fields + `}}}`
	}
	first := newConfig(script(`"gcsUri": "gs://b/one", "gcsGeneration": 17`))
	hyperdisk := newConfig(`"bootDisk": {"diskType": "hyperdisk-balanced", "provisionedIops": 3000}`)
	resent := steps{hyperdisk, updateQ(`"bootDisk": {"diskType": "pd-ssd", "provisionedIops": 3000}`)}
	runExchanges(t, []exchange{
		{name: "another script's generation", steps: steps{first, updateQ(script(`"gcsUri": "gs://b/two", "gcsGeneration": 17`))}, refused: "no generation 17"},
		{name: "a secret's generation", steps: steps{first, updateQ(script(`"gcpSecretManagerSecretUri": "s", "gcsGeneration": 17`))}, refused: "needs its gcs_uri"},
		{name: "the current generation", steps: steps{first, updateQ(script(`"gcsUri": "gs://b/two"`))},
			holds: holds{"c/q config.linuxNodeConfig.customNodeInit.initScript.gcsGeneration": `"475315939"`}},
		{name: "IOPS for a new pool's disk", steps: steps{newConfig(`"bootDisk": {"provisionedIops": 3000}`)}, refused: "only for hyperdisk"},
		{name: "IOPS sent again", steps: resent, holds: holds{"c/q config.bootDisk.provisionedIops": "null"}},
		{name: "IOPS sent again", dialect: containertest.StrictDisk, steps: resent, refused: "only for hyperdisk"},
		{name: "IOPS left behind", steps: steps{hyperdisk, updateQ(`"diskType": "pd-ssd"`)}, holds: holds{"c/q config.bootDisk": `{"diskType":"pd-ssd","sizeGb":"100"}`}},
		{name: "certificates without access", refused: "registry access is disabled",
			steps: steps{newConfig(`"containerdConfig": {"privateRegistryAccessConfig": {"certificateAuthorityDomainConfig": [{}]}}`)}},
		{name: "a new pool's image without its type", steps: steps{newConfig(`"nodeImageConfig": {` + image + `}`)}, refused: "custom image type"},
		{name: "an image without its type", steps: steps{newConfig(`"imageType": "CUSTOM_CONTAINERD"`), updateQ(image)}, refused: "custom image type"},
		{name: "an output", steps: steps{newConfig(""), updateQ(`"nodeNetworkConfig": {"networkTierConfig": {}}`)}, refused: "output only"},
		{name: "a block without a new range", steps: steps{newPool(`"networkConfig": {"podIpv4CidrBlock": "/20"}`)},
			holds: holds{"c/q networkConfig.podIpv4CidrBlock": `"10.112.0.0/14"`}},
		{name: "a block for a range that exists", steps: steps{newPool(`"networkConfig": {"podRange": "x", "podIpv4CidrBlock": "/20"}`)},
			holds: holds{"c/q networkConfig.podIpv4CidrBlock": `"10.252.0.0/14"`}},
		{name: "OS Login", steps: steps{newConfig(`"metadata": {"enable-oslogin": "true"}`)}, refused: "enable-oslogin"},
		{name: "a scope's short name", steps: steps{newConfig(`"oauthScopes": ["gke-default"]`)}, refused: "gke-default"},
		{name: "a limit on no resource", steps: steps{updateC(`"desiredClusterAutoscaling": {"resourceLimits": [{"resourceType": "nvidia.com/gpu"}]}`)}, refused: "nvidia.com/gpu"},
		{name: "a queue that may use a reservation", steps: steps{newPool(`"queuedProvisioning": {"enabled": true}`)}, refused: "NO_RESERVATION"},
	})
}

func TestWhatAPoolTakesOrInherits(t *testing.T) {
	const (
		tier      = " networkConfig.networkPerformanceConfig.totalEgressBandwidthTier"
		large     = `"config": {"machineType": "n2-standard-32"}`
		surge     = `"upgradeSettings": {"maxSurge": 2}`
		blueGreen = `"upgradeSettings": {"maxSurge": 1, "strategy": "BLUE_GREEN"}`
	)
	gpus := func(fields string) string {
		return `"accelerators": [{"acceleratorType": "nvidia-l4", ` + fields + `}]`
	}
	driver := steps{newConfig(gpus(`"acceleratorCount": 1`)), updateQ(gpus(`"acceleratorCount": 2, "gpuDriverInstallationConfig": {"gpuDriverVersion": "LATEST"},
		"gpuSharingConfig": {"gpuSharingStrategy": "MPS"}`))}
	resize := steps{"POST " + pool + `:setSize {"nodeCount": 3}`}
	runExchanges(t, []exchange{
		{name: "a label for isolation", steps: steps{newConfig(`"labels": {"node-restriction.kubernetes.io/tenant": "a"}`)},
			holds: holds{"c/q config.labels": `{"node-restriction.kubernetes.io/tenant":"a"}`}},
		{name: "the driver and sharing", dialect: containertest.IgnoredUpdates, steps: driver, holds: holds{"c/q config.accelerators.0": `{"acceleratorCount":"1",` +
			`"acceleratorType":"nvidia-l4","gpuDriverInstallationConfig":{"gpuDriverVersion":"LATEST"},"gpuSharingConfig":{"gpuSharingStrategy":"MPS"}}`}},
		{name: "a confidential type", dialect: containertest.IgnoredUpdates,
			steps: steps{newConfig(`"machineType": "c3-standard-4"`), updateQ(`"confidentialNodes": {"enabled": true, "confidentialInstanceType": "TDX"}`)},
			holds: holds{"c/q config.confidentialNodes.confidentialInstanceType": `"TDX"`}},
		{name: "flex-start", steps: steps{newPool(surge + `, "config": {"flexStart": true}`), updateQ(surge)}, holds: holds{"c/q upgradeSettings": `{"strategy":"SHORT_LIVED"}`}},
		{name: "a queue", steps: steps{newPool(`"queuedProvisioning": {"enabled": true}, "config": {` + noReservation + `}`)},
			holds: holds{"c/q upgradeSettings": `{"strategy":"SHORT_LIVED"}`}},
		{name: "surge beside blue-green", steps: steps{newPool(blueGreen)}, holds: holds{"c/q upgradeSettings.strategy": `"BLUE_GREEN"`}},
		{name: "surge without counts", dialect: containertest.StrictSurge, steps: steps{newPool(blueGreen), updateQ(`"upgradeSettings": {"strategy": "SURGE"}`)}, refused: "max_surge"},
		{name: "the cluster's tier", steps: steps{newCluster(`"networkConfig": {` + tier1 + `}, "nodePools": [{"name": "a", ` + large + `}, {"name": "small"},
			{"name": "b", "networkConfig": {"networkPerformanceConfig": {"totalEgressBandwidthTier": "TIER_UNSPECIFIED"}}, ` + large + `}]`)},
			holds: holds{"k/a" + tier: `"TIER_1"`, "k/a config.gvnic.enabled": "true", "k/small" + tier: "null", "k/b" + tier: `"TIER_UNSPECIFIED"`}},
		{name: "a size above the limit", steps: resize, holds: holds{"c currentNodeCount": "3"}},
		{name: "a size above the limit", dialect: containertest.EagerAutoscaler, steps: resize, holds: holds{"c currentNodeCount": "1"}},
	})
}
