package containertest_test

import (
	"strings"
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest"
)

const (
	onDemand      = `"goog-gke-node-pool-provisioning-model":"on-demand"`
	cgroupV1      = `"linuxNodeConfig": {"cgroupMode": "CGROUP_MODE_V1"}`
	noReservation = `"reservationAffinity": {"consumeReservationType": "NO_RESERVATION"}`
	authURL       = "https://www.googleapis.com/auth/"
)

func TestNewPools(t *testing.T) {
	const gpu = `"accelerators": [{"acceleratorType": "nvidia-l4", "acceleratorCount": 1}]`
	private := newCluster(`"networkConfig": {"defaultEnablePrivateNodes": true}, "workloadIdentityConfig": {"workloadPool": "p.svc.id.goog"},
		"defaultMaxPodsConstraint": {"maxPodsPerNode": 32}, "nodePoolDefaults": {"nodeConfigDefaults": {"gcfsConfig": {"enabled": true}}},
		"nodePools": [{"name": "a"}, {"name": "b", "config": {"gcfsConfig": {"enabled": false}}, "networkConfig": {"enablePrivateNodes": false}}]`)
	storage := newConfig(`"oauthScopes": ["` + authURL + `devstorage.read_only"]`)
	runExchanges(t, []exchange{
		{name: "what GKE fills in", holds: holds{
			"c/p config.bootDisk":                     `{"diskType":"pd-balanced","sizeGb":"100"}`,
			"c/p config.diskSizeGb":                   `100`,
			"c/p config.effectiveCgroupMode":          `"EFFECTIVE_CGROUP_MODE_V2"`,
			"c/p config.nodeImageConfig.imageProject": `"gke-node-images"`,
			"c/p config.resourceLabels":               `{` + onDemand + `}`,
			"c/p config.windowsNodeConfig":            `{}`,
			"c/p maxPodsConstraint":                   `{"maxPodsPerNode":"110"}`,
			"c/p podIpv4CidrSize":                     `24`,
			"c/p networkConfig.podIpv4CidrBlock":      `"10.112.0.0/14"`,
			"c/p networkConfig.subnetwork":            `"projects/p/regions/us-central1/subnetworks/default"`,
			"c/p networkConfig.enablePrivateNodes":    `null`,
			"c/p upgradeSettings":                     `{"maxSurge":1,"strategy":"SURGE"}`,
		}},
		{name: "what older replies lack", dialect: containertest.BarePools, holds: holds{
			"c/p config.bootDisk": "null", "c/p config.effectiveCgroupMode": "null", "c/p config.nodeImageConfig": "null", "c/p config.resourceLabels": "null",
		}},
		{name: "the cluster's defaults", steps: steps{private}, holds: holds{
			"k/a networkConfig.enablePrivateNodes": "true", "k/a config.gcfsConfig": `{"enabled":true}`, "k/a podIpv4CidrSize": "26",
			"k/b networkConfig.enablePrivateNodes": "false", "k/b config.gcfsConfig": `{}`, "k/b config.workloadMetadataConfig.mode": `"GKE_METADATA"`,
		}},
		{name: "Autopilot", steps: steps{newCluster(`"autopilot": {"enabled": true}`)}, holds: holds{
			"k/default-pool config.shieldedInstanceConfig.enableSecureBoot": "true", "k/default-pool config.gvnic.enabled": "true",
		}},
		{name: "entries beside the user's", steps: steps{newConfig(`"metadata": {"a": "1"}, "resourceLabels": {"b": ""}, ` + gpu)}, holds: holds{
			"c/q config.metadata":                                   `{"a":"1","disable-legacy-endpoints":"true"}`,
			"c/q config.resourceLabels":                             `{"b":"","goog-gke-accelerator-type":"nvidia-l4",` + onDemand + `}`,
			"c/q config.accelerators.0.gpuDriverInstallationConfig": `{"gpuDriverVersion":"DEFAULT"}`,
		}},
		{name: "no driver before 1.30", steps: steps{newPool(`"version": "1.29", "config": {` + gpu + `}`)},
			holds: holds{"c/q version": `"1.29.5-gke.100"`, "c/q config.accelerators.0.gpuDriverInstallationConfig": "null"}},
		{name: "fixed SSDs", steps: steps{newConfig(`"machineType": "c3-standard-22-lssd"`)},
			holds: holds{"c/q config.ephemeralStorageLocalSsdConfig": `{"localSsdCount":4}`}},
		{name: "fixed SSDs as block devices", steps: steps{newConfig(`"machineType": "a3-highgpu-8g", "localNvmeSsdBlockConfig": {}`)},
			holds: holds{"c/q config.localNvmeSsdBlockConfig": `{"localSsdCount":16}`, "c/q config.ephemeralStorageLocalSsdConfig": "null", "c/q config.gvnic": "null"}},
		{name: "a machine's extras", dialect: containertest.MachineExtras, steps: steps{newConfig(`"machineType": "a3-highgpu-1g"`)},
			holds: holds{"c/q config.accelerators.0.acceleratorCount": `"1"`, "c/q config.gvnic.enabled": "true", "c/q placementPolicy.type": `"COMPACT"`}},
		{name: "a machine's disk type", steps: steps{newConfig(`"machineType": "n4-standard-2", "bootDisk": {"sizeGb": 20}`)},
			holds: holds{"c/q config.diskType": `"hyperdisk-balanced"`, "c/q config.diskSizeGb": "20"}},
		{name: "spellings", steps: steps{newPool(`"version": "1.34", "config": {"imageType": "ubuntu_containerd", "maxRunDuration": "60.50s", ` + cgroupV1 + `}`)},
			holds: holds{"c/q config.imageType": `"UBUNTU_CONTAINERD"`, "c/q config.maxRunDuration": `"60.500s"`, "c/q config.effectiveCgroupMode": `"EFFECTIVE_CGROUP_MODE_V1"`}},
		{name: "presence", steps: steps{newConfig(`"flexStart": false, "spot": false, "gvnic": {"enabled": false}, "windowsNodeConfig": {"osVersion": "OS_VERSION_UNSPECIFIED"},
			"linuxNodeConfig": {"hugepages": {"hugepageSize2m": 0}, "swapConfig": {"enabled": false}}`)}, holds: holds{
			"c/q config.flexStart": "false", "c/q config.spot": "null", "c/q config.gvnic": "{}", "c/q config.windowsNodeConfig": "{}",
			"c/q config.linuxNodeConfig": `{"hugepages":{"hugepageSize2m":0},"swapConfig":{"enabled":false}}`,
		}},
		{name: "a new pod range", steps: steps{newPool(`"networkConfig": {"createPodRange": true, "podRange": "x", "podIpv4CidrBlock": "/20", "subnetwork": "s"}`)}, holds: holds{
			"c/q networkConfig.createPodRange": "null", "c/q networkConfig.podRange": `"x"`, "c/q networkConfig.podIpv4CidrBlock": `"10.252.0.0/20"`,
			"c/q networkConfig.subnetwork": `"projects/p/regions/us-central1/subnetworks/s"`,
		}},
		{name: "an accelerator profile's networks", steps: steps{newPool(`"networkConfig": {"acceleratorNetworkProfile": "auto"}`)},
			holds: holds{"c/q networkConfig.additionalNodeNetworkConfigs.0.network": `"gke-accelerator-e66b60b8"`}},
		{name: "scopes as given", steps: steps{storage}, holds: holds{"c/q config.oauthScopes.1": "null"}},
		{name: "one scope added", dialect: containertest.MonitoringWriteScope, steps: steps{storage},
			holds: holds{"c/q config.oauthScopes.1": `"` + authURL + `monitoring.write"`, "c/q config.oauthScopes.2": "null"}},
		{name: "two scopes added", dialect: containertest.ExtraScopes, steps: steps{storage}, holds: holds{"c/q config.oauthScopes.2": `"` + authURL + `logging.write"`}},
		{name: "no maximum beside a placement policy", steps: steps{newPool(`"autoscaling": {"enabled": true}, "placementPolicy": {"policyName": "x"}`)},
			holds: holds{"c/q autoscaling.enabled": "true"}},

		{name: "a long name", steps: steps{strings.Replace(newConfig(""), `"q"`, `"`+strings.Repeat("q", 41)+`"`, 1)}, refused: "at most 40"},
		{name: "a malformed version", steps: steps{newPool(`"version": "v1"`)}, refused: `Version "v1" is invalid`},
		{name: "a malformed block", steps: steps{newPool(`"networkConfig": {"createPodRange": true, "podIpv4CidrBlock": "/40"}`)}, refused: `"/40"`},
		{name: "reserved metadata", steps: steps{newConfig(`"metadata": {"kube-env": ""}`)}, refused: "kube-env"},
		{name: "cgroup v1 from 1.35", steps: steps{newConfig(cgroupV1)}, refused: "cgroupv1"},
		{name: "a small disk", steps: steps{newConfig(`"diskSizeGb": 10`)}, refused: "between 12"},
		{name: "two disk sizes", steps: steps{newConfig(`"diskSizeGb": 20, "bootDisk": {"sizeGb": 30}`)}, refused: "must match"},
		{name: "two uses of SSDs", steps: steps{newConfig(`"localSsdCount": 1, "ephemeralStorageLocalSsdConfig": {"localSsdCount": 1}`)}, refused: "cannot both"},
		{name: "no GPUs", steps: steps{newConfig(`"accelerators": [{"acceleratorType": "nvidia-l4"}]`)}, refused: "positive count"},
		{name: "an unknown enum value", steps: steps{newConfig(`"sandboxConfig": {"type": "gvisor"}`)}, refused: "sandboxConfig.type"},
		{name: "balanced flex-start", steps: steps{newPool(`"config": {"flexStart": true}, "autoscaling": {"enabled": true, "maxNodeCount": 1, "locationPolicy": "BALANCED"}`)},
			refused: "BALANCED"},
	})
}

