package managed

import (
	"context"
	"fmt"
	"maps"
	"regexp"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
)

// This file has the attributes that are not rows, because GKE has no field for them.

type attributes = map[string]*schema.Schema

func commonAttributes() attributes {
	return attributes{
		"location": {
			Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, ValidateDiagFunc: validName,
			Description: "The cluster's zone or region. It defaults to the provider's.",
		},
		"project": {
			Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, ValidateDiagFunc: validProject,
			Description: "The cluster's project. It defaults to the provider's.",
		},
		"deletion_policy": {
			Type: schema.TypeString, Optional: true, Computed: true,
			ValidateFunc: validation.StringInSlice([]string{"", policyDelete, policyPrevent, policyAbandon}, false),
			Description: "What destroying the resource does: DELETE deletes it, ABANDON leaves it running, and PREVENT fails the plan. " +
				"A cluster's PREVENT guards its inline pools too.",
		},
		"operation": {
			Type: schema.TypeString, Computed: true,
			Description: "An operation that terraform-provider-google was interrupted in. The next refresh waits for it.",
		},
		"ignore_node_count_changes": ignoreCountAttribute(),
	}
}

func ignoreCountAttribute() *schema.Schema {
	return &schema.Schema{
		Type: schema.TypeBool, Optional: true,
		Description: "Whether node_count keeps its last value, and is not read from Compute Engine.",
	}
}

// poolAttributes are those that a pool resource and an inline pool share.
func poolAttributes() attributes {
	return attributes{
		"name": {
			Type: schema.TypeString, Optional: true, Computed: true, ValidateDiagFunc: validName,
			Description: "The pool's name. Without one, it is generated.",
		},
		"name_prefix": {
			Type: schema.TypeString, Optional: true, Computed: true, ValidateDiagFunc: validation.AllDiag(validName, validPrefixLength),
			Description: "The start of a generated name.",
		},
		"node_count": {
			Type: schema.TypeInt, Optional: true, Computed: true, ValidateFunc: validation.IntAtLeast(0),
			Description: "The nodes in each zone. Beside autoscaling, every apply undoes what the autoscaler did, unless ignore_node_count_changes is set.",
		},
		"managed_instance_group_urls": {
			Type: schema.TypeList, Computed: true, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "The instance groups that hold the nodes, as a load balancer takes them.",
		},
		"ignore_node_count_changes": ignoreCountAttribute(),
	}
}

func nodePoolAttributes() attributes {
	all := commonAttributes()
	maps.Copy(all, poolAttributes())
	all["name"].ForceNew = true
	all["cluster"] = &schema.Schema{
		Type: schema.TypeString, Required: true, ForceNew: true, DiffSuppressFunc: sameCluster,
		Description: "The cluster's name or ID.",
	}
	return all
}

func clusterAttributes(inlinePools bool) attributes {
	all := commonAttributes()
	maps.Copy(all, attributes{
		"name": {Type: schema.TypeString, Required: true, ForceNew: true, ValidateDiagFunc: validName, Description: "The cluster's name."},
		"initial_node_count": {
			Type: schema.TypeInt, Optional: true, Computed: true, ValidateFunc: validation.IntAtLeast(0),
			// GKE does not always report it, so an import may lack it.
			DiffSuppressFunc: func(_, before, _ string, d *schema.ResourceData) bool { return d.Id() != "" && before == "0" },
			Description:      "The nodes in each zone of the default pool when the cluster is created. A later change has no effect.",
		},
		"deletion_protection": {
			Type: schema.TypeBool, Optional: true, Default: true,
			Description: "Whether a plan that destroys or replaces the cluster fails.",
		},
		"remove_default_node_pool": {
			Type: schema.TypeBool, Optional: true,
			Description: "Whether to delete default-pool: right after the cluster is created, or when this is turned on.",
		},
	})
	if inlinePools {
		all["skip_node_pool_refresh"] = &schema.Schema{
			Type: schema.TypeBool, Optional: true,
			Description: "Whether a refresh asks Compute Engine nothing about the pools, as under ignore_node_count_changes.",
		}
		all["node_pool"] = &schema.Schema{
			Type: schema.TypeList, Optional: true, Computed: true, Elem: &schema.Resource{Schema: poolAttributes()},
			Description: "Node pools that the cluster manages, matched by name or name_prefix.",
		}
	}
	return all
}

var (
	validName         = matching(namePattern, "letters, digits, '-' and '_'")
	validProject      = matching(projectPattern, "letters, digits, '-', '_', '.' and ':'")
	validPrefixLength = validation.ToDiagFunc(validation.StringLenBetween(0, sdk.MaxNamePrefix))
)

// matching lets "" pass, since modules write that for null.
func matching(pattern, alphabet string) schema.SchemaValidateDiagFunc {
	whole := regexp.MustCompile("^(" + pattern + ")?$")
	return func(value any, path cty.Path) diag.Diagnostics {
		if text, _ := value.(string); !whole.MatchString(text) {
			step, _ := path[len(path)-1].(cty.GetAttrStep)
			return diag.Diagnostics{{
				Severity: diag.Error, AttributePath: path, Summary: "Invalid " + step.Name,
				Detail: fmt.Sprintf("%s is %q, but must be made of %s, and start with a letter or a digit.", step.Name, text, alphabet),
			}}
		}
		return nil
	}
}

// keepUnread drops the "known after apply" that the SDK plans for a Computed attribute
// which the state lacks, so that older state plans nothing even without a refresh.
//
//nolint:unparam // The signature is the SDK's.
func keepUnread(_ context.Context, d *schema.ResourceDiff, _ any) error {
	if d.Id() == "" {
		return nil
	}
	changed := map[string]bool{}
	for _, key := range d.GetChangedKeysPrefix("") {
		changed[key] = true
	}
	keep := func(path string, config cty.Value, names ...string) {
		for _, name := range names {
			mayBeWritten := !attribute(config, name).IsNull()
			if key := path + name; changed[key+".#"] || changed[key] && !mayBeWritten && !d.NewValueKnown(key) {
				_ = d.Clear(key) // it fails only for an attribute that is not Computed
			}
		}
	}
	config := d.GetRawConfig()
	keep("", config, "operation", "deletion_policy", "name_prefix", "managed_instance_group_urls")
	blocks := poolBlocks(config)
	for i := range get[int](d, "node_pool.#") {
		if before, after := d.GetChange(poolPath(i) + "name"); before == after && before != "" {
			block := cty.NilVal
			if i < len(blocks) {
				block = blocks[i]
			}
			keep(poolPath(i), block, "name_prefix", "managed_instance_group_urls")
		}
	}
	return nil
}
