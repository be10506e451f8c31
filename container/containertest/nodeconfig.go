package containertest

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const (
	defaultImageType = "COS_CONTAINERD"
	gkeLabelPrefix   = "goog-gke"
	maxManagerTags   = 5

	notCustom = "An image and its project can be specified only together with a custom image type."
)

var reservedMetadata = strings.Fields(`cluster-location cluster-name cluster-uid configure-sh containerd-configure-sh enable-oslogin enable-os-login
	gci-ensure-gke-docker gci-metrics-enabled gci-update-strategy instance-template kube-env startup-script user-data
	disable-address-manager windows-startup-script-ps1 common-psm1 k8s-node-setup-psm1 install-ssh-psm1 user-profile-psm1`)

// fillNodeConfig checks a new pool's node configuration and adds what GKE adds.
func (e *Emulator) fillNodeConfig(c *cluster, pool object) error {
	config := jsontree.Ensure(pool, "config")
	for _, key := range reservedMetadata {
		if jsontree.Get[object](config, "metadata")[key] != nil {
			return invalid("The metadata key %q is reserved.", key)
		}
	}
	if c.facts(pool).customImage && !isCustom(config) {
		return invalid(notCustom)
	}
	fill(jsontree.Ensure(config, "metadata"), object{"disable-legacy-endpoints": "true"})
	if c.autopilot() {
		fill(config, object{"gvnic": object{"enabled": true}, "shieldedInstanceConfig": object{"enableIntegrityMonitoring": true, "enableSecureBoot": true}})
	}
	fill(config, object{
		"machineType": "e2-medium", "imageType": defaultImageType, "serviceAccount": "default", "oauthScopes": defaultScopes(),
		"shieldedInstanceConfig": object{"enableIntegrityMonitoring": true}, "windowsNodeConfig": object{},
	})
	if err := checkScopes(config); err != nil {
		return err
	}
	config["oauthScopes"] = e.addScopes(jsontree.Get[list](config, "oauthScopes"))
	if jsontree.At(c.body, "workloadIdentityConfig.workloadPool") != nil {
		fill(jsontree.Ensure(config, "workloadMetadataConfig"), object{"mode": "GKE_METADATA"})
	}
	if jsontree.Get[bool](c.body, newPoolDefaults+".gcfsConfig.enabled") {
		fill(config, object{"gcfsConfig": object{"enabled": true}})
	}
	e.fillHardware(pool)
	inheritTier(c, pool)
	if e.speaks(SparseReplies) {
		dropImplied(pool)
	}
	if !e.speaks(BarePools) {
		// These mark the fields that GKE works out, which refreshPool keeps current.
		fill(config, object{"bootDisk": object{}, "nodeImageConfig": object{}, "effectiveCgroupMode": ""})
		addGKELabels(pool)
	}
	disk := jsontree.Copy(config)
	fill(config, object{"diskSizeGb": 100, "diskType": defaultDiskType(jsontree.Get[string](config, "machineType"))})
	if err := setBootDisk(config, disk); err != nil {
		return err
	}
	return e.setManagerTags(config, jsontree.Get[object](config, "resourceManagerTags"))
}

// refreshPool checks a pool after any change, and brings the values that follow
// from others up to date. A field that a seeded pool lacks stays absent.
func refreshPool(c *cluster, pool object) error {
	config, version := jsontree.Ensure(pool, "config"), jsontree.Get[string](pool, "version")
	imageType := strings.ToUpper(jsontree.Get[string](config, "imageType"))
	if imageType != "" {
		config["imageType"] = imageType
	}
	if config["nodeImageConfig"] != nil && !c.facts(pool).customImage {
		system, _, _ := strings.Cut(strings.ToLower(imageType), "_")
		name := "gke-" + strings.ReplaceAll(version, ".", "") + "-" + system + "-c-pre"
		config["nodeImageConfig"] = object{"image": name, "imageProject": "gke-node-images"}
	}
	if config["effectiveCgroupMode"] != nil {
		usual := "CGROUP_MODE_V2"
		if olderThan(jsontree.Get[string](c.body, "initialClusterVersion"), "1.26") {
			usual = "CGROUP_MODE_V1"
		}
		config["effectiveCgroupMode"] = "EFFECTIVE_" + cmp.Or(jsontree.Get[string](config, "linuxNodeConfig.cgroupMode"), usual)
	}
	fillConfidentialType(config)
	if shortLived(pool) {
		pool["upgradeSettings"] = object{"strategy": "SHORT_LIVED"}
	}
	if config["localSsdCount"] != nil && jsontree.Int(config, "ephemeralStorageLocalSsdConfig.localSsdCount") > 0 {
		return invalid("Local SSDs and ephemeral storage on local SSDs cannot both be specified.")
	}
	return nil
}

