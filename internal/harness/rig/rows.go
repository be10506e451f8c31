package rig

import (
	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Rows returns the compiled top of a resource's table.
func Rows(table container.Table) *meaning.Row { return Must(topology.Of(table)).Top.Row }
