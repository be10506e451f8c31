package container

import (
	"math"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// signal is something that a node can run short of. The three eviction blocks
// have one child for each.
type signal struct {
	name, api, what string
	threshold       Field
}

func signals() []signal {
	percent := func(low float64) Field { return Field{Type: Percent, Check: PercentBetween(low, 50)} }
	// The upper limit is half the node's memory, which only GKE knows.
	memory := ranged("a size in Ki, Mi or Gi of 100Mi or more", 100*mebibyte, math.Inf(1), meaning.Quantity)
	return []signal{
		{"memory_available", "memoryAvailable", "free memory", Field{Type: Quantity, Check: memory}},
		{"nodefs_available", "nodefsAvailable", "free space on the node's filesystem", percent(10)},
		{"nodefs_inodes_free", "nodefsInodesFree", "free inodes on the node's filesystem", percent(5)},
		{"imagefs_available", "imagefsAvailable", "free space on the image filesystem", percent(15)},
		{"imagefs_inodes_free", "imagefsInodesFree", "free inodes on the image filesystem", percent(5)},
		{"pid_available", "pidAvailable", "free process IDs", percent(10)},
	}
}

func evictionBlock(name, api, description string, child func(signal) Field) Field {
	block := Field{Name: name, API: api, Type: Block, Description: description}
	for _, s := range signals() {
		f := child(s)
		f.Name, f.API, f.Description = s.name, s.api, "For "+s.what+"."
		block.Fields = append(block.Fields, f)
	}
	return block
}

func evictionRules() []Rule {
	var rules []Rule
	for _, s := range signals() {
		rules = append(rules, needs("eviction_soft."+s.name, "eviction_soft_grace_period."+s.name))
	}
	return rules
}
