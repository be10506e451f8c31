package expand

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Create writes what the user wrote into a NodePool or Cluster that is about to
// be created, and leaves its other fields as the caller set them. Prefer [New], which also
// tries again when GKE refuses a taint that it adds itself. Outside a callback, use [FromValue].
//
// The path is "" for the resource itself, or that of an inline pool, such as
// "node_pool.2", with the node pool's table.
func Create[T any](table container.Table, d *schema.ResourceData, path string, into *T) error {
	var unsure []string
	err := create(table, d, path, into, unsurePolicy{sent: &unsure})
	if unsure != nil {
		sdk.UnsureNote.Set(d, sdk.UnsureNote.Get(d)+"\n"+strings.Join(unsure, "\n"))
	}
	return err
}

func create[T any](table container.Table, d *schema.ResourceData, path string, into *T, unsure unsurePolicy) error {
	c, err := open[T](table, d, path, true)
	switch {
	case err != nil:
		return err
	case into == nil:
		return errors.New("expand.Create needs a struct to write into")
	case path == "":
		if err := c.reader.CheckCreating(c.table, d); err != nil {
			return err
		}
	}
	return c.writeNew(path, wire.ObjectOf(into), unsure)
}

func (c call) writeNew(path string, object wire.Object, unsure unsurePolicy) error {
	in := c.reader.Written(c.table, path)
	if err := in.CheckNewCluster(); err != nil {
		if !in.Copied {
			return err
		}
		// Late initialisation copied one of the two, and the pools say all that node_config does.
		in.Planned.Items[in.Top.Row.Index(topology.NodeConfigAttribute)] = meaning.Value{}
	}
	// A row's function finds a new cluster's location where a held one has it, though only the URL takes it.
	if location := c.reader.Location(); c.table.Kind == topology.Cluster && location != "" && object.Text("location") == "" {
		draft := wire.MessageOf(object)
		draft.Set("location", location)
		defer draft.Delete("location")
	}
	return within(path, writeNew(in, in.Root(), c.binding, object, unsure))
}

// writeNew writes a new pool or cluster, less the entries that GKE will add by
// itself. Those depend on the hardware, so it writes a draft first.
func writeNew(in *topology.Intent, top topology.Site, b *wire.Binding, object wire.Object, unsure unsurePolicy) error {
	top.Planned = top.Planned.Clone()
	draft := object.Clone()
	if err := b.Write(draft, fieldsToSend(top.Row, top.Planned), wire.Skip); err != nil {
		return err
	}
	held := topology.Hold(draft)
	for site := range top.All() {
		location, found := held.LocateNew(site)
		// The configuration decides the place, since the caller may fill in the rest of the object later.
		for i, row := range site.Rows(in.Where(site.Path)) {
			v := toSend(row, site.Planned.At(i))
			if found && hasOwners(row) {
				v = v.Without(func(entry meaning.Value) bool { return !unsure.sends(row, entry, location.Owner(row, entry)) })
			}
			site.Planned.Items[i] = v
		}
	}
	if err := b.Write(object, withoutEmptySections(top.Section, top.Planned.Clone()), wire.Skip); err != nil {
		return err
	}
	return adjustNew(top, topology.Hold(object))
}

// adjustNew runs the functions that the written rows have for a create request.
func adjustNew(top topology.Site, object *topology.Held) error {
	for site := range top.All() {
		location, found := object.LocateNew(site)
		if !found {
			continue
		}
		draft := wire.MessageOf(location.Message)
		for i, row := range site.Row.Fields {
			if !site.IsSection(i) {
				runCreateHooks(row, site.Planned.At(i), draft)
			}
		}
		if draft.Err != nil {
			return within(site.Path, draft.Err)
		}
	}
	return nil
}

func runCreateHooks(row *meaning.Row, sent meaning.Value, draft meaning.Message) {
	if sent.State != meaning.Known {
		return
	}
	for i, f := range row.Fields {
		if row.Type == meaning.Block {
			runCreateHooks(f, sent.At(i), draft)
		}
	}
	if row.Hooks.Create != nil {
		row.Hooks.Create(draft)
	}
}

// withoutEmptySections sets to null each section in which nothing is left to send.
func withoutEmptySections(s *topology.Section, block meaning.Value) meaning.Value {
	for i, v := range block.Items {
		switch inner := s.Sections[i]; {
		case inner.ListsPools() && len(v.Items) > 0:
			for j, pool := range v.Items {
				v.Items[j] = meaning.Group(withoutEmptySections(inner, pool).Items)
			}
		case inner != nil:
			block.Items[i] = withoutEmptySections(inner, v)
		}
	}
	if !slices.ContainsFunc(block.Items, func(v meaning.Value) bool { return v.State == meaning.Known }) {
		return meaning.Value{}
	}
	return block
}

// toSend returns the part of a written value that there is to send.
func toSend(row *meaning.Row, written meaning.Value) meaning.Value {
	switch {
	case row.Mode == meaning.Output, !row.IsSet(written), row.Unsendable(written):
		return meaning.Value{}
	case row.Type == meaning.Block:
		return fieldsToSend(row, written)
	case row.Type == meaning.Blocks:
		written = written.Without(row.Skipped).Without(row.UnsendableEntry)
		for i, entry := range written.Items {
			// An entry with nothing in it is still an entry.
			written.Items[i] = meaning.Group(fieldsToSend(row, entry).Items)
		}
	}
	if row.Type.Collection() && len(written.Items) == 0 && row.Send != meaning.SendEmpty {
		return meaning.Value{}
	}
	return written
}

func fieldsToSend(block *meaning.Row, written meaning.Value) meaning.Value {
	items, empty := make([]meaning.Value, len(block.Fields)), !block.HasPresence()
	for i, row := range block.Fields {
		items[i] = toSend(row, written.At(i))
		empty = empty && items[i].State == meaning.Null
	}
	if empty {
		return meaning.Value{}
	}
	return withLiteralDefaults(block, items)
}

// withLiteralDefaults spells out the defaults that GKE would otherwise read as zero.
func withLiteralDefaults(block *meaning.Row, items []meaning.Value) meaning.Value {
	for i, row := range block.Fields {
		if block.Literal && items[i].State == meaning.Null && !row.Default.Zero() {
			items[i] = row.Default
		}
	}
	return meaning.Group(items)
}

// call has the checked arguments of a public function.
type call struct {
	table   *topology.Resource
	binding *wire.Binding
	reader  *sdk.Reader
}

func open[T any](table container.Table, d *schema.ResourceData, path string, resource bool) (c call, err error) {
	switch c.table, err = topology.Of(table); {
	case err != nil:
		return c, err
	case resource && c.table.Kind == topology.SingleBlock:
		return c, fmt.Errorf("%s is one block: use expand.Block or expand.BlockUpdate", c.table.Block().Name)
	case !resource && c.table.Kind != topology.SingleBlock:
		return c, errors.New("the table is a whole resource's: use expand.Create or expand.Update")
	}
	if c.binding, err = c.table.Bind(reflect.TypeFor[*T]()); err == nil {
		c.reader, err = sdk.Open(c.table, d, path)
	}
	return c, err
}

func within(path string, err error) error {
	if err == nil || path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}
