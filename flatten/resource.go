package flatten

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Resource sets the table's attributes from a NodePool or Cluster, which it does
// not modify. Call it last in Read: blocks such as node_config keep the
// attributes that the provider has set in them.
//
// Taints and inline pools that the state does not list stay out of it, because
// someone else manages them. An import adopts all but GKE's own. Once a cluster's
// default pool is gone, its node_config stays as it was.
func Resource[T any](table container.Table, d *schema.ResourceData, held *T) error {
	return With(table, d, held, Options{})
}

// Options adjusts [With].
type Options struct {
	// Own has top-level attributes as the provider would pass them to
	// ResourceData.Set. The rows are added to blocks such as node_pool before these
	// are set, which spares setting them, reading them back and setting them again.
	Own map[string]any
	// DataSource shows all that GKE holds, whatever the state lists: every pool,
	// and every taint in effective_taints. Nothing is declared, so taint is empty.
	DataSource bool
}

// With is [Resource] with options.
func With[T any](table container.Table, d *schema.ResourceData, held *T, options Options) error {
	resource, err := topology.Of(table)
	switch {
	case err != nil:
		return err
	case d == nil || held == nil:
		return errors.New("flatten.Resource needs a ResourceData and an object")
	case resource.Kind == topology.SingleBlock:
		return fmt.Errorf("%s is one block: use flatten.Block", resource.Block().Name)
	}
	if _, err := resource.Bind(reflect.TypeFor[*T]()); err != nil {
		return err
	}
	reader, err := sdk.Open(resource, d, "")
	if err != nil {
		return err
	}
	if reader.RolledBack() {
		return nil // the state of a failed update stays as it was, so that the rest is planned again
	}
	f := flattener{reader: reader, in: reader.ForRead(resource), held: topology.Hold(wire.Restored(wire.ObjectOf(held))), dataSource: options.DataSource}
	f.first = !slices.ContainsFunc(f.in.Prior.Items, func(v meaning.Value) bool { return len(v.Items) > 0 })
	if f.first && !f.in.Creating {
		f.in.Applying = f.in.Changes(f.in.Root()) // only an import has nothing to go by at all
	}
	f.recorder = f.in.NewRecorder(f.first && !f.in.Applying)

	attributes := make(map[string]any, len(options.Own))
	maps.Copy(attributes, options.Own)
	for _, section := range resource.Top.Sections {
		if section == nil {
			continue
		}
		if _, given := attributes[section.Row.Name]; !given {
			attributes[section.Row.Name] = reader.ProviderBlocks(section, section.Row.Name)
		}
	}
	if err := f.site(f.in.Root(), attributes); err != nil {
		return err
	}
	f.recorder.ObservePools(f.held, f.listed)
	if f.dataSource {
		f.recorder.Next = topology.Record{}
	}
	maps.Copy(attributes, reader.RecordForSet(resource, f.recorder, f.in.NextDefaultPool(f.held)))
	reader.SetAside(resource, attributes)
	for name, value := range attributes {
		if err := d.Set(name, value); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

type flattener struct {
	reader *sdk.Reader
	in     *topology.Intent
	held   *topology.Held
	// first is set on create and on import, when there is no state to go by.
	first, dataSource bool
	recorder          *topology.Recorder
	// listed has the inline pools that the state is to list.
	listed []string
}

// site fills a site's rows and sections into a block of the provider's.
func (f *flattener) site(site topology.Site, attributes map[string]any) error {
	location, _ := f.held.Locate(site)
	held, err := location.Read()
	if err != nil {
		return within(site.ID, err)
	}
	f.rows(site, location, held, attributes)
	for i, section := range site.Sections {
		switch {
		case section == nil:
		case section.ListsPools():
			attributes[section.Row.Name], err = f.pools(section, attributes[section.Row.Name])
		case section.Role == topology.DefaultPool:
			attributes[section.Row.Name], err = f.nodeConfig(site.Child(i), attributes[section.Row.Name])
		default:
			block := firstBlock(attributes[section.Row.Name])
			attributes[section.Row.Name], err = []any{block}, f.site(site.Child(i), block)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) rows(site topology.Site, location topology.Location, held meaning.Value, attributes map[string]any) {
	planWhere := f.in.Where(site.Path)
	if !f.in.Applying {
		// The next plan goes by the state that is being written, and not by the old one.
		planWhere = func(p *meaning.Place) bool { return location.Where(p) && f.reader.Tells(site.Path, p) }
	}
	for i, row := range site.Rows(location.Where) {
		c := f.in.Followed(site, i)
		r := meaning.Reading{Row: row, PlanRow: site.Row.Fields[i].In(planWhere), Held: held.At(i), Listed: c.Planned, First: f.first}
		if row.Entries.AllIn != "" {
			declared := row.ByIdentity(r.Listed)
			r.Held = meaning.Group(r.Held.Without(func(entry meaning.Value) bool {
				_, isDeclared := declared[row.Identity(entry)]
				return !isDeclared && !f.recorder.Took(site, i, entry) && (!f.adopts(site, row, entry) || location.Owner(row, entry) != meaning.User)
			}).Items)
		}
		if f.in.Applying {
			// The state follows the plan in its spelling, its order and the blocks that it has.
			if plan := r.PlanRow.Forecast(c, f.first || site.Prior.State != meaning.Known, nil); plan.State != meaning.Unknown {
				r.Listed = plan
			}
		}
		f.recorder.Observe(site, i, row, r.Held)
		attributes[row.Name] = sdk.ForSet(row, r.Stored())
	}
}

// adopts reports whether to list a person's entry that is not declared. An import has no block
// to say which are, and nor has a copy. An apply adds to a copy only what is new, as its plan had it.
func (f *flattener) adopts(site topology.Site, row *meaning.Row, entry meaning.Value) bool {
	if site.Role != topology.DefaultPool || !f.in.NodeConfigIsCopy() {
		return f.first && !f.dataSource && site.Planned.State != meaning.Known && !f.in.Copied
	}
	_, had := row.ByIdentity(site.Prior.At(site.Row.Index(row.Entries.AllIn)))[row.Identity(entry)]
	return !f.in.Applying || !had
}

func firstBlock(list any) map[string]any {
	if blocks := sdk.Blocks(list); len(blocks) > 0 {
		return blocks[0]
	}
	return map[string]any{}
}

func within(id string, err error) error {
	if id == "" {
		return err
	}
	return fmt.Errorf("%s: %w", id, err)
}
