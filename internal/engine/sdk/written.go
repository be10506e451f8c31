package sdk

import (
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Written returns what the user wrote for a pool or cluster that is being
// created. Nothing is ignored or kept on create, so the raw configuration holds
// the values too, and it is far cheaper to read than ResourceData.
func (r *Reader) Written(table *topology.Resource, path string) *topology.Intent {
	top := table.Top.Row
	config := r.configuredFields(top, path)
	written := meaning.Group(make([]meaning.Value, len(top.Fields)))
	for i, row := range top.Fields {
		at := meaning.Join(path, row.Name)
		if !table.Top.Sections[i].ListsPools() {
			written.Items[i] = r.written(row, orUnknown(config).At(i), at)
			continue
		}
		pools := make([]meaning.Value, r.count(at))
		for j := range pools {
			pools[j] = r.writtenFields(row, config.At(i).At(j), entryPath(at, j))
		}
		written.Items[i] = meaning.Group(pools)
	}
	return r.newIntent(table, path, meaning.Change{Planned: written, Config: written})
}

// WrittenBlock is Written for the one block at path.
func (r *Reader) WrittenBlock(block *meaning.Row, path string) meaning.Value {
	return r.written(block, r.configured(block, path), path)
}

// orUnknown turns a null configuration into an unknown one. It is for a block that
// is known to exist, where a null means that a bridge left the block out.
func orUnknown(config meaning.Value) meaning.Value {
	if config.State == meaning.Null {
		return unknown
	}
	return config
}

// written returns what the user wrote for a row. It reads ResourceData for any
// part that is unknown in the raw configuration or missing from it.
func (r *Reader) written(row *meaning.Row, config meaning.Value, path string) meaning.Value {
	switch {
	case row.Mode == meaning.Output:
		return meaning.Value{}
	case row.Type == meaning.Block && config.State == meaning.Known:
		return r.writtenFields(row, config, path+".0")
	case !config.WhollyKnown():
		return r.infer(row, r.change(row, path), path)
	case row.Fields != nil && row.IsUnset(config) && r.count(path) > 0 && r.host < Terraform:
		// Either the block is a neighbour's, or a bridge left it out of config.
		if c := r.change(row, path); c.Prior.State == meaning.Null || !row.Same(c.Prior, c.Planned) {
			return r.infer(row, c, path)
		}
	}
	return config
}

func (r *Reader) writtenFields(block *meaning.Row, config meaning.Value, path string) meaning.Value {
	config = orUnknown(config)
	items := make([]meaning.Value, len(block.Fields))
	for i, row := range block.Fields {
		if items[i] = config.At(i); !row.Type.Scalar() || items[i].State == meaning.Unknown {
			items[i] = r.written(row, items[i], meaning.Join(path, row.Name))
		}
	}
	return meaning.Group(items)
}

// infer guesses what was written from the plan alone. A value that would be
// kept if unwritten, and that the state already had at this position, counts as
// unwritten: it may be a neighbour's. If it was written, the next plan shows it.
func (r *Reader) infer(row *meaning.Row, c meaning.Change, path string) meaning.Value {
	kept := row.Mode == meaning.Computed && row.Type != meaning.Block || row.Mode != meaning.Computed && row.Type != meaning.Block && r.isUndeclared(path)
	switch {
	case row.Mode == meaning.Output, kept && c.Prior.State == meaning.Known && row.Same(c.Prior, c.Planned):
		return meaning.Value{}
	case row.Type.Scalar() && c.Planned.Zero() && row.IsSet(c.Planned):
		return r.ifExists(c.Planned, path)
	case row.Type.Collection() && len(c.Planned.Items) == 0 && (len(c.Prior.Items) == 0 || row.Type != meaning.Map):
		return meaning.Value{}
	case row.Type == meaning.Blocks:
		return withoutFilledZeros(row, c.Planned, unknown)
	case row.Type == meaning.Block:
		for i := range c.Planned.Items {
			c.Planned.Items[i] = r.infer(row.Fields[i], c.At(i), path+".0."+row.Fields[i].Name)
		}
		row.DropFillerZeros(c.Planned, true)
	}
	return c.Planned
}
