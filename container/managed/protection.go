package managed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/server"
)

// The values of deletion_policy.
const (
	policyDelete  = "DELETE"
	policyPrevent = "PREVENT"
	policyAbandon = "ABANDON"
)

func (c Client) deletionPolicy() string { return cmp.Or(c.DeletionPolicy, policyDelete) }

// planDeletionPolicy plans the provider's policy for a resource that writes none.
func (c Client) planDeletionPolicy(d *schema.ResourceDiff) error {
	if !leavesOut(d.GetRawConfig(), "deletion_policy") {
		return nil
	}
	if before, _ := d.GetChange("deletion_policy"); d.Id() != "" && before == "" {
		return nil // older state, which the next refresh fills in
	}
	return d.SetNew("deletion_policy", c.deletionPolicy())
}

// protection is what a resource's state says about destroying it.
type protection struct {
	id, policy string
	protected  bool
}

func (c Client) protectionOf(d *schema.ResourceData) protection {
	return protection{d.Id(), cmp.Or(get[string](d, "deletion_policy"), c.deletionPolicy()), get[bool](d, "deletion_protection")}
}

// checkProtection fails a plan that deletes what is protected. At apply, Terraform would have destroyed its dependents first.
func (c Client) checkProtection(plan server.Plan) error {
	p := protection{writtenText(plan.Prior, "id"), cmp.Or(writtenText(plan.Prior, "deletion_policy"), c.deletionPolicy()), false}
	p.protected = attribute(plan.Prior, "deletion_protection").RawEquals(cty.True)
	switch err := p.checkDestroy(); {
	case plan.Planned.IsNull():
		return err
	case plan.Replaces != nil && err != nil:
		return fmt.Errorf("the change to %s needs a replacement: %w", strings.Join(plan.Replaces, " and "), err)
	}
	var problems []error
	for _, pool := range plan.Deleted {
		problems = append(problems, checkPoolDeletion(pool, p.policy, writtenText(plan.Planned, "deletion_policy")))
	}
	return errors.Join(problems...)
}

// checkDestroy lets an abandoned resource pass whatever deletion_protection says, since nothing is deleted.
func (p protection) checkDestroy() error {
	var remedy string
	switch {
	case p.policy == policyPrevent:
		remedy = `deletion_policy = "DELETE"`
	case p.protected && p.policy != policyAbandon:
		remedy = "deletion_protection = false"
	default:
		return nil
	}
	return fmt.Errorf("cannot destroy %s: set %s and apply that first. "+
		"If a failed create has tainted it, run `terraform untaint` before that, since a tainted resource can only be replaced", p.id, remedy)
}

// checkPoolDeletion guards a cluster's inline pool. The policy counts both before and after the change.
func checkPoolDeletion(pool, before, after string) error {
	if before != policyPrevent && after != policyPrevent {
		return nil
	}
	return fmt.Errorf(`cannot delete node pool %q: undo the edit that deletes it, or set the cluster's deletion_policy = "DELETE" and apply that first`, pool)
}

// protectOldCluster gives state from before upstream 5.0 the attribute that it lacks.
//
//nolint:unparam // The signature is the SDK's.
func protectOldCluster(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
	if state != nil && state["deletion_protection"] == nil {
		state["deletion_protection"] = true
	}
	return state, nil
}
