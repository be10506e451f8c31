package sdk

import (
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// suppress hides the diffs of a row whose planned value means what its state
// means. The SDK calls it for every key below the row, at plan and at apply.
func suppress(table *topology.Resource, base, parent *meaning.Row) schema.SchemaDiffSuppressFunc {
	return func(key, before, after string, d *schema.ResourceData) bool {
		if d == nil || d.Id() == "" {
			return false
		}
		r := NewReader(d)
		path, below := cutKey(base, key)
		if r.host == Wrapped {
			// The wrapper has done the comparing, and passes on what stays as it is.
			return base.Type.Scalar() && Descend(r.plan(), path).RawEquals(Descend(r.state(), path))
		}
		// Inside a new block, the plan shows everything that was written.
		if path == "" || !r.ownerExisted(path) {
			return false
		}
		row := base.In(r.Where(path))
		var prior, planned meaning.Value
		if row.Type.Scalar() {
			prior = parseFlat(row, before)
			planned = r.scalarInDiff(row, prior, parseFlat(row, after), path)
		} else {
			prior, planned = r.valuesInDiff(row, path)
		}
		if planned.State == meaning.Unknown {
			return false
		}
		if (row.OneOf != "" || row.Removal.By != nil) && parent != nil && (row.IsUnset(planned) || row.Type.Scalar() && planned.Zero()) {
			i, siblings := parent.Index(row.Name), r.rivalsInDiff(row, parent, path)
			if parent.Displaced(i, siblings) {
				return row.IsUnset(prior)
			} else if IsObject(r.config()) && siblings.At(i).State == meaning.Null {
				planned = meaning.Value{}
			}
		}
		if row.Type.Scalar() && row.Blank(planned) && row.IsDefault(prior) {
			return true // by far the most common diff, for which the record need not be read
		}
		if table.Kind != topology.SingleBlock {
			prior = table.MarkAt(r.stored(), row, prior, path)
		}
		wanted := row.Propose(planned, prior)
		// With a count of 0, the plan would show GKE's entries as removed although they stay.
		if row.Type == meaning.Map && below == "%" && len(planned.Items) == 0 && len(wanted.Items) > 0 {
			return true
		}
		if row.Type == meaning.Map && below != "%" {
			// GKE's own label stays out of a plan that changes the others.
			entry, stays := row.ByIdentity(wanted)[below]
			was, existed := row.ByIdentity(prior)[below]
			return stays && existed && row.SameEntry(was, entry)
		}
		return row.Same(prior, wanted)
	}
}

// suppressOmitted keeps a section that is not written. Terraform's protocol
// leaves out an empty list of blocks, but a bridge may pass it.
func suppressOmitted(section *meaning.Row) schema.SchemaDiffSuppressFunc {
	return func(key, _, _ string, d *schema.ResourceData) bool {
		if d == nil || d.Id() == "" || NewReader(d).host >= Terraform {
			return false
		}
		before, _, found := strings.Cut("."+key, "."+section.Name+".")
		return found && d.Get(meaning.Join(strings.TrimPrefix(before, "."), section.Name)+".#") == 0
	}
}

// cutKey splits a flatmap key into the row's path and the rest. A block is
// recognised by what follows it, since a caller may mount it under any name.
func cutKey(row *meaning.Row, key string) (path, below string) {
	if row.Type.Scalar() {
		return key, ""
	}
	steps := strings.Split(key, ".")
	for i := 0; i+1 < len(steps); i += 2 {
		rest := steps[i+1:]
		var found bool
		switch row.Type {
		case meaning.Map:
			found = steps[i] == row.Name
		case meaning.Strings:
			found = len(rest) == 1
		default:
			found = len(rest) == 1 || row.Index(rest[1]) >= 0
		}
		if found {
			return strings.Join(steps[:i+1], "."), strings.Join(rest, ".")
		}
	}
	return "", ""
}

// parseFlat reads a scalar as the SDK spells it in a diff.
func parseFlat(row *meaning.Row, text string) meaning.Value {
	v := meaning.Value{State: meaning.Known}
	var err error
	switch {
	case text == "":
		return meaning.Value{}
	case row.Type == meaning.Bool:
		v.Bool, err = strconv.ParseBool(text)
	case row.Type == meaning.Int:
		v.Int, err = strconv.ParseInt(text, 10, 64)
	case row.Type == meaning.Float:
		v.Float, err = strconv.ParseFloat(text, 64)
	default:
		v.Str = text
	}
	if err != nil {
		return unknown
	}
	return v
}
