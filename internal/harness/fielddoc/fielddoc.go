// Package fielddoc writes docs/fields.md from the tables.
package fielddoc

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

const preface = `# Fields

Generated from the tables by ` + "`go test ./internal/harness/fielddoc -update`" + `.

- **Absent** is what GKE does without the field. Where it is a value, the state reads that value, and writing it plans nothing.
- **Removal** is what taking the attribute out of the configuration does: it *resets* to the absent meaning, or *keeps* what GKE holds. [Reset on removal](rules.md#reset-on-removal) turns most *keeps* into resets.
- **Re-creates** says whether a change re-creates the nodes.
- ` + "`\"\"`, `[]`" + ` and a ` + "`0`" + ` outside the allowed range count as unset.

A cluster has the node pool's ` + "`node_config`" + ` for its default pool, and both blocks in each ` + "`node_pool`" + `.
`

// Markdown returns the page.
func Markdown() (string, error) {
	var out strings.Builder
	out.WriteString(preface)
	for _, table := range []container.Table{container.NodePool(), container.Cluster()} {
		resource, err := topology.Of(table)
		if err != nil {
			return "", err
		}
		root := resource.Top.Row
		for _, f := range root.Fields {
			if f.API != "nodePools" && f.API != "nodeConfig" {
				section(&out, f, f.Name)
			}
		}
		if len(root.Rules) > 0 {
			out.WriteString("\n## The cluster as a whole\n")
			notes(&out, root)
		}
	}
	return out.String(), nil
}

func section(out *strings.Builder, n *meaning.Row, path string) {
	fmt.Fprintf(out, "\n## %s\n\n%s Removing it %s.\n", path, n.Description, map[string]string{
		"resets": "resets what it holds", "keeps": "keeps what GKE holds",
	}[removal(n)])
	if slices.ContainsFunc(n.Fields, inTable) {
		out.WriteString("\n| Attribute | API | Type | Allowed | Absent | Removal | Re-creates | Meaning |\n|---|---|---|---|---|---|---|---|\n")
	}
	for _, f := range n.Fields {
		if inTable(f) {
			fmt.Fprintf(out, "| `%s` | `%s` | %s | %s | %s | %s | %s | %s |\n", f.Name, f.API, typeNames[f.Type],
				strings.ReplaceAll(f.Allowed(), "*", `\*`), absent(f), removal(f), recreates(f), strings.ReplaceAll(f.Description, "*", `\*`))
		}
	}
	notes(out, n)
	for _, f := range n.Fields {
		if !inTable(f) {
			section(out, f, path+"."+f.Name)
		}
	}
}

func inTable(n *meaning.Row) bool { return n.Fields == nil || n.Mode == meaning.Output }

func notes(out *strings.Builder, n *meaning.Row) {
	var lines []string
	if n.Request.Switch != "" {
		lines = append(lines, fmt.Sprintf("The API's `%s` is the block's presence.", n.Request.Switch))
	}
	if n.Key != nil {
		lines = append(lines, "The block repeats, in any order. No two may have the same "+names(n, func(i int) bool { return slices.Contains(n.Key, i) })+".")
	}
	if n.Literal {
		lines = append(lines, "GKE takes this block literally, so a flag that is not written is sent with its default.")
	}
	for _, r := range n.Rules {
		lines = append(lines, r.Description)
	}
	for _, f := range append([]*meaning.Row{n}, n.Fields...) {
		if f.Owned != nil && (f == n || inTable(f)) {
			lines = append(lines, fmt.Sprintf("GKE adds these to `%s` by itself: `%s`.", f.Name, strings.Join(f.Owned, "`, `")))
		}
		if f != n && f.OneOf != "" {
			lines = append(lines, "Writing one of "+names(n, func(i int) bool { return n.Fields[i].OneOf == f.OneOf })+" clears the other.")
		}
	}
	for _, api := range slices.Sorted(maps.Keys(n.Docs.Excused)) {
		lines = append(lines, fmt.Sprintf("The API's `%s` has no attribute. %s", api, n.Docs.Excused[api]))
	}
	if lines = slices.Compact(lines); len(lines) > 0 {
		out.WriteString("\n- " + strings.Join(lines, "\n- ") + "\n")
	}
}

func names(n *meaning.Row, include func(int) bool) string {
	var list []string
	for i, f := range n.Fields {
		if include(i) {
			list = append(list, "`"+f.Name+"`")
		}
	}
	return strings.Join(list, " and ")
}

var typeNames = map[meaning.Type]string{
	meaning.Bool: "bool", meaning.Int: "number", meaning.Float: "number", meaning.String: "string", meaning.Caseless: "string, any case",
	meaning.Toggle: "string", meaning.Duration: "string", meaning.ProtoDuration: "string, sent in seconds", meaning.Quantity: "string",
	meaning.Percent: "string", meaning.CPUSet: "string", meaning.Strings: "list, any order", meaning.Map: "map",
	meaning.Block: "list of objects", meaning.Blocks: "list of objects",
}

func absent(n *meaning.Row) string {
	switch {
	case n.Mode == meaning.Output, n.Mode == meaning.Required:
		return ""
	case n.Default.State == meaning.Known:
		return "`" + n.Format(n.Default) + "`"
	default:
		return cmp.Or(n.Docs.Absent, "unset")
	}
}

func removal(n *meaning.Row) string {
	return map[meaning.Mode]string{meaning.Optional: "resets", meaning.Computed: "keeps", meaning.Required: "required", meaning.Output: "read-only"}[n.Mode]
}

func recreates(n *meaning.Row) string {
	switch {
	case n.Mode == meaning.Output:
		return ""
	case n.Recreates:
		return "yes"
	default:
		return "no"
	}
}
