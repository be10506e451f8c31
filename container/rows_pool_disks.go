package container

import (
	"fmt"

	"github.com/hashicorp/go-cty/cty"
)

func bootDiskRows() []Field {
	// GKE's least size depends on the version, and older pools have 10 GB.
	size := count(10)
	onHyperdisk := []Quirk{OnlyWith("disk_type", cty.StringVal("hyperdisk-balanced"))}
	return []Field{
		{
			Name: "disk_size_gb", API: "diskSizeGb", Type: Int, Mode: Computed, Default: cty.NumberIntVal(100), Check: size,
			Removal: Stays(), Follows: []string{"boot_disk.size_gb"},
			Update: "diskSizeGb", Request: withMachine, Effect: RecreatesNodes,
			Description: "The size of the boot disk, in GB.",
		},
		{
			Name: "disk_type", API: "diskType", Type: String, Mode: Computed, Update: "diskType", Request: withMachine, Effect: RecreatesNodes,
			Follows:     []string{"boot_disk.disk_type"},
			Description: "The type of the boot disk.",
			Docs:        Docs{Absent: "depends on the machine type"},
		},
		{
			Name: "boot_disk", API: "bootDisk", Type: Block, Mode: Computed, Update: "bootDisk", Request: withMachine, Effect: RecreatesNodes,
			Removal:     Stays(),
			Description: "The boot disk.",
			Fields: []Field{
				{
					Name: "size_gb", API: "sizeGb", Type: Int, Mode: Computed, Default: cty.NumberIntVal(100), Check: size,
					Removal: Stays(), Follows: []string{"disk_size_gb"},
					Quirks:      []Quirk{AliasOf("disk_size_gb")},
					Description: "Its size, in GB.",
				},
				{
					Name: "disk_type", API: "diskType", Type: String, Mode: Computed, Quirks: []Quirk{AliasOf("disk_type")}, Request: Request{Omitted: Kept()},
					Follows:     []string{"node_config.disk_type"},
					Description: "Its type.",
					Docs:        Docs{Absent: "depends on the machine type"},
				},
				{
					Name: "provisioned_iops", API: "provisionedIops", Type: Int, Mode: Computed, Check: count(1), Quirks: onHyperdisk,
					Removal: Stays(), Follows: []string{"node_config.disk_type", "boot_disk.disk_type"},
					Description: "The operations a second that a Hyperdisk is sized for.",
				},
				{
					Name: "provisioned_throughput", API: "provisionedThroughput", Type: Int, Mode: Computed, Check: count(1), Quirks: onHyperdisk,
					Removal: Stays(), Follows: []string{"node_config.disk_type", "boot_disk.disk_type"},
					Description: "The MiB a second that a Hyperdisk is sized for.",
				},
			},
		},
		{
			Name: "storage_pools", API: "storagePools", Type: Strings, Update: "storagePools",
			Request: withMachine, Effect: RecreatesNodes, Quirks: []Quirk{OnUpdate(clearStoragePools)},
			Description: "The storage pools that the boot disks come from.",
		},
		replacing(Field{Name: "boot_disk_kms_key", API: "bootDiskKmsKey", Type: String, Description: "The Cloud KMS key that encrypts the boot disk."}),
		replacing(Field{
			Name: "enable_confidential_storage", API: "enableConfidentialStorage", Type: Bool, Default: cty.False,
			Description: "Whether a Hyperdisk boot disk is in confidential mode.",
		}),
	}
}

