package flatten

import (
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// nodeConfig returns a cluster's node_config. Updates go to the default pool, so
// it reads that pool. The cluster's own copy shows whichever pool is first.
func (f *flattener) nodeConfig(site topology.Site, own any) (any, error) {
	listed, block := site.Planned.State == meaning.Known, firstBlock(own)
	unsure := f.in.NodeConfigIsUnsure() && !f.held.HasPool(topology.DefaultPoolName)
	// What was written stands in for a pool that was gone before it could be read.
	written := site.Config
	if f.first && listed && !written.WhollyKnown() {
		written = site.Planned
	}
	if unsure && !f.dataSource && (written.State == meaning.Unknown || !f.first && changesSet(site.Row, site.Planned, written)) {
		f.record.Undeclared[site.ID] = true
	}
	switch {
	case f.dataSource && f.held.HasPool(topology.DefaultPoolName):
		return []any{block}, f.site(site, block)
	case f.dataSource:
	case !listed && (f.reader.CopiesState() || !f.first && f.in.Record.DefaultPool != ""):
		// Late initialisation would copy it into the spec, where it would fight with the pools.
		return []any{}, nil
	case f.in.NodeConfigIsLive(f.held):
		return []any{block}, f.site(site, block)
	case listed && !f.first && (!unsure || written.State != meaning.Known || !written.WhollyKnown()):
		f.in.KeepUndeclared(f.record, site)
		return f.reader.PlannedValue(site.Row.Name), nil
	}
	location := f.held.LocateCopy(site)
	held, err := location.Read()
	if err != nil {
		return nil, within(site.ID, err)
	}
	if written.State == meaning.Known && !f.dataSource {
		held, site.Planned = site.Row.ProposeFields(written, held), written
		if len(block) == 0 {
			// A cluster without pools has no nodeConfig, so the provider had nothing to set.
			block = firstBlock(f.reader.PlannedValue(site.Row.Name))
		}
		for name := range block {
			if value, ok := f.reader.WrittenValue(meaning.Join(site.Path, name), true); ok {
				block[name] = value
			}
		}
	}
	f.rows(site, location, held, block)
	return []any{block}, nil
}

// changesSet reports whether a block writes a set that the plan does not have.
// The SDK stores a set as it was planned, so the state cannot take the written one.
func changesSet(block *meaning.Row, planned, written meaning.Value) bool {
	for i, row := range block.Fields {
		switch v := written.At(i); {
		case !row.IsSet(v):
		case row.Type == meaning.Block && changesSet(row, planned.At(i), v),
			row.Entries.Order == meaning.AsSet && !row.Same(planned.At(i), row.Propose(v, planned.At(i))):
			return true
		}
	}
	return false
}

// pools returns a cluster's node_pool list, with the provider's attributes of each pool.
func (f *flattener) pools(section *topology.Section, own any) (any, error) {
	blocks, byName := sdk.Blocks(own), map[string]map[string]any{}
	var providers []string
	for _, block := range blocks {
		name, _ := block["name"].(string)
		byName[name], providers = block, append(providers, name)
	}
	sites, names := f.listedPools()
	switch {
	case section.Role == topology.ProviderPools:
		names = providers
	case f.dataSource:
		names = f.held.PoolNames
	case f.first && len(names) == 0 && !f.reader.CopiesState():
		for _, name := range f.held.PoolNames {
			if !f.held.MadeByGKE(name) {
				names = append(names, name)
			}
		}
	}
	list := []any{}
	for j, name := range names {
		block := byName[name]
		switch {
		case section.Role == topology.ProviderPools:
			block = blocks[j]
		case !f.held.HasPool(name):
			continue
		case block == nil:
			block = map[string]any{}
		}
		site, listed := sites[name]
		if !listed {
			site = section.PoolSite(j, name, meaning.Change{})
		}
		if list = append(list, block); !f.held.HasPool(name) {
			continue
		}
		if err := f.site(site, block); err != nil {
			return nil, err
		}
		f.in.RecordPool(f.record, site)
	}
	return list, nil
}

// listedPools returns the pools of the state or plan, and their names in order.
func (f *flattener) listedPools() (sites map[string]topology.Site, names []string) {
	sites = map[string]topology.Site{}
	for j, site := range f.in.PlannedPools() {
		if site.Pool == "" && j < len(f.held.PoolNames) {
			// The provider made the name up when it created the cluster.
			site = site.PoolSite(j, f.held.PoolNames[j], site.Change)
		}
		if _, repeated := sites[site.Pool]; !repeated {
			sites[site.Pool], names = site, append(names, site.Pool)
		}
	}
	return sites, names
}
