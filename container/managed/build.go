package managed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

func (r Resource[T]) build() (built, error) {
	table, err := r.checkedTable()
	if err != nil {
		return built{}, err
	}
	var resource schema.Resource
	if r.Own.Resource != nil {
		resource = *r.Own.Resource
	}
	own, ours := resource.SchemaMap(), r.attributes(table)
	if err := r.checkOwn(&resource, table, ours); err != nil {
		return built{}, err
	}
	mayReadPools := !r.isPool() && !r.Own.IgnoresPoolRows && (resource.CustomizeDiff != nil || suppresses(own))
	resource.Schema, resource.SchemaFunc = merged(own, ours), nil
	r.addCallbacks(&resource)
	if err := r.Table.Install(&resource); err != nil {
		return built{}, err
	}
	b := built{table: r.Table, resource: &resource, client: r.Client, mayReadPools: mayReadPools, rowsAside: r.Own.Read == nil || r.Own.IgnoresPoolRows}
	if r.DataSource {
		b.dataSource = r.dataSource(resource.SchemaMap())
	}
	return b, nil
}

func (r Resource[T]) checkedTable() (*topology.Resource, error) {
	table, err := topology.Of(r.Table)
	switch {
	case err != nil:
		return nil, err
	case r.Client == nil:
		return nil, errors.New("the resource needs a Client")
	case r.isPool() && table.Kind != topology.NodePool:
		return nil, errors.New("a NodePool needs a table that derives from container.NodePool")
	case !r.isPool() && table.Kind != topology.Cluster:
		return nil, errors.New("a Cluster needs a table that derives from container.Cluster")
	case table.PoolsSection() != nil && table.PoolsSection().Role == topology.ProviderPools:
		return nil, errors.New("a managed cluster manages its inline pools: take container.KeepPools out of the table")
	default:
		return table, container.Fit[T](r.Table)
	}
}

func (r Resource[T]) attributes(table *topology.Resource) attributes {
	if r.isPool() {
		return nodePoolAttributes()
	}
	all := clusterAttributes(table.PoolsSection() != nil)
	if r.hasLabels() {
		all[managedLabels] = managedLabelsAttribute()
	}
	return all
}

// checkOwn refuses what of the provider's would be ignored.
func (r Resource[T]) checkOwn(own *schema.Resource, table *topology.Resource, ours attributes) error {
	//nolint:staticcheck // Providers still have the deprecated callbacks.
	if own.Create != nil || own.CreateContext != nil || own.CreateWithoutTimeout != nil || own.Read != nil || own.ReadContext != nil ||
		own.ReadWithoutTimeout != nil || own.Update != nil || own.UpdateContext != nil || own.UpdateWithoutTimeout != nil ||
		own.Delete != nil || own.DeleteContext != nil || own.DeleteWithoutTimeout != nil || own.Exists != nil || own.Importer != nil {
		return errors.New("Own.Resource has callbacks or an importer, which would never run: move their code into Own's functions") //nolint:staticcheck // It starts with a name.
	}
	var problems []error
	for _, name := range r.Table.PositionalAttributes(own) {
		if poolAttributes()[name] == nil {
			problems = append(problems, fmt.Errorf("node_pool.%s is not a row, so a new pool would not get it: add it with container.Add", name))
		}
	}
	attributes := own.SchemaMap()
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		var missing []string
		if s := attributes[name]; ours[name] == nil && table.Top.Row.Index(name) < 0 && (s.Optional || s.Required) {
			if r.Own.Create == nil {
				missing = append(missing, "Own.Create")
			}
			if r.Own.Update == nil && !s.ForceNew {
				missing = append(missing, "Own.Update")
			}
		}
		if missing != nil {
			problems = append(problems, fmt.Errorf("%s would never be sent: give the resource %s, or make it a row", name, strings.Join(missing, " and ")))
		}
	}
	return errors.Join(problems...)
}

// merged returns the provider's attributes with ours in place of those of their names.
func merged(own, ours attributes) attributes {
	all := cloneOrMake(own)
	for name, s := range ours {
		if theirs := own[name]; theirs != nil {
			s.Description = cmp.Or(theirs.Description, s.Description)
			theirBlock, isBlock := theirs.Elem.(*schema.Resource)
			if block, both := s.Elem.(*schema.Resource); isBlock && both {
				block.Schema = merged(inPlace(theirBlock.SchemaMap()), block.Schema)
			}
		}
		all[name] = s
	}
	return all
}

// inPlace returns an inline pool's attributes without ForceNew, by which adding a block would replace the cluster.
func inPlace(pool attributes) attributes {
	all := make(attributes, len(pool))
	for name, theirs := range pool {
		s := *theirs
		s.ForceNew, all[name] = false, &s
	}
	return all
}

// suppresses reports whether any of the attributes has a DiffSuppressFunc.
func suppresses(own attributes) bool {
	for _, s := range own {
		if block, nested := s.Elem.(*schema.Resource); s.DiffSuppressFunc != nil || nested && suppresses(block.SchemaMap()) {
			return true
		}
	}
	return false
}

func (r Resource[T]) addCallbacks(resource *schema.Resource) {
	resource.CreateContext, resource.ReadContext = r.create, r.existing(r.read)
	resource.UpdateContext, resource.DeleteContext = r.existing(r.update), r.existing(r.remove)
	resource.Importer = &schema.ResourceImporter{StateContext: r.importState}
	if limit := 2 * time.Hour; resource.Timeouts == nil {
		resource.Timeouts = &schema.ResourceTimeout{Create: &limit, Read: &limit, Update: &limit, Delete: &limit}
	}
	checks := []schema.CustomizeDiffFunc{checkServed, keepUnread, r.planDefaults, checkNames, checkCounts}
	if r.isPool() {
		checks = append(checks, checkCluster, replaceForPrefix)
	} else {
		checks = append(checks, checkDefaultPool)
		resource.ValidateRawResourceConfigFuncs = append(slices.Clip(resource.ValidateRawResourceConfigFuncs), warnOfZonalAutopilot)
	}
	if resource.CustomizeDiff != nil {
		checks = append(checks, resource.CustomizeDiff)
	}
	resource.CustomizeDiff = customdiff.All(checks...)
	switch {
	case resource.SchemaVersion != 0:
	case r.isPool():
		resource.SchemaVersion = 1
	default:
		resource.SchemaVersion = 2
		resource.StateUpgraders = []schema.StateUpgrader{{Version: 1, Type: cty.EmptyObject, Upgrade: protectOldCluster}}
	}
}

func checkServed(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	if sdk.LacksWrapper(ctx, d) {
		return errors.New("the provider must serve the server that managed.Register returned, without which a plan is not true")
	}
	return nil
}

// planDefaults is the part of a plan that depends on the provider's arguments.
func (r Resource[T]) planDefaults(_ context.Context, d *schema.ResourceDiff, meta any) error {
	client := r.Client(meta)
	err := errors.Join(client.checkLocation(d), client.planDeletionPolicy(d))
	if r.isPool() {
		return err
	}
	if r.hasLabels() {
		err = errors.Join(err, client.planLabels(d))
	}
	return errors.Join(err, client.checkOwnZone(d))
}