func TestPoolUpdates(t *testing.T) {
	const (
		dial        = `"containerdConfig": {"writableCgroups": {"enabled": true}}`
		registry    = `"containerdConfig": {"privateRegistryAccessConfig": {"enabled": true}}`
		tier        = `"nodeNetworkConfig": {"networkPerformanceConfig": {"totalEgressBandwidthTier": "TIER_UNSPECIFIED"}}`
		sameSubnet  = `"nodeNetworkConfig": {"subnetwork": "default", "enablePrivateNodes": true}`
		managerTags = `"resourceManagerTags": {"tags": {"p/env": "prod"}}`
		live        = `"nodeConfigUpdateMode": "LIVE_UPDATE_WITHOUT_DRAIN", "tags": {}`
		resize      = `POST clusters/c/nodePools/q:setSize {"nodeCount": 3}`
	)
	plain := newPool(`"initialNodeCount": 1`)
	blocks := steps{
		newPool(`"networkConfig": {"enablePrivateNodes": true}, "nodeDrainConfig": {"pdbTimeoutDuration": "5s"}, "config": {"machineType": "n4-standard-2", "bootDisk": {"provisionedIops": 3000}, ` + dial + `}`),
		updateQ(registry + `, ` + tier + `, "bootDisk": {"sizeGb": 50}, "nodeDrainConfig": {"respectPdbDuringNodePoolDeletion": false}`),
	}
	relabel := steps{newConfig(`"resourceLabels": {"a": "1"}, "sandboxConfig": {"type": "GVISOR"}`), updateQ(`"resourceLabels": {}, "labels": {}`)}
	resend := steps{plain, updateQ(`"resourceLabels": {"labels": {` + onDemand + `}}`)}
	stored := func(fields string) steps { return steps{newConfig(`"storagePools": ["s"]`), updateQ(fields)} }
	kept, dropped := holds{"c/q config.storagePools": `["s"]`}, holds{"c/q config.storagePools": "null"}
	queue := steps{newConfig(noReservation), updateQ(`"queuedProvisioning": {"enabled": true}`)}
	const betaPool = "/v1beta1/projects/p/locations/us-central1-a/" + pool
	olderMode := steps{"PUT " + betaPool + ` {"workloadMetadataConfig": {"mode": "GKE_METADATA", "nodeMetadata": "EXPOSE"}}`, "GET " + betaPool}
	runExchanges(t, []exchange{
		{name: "tags are replaced", steps: steps{newConfig(`"tags": ["a"]`), updateQ(`"tags": {"tags": ["c", "b"]}`)}, holds: holds{"c/q config.tags": `["c","b"]`}},
		{name: "tags are cleared", steps: steps{newConfig(`"tags": ["a"]`), updateQ(`"tags": {}`)}, holds: holds{"c/q config.tags": "null"}},
		{name: "a bare list cannot be cleared", steps: steps{plain, updateQ(`"storagePools": []`)}, refused: "At least one of"},
		{name: "storage pools beside another change", steps: stored(`"tags": {}`), holds: kept},
		{name: "storage pools sent with the disk", steps: stored(`"diskSizeGb": 50, "storagePools": ["s"]`), holds: kept},
		{name: "storage pools omitted from the disk", steps: stored(`"diskSizeGb": 50`), holds: dropped},
		{name: "storage pools omitted from the disk", dialect: containertest.MergedBlocks, steps: stored(`"diskSizeGb": 50`), holds: kept},
		{name: "storage pools omitted from the whole machine", dialect: containertest.MergedBlocks,
			steps: stored(`"machineType": "e2-medium", "bootDisk": {}`), holds: dropped},
		{name: "a false with presence", steps: steps{plain, updateQ(`"flexStart": false`)}, holds: holds{"c/q config.flexStart": "false"}},
		{name: "GKE's labels survive", steps: relabel, holds: holds{"c/q config.resourceLabels": "{" + onDemand + "}", "c/q config.labels": `{"sandbox.gke.io/runtime":"gvisor"}`}},
		{name: "GKE's labels are lost", dialect: containertest.LostGKELabels, steps: relabel, holds: holds{"c/q config.resourceLabels": "null", "c/q config.labels": "null"}},
		{name: "GKE's labels are sent back", steps: resend, holds: holds{"c/q config.resourceLabels": "{" + onDemand + "}"}},
		{name: "GKE's labels are sent back", dialect: containertest.RefusedGKELabels, steps: resend, refused: "managed by GKE"},
		{name: "the disk's older names", steps: steps{plain, updateQ(`"diskSizeGb": "60", "diskType": "pd-ssd", "machineType": "n2-standard-4"`)},
			holds: holds{"c/q config.bootDisk": `{"diskType":"pd-ssd","sizeGb":"60"}`, "c/q config.diskSizeGb": "60"}},
		{name: "a disk that is set", steps: steps{"SET c/p config.diskSizeGb 60", `SET c/p config.bootDisk.diskType "pd-ssd"`},
			holds: holds{"c/p config.bootDisk": `{"diskType":"pd-ssd","sizeGb":"60"}`, "c/p config.diskType": `"pd-ssd"`}},
		{name: "blocks are replaced", steps: blocks, holds: holds{
			"c/q config.containerdConfig.writableCgroups": "null", "c/q networkConfig.enablePrivateNodes": "null", "c/q networkConfig.podIpv4CidrBlock": `"10.112.0.0/14"`,
			"c/q config.bootDisk": `{"diskType":"hyperdisk-balanced","sizeGb":"50"}`, "c/q nodeDrainConfig": `{"respectPdbDuringNodePoolDeletion":false}`,
		}},
		{name: "blocks are merged", dialect: containertest.MergedBlocks, steps: blocks, holds: holds{
			"c/q config.containerdConfig.writableCgroups.enabled": "true", "c/q networkConfig.enablePrivateNodes": "true",
			"c/q config.bootDisk.provisionedIops": `"3000"`, "c/q config.diskSizeGb": "50", "c/q nodeDrainConfig.pdbTimeoutDuration": `"5s"`,
		}},
		{name: "an unchanged subnetwork", steps: steps{plain, updateQ(sameSubnet)}, holds: holds{"c/q networkConfig.enablePrivateNodes": "true"}},
		{name: "an unchanged subnetwork", dialect: containertest.StrictNetwork, steps: steps{plain, updateQ(sameSubnet)}, refused: "subnetwork cannot be updated"},
		{name: "another pod range", steps: steps{plain, updateQ(`"nodeNetworkConfig": {"podRange": "x"}`)}, refused: "podRange cannot be updated"},
		{name: "the image follows the version", steps: steps{plain, updateQ(`"nodeVersion": "1.34"`)},
			holds: holds{"c/q version": `"1.34.5-gke.100"`, "c/q config.nodeImageConfig.image": `"gke-1345-gke100-cos-c-pre"`}},
		{name: "a chosen image stays", steps: steps{newPool(`"version": "1.34.4"`), updateQ(`"image": "mine", "imageProject": "p", "imageType": "CUSTOM_CONTAINERD"`), updateQ(`"nodeVersion": "-"`)},
			holds: holds{"c/q version": `"1.35.5-gke.100"`, "c/q config.nodeImageConfig": `{"image":"mine","imageProject":"p"}`}},
		{name: "locations", dialect: containertest.SortedLists, steps: steps{plain, updateQ(`"locations": ["us-central1-c", "us-central1-b"]`)},
			holds: holds{"c/q locations": `["us-central1-b","us-central1-c"]`}},
		{name: "locations in company", steps: steps{plain, updateQ(`"locations": ["us-central1-b"], "tags": {}`)}, refused: "request of its own"},
		{name: "an omitted surge is lost", steps: steps{plain, updateQ(`"upgradeSettings": {"maxUnavailable": 1}`)},
			holds: holds{"c/q upgradeSettings": `{"maxUnavailable":1,"strategy":"SURGE"}`}},
		{name: "Linux settings are replaced", steps: steps{newPool(`"version": "1.34", "config": {` + cgroupV1 + `}`), updateQ(`"linuxNodeConfig": {}`)},
			holds: holds{"c/q config.linuxNodeConfig": "{}", "c/q config.effectiveCgroupMode": `"EFFECTIVE_CGROUP_MODE_V2"`}},
		{name: "a change to cgroup v1 from 1.35", steps: steps{plain, updateQ(cgroupV1)}, refused: "cgroupv1"},
		{name: "cgroup v1 that the pool has already", steps: steps{plain, `SET c/q config.linuxNodeConfig.cgroupMode "CGROUP_MODE_V1"`, updateQ(cgroupV1)},
			holds: holds{"c/q config.effectiveCgroupMode": `"EFFECTIVE_CGROUP_MODE_V1"`}},
		{name: "a swap profile without swap", steps: steps{plain, updateQ(`"linuxNodeConfig": {"swapConfig": {"bootDiskProfile": {"swapSizePercent": 10}}}`)},
			refused: "Swap is disabled"},
		{name: "two swap sizes", steps: steps{plain, updateQ(`"linuxNodeConfig": {"swapConfig": {"enabled": true, "bootDiskProfile": {"swapSizePercent": 10, "swapSizeGib": 0}}}`)},
			refused: "oneof"},
		{name: "tags by name", steps: steps{plain, updateQ(managerTags)}, holds: holds{"c/q config.resourceManagerTags.tags": `{"p/env":"prod"}`}},
		{name: "tags by ID", dialect: containertest.TagIDs, steps: steps{plain, updateQ(managerTags)},
			holds: holds{"c/q config.resourceManagerTags.tags": `{"tagKeys/779141826":"tagValues/3931729535"}`}},
		{name: "six manager tags", steps: steps{plain, updateQ(`"resourceManagerTags": {"tags": {"a": "", "b": "", "c": "", "d": "", "e": "", "f": ""}}`)}, refused: "At most 5"},
		{name: "queued provisioning", steps: queue, holds: holds{"c/q config.taints.0.key": `"cloud.google.com/gke-queued"`}},
		{name: "queued provisioning", dialect: containertest.IgnoredUpdates, steps: queue, holds: holds{"c/q queuedProvisioning": "null"}},
		{name: "a live update", steps: steps{newConfig(`"tags": ["a"]`), updateQ(live)}, holds: holds{"c/q config.tags": "null"}},
		{name: "a live update", dialect: containertest.NoLiveUpdates, steps: steps{plain, updateQ(live)}, refused: "draining"},
		{name: "management is literal", steps: steps{"POST " + pool + `:setManagement {"management": {"autoRepair": true}}`},
			holds: holds{"c/p management": `{"autoRepair":true}`, "reply operationType": `"SET_NODE_POOL_MANAGEMENT"`}},
		{name: "the older name of a mode", steps: olderMode, holds: holds{"reply config.workloadMetadataConfig.mode": `"GKE_METADATA"`}},
		{name: "the older name of a mode", dialect: containertest.NodeMetadataWins, steps: olderMode,
			holds: holds{"reply config.workloadMetadataConfig": `{"mode":"GCE_METADATA","nodeMetadata":"EXPOSE"}`}},
		{name: "v1 lacks that name", dialect: containertest.NodeMetadataWins, steps: steps{olderMode[0], "GET " + pool},
			holds: holds{"reply config.workloadMetadataConfig": `{"mode":"GCE_METADATA"}`}},
		{name: "a resize", steps: steps{plain, resize}, holds: holds{"c/q initialNodeCount": "1"}},
		{name: "a resize", dialect: containertest.RewrittenNodeCount, steps: steps{plain, resize}, holds: holds{"c/q initialNodeCount": "3"}},
	})
}
