package containertest

import (
	"cmp"
	"encoding/json"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

var (
	hyperdiskMachine = regexp.MustCompile(`^([cnm]4|a4|x4)`)
	ssdMachine       = regexp.MustCompile(`-(\d{1,4})-lssd$`)
	gpuSSDMachine    = regexp.MustCompile(`^a(?:2-ultra|3-high|3-mega)gpu-(\d{1,2})g$`)
	// builtInGPUs has the GPU that comes with each accelerator-optimised family.
	builtInGPUs = map[string]string{"a2": "nvidia-tesla-a100", "a3": "nvidia-h100-80gb", "g2": "nvidia-l4"}
)

func defaultDiskType(machine string) string {
	if hyperdiskMachine.MatchString(machine) {
		return "hyperdisk-balanced"
	}
	return "pd-balanced"
}

// fixedSSDs returns how many local SSDs come with a machine. Every -lssd machine gets the count of C3's series.
func fixedSSDs(machine string) int {
	if m := ssdMachine.FindStringSubmatch(machine); m != nil {
		cpus, _ := strconv.Atoi(m[1])
		return 1 << (bits.Len(uint(max(cpus/4, 1))) - 1)
	}
	if m := gpuSSDMachine.FindStringSubmatch(machine); m != nil {
		gpus, _ := strconv.Atoi(m[1])
		if strings.HasPrefix(machine, "a3") {
			return 2 * gpus
		}
		return gpus
	}
	return 0
}

// fillHardware adds what comes with the pool's machine type.
func (e *Emulator) fillHardware(pool object) {
	config := jsontree.Ensure(pool, "config")
	machine := jsontree.Get[string](config, "machineType")
	if count := fixedSSDs(machine); count > 0 {
		use := "ephemeralStorageLocalSsdConfig"
		if config["localNvmeSsdBlockConfig"] != nil {
			use = "localNvmeSsdBlockConfig"
		}
		fill(jsontree.Ensure(config, use), object{"localSsdCount": count})
	}
	family, _, _ := strings.Cut(machine, "-")
	if gpu := builtInGPUs[family]; gpu != "" && e.speaks(MachineExtras) {
		fill(config, object{"accelerators": list{object{"acceleratorType": gpu, "acceleratorCount": "1"}}, "gvnic": object{"enabled": true}})
	}
	if (family == "a3" || tpuMachine.MatchString(machine)) && e.speaks(MachineExtras) {
		fill(pool, object{"placementPolicy": object{"type": "COMPACT"}})
	}
}

// dropImplied takes out of a new pool what GKE may not report.
func dropImplied(pool object) {
	delete(pool, "bestEffortProvisioning")
	config := jsontree.Ensure(pool, "config")
	if features := jsontree.Get[object](config, "advancedMachineFeatures"); features["performanceMonitoringUnit"] == "STANDARD" {
		delete(features, "performanceMonitoringUnit")
	}
	if jsontree.At(config, "reservationAffinity.consumeReservationType") == "ANY_RESERVATION" {
		delete(config, "reservationAffinity")
	}
	if placement := jsontree.Get[object](pool, "placementPolicy"); placement["policyName"] != nil {
		delete(placement, "type")
	}
}

// setAccelerators replaces a pool's GPUs.
func setAccelerators(pool object, sent list) error {
	for _, gpu := range sent {
		if jsontree.Int(gpu, "acceleratorCount") < 1 || jsontree.At(gpu, "acceleratorType") == nil {
			return invalid("An accelerator needs a type and a positive count.")
		}
		if !olderThan(jsontree.Get[string](pool, "version"), "1.30.1-gke.1156000") {
			fill(jsontree.Ensure(jsontree.Get[object](gpu, ""), "gpuDriverInstallationConfig"), object{"gpuDriverVersion": "DEFAULT"})
		}
	}
	put(jsontree.Ensure(pool, "config"), "accelerators", sent)
	return nil
}

// updateAccelerators is setAccelerators. Only a change of the driver or of sharing is known to take effect.
func (e *Emulator) updateAccelerators(pool object, sent list) error {
	if !e.speaks(IgnoredUpdates) {
		return setAccelerators(pool, sent)
	}
	held := jsontree.Get[list](pool, "config.accelerators")
	for _, gpu := range held {
		for _, asked := range sent {
			if jsontree.At(asked, "acceleratorType") == jsontree.At(gpu, "acceleratorType") {
				for _, name := range []string{"gpuDriverInstallationConfig", "gpuSharingConfig"} {
					assign(jsontree.Get[object](gpu, ""), name, jsontree.At(asked, name))
				}
			}
		}
	}
	return setAccelerators(pool, held)
}

// setBootDisk takes the disk's size and type from either of their names in
// sent, and stores them under both. One that sent has under neither stays.
func setBootDisk(config, sent object) error {
	size, diskType := jsontree.Int(sent, "diskSizeGb"), jsontree.Get[string](sent, "diskType")
	newerSize, newerType := jsontree.Int(sent, "bootDisk.sizeGb"), jsontree.Get[string](sent, "bootDisk.diskType")
	if size != 0 && newerSize != 0 && size != newerSize || diskType != "" && newerType != "" && diskType != newerType {
		return invalid("The boot disk's size and type must match disk_size_gb and disk_type when both are specified.")
	}
	const smallest, largest = 12, 65536
	if size = cmp.Or(newerSize, size); size != 0 && (size < smallest || size > largest) {
		return invalid("The boot disk size must be between %d and %d GB, but is %d.", smallest, largest, size)
	} else if size != 0 {
		config["diskSizeGb"] = json.Number(strconv.FormatInt(size, 10))
	}
	if diskType = cmp.Or(newerType, diskType); diskType != "" {
		config["diskType"] = diskType
	}
	if sent["bootDisk"] != nil {
		config["bootDisk"] = sent["bootDisk"]
	}
	if disk := jsontree.Get[object](config, "bootDisk"); disk != nil {
		if config["diskSizeGb"] != nil {
			disk["sizeGb"] = jsontree.Format(config["diskSizeGb"])
		}
		if config["diskType"] != nil {
			disk["diskType"] = config["diskType"]
		}
	}
	return nil
}
