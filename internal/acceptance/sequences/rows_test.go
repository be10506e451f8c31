package sequences

import (
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// leaf is a row that holds a value: a scalar, or a whole collection.
type leaf struct {
	*meaning.Row
	// path has Terraform's names and api has GKE's, both from the top of the table.
	path, api string
	// blocks has the blocks around the row, from the outermost.
	blocks []leaf
}

// leavesUnder leaves out a cluster's pools, which are units of their own.
func leavesUnder(block leaf) []leaf {
	var leaves, around []leaf
	if block.path != "" {
		around = block.chain()
	}
	for _, f := range block.Fields {
		l := leaf{f, meaning.Join(block.path, f.Name), meaning.Join(block.api, f.API), around}
		switch {
		case f.Mode == meaning.Output, f.API == "nodePools", f.API == "nodeConfig":
		case f.Type == meaning.Block:
			leaves = append(leaves, leavesUnder(l)...)
		default:
			leaves = append(leaves, l)
		}
	}
	return leaves
}

// statePath returns the leaf's path in Terraform's state.
func (l leaf) statePath() string { return strings.ReplaceAll(l.path, ".", ".0.") }

// chain returns the blocks around the leaf, and then the leaf.
func (l leaf) chain() []leaf { return append(slices.Clip(l.blocks), l) }

// parent returns the nearest block, or an empty one at the top of a table.
func (l leaf) parent() leaf {
	if len(l.blocks) == 0 {
		return leaf{Row: &meaning.Row{}}
	}
	return l.blocks[len(l.blocks)-1]
}

func (l leaf) isTaint() bool { return l.Entries.AllIn != "" }

// atCreation reports whether only a new pool or cluster can be given the leaf.
func (l leaf) atCreation() bool {
	return l.ForceNew || l.Request.InputOnly || l.path == gpuPath || l.Hooks.Replaces != nil ||
		slices.ContainsFunc(l.chain(), func(row leaf) bool { return row.Variant.Settable == meaning.AtCreation })
}

func within(path, block string) bool {
	return strings.HasPrefix(path, block) && (len(path) == len(block) || path[len(block)] == '.')
}

// isRequired takes in a sandbox's type, since its other name is never drawn.
func isRequired(row *meaning.Row) bool {
	return row.Mode == meaning.Required || row.Name == "type" && strings.Contains(row.Allowed(), "GVISOR")
}

// group is a set of leaves that constrain each other, and so change together.
type group []leaf

// couples has parts of paths. The leaves that match one list are a group.
var couples = [][]string{
	{"_gc_low", "_gc_high"}, {"_gc_age"}, {"shutdown_"}, {"rollout_policy"}, {"settings.strategy", "max_surge", "max_unavailable"},
	{"cluster_autoscaling.enabled", "resource_limits"}, {"swap_config"}, {"init_script"}, {"node_image_config"},
	{"disk_size_gb", "boot_disk.size_gb"}, {"node_config.disk_type", "boot_disk.disk_type"}, {"create_pod_range", "config.pod_range", "pod_ipv4"}, {"reservation_affinity"},
}

func groupsOf(leaves []leaf) []group {
	var groups []group
	positions := map[string]int{}
	for _, l := range leaves {
		id := l.path
		for _, couple := range couples {
			if slices.ContainsFunc(couple, func(part string) bool { return strings.Contains(l.path, part) }) {
				id = couple[0]
			}
		}
		if parent := l.parent(); parent.Request.Switch != "" || parent.Literal || slices.ContainsFunc(parent.Fields, isRequired) {
			id = parent.path
		} else if strings.Contains(l.path, "eviction_soft") {
			id = l.Name
		}
		if _, ok := positions[id]; !ok {
			positions[id], groups = len(groups), append(groups, nil)
		}
		groups[positions[id]] = append(groups[positions[id]], l)
	}
	return groups
}
