package fielddoc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

func tableLine(row *meaning.Row, path string) string {
	name, api := "`"+row.Name+"`", ""
	switch {
	case hasOwnPage(row):
		name = "[" + name + "](" + row.Name + ".md)"
	case row.Fields != nil:
		name = "[" + name + "](#" + strings.ReplaceAll(path, ".", "") + ")"
	}
	if row.API != "" {
		api = "`" + row.API + "`"
	}
	cells := []string{name, api, typeName(row), allowed(row), absent(row), removals[row.Mode], change(row), row.Description}
	return strings.ReplaceAll("| "+strings.Join(cells, " | ")+" |\n", "*", `\*`)
}

var typeNames = map[meaning.Type]string{
	meaning.Bool: "bool", meaning.Int: "number", meaning.Float: "number", meaning.Caseless: "string, any case",
	meaning.ProtoDuration: "string, sent in seconds", meaning.Map: "map", meaning.Block: "block",
}

func typeName(row *meaning.Row) string {
	order := map[meaning.Order]string{meaning.AnyOrder: "list%s, any order", meaning.InOrder: "list%s, in order", meaning.AsSet: "set%s"}[row.Entries.Order]
	switch row.Type {
	case meaning.Strings:
		return strings.Replace(order, "%s", "", 1)
	case meaning.Blocks:
		return strings.Replace(order, "%s", " of blocks", 1)
	default:
		return cmp.Or(typeNames[row.Type], "string")
	}
}

func allowed(row *meaning.Row) string {
	var parts []string
	switch keys := row.Check.Keys; {
	case row.Mode == meaning.Output:
	case keys != nil && row.Allowed() == "":
		parts = append(parts, "keys: "+keys.Allowed)
	case keys != nil:
		parts = append(parts, "keys: "+keys.Allowed, "values: "+row.Allowed())
	default:
		parts = append(parts, row.Allowed())
	}
	return strings.Join(parts, "; ")
}

func absent(row *meaning.Row) string {
	switch {
	case row.Default.State == meaning.Known:
		return "`" + row.Format(row.Default) + "`"
	case row.Mode == meaning.Output, row.Mode == meaning.Required:
		return ""
	default:
		return cmp.Or(row.Docs.Absent, "unset")
	}
}

var removals = map[meaning.Mode]string{
	meaning.Optional: "resets", meaning.Resettable: "resets if written", meaning.Computed: "keeps", meaning.Required: "required", meaning.Output: "read-only",
}

// change says what a new value does. For a block, that is what its children's changes do, if they agree.
func change(row *meaning.Row) string {
	var effects []string
	for _, child := range row.Fields {
		if effect := change(child); effect != "" && !slices.Contains(effects, effect) {
			effects = append(effects, effect)
		}
	}
	switch {
	case row.Mode == meaning.Output:
		return ""
	case len(effects) > 1, row.Fields == nil && (row.Type == meaning.Block || row.Type == meaning.Blocks):
		return "depends on the attribute"
	case len(effects) == 1:
		return effects[0]
	case row.ForceNew:
		return "replaces the pool"
	case row.Request.InputOnly:
		return "creation only"
	case row.Recreates:
		return "re-creates nodes"
	default:
		return "in place"
	}
}
