package acceptance

import (
	"flag"
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest/scenario"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

var (
	rewrite        = flag.Bool("update", false, "rewrite the expectations of scenarios")
	overwriteEmpty = flag.Bool("overwrite-empty", false, "with -update, also fill an empty plan or sent section")
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestScenarios(t *testing.T) {
	scenario.Runner{
		New:            provider.New,
		Update:         *rewrite,
		OverwriteEmpty: *overwriteEmpty,
	}.Run(t, "../../testdata/scenarios")
}