// isCustom reports whether the image type is one for images of the user's own.
func isCustom(config node) bool {
	return strings.HasPrefix(strings.ToUpper(jsontree.Get[string](config, "imageType")), "CUSTOM")
}

// setLinux replaces the Linux settings, which were the held ones.
func setLinux(config, sent, held object) error {
	const initScript = "customNodeInit.initScript"
	swap, script, old := jsontree.Get[object](sent, "swapConfig"), jsontree.Get[object](sent, initScript), jsontree.Get[object](held, initScript)
	switch generation := script["gcsGeneration"]; {
	case swap["enabled"] != true && countSet(swap, "encryptionConfig", "bootDiskProfile", "ephemeralLocalSsdProfile", "dedicatedLocalSsdProfile") > 0:
		return invalid("Swap is disabled, no other swapConfig fields can be set.")
	case countSet(script, "gcsUri", "gcpSecretManagerSecretUri") > 1:
		return invalid("A node init script can have only one source.")
	case generation != nil && script["gcsUri"] == nil:
		return invalid("The generation of a node init script needs its gcs_uri.")
	case generation != nil && generation == old["gcsGeneration"] && script["gcsUri"] != old["gcsUri"]:
		return invalid("The node init script %s has no generation %s, which is that of %s.", script["gcsUri"], generation, old["gcsUri"])
	case script["gcsUri"] != nil:
		fill(script, object{"gcsGeneration": fmt.Sprint(checksum(script["gcsUri"]))})
	}
	if sent != nil {
		config["linuxNodeConfig"] = sent
	}
	return nil
}

// addGKELabels puts GKE's own resource labels on a new pool.
func addGKELabels(pool object) {
	config := jsontree.Ensure(pool, "config")
	labels := jsontree.Ensure(config, "resourceLabels")
	labels[gkeLabelPrefix+"-node-pool-provisioning-model"] = "on-demand"
	if config["spot"] == true {
		labels[gkeLabelPrefix+"-node-pool-provisioning-model"] = "spot"
	}
	fill(labels, object{gkeLabelPrefix + "-accelerator-type": jsontree.At(config, "accelerators.0.acceleratorType")})
	if tpuMachine.MatchString(jsontree.Get[string](config, "machineType")) {
		labels[gkeLabelPrefix+"-tpu-node-pool-type"] = "single-host"
		if jsontree.At(pool, "placementPolicy.tpuTopology") != nil {
			labels[gkeLabelPrefix+"-tpu-node-pool-type"] = "multi-host"
		}
	}
}

// setPoolResourceLabels replaces the user's resource labels.
func (e *Emulator) setPoolResourceLabels(config, sent object) error {
	labels := object{}
	for _, key := range slices.Sorted(maps.Keys(sent)) {
		if strings.HasPrefix(key, gkeLabelPrefix) && e.speaks(RefusedGKELabels) {
			return invalid("The resource label %q is managed by GKE and must not be manually specified.", key)
		}
		labels[key] = sent[key]
	}
	for key, value := range jsontree.Get[object](config, "resourceLabels") {
		if strings.HasPrefix(key, gkeLabelPrefix) && !e.speaks(LostGKELabels) {
			labels[key] = value
		}
	}
	put(config, "resourceLabels", labels)
	return nil
}

// setManagerTags replaces a pool's resource manager tags.
func (e *Emulator) setManagerTags(config, sent object) error {
	tags := jsontree.Get[object](sent, "tags")
	if len(tags) > maxManagerTags {
		return invalid("At most %d resource manager tags can be specified.", maxManagerTags)
	}
	if len(tags) > 0 && e.speaks(TagIDs) {
		ids := object{}
		for key, value := range tags {
			if !strings.HasPrefix(key, "tagKeys/") {
				key, value = fmt.Sprint("tagKeys/", checksum(key)), fmt.Sprint("tagValues/", checksum(key, value))
			}
			ids[key] = value
		}
		sent["tags"] = ids
	}
	if sent != nil {
		config["resourceManagerTags"] = sent
	}
	return nil
}

// checksum stands in for the IDs that GKE picks at random, so that the same requests give the same replies.
func checksum(parts ...node) uint32 { return crc32.ChecksumIEEE(fmt.Appendln(nil, parts...)) }
