package fork

import (
	"flag"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest/scenario"
)

var (
	update         = flag.Bool("update", false, "rewrite the expectations of scenarios")
	overwriteEmpty = flag.Bool("overwrite-empty", false, "let -update fill an empty plan or list of requests")
)

func TestScenarios(t *testing.T) {
	scenario.Runner{
		Update: *update, OverwriteEmpty: *overwriteEmpty,
		Provider: func() *schema.Provider {
			p := Provider()
			container.Must(Register(p))
			return p
		},
		Server: func(p *schema.Provider) tfprotov5.ProviderServer { return container.Must(Register(p)) },
	}.Run(t, "testdata")
}
