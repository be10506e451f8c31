package scenario_test

import (
	"flag"
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest/scenario"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// In a provider's own tests, Provider is its constructor.
func ExampleRunner() {
	update := flag.Bool("update", false, "rewrite the expectations of scenarios")

	_ = func(t *testing.T) { // func TestScenarios(t *testing.T)
		scenario.Runner{Provider: rig.Provider, Update: *update}.Run(t, "testdata")
	}
}
