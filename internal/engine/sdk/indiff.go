package sdk

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// While the SDK works out a diff, ResourceData shows the configuration over the
// state. These methods read it then: from the raw values if Terraform's protocol
// supplied them, and otherwise from ResourceData.

// ownerExisted reports whether the state has the block around path.
func (r *Reader) ownerExisted(path string) bool {
	end := strings.LastIndexByte(path, '.')
	if end < 0 {
		return true
	}
	if r.host >= Terraform {
		return IsObject(Descend(r.state(), path[:end]))
	}
	dot := strings.LastIndexByte(path[:end], '.')
	before, _ := r.d.GetChange(path[:dot+1] + "#")
	count, _ := before.(int)
	index, _ := strconv.Atoi(path[dot+1 : end])
	return index < count
}

// scalarInDiff corrects a diff's new value, which is zero for an unknown or removed one too.
func (r *Reader) scalarInDiff(row *meaning.Row, prior, after meaning.Value, path string) meaning.Value {
	config := Descend(r.config(), path)
	if hasSchemaDefault(row) && IsObject(r.config()) && config.Type() != cty.Bool || hasSchemaDefault(row) && r.host == Terraform && config.IsNull() {
		return meaning.Value{} // the SDK filled it in
	}
	if !after.Zero() {
		return after
	}
	if r.host >= Terraform && !Descend(r.plan(), path).IsKnown() || r.host < Terraform && !config.IsKnown() && config.Type().IsPrimitiveType() {
		return unknown
	}
	if row.Mode == meaning.Computed && row.OneOf == "" {
		return after // the SDK plans no removal for it
	}
	if r.host >= Terraform && IsObject(r.config()) {
		if config.IsNull() {
			return meaning.Value{}
		}
	} else if !prior.Zero() && !fromGet(row, r.d.Get(path)).Zero() {
		return meaning.Value{} // ResourceData fell back on the state, so nothing is written
	}
	return after
}

// valuesInDiff returns a block or a collection. For a block that stays, planned is
// unknown: its children's own functions judge their diffs, so it need not be read.
func (r *Reader) valuesInDiff(row *meaning.Row, path string) (prior, planned meaning.Value) {
	if r.host >= Terraform {
		before, after := Descend(r.state(), path), Descend(r.plan(), path)
		if row.Type == meaning.Block && IsObject(Descend(before, "0")) && IsObject(Descend(after, "0")) {
			return prior, unknown
		}
		return asState.value(row, before), asConfig.value(row, after)
	}
	// A gap in a bridge's configuration is unknown too, but has no type.
	if config := Descend(r.config(), path); !config.IsMarked() && !config.IsWhollyKnown() && config.Type().IsCollectionType() {
		return prior, unknown
	}
	switch c := r.change(row, path); {
	case reflect.DeepEqual(c.Prior, c.Planned), row.IsUnset(c.Planned):
		// There is a diff, yet ResourceData shows the state's value or none: the row is not written.
		return c.Prior, meaning.Value{}
	case row.Type == meaning.Block && c.Prior.State == meaning.Known:
		return c.Prior, unknown
	case row.Type == meaning.Blocks:
		return c.Prior, withoutFilledZeros(row, c.Planned, r.configured(row, path))
	case row.Type == meaning.Block:
		return c.Prior, r.infer(row, meaning.Change{Planned: c.Planned}, path)
	default:
		return c.Prior, c.Planned
	}
}

// rivalsInDiff returns the block around path with the row and those of its rivals that are written.
func (r *Reader) rivalsInDiff(row, parent *meaning.Row, path string) meaning.Value {
	block := meaning.Group(make([]meaning.Value, len(parent.Fields)))
	for i, f := range parent.Fields {
		switch at := strings.TrimSuffix(path, row.Name) + f.Name; {
		case (f.OneOf == "" || f.OneOf != row.OneOf) && !slices.Contains(row.Removal.By, f.Name) && f.Name != row.Name:
		case IsObject(r.config()):
			block.Items[i] = r.configured(f, at)
		case f.Name != row.Name:
			if c := r.change(f, at); !reflect.DeepEqual(c.Prior, c.Planned) {
				block.Items[i] = c.Planned
			}
		}
	}
	parent.DropFillerZeros(block, true)
	return block
}
