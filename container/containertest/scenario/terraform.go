package scenario

import (
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"github.com/gkeshim/gkeshim/container/containertest"
)

// throughTerraform leaves the check of the next plan to terraform-plugin-testing,
// which reports it as an error.
func (r Runner) throughTerraform(t *testing.T, s *script, gke *containertest.Server) ([]*outcome, error) {
	t.Helper()
	sample, err := r.open(t.Context(), s)
	if err == nil && r.Provider != nil {
		err = r.Provider().InternalValidate()
	}
	if err != nil {
		return nil, err
	}
	block := r.providerBlock(sample, s, gke)
	rec := &recorder{}
	var problem error
	// The options are read anew for each command, so each step can set its own.
	options := &resource.AdditionalCLIOptions{}
	var steps []resource.TestStep
	for step := 1; step <= s.steps; step++ {
		_, config := s.config(step)
		steps = append(steps, resource.TestStep{
			PreConfig: func() {
				rec.next(gke)
				options.Plan.NoRefresh = s.skipsRefresh(step)
				problem = errors.Join(problem, s.prepare(step, gke))
			},
			Config:            config + block,
			ConfigPlanChecks:  resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{rec}},
			ConfigStateChecks: []statecheck.StateCheck{rec},
		})
	}
	// The last configuration may be invalid and its clusters protected, so the
	// test ends on an empty emulator and an empty configuration.
	steps = append(steps, resource.TestStep{Config: block, PreConfig: func() {
		rec.next(gke)
		options.Plan.NoRefresh = false
		for _, held := range gke.Resources() {
			if !strings.Contains(held, "/") {
				problem = errors.Join(problem, gke.Delete(held))
			}
		}
	}})
	resource.Test(t, resource.TestCase{
		Steps:                steps,
		ErrorCheck:           rec.fail,
		AdditionalCLIOptions: options,
		ProtoV5ProviderFactories: map[string]func() (tfprotov5.ProviderServer, error){
			providerName(sample): func() (tfprotov5.ProviderServer, error) {
				server, err := r.server()
				return listener{server, rec}, err
			},
		},
	})
	return rec.outcomes[:s.steps], problem
}
