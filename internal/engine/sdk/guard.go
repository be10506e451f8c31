package sdk

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"google.golang.org/grpc"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// This file turns a provider that is wrongly put together into an error that names the remedy.

const (
	// installedNote has the Fingerprint of the table that the running callback's resource has.
	installedNote Note = "installed"
	// UnsureNote has the keys, one to a line, of the entries in a create request that GKE may
	// refuse as its own, where the caller will not try again without them.
	UnsureNote Note = "unsure"
)

var errOtherTable = errors.New("the resource was given tables with different rows: " +
	"name one table, and pass it to Install, Wrap, expand and flatten alike")

// Fingerprint is the same for two tables that have rows of the same names, in any order.
func Fingerprint(table *topology.Resource) string {
	return strconv.FormatUint(uint64(checksum(table.Top.Row)), 36)
}

func checksum(row *meaning.Row) uint32 {
	var children uint32
	for _, f := range row.Fields {
		children += checksum(f)
	}
	return crc32.Update(children, crc32.IEEETable, []byte(row.Name))
}

// checkTable refuses a table unless it is the one that Install and the wrapper have.
func (r *Reader) checkTable(table *topology.Resource, installed string) error {
	var wrapped string
	if r.host == Wrapped {
		wrapped = r.message().Told.Table
	}
	if installed == "" && wrapped == "" {
		return nil
	}
	if given := Fingerprint(table); installed != "" && installed != given || wrapped != "" && wrapped != given {
		return errOtherTable
	}
	return nil
}

// LacksWrapper reports whether Terraform itself is calling a resource that the wrapper does not serve.
// A bridge cannot use the wrapper, and does not call by Terraform's protocol.
func LacksWrapper(ctx context.Context, d Data) bool {
	method, _ := grpc.Method(ctx)
	return strings.HasPrefix(method, "/tfplugin") && NewReader(d).host != Wrapped
}

// checkUnannounced refuses a plan that would delete an inline pool, which only the wrapper can say.
func checkUnannounced(ctx context.Context, in *topology.Intent, d Data) error {
	if deleted := in.SurelyDeleted(); len(deleted) > 0 && LacksWrapper(ctx, d) {
		return fmt.Errorf("node pool %q would be deleted, and this provider cannot show that in a plan: "+
			"it must serve the result of container.Wrap. Until it does, delete the pool at GKE first", deleted[0])
	}
	return nil
}

// CheckCreating refuses a ResourceData that has neither a configuration nor a plan to tell what was written.
func (r *Reader) CheckCreating(table *topology.Resource, d *schema.ResourceData) error {
	if IsObject(r.config()) || d.IsNewResource() {
		return nil
	}
	for _, row := range table.Top.Row.Fields {
		c := r.change(row, row.Name)
		if !c.Prior.Zero() || len(c.Prior.Items) > 0 || !reflect.DeepEqual(c.Planned, fromGet(row, d.Get(row.Name))) {
			return fmt.Errorf("%s comes from a state or from ResourceData.Set, where a written zero looks like an unwritten one: "+
				"outside a Create callback, use expand.FromValue", row.Name)
		}
	}
	return nil
}

type callback = func(context.Context, *schema.ResourceData, any) diag.Diagnostics

// guardCallbacks lets expand and flatten know which table is installed, and adds the
// remedy to a failure that comes of a step which the provider left out.
func guardCallbacks(table *topology.Resource, r *schema.Resource) {
	g := guard(Fingerprint(table))
	r.Create, r.Read, r.Update = g.plain(r.Create), g.plain(r.Read), g.plain(r.Update) //nolint:staticcheck // Providers still have these.
	r.CreateContext, r.CreateWithoutTimeout = g.withContext(r.CreateContext), g.withContext(r.CreateWithoutTimeout)
	r.ReadContext, r.ReadWithoutTimeout = g.withContext(r.ReadContext), g.withContext(r.ReadWithoutTimeout)
	r.UpdateContext, r.UpdateWithoutTimeout = g.withContext(r.UpdateContext), g.withContext(r.UpdateWithoutTimeout)
}

// guard is the fingerprint of the installed table.
type guard string

func (g guard) plain(f func(*schema.ResourceData, any) error) func(*schema.ResourceData, any) error {
	if f == nil {
		return nil
	}
	return func(d *schema.ResourceData, meta any) error {
		defer installedNote.Set(d, string(g))()
		defer UnsureNote.Set(d, "")()
		err := f(d, meta)
		if err == nil {
			return nil
		}
		return errors.Join(err, collisionRemedy(d, err.Error()))
	}
}

func (g guard) withContext(f callback) callback {
	if f == nil {
		return nil
	}
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		defer installedNote.Set(d, string(g))()
		defer UnsureNote.Set(d, "")()
		diags := f(ctx, d, meta)
		if !diags.HasError() {
			return diags
		}
		diags = append(diags, diag.FromErr(collisionRemedy(d, fmt.Sprint(diags)))...)
		if IsObject(d.GetRawState()) && IsObject(d.GetRawPlan()) && LacksWrapper(ctx, d) {
			diags = append(diags, diag.Diagnostic{
				Severity: diag.Warning, Summary: "Do not skip the refresh of the next plan",
				Detail: "The state may show sets, such as node_locations, as they were planned and not as they are. " +
					"A provider that serves the result of container.Wrap has no such fault.",
			})
		}
		return diags
	}
}

// collisionRemedy explains a failure that names an entry which GKE may have taken for its own.
func collisionRemedy(d *schema.ResourceData, failure string) error {
	for key := range strings.FieldsSeq(UnsureNote.Get(d)) {
		if strings.Contains(failure, key) {
			return fmt.Errorf("GKE may add %q to this pool itself, so leave it out of the configuration. "+
				"A provider that creates with expand.New, in place of expand.Create, tries again without it", key)
		}
	}
	return nil
}