// clearStoragePools sends the machine type and the boot disk with an empty list of
// storage pools, which by itself would be an empty request.
func clearStoragePools(o Outgoing) {
	if !o.Request.Has("storagePools") || len(o.Request.Strings("storagePools")) > 0 {
		return
	}
	o.Request.Set("storagePools", []string{})
	if !o.Request.Has("machineType") {
		o.Request.Set("machineType", o.Held.JSON("config.machineType"))
	}
	if o.Request.Has("bootDisk") {
		return
	}
	o.Request.Set("bootDisk", o.Held.JSON("config.bootDisk"))
	if o.Request.Has("diskType") {
		o.Request.Delete("bootDisk.provisionedIops")
		o.Request.Delete("bootDisk.provisionedThroughput")
	}
	for outer, inner := range map[string]string{"diskType": "bootDisk.diskType", "diskSizeGb": "bootDisk.sizeGb"} {
		o.Request.Set(inner, o.Held.JSON("config."+outer))
		o.Request.Set(inner, o.Request.JSON(outer))
	}
}

func extraDiskRows() []Field {
	// Machines with a fixed number of SSDs get them for a count of 0, so 0 has to mean unset.
	ssds := func(description string) Field {
		return Field{
			Name: "local_ssd_count", API: "localSsdCount", Type: Int, Check: count(1), Follows: []string{"machine_type"}, Description: description,
			Docs: Docs{Absent: "those that come with the machine type, if any"},
		}
	}
	return []Field{
		fixed(Field{Name: "local_ssd_count", API: "localSsdCount", Type: Int, Check: count(1), Description: "How many SCSI local SSDs a node has."}),
		replacing(Field{
			Name: "local_ssd_encryption_mode", API: "localSsdEncryptionMode", Type: String, Default: cty.StringVal("STANDARD_ENCRYPTION"),
			Check: Enum("STANDARD_ENCRYPTION", "EPHEMERAL_KEY_ENCRYPTION"), Spelling: Spelling{Unset: "LOCAL_SSD_ENCRYPTION_MODE_UNSPECIFIED"},
			Description: "Whether the key of the local SSDs is Google's or lives only as long as the node.",
		}),
		replacing(Field{
			Name: "ephemeral_storage_local_ssd_config", API: "ephemeralStorageLocalSsdConfig", Type: Block,
			Follows:     []string{"machine_type"},
			Description: "Local SSDs as the pods' ephemeral storage.",
			Fields: []Field{
				ssds("How many SSDs back the storage."),
				{Name: "data_cache_count", API: "dataCacheCount", Type: Int, Check: count(1), Description: "How many SSDs cache persistent disks."},
				{
					Name: "ephemeral_capacity_gb", API: "ephemeralCapacityGb", Type: Int, Check: count(1),
					Description: "How many GB go to ephemeral storage when the rest is raw block storage.",
				},
			},
		}),
		replacing(Field{
			Name: "local_nvme_ssd_block_config", API: "localNvmeSsdBlockConfig", Type: Block,
			Follows:     []string{"machine_type"},
			Description: "Local SSDs as raw block devices.",
			Fields:      []Field{ssds("How many such SSDs a node has.")},
		}),
		replacing(Field{
			Name: "secondary_boot_disks", API: "secondaryBootDisks", Type: Blocks, Check: Between(0, 127),
			Description: "Disks of preloaded data or container images.",
			Fields: []Field{
				{
					Name: "disk_image", API: "diskImage", Type: String, Mode: Required, Spelling: Spelling{Same: sameResource},
					Description: "The image that the disk is made from.",
				},
				{
					Name: "mode", API: "mode", Type: String, Check: Enum("CONTAINER_IMAGE_CACHE"), Spelling: Spelling{Unset: "MODE_UNSPECIFIED"},
					Description: "Set if the disk holds container images.",
				},
			},
		}),
	}
}

func localSSDRule() Rule {
	const scsi, ephemeral = "local_ssd_count", "ephemeral_storage_local_ssd_config.local_ssd_count"
	return Rule{
		Description: fmt.Sprintf("`%s` does not go with `%s`.", scsi, ephemeral),
		Reads:       []string{scsi, ephemeral},
		Check: func(v Values) error {
			if v.Written(scsi) && v.Written(ephemeral) {
				return fmt.Errorf("%s (%d) and %s (%d) cannot both be set", scsi, v.Int(scsi), ephemeral, v.Int(ephemeral))
			}
			return nil
		},
	}
}
