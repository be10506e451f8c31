package fielddoc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/container"
)

// tableLine describes a row of a resource, which is "pool" or "cluster".
func tableLine(row container.Row, resource string) string {
	name, api, meaning := "`"+row.Name+"`", "", row.Description
	switch {
	case hasOwnPage(row):
		name = "[" + name + "](" + row.Name + ".md)"
	case row.Rows != nil:
		name = "[" + name + "](#" + strings.ReplaceAll(row.Path, ".", "") + ")"
	}
	if row.API != "" {
		api = "`" + row.API + "`"
	}
	if row.Sensitive {
		meaning += " It is sensitive."
	}
	if row.Deprecated != "" {
		meaning += " Deprecated: " + row.Deprecated
	}
	cells := []string{name, api, typeName(row), row.Allowed, absent(row), removal(row, resource), change(row, resource), meaning}
	return strings.ReplaceAll("| "+strings.Join(cells, " | ")+" |\n", "*", `\*`)
}

var typeNames = map[container.Type]string{
	container.Bool: "bool", container.Int: "number", container.Float: "number", container.Caseless: "string, any case",
	container.ProtoDuration: "string, sent in seconds", container.Map: "map", container.Block: "block",
}

var orders = map[container.Order]string{container.AnyOrder: "list%s, any order", container.InOrder: "list%s, in order", container.AsSet: "set%s"}

func typeName(row container.Row) string {
	switch row.Type {
	case container.Strings:
		return fmt.Sprintf(orders[row.Order], "")
	case container.Blocks:
		return fmt.Sprintf(orders[row.Order], " of blocks")
	default:
		return cmp.Or(typeNames[row.Type], "string")
	}
}

func absent(row container.Row) string {
	if row.Mode == container.Output || row.Mode == container.Required {
		return row.Absent
	}
	return cmp.Or(row.Absent, "unset")
}

func removal(row container.Row, resource string) string {
	switch {
	case row.Mode == container.Required:
		return "required"
	case row.Mode == container.Output:
		return "read-only"
	case row.Guard != "":
		return "guard"
	case !row.Undoable, row.Mode == container.Computed && row.Rows != nil && !slices.ContainsFunc(row.Rows, undoable), row.ForceNew && resource == "cluster":
		return "stays"
	case row.ForceNew:
		return "replaces"
	case row.Mode == container.Computed:
		return `resets\*`
	default:
		return "resets"
	}
}

func undoable(row container.Row) bool { return row.Undoable }

// change says what a new value does. For a block, that is what its children's changes do, if they agree.
func change(row container.Row, resource string) string {
	var effects []string
	for _, child := range row.Rows {
		if effect := change(child, resource); effect != "" && !slices.Contains(effects, effect) {
			effects = append(effects, effect)
		}
	}
	switch {
	case row.Mode == container.Output:
		return ""
	case len(effects) > 1, row.Rows == nil && (row.Type == container.Block || row.Type == container.Blocks):
		return "depends on the attribute"
	case len(effects) == 1:
		return effects[0]
	case row.ForceNew:
		return "replaces the " + resource
	case row.MayReplace:
		return row.Effect.String() + ", or replaces the " + resource
	case row.CreationOnly:
		return "creation only"
	default:
		return row.Effect.String()
	}
}
