package container

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"
)

// memoryRows has the rows of linux_node_config for huge pages and swap.
func memoryRows() []Field {
	pages := func(name, api, size string) Field {
		return Field{
			Name: name, API: api, Type: Int, Send: SendZero, Default: cty.Zero, Check: count(0),
			Description: "How many pages of " + size + " a node sets aside.",
		}
	}
	kernels := Docs{Absent: "the kernel's setting"}
	return []Field{
		prefixedEnum(Field{
			Name: "transparent_hugepage_enabled", API: "transparentHugepageEnabled", Mode: Computed, Docs: kernels,
			Description: "Which memory gets huge pages without reserving them.",
		}, "TRANSPARENT_HUGEPAGE_ENABLED_", "ALWAYS", "MADVISE", "NEVER"),
		prefixedEnum(Field{
			Name: "transparent_hugepage_defrag", API: "transparentHugepageDefrag", Docs: kernels,
			Description: "When the kernel compacts memory to make such a page.",
		}, "TRANSPARENT_HUGEPAGE_DEFRAG_", "ALWAYS", "DEFER", "DEFER_WITH_MADVISE", "MADVISE", "NEVER"),
		{
			Name: "hugepages_config", API: "hugepages", Type: Block,
			Description: "Huge pages that are reserved at boot.",
			Fields:      []Field{pages("hugepage_size_2m", "hugepageSize2m", "2 MiB"), pages("hugepage_size_1g", "hugepageSize1g", "1 GiB")},
		},
		swapConfig(),
	}
}

func swapConfig() Field {
	whileOn := []Quirk{OnlyWith("enabled", cty.True)}
	// An empty profile still chooses the disk, so a profile has presence.
	profile := func(name, api, description string, fields ...Field) Field {
		return Field{Name: name, API: api, Type: Block, Send: SendZero, OneOf: "profile", Quirks: whileOn, Description: description, Fields: fields}
	}
	sizes := func() []Field {
		return []Field{
			{Name: "swap_size_gib", API: "swapSizeGib", Type: Int, OneOf: "size", Check: count(1), Description: "The size of the swap space, in GiB."},
			{Name: "swap_size_percent", API: "swapSizePercent", Type: Int, OneOf: "size", Check: Between(1, 100), Description: "Its size as a share of the disk."},
		}
	}
	return Field{
		Name: "swap_config", API: "swapConfig", Type: Block,
		Description: "Swap space.",
		Rules:       swapRules(),
		Fields: []Field{
			{Name: "enabled", API: "enabled", Type: Bool, Send: SendZero, Default: cty.False, Description: "Whether the nodes swap."},
			{
				Name: "encryption_config", API: "encryptionConfig", Type: Block, Quirks: append([]Quirk{Shown()}, whileOn...), Follows: []string{"enabled"},
				Description: "Encryption of the swap space.",
				Fields:      []Field{{Name: "disabled", API: "disabled", Type: Bool, Send: SendZero, Default: cty.False, Description: "Whether it is left unencrypted."}},
			},
			profile("boot_disk_profile", "bootDiskProfile", "Swaps to the boot disk.", sizes()...),
			profile("ephemeral_local_ssd_profile", "ephemeralLocalSsdProfile", "Swaps to the local SSDs that hold ephemeral storage.", sizes()...),
			profile("dedicated_local_ssd_profile", "dedicatedLocalSsdProfile", "Swaps to local SSDs of its own.",
				Field{Name: "disk_count", API: "diskCount", Type: Int, Check: count(1), Description: "How many."}),
		},
	}
}

// swapRules only warn where enabled is not written, since it may have been set outside Terraform.
func swapRules() []Rule {
	reads := []string{"enabled", "encryption_config", "boot_disk_profile", "ephemeral_local_ssd_profile", "dedicated_local_ssd_profile"}
	check := func(flagWritten bool) func(Values) error {
		return func(v Values) error {
			i := slices.IndexFunc(reads[1:], v.Written)
			if i < 0 || v.Bool("enabled") || v.Written("enabled") != flagWritten {
				return nil
			}
			return fmt.Errorf("GKE refuses %s while swap is off: write enabled = true, or remove the block", reads[1+i])
		}
	}
	return []Rule{
		{Description: "`enabled = false` goes with none of the blocks.", Reads: reads, Check: check(true)},
		{Description: "Writing one of the blocks without `enabled` gives a warning, since GKE refuses it while swap is off.", Reads: reads, Check: check(false), Warn: true},
	}
}
