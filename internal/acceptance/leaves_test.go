package acceptance

import (
	"slices"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

const scope = "https://www.googleapis.com/auth/"

// leaf is a row that can be written and is no single block.
type leaf struct {
	*meaning.Row
	path   string
	blocks []*meaning.Row
}

// leavesOf leaves out a cluster's pools.
func leavesOf(table container.Table) (leaves []leaf) {
	for pending := []leaf{{Row: rig.Rows(table)}}; len(pending) > 0; pending = pending[1:] {
		for _, f := range pending[0].Fields {
			switch l := (leaf{f, meaning.Join(pending[0].path, f.Name), pending[0].blocks}); {
			case f.Mode == meaning.Output, f.API == "nodePools", f.API == "nodeConfig":
			case f.Type == meaning.Block:
				l.blocks = append(slices.Clip(l.blocks), f)
				pending = append(pending, l)
			default:
				leaves = append(leaves, l)
			}
		}
	}
	return leaves
}
