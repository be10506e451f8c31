package fork

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container/containertest/scenario"
)

func TestScenarios(t *testing.T) {
	scenario.Runner{Provider: func() *schema.Provider {
		p, err := Provider()
		if err != nil {
			t.Error(err)
		}
		return p
	}}.Run(t, "testdata")
}
