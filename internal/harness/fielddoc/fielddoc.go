// Package fielddoc writes the field reference, docs/fields.md and docs/fields, from the tables.
package fielddoc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

const generated = "Generated from the tables by `go test ./internal/harness/fielddoc -update`."

const preface = `# Fields

` + generated + `

## Reading the tables

- **Absent** is what GKE does without the field. Where it is a value, the state reads that value, and writing it plans nothing.
- **Removal** is what taking the attribute out of the configuration does. It *resets* to the absent meaning, or *keeps* what GKE holds. *Resets if written* clears a value that the configuration once had, and keeps one that was set elsewhere. [Reset on removal](rules.md#reset-on-removal) turns most *keeps* into resets.
- **Change** is what a new value does. It is applied *in place*, or *re-creates nodes*, or *replaces the pool*, which for an inline pool or a cluster's ` + "`node_config`" + ` means the cluster. A value that counts at *creation only* is no change afterwards.
- ` + "`\"\"`, `[]`" + ` and a ` + "`0`" + ` outside the allowed range count as unset.

` + "`container.NodePool()` has `autoscaling` and, in `node_config`, `kubelet_config`, `labels`, `taint` and `effective_taints`. " +
	"`container.AddPoolRows` adds the other attributes of a pool. A cluster has `node_config` for its default pool, and all of a pool in each `node_pool`." + `

## Pages

| Page | Attributes and blocks |
|---|---|
`

// ownPages lists the blocks that are too long to share the page of what encloses them.
var ownPages = []string{"node_config", "kubelet_config", "linux_node_config", "containerd_config", "network_config", "cluster_autoscaling"}

// reference collects the pages, by their paths under docs.
type reference struct {
	index strings.Builder
	pages map[string]string
}

// Pages returns the text of each page, by its path under docs.
func Pages() (map[string]string, error) {
	whole, err := container.NodePool().Patch(container.AddPoolRows())
	if err != nil {
		return nil, err
	}
	pool, err := topology.Of(whole)
	if err != nil {
		return nil, err
	}
	cluster, err := topology.Of(container.Cluster())
	if err != nil {
		return nil, err
	}
	ref := reference{pages: map[string]string{}}
	ref.index.WriteString(preface)
	ref.page("node_pool", "", *pool.Top.Row, "The attributes of a node pool, as a resource or inline.")
	rest := *cluster.Top.Row
	rest.Fields = nil
	for _, f := range cluster.Top.Row.Fields {
		if f.Name == "node_config" || f.Name == "node_pool" {
			// They are described with the pool, so only what is particular to a cluster stays.
			f = &meaning.Row{Name: f.Name, Type: f.Type, Mode: f.Mode, Description: f.Description, Variants: f.Variants}
		}
		rest.Fields = append(rest.Fields, f)
	}
	ref.page("cluster", "", rest, "The attributes of a cluster. Its `node_config` is [that of a pool](node_config.md), and each `node_pool` is [a pool](node_pool.md) with a `name`.")
	ref.pages["fields.md"] = ref.index.String()
	return ref.pages, nil
}

func hasOwnPage(row *meaning.Row) bool {
	return row.Fields != nil && slices.Contains(ownPages, row.Name)
}

func (ref *reference) page(name, path string, block meaning.Row, introduction string) {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n%s [Fields](../fields.md) explains the columns.\n\n%s\n", name, generated, introduction)
	body(&out, &block, path)
	ref.pages["fields/"+name+".md"] = out.String()

	here := slices.DeleteFunc(slices.Clone(block.Fields), hasOwnPage)
	fmt.Fprintf(&ref.index, "| [%s](fields/%[1]s.md) | %s |\n", name, quoted(names(here), ", "))
	for _, f := range block.Fields {
		if hasOwnPage(f) {
			ref.page(f.Name, meaning.Join(path, f.Name), *f, f.Description)
		}
	}
}

// body describes a block's children in a table, and then each block among them.
func body(out *strings.Builder, block *meaning.Row, path string) {
	out.WriteString("\n| Attribute | API | Type | Allowed | Absent | Removal | Change | Meaning |\n|---|---|---|---|---|---|---|---|\n")
	for _, f := range block.Fields {
		out.WriteString(tableLine(f, meaning.Join(path, f.Name)))
	}
	if lines := notes(block); lines != nil {
		out.WriteString("\n- " + strings.Join(lines, "\n- ") + "\n")
	}
	for _, f := range block.Fields {
		if at := meaning.Join(path, f.Name); f.Fields != nil && !hasOwnPage(f) {
			fmt.Fprintf(out, "\n## %s\n\n%s\n", at, f.Description)
			body(out, f, at)
		}
	}
}

func names(rows []*meaning.Row) []string {
	list := make([]string, len(rows))
	for i, row := range rows {
		list[i] = row.Name
	}
	return list
}

func quoted(words []string, separator string) string {
	return "`" + strings.Join(words, "`"+separator+"`") + "`"
}
