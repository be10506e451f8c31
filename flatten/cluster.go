package flatten

import (
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// source is where the state of a cluster's node_config comes from.
type source uint8

const (
	// fromPool reads the default pool, which is where updates go.
	fromPool source = iota
	// fromCopy reads the cluster's own copy, which shows whichever pool is first.
	fromCopy
	// fromWritten is fromCopy under what was written, for a pool that was gone before it could be read.
	fromWritten
	// fromState keeps the block as it is.
	fromState
	// fromNowhere leaves the block out.
	fromNowhere
)

// situation is all that decides the source.
type situation struct {
	// live means that the default pool can be read and updated, and present that GKE has a pool of its name.
	live, present bool
	// listed means that the state or the plan has the block, and read that the library has read the cluster before.
	listed, read              bool
	first, dataSource, copied bool
	// follows means that the block has only ever shown the copy.
	follows bool
}

func (s situation) source() source {
	switch {
	case s.dataSource && s.present:
		return fromPool
	case s.dataSource:
		return fromCopy
	case !s.listed && (s.copied || !s.first && s.read):
		// Late initialisation would copy it into the spec, where it would fight with the pools.
		return fromNowhere
	case s.live:
		return fromPool
	case s.listed && s.first:
		return fromWritten
	case s.listed && !s.follows:
		return fromState
	default:
		return fromCopy
	}
}

// nodeConfig returns a cluster's node_config.
func (f *flattener) nodeConfig(site topology.Site, own any) (any, error) {
	block := firstBlock(own)
	from := situation{
		live: f.in.NodeConfigIsLive(f.held), present: f.held.HasPool(topology.DefaultPoolName),
		listed: site.Planned.State == meaning.Known, read: f.in.DefaultPool != "",
		first: f.first, dataSource: f.dataSource, copied: f.in.Copied, follows: f.in.NodeConfigIsCopy(),
	}.source()
	switch from {
	case fromPool:
		return []any{block}, f.site(site, block)
	case fromNowhere:
		return []any{}, nil
	case fromState:
		return f.reader.PlannedValue(site.Row.Name), nil
	default:
	}
	location := f.held.LocateCopy(site)
	held, err := location.Read()
	if err != nil {
		return nil, within(site.ID, err)
	}
	if from == fromWritten {
		if site.Config.WhollyKnown() {
			site.Planned = site.Config
		}
		held = site.Row.ProposeFields(site.Planned, held)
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
	case f.first && len(names) == 0 && !f.in.Copied:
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
		f.listed = append(f.listed, name)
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
