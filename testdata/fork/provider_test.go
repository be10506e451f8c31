package fork

import (
	"flag"
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest/scenario"
)

var (
	update         = flag.Bool("update", false, "rewrite the expectations of scenarios")
	overwriteEmpty = flag.Bool("overwrite-empty", false, "let -update fill an empty plan or list of requests")
)

func TestScenarios(t *testing.T) {
	scenario.Runner{New: New, Update: *update, OverwriteEmpty: *overwriteEmpty}.Run(t, "testdata")
}
