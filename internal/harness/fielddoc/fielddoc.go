// Package fielddoc writes the field reference, docs/fields.md and docs/fields, from the tables.
package fielddoc

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/container"
)

const generated = "Generated from the tables by `go test ./internal/harness/fielddoc -update`."

const preface = `# Fields

` + generated + `

## Reading the tables

- **Absent** is what GKE does without the field. Where it is a value, the state reads that value, and writing it plans nothing.
- **Removal** is what taking a written attribute out of the configuration does. It *resets* to the absent meaning, *stays* as GKE holds it, or *replaces* a pool resource. A *guard* stays, and the plan says so. A reset that is marked with a star needs the server wrapper. See [Removal](rules.md#removal).
- **Change** is what a new value does. It is applied *in place*, or with the effect that is named; *may re-create nodes* means that Google does not say. Or it *replaces the pool*, which is refused for an inline pool or a cluster's ` + "`node_config`" + `. A value that counts at *creation only* is no change afterwards.
- ` + "`\"\"`, `[]`" + ` and a ` + "`0`" + ` outside the allowed range count as unset.

` + "`container.NodePool()` has `autoscaling` and, in `node_config`, `kubelet_config`, `labels`, `taint` and `effective_taints`. " +
	"`container.AddPoolRows` adds the other attributes of a pool, and `container.AddClusterRows` those of a cluster. A cluster has `node_config` for its default pool, and all of a pool in each `node_pool`." + `

## Pages

| Page | Attributes and blocks |
|---|---|
`

// ownPages lists the blocks that are too long to share the page of what encloses them.
var ownPages = []string{"node_config", "kubelet_config", "linux_node_config", "containerd_config", "network_config", "cluster_autoscaling", "addons_config"}

// reference collects the pages, by their paths under docs.
type reference struct {
	index strings.Builder
	pages map[string]string
	// resource is what the pages at hand describe.
	resource string
}

// Pages returns the text of each page, by its path under docs.
func Pages() (map[string]string, error) {
	pool, poolErr := describe(container.NodePool(), container.AddPoolRows())
	cluster, clusterErr := describe(container.Cluster(), container.AddClusterRows())
	if err := errors.Join(poolErr, clusterErr); err != nil {
		return nil, err
	}
	for i, row := range cluster.Rows {
		if row.Name == "node_config" || row.Name == "node_pool" {
			// They are described with the pool.
			cluster.Rows[i].Rows = nil
		}
	}
	ref := reference{pages: map[string]string{}, resource: "pool"}
	ref.index.WriteString(preface)
	ref.page("node_pool", pool, "The attributes of a node pool, as a resource or inline.")
	ref.resource = "cluster"
	ref.page("cluster", cluster, "The attributes of a cluster. Its `node_config` is [that of a pool](node_config.md), and each `node_pool` is [a pool](node_pool.md) with a `name`.")
	ref.pages["fields.md"] = ref.index.String()
	return ref.pages, nil
}

func describe(table container.Table, rest container.Patch) (container.Row, error) {
	table, err := table.Patch(rest)
	if err != nil {
		return container.Row{}, err
	}
	return table.Describe()
}

func hasOwnPage(row container.Row) bool {
	return row.Rows != nil && slices.Contains(ownPages, row.Name)
}

func (ref *reference) page(name string, block container.Row, introduction string) {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n%s [Fields](../fields.md) explains the columns.\n\n%s\n", name, generated, introduction)
	ref.body(&out, block)
	ref.pages["fields/"+name+".md"] = out.String()

	var here []string
	for _, row := range block.Rows {
		if !hasOwnPage(row) {
			here = append(here, "`"+row.Name+"`")
		}
	}
	fmt.Fprintf(&ref.index, "| [%s](fields/%[1]s.md) | %s |\n", name, strings.Join(here, ", "))
	for _, row := range block.Rows {
		if hasOwnPage(row) {
			ref.page(row.Name, row, row.Description)
		}
	}
}

// body describes a block's children in a table, and then each block among them.
func (ref *reference) body(out *strings.Builder, block container.Row) {
	out.WriteString("\n| Attribute | API | Type | Allowed | Absent | Removal | Change | Meaning |\n|---|---|---|---|---|---|---|---|\n")
	for _, row := range block.Rows {
		out.WriteString(tableLine(row, ref.resource))
	}
	if block.Notes != nil {
		out.WriteString("\n- " + strings.Join(block.Notes, "\n- ") + "\n")
	}
	for _, row := range block.Rows {
		if row.Rows != nil && !hasOwnPage(row) {
			fmt.Fprintf(out, "\n## %s\n\n%s\n", row.Path, row.Description)
			ref.body(out, row)
		}
	}
}
