package sdk

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

var position = regexp.MustCompile(`\.([0-9]+)`)

// mountID names the provider's block at a path as private state does: "spec[0]".
func mountID(path string) string { return position.ReplaceAllString(path, "[$1]") }

// writtenIDs lists the written rows and blocks, by IDs such as
// "node_pool[workers].node_config.labels". They are part of the stored format.
func (r *Reader) writtenIDs(mounts []Mount) (ids []string) {
	for _, m := range mounts {
		for _, path := range r.occurrences(m) {
			ids = appendWritten(ids, m.Top.Row, m.Top, r.configuredFields(m.Top.Row, path), mountID(path))
		}
	}
	return ids
}

// appendWritten adds the IDs of what is written in a block. The section is nil
// unless the block is the provider's.
func appendWritten(ids []string, block *meaning.Row, s *topology.Section, config meaning.Value, id string) []string {
	for i, row := range block.Fields {
		switch v, at := config.At(i), meaning.Join(id, row.Name); {
		case !row.IsSet(v):
		case s.Inner(i).ListsPools():
			for _, pool := range v.Items {
				ids = appendWritten(ids, row, s.Inner(i), pool, topology.PoolID(row.Identity(pool)))
			}
		case row.Type == meaning.Block:
			ids = appendWritten(append(ids, at), row, s.Inner(i), v, at)
		default:
			ids = append(ids, at)
		}
	}
	return ids
}

// resetter edits Terraform's proposal, before the SDK sees it, so that what was
// written and is gone plans a return to its default.
type resetter struct {
	reader  *Reader
	written map[string]bool
	// deferred has the removals that must wait for the next plan.
	deferred []string
}

// slot is one attribute or block, with its written, prior and proposed values.
type slot struct {
	config          meaning.Value
	prior, proposed cty.Value
	id, path        string
}

func (r *Reader) withResets(mounts []Mount, written []string) (proposed cty.Value, deferred []string) {
	p := resetter{reader: r, written: make(map[string]bool, len(written))}
	for _, id := range written {
		p.written[id] = true
	}
	proposed = r.plan()
	for _, m := range mounts {
		if m.Kind == topology.Cluster && r.Proposed(m.Resource, "", false).NodeConfigIsIdle() {
			delete(p.written, topology.NodeConfigAttribute)
		}
		for _, path := range r.occurrences(m) {
			proposed = replaceAt(proposed, path, func(v cty.Value) cty.Value {
				return p.fields(m.Top.Row, m.Top, slot{r.configuredFields(m.Top.Row, path), descend(r.state(), path), v, mountID(path), path})
			})
		}
	}
	return proposed, p.deferred
}

func (p *resetter) fields(block *meaning.Row, s *topology.Section, at slot) cty.Value {
	if !isObject(at.prior) || !isObject(at.proposed) || at.config.State == meaning.Unknown {
		return at.proposed
	}
	if s != nil {
		for _, path := range s.Renamed(at.config) {
			delete(p.written, meaning.Join(at.id, path))
		}
	}
	attributes := at.proposed.AsValueMap()
	for i, row := range block.Fields {
		current, ok := attributes[row.Name]
		if !ok || at.config.At(i).State == meaning.Unknown || block.Displaced(i, at.config) {
			continue
		}
		if row = row.In(p.reader.Where(at.path)); !canReset(row) {
			continue
		}
		section := s.Inner(i)
		if section != nil {
			row = section.Row // variants are applied further down, by the flags of that block
		}
		attributes[row.Name] = p.attribute(row, section, slot{
			at.config.At(i), at.prior.GetAttr(row.Name), current, meaning.Join(at.id, row.Name), meaning.Join(at.path, row.Name),
		})
	}
	return cty.ObjectVal(attributes)
}

// canReset reports whether removing a row may plan a reset. It may not if that
// would replace the resource, or if GKE keeps or decides the value whatever is sent.
func canReset(row *meaning.Row) bool {
	switch {
	case row.Mode == meaning.Output, row.Mode == meaning.Required, row.ForceNew, row.Request.InputOnly, row.Variant.Settable != meaning.Always,
		row.Removal.Stays, row.Removal.Guard != "":
		return false
	case row.Type == meaning.Block, row.Default.State == meaning.Known:
		return true
	default:
		return !row.KeptByItself() && (row.Update == "" || row.Mode != meaning.Computed || row.Type == meaning.Map)
	}
}

func (p *resetter) attribute(row *meaning.Row, s *topology.Section, at slot) cty.Value {
	switch {
	case s.ListsPools():
		return p.pools(s, at)
	case !p.written[at.id]:
		return at.proposed
	case row.Type == meaning.Block && (row.IsSet(at.config) || row.Mode == meaning.Computed):
		inner := slot{at.config, descend(at.prior, "0"), descend(at.proposed, "0"), at.id, at.path + ".0"}
		if !row.IsSet(at.config) {
			// The SDK takes an empty list for "keep", so plan the old block with its written rows reset.
			inner.proposed = inner.prior
		}
		if object := p.fields(row, s, inner); isObject(object) {
			return cty.ListVal([]cty.Value{object})
		}
		return at.proposed
	case row.IsUnset(at.config):
		return cleared(row, at)
	default:
		return at.proposed
	}
}

func (p *resetter) pools(s *topology.Section, at slot) cty.Value {
	if len(at.config.Items) == 0 || !usable(at.proposed) || !at.proposed.Type().IsListType() {
		return at.proposed
	}
	pools := at.proposed.AsValueSlice()
	for i, config := range at.config.Items {
		name, prior := s.Row.Identity(config), descend(at.prior, strconv.Itoa(i))
		id := topology.PoolID(name)
		if i < len(pools) && ScalarFromCty(meaning.String, descend(prior, "name")).Str == name {
			pools[i] = p.fields(s.Row, s, slot{config, prior, pools[i], id, entryPath(at.path, i)})
			continue
		}
		// The pool moved, so the plan at this position is about its neighbour.
		for written := range p.written {
			if strings.HasPrefix(written, id+".") {
				p.deferred = append(p.deferred, written)
			}
		}
	}
	return cty.ListVal(pools)
}

// cleared returns what to plan for a removed row: its default, or unknown
// where GKE will choose.
func cleared(row *meaning.Row, at slot) cty.Value {
	switch t := at.proposed.Type(); {
	case row.Fields != nil && t.IsSetType():
		return cty.SetValEmpty(t.ElementType())
	case row.Fields != nil:
		return cty.ListValEmpty(t.ElementType())
	case row.Mode != meaning.Computed:
		return cty.NullVal(t)
	case row.Type == meaning.Map:
		return cty.MapValEmpty(t.ElementType())
	case row.Default.State == meaning.Known && row.OneOf == "":
		return scalarToCty(row.Type, row.Default)
	case row.IsUnset(asConfig.value(row, at.prior)):
		return at.proposed
	default:
		return cty.UnknownVal(t)
	}
}
