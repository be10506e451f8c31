package check

import (
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/tables"
)

// compare lists how GKE differs from what is written for one row of a pool. Of what is
// unwritten it lists only what a person must have set, since GKE fills in the rest.
func compare(held tables.Held, written meaning.Value) []Difference {
	row := held.Row
	found := differences(held.Path, row, held.Value, written)
	switch {
	case !written.WhollyKnown() && (row.Type != meaning.Map || written.State == meaning.Unknown):
	case isShared(held):
		declared := row.ByIdentity(written)
		for _, entry := range held.Value.Items {
			if _, ok := declared[row.Identity(entry)]; !ok && held.Owner(entry) == tables.Person {
				found = append(found, Difference{Kind: undeclared, Path: entryPath(held.Path, row, entry), Held: tables.Entry(row, entry)})
			}
		}
	case row.Mode == meaning.Optional && row.IsUnset(written) && !row.IsDefault(held.Value):
		found = append(found, Difference{Kind: undeclared, Path: held.Path, Held: tables.Tree(row, held.Value)})
	}
	return found
}

func entryPath(path string, row *meaning.Row, entry meaning.Value) string {
	return path + "[" + row.Identity(entry) + "]"
}

// differences lists the written values that GKE does not hold.
func differences(path string, row *meaning.Row, held, written meaning.Value) (found []Difference) {
	switch {
	case !row.IsSet(written), row.Mode == meaning.Output, row.Request.InputOnly, row.Request.Unread, row.Ignores(written):
	case row.Type == meaning.Block:
		return inBlock(path+".0", row, held, written)
	case row.Type == meaning.Map, row.Key != nil:
		helds := row.ByIdentity(held)
		for _, entry := range written.Without(row.Skipped).Items {
			if other, ok := helds[row.Identity(entry)]; entry.WhollyKnown() && (!ok || !fits(row, other, entry)) {
				found = append(found, differ(entryPath(path, row, entry), tables.Entry(row, entry), tables.Entry(row, other)))
			}
		}
	case !written.WhollyKnown():
	case row.Type.Scalar() && !row.Same(held, written) && (held.State == meaning.Known || row.Default.State == meaning.Known || !written.Zero()):
		return []Difference{differ(path, tables.Tree(row, written), tables.Tree(row, row.Effective(held)))}
	case !row.Type.Scalar() && !sameEntries(row, held, written):
		return []Difference{differ(path, tables.Tree(row, written), tables.Tree(row, held))}
	}
	return found
}

func inBlock(path string, row *meaning.Row, held, written meaning.Value) (found []Difference) {
	for i, child := range row.Fields {
		found = append(found, differences(meaning.Join(path, child.Name), child, held.At(i), written.At(i))...)
	}
	return found
}

// fits lets GKE fill in what an entry leaves out. In one that has a key, that is only its Computed children.
func fits(row *meaning.Row, held, written meaning.Value) bool {
	if row.Type == meaning.Blocks && row.Key == nil {
		return inBlock("", row, held, written) == nil
	}
	if row.Type == meaning.Blocks {
		written = row.ProposeFields(written, held)
	}
	return row.SameEntry(held, written)
}

// sameEntries compares lists without keys, in any order, allowing for the entries that GKE adds.
func sameEntries(row *meaning.Row, held, written meaning.Value) bool {
	written = written.Without(row.Skipped)
	positions := meaning.Match(held.Items, written.Items, func(held, written meaning.Value) bool { return fits(row, held, written) })
	for i, entry := range held.Items {
		if !slices.Contains(positions, i) && !row.MayBeOwned(entry) {
			return false
		}
	}
	return !slices.Contains(positions, -1)
}
