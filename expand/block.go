package expand

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Block returns the object to create for the block at path, such as
// "node_config.0.kubelet_config". It is nil if there is nothing to send.
func Block[T any](table container.Table, d *schema.ResourceData, path string) (*T, error) {
	c, err := open[T](table, d, path, false)
	if err != nil {
		return nil, err
	}
	row := c.table.Block().In(c.reader.Where(path))
	v := toSend(row, c.reader.WrittenBlock(row, path))
	if v.State != meaning.Known {
		return nil, nil
	}
	object := new(T)
	if err := c.binding.Write(wire.ObjectOf(object), v, wire.Skip); err != nil {
		return nil, within(path, err)
	}
	return object, nil
}

// BlockUpdate returns the object that updates the block at path: held, which is
// what GKE has now, plus the planned changes. The object is nil if no request
// is needed. Held may be nil, and is not modified.
//
// Call it in every update, not only when the block changed, and return its
// diagnostics: they include warnings about values that nobody wrote. It goes by
// position, so use [Update] for inline pools that can be reordered. Only Update
// can keep a field that is newer than the client; BlockUpdate fails if GKE holds one.
func BlockUpdate[T any](table container.Table, d *schema.ResourceData, path string, held *T) (*T, diag.Diagnostics) {
	c, err := open[T](table, d, path, false)
	if err != nil {
		return nil, diag.FromErr(err)
	}
	current, err := c.binding.Read(wire.ObjectOf(held))
	if err != nil {
		return nil, diag.FromErr(within(path, err))
	}
	row := c.table.Block().In(c.reader.Where(path))
	change, trusted := c.reader.PlannedBlock(row, path)
	diags := sdk.Warnings(topology.ValueNotices(row, current, change, path)...)
	m := merger{owner: topology.Location{}.Owner, sendsDefaults: trusted}
	next, needed := m.request(row, current, current, change)
	if !needed {
		return nil, diags
	}
	object := new(T)
	if next.State == meaning.Known {
		wire.ObjectOf(object).Set(wire.ObjectOf(held).Clone())
	}
	if err := c.binding.Write(wire.ObjectOf(object), next, wire.Clear); err != nil {
		return nil, append(diags, diag.FromErr(within(path, err))...)
	}
	if newer := wire.Newer(wire.ObjectOf(object)); newer != nil {
		return nil, append(diags, diag.Errorf("%s: GKE holds %s here, which this version of google.golang.org/api lacks, so the update "+
			"would reset it. Upgrade that module, or send the block with expand.Update", path, strings.Join(newer, " and "))...)
	}
	return object, diags
}
