package container_test

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// roundTrips is one table of roundtrip_test.go, which explains its columns.
type roundTrips struct {
	// In is where Block sits, by default in a pool resource. The lines run in AlsoIn too.
	In     place
	AlsoIn []place
	// Block and API are the paths that the lines start from, and With is written for each of them.
	Block, API, With string
	Dialect          containertest.Dialect
	Rows             string
}

// place is somewhere that a block can be written.
type place struct {
	name, resourceType, address string
	table                       func() container.Table
	resource                    func(body string) string
	// block is the place's path in the resource, sent its path in the create request, and held its name in the emulator.
	block, sent, held string
}

var (
	pool        = place{"pool", provider.NodePoolType, rig.PoolAddress, container.NodePool, rig.Pool, "", "nodePool", "c/p"}
	cluster     = place{"cluster", provider.ClusterType, rig.ClusterAddress, container.Cluster, rig.Cluster, "", "cluster", "k"}
	defaultPool = place{"default-pool", provider.ClusterType, rig.ClusterAddress, container.Cluster, rig.Cluster, "", "cluster", "k/default-pool"}
	inlinePool  = place{"inline", provider.ClusterType, rig.ClusterAddress, container.Cluster, withInlinePool, "node_pool", "cluster.nodePools.0", "k/inline"}
)

func withInlinePool(body string) string {
	return rig.Cluster(rig.Block("node_pool", "name = \"inline\"\n"+body))
}

// tripCase is one line of a table, in one place. Its values are JSON, and its paths start at the place.
type tripCase struct {
	in                            place
	dialect                       containertest.Dialect
	name, path, api, kind, effect string

	filled, reads, drift             string
	write, writeHeld, zero, zeroHeld string
	removedHeld                      string
	// with maps paths to values. Those of otherwise are written only while the attribute is unset or zero.
	with, otherwise map[string]string
}

func readTables(t *testing.T, tables ...[]roundTrips) (cases []tripCase) {
	t.Helper()
	known := strings.Fields("report attribute API filled reads write drift zero kind effect with")
	for _, table := range slices.Concat(tables...) {
		lines := strings.Split(strings.TrimSpace(table.Rows), "\n")
		columns := strings.Split(strings.ReplaceAll(lines[0], " ", ""), "|")
		for _, line := range lines[1:] {
			cells, row := strings.Split(line, "|"), map[string]string{}
			for i, column := range columns {
				if len(cells) != len(columns) || !slices.Contains(known, column) {
					t.Fatalf("this line does not fit the columns %q, or one of those is misspelt:\n%s", columns, line)
				}
				row[column] = expandLongValues(strings.TrimSpace(cells[i]))
			}
			c := table.read(row)
			if !slices.Contains(strings.Fields("resets keeps replaces needed once"), c.kind) {
				t.Fatalf("this line has an unknown kind:\n%s", line)
			}
			for _, in := range append([]place{table.In}, table.AlsoIn...) {
				if c.in = in; in.name == "" {
					c.in = pool
				}
				c.name = cmp.Or(row["report"], c.in.name+"/"+c.path)
				cases = append(cases, c)
			}
		}
	}
	return cases
}

func (table roundTrips) read(row map[string]string) tripCase {
	with, otherwise, _ := strings.Cut(row["with"], "else ")
	c := tripCase{
		dialect: table.Dialect, effect: row["effect"],
		path: meaning.Join(table.Block, row["attribute"]), api: meaning.Join(table.API, cmp.Or(row["API"], camelCase(row["attribute"]))),
		filled: cell(row["filled"]), reads: cell(row["reads"]), drift: cell(row["drift"]),
		with: table.assignments(table.With + " " + with), otherwise: table.assignments(otherwise),
	}
	write, held, _ := strings.Cut(row["write"], " → ")
	c.write, c.writeHeld = cell(write), cell(cmp.Or(held, objectKey.ReplaceAllStringFunc(write, camelCase)))
	zero, held, _ := strings.Cut(row["zero"], " → ")
	c.zero, c.zeroHeld = cell(zero), cmp.Or(cell(held), c.filled)
	c.kind, held, _ = strings.Cut(row["kind"], " → ")
	c.removedHeld = cmp.Or(cell(held), c.filled)
	return c
}

func (table roundTrips) assignments(text string) map[string]string {
	values := map[string]string{}
	for assignment := range strings.FieldsSeq(text) {
		path, value, _ := strings.Cut(assignment, "=")
		path, absolute := strings.CutPrefix(path, "/")
		if !absolute {
			path = meaning.Join(table.Block, path)
		}
		values[path] = value
	}
	return values
}

// cell returns a value in the spelling that jsontree.Format gives it.
func cell(text string) string {
	switch text {
	case "", "*":
		return text
	case "-":
		return "null"
	default:
		return jsontree.Format(rig.Must(jsontree.Parse([]byte(text))))
	}
}

var (
	longName  = regexp.MustCompile(`\$[A-Za-z]+`)
	wordStart = regexp.MustCompile(`_.`)
	objectKey = regexp.MustCompile(`"\w+":`)
)

func expandLongValues(text string) string {
	return longName.ReplaceAllStringFunc(text, func(name string) string {
		return cmp.Or(expandLongValues(cmp.Or(longValues[name[1:]], featureValues[name[1:]], networkValues[name[1:]])), name)
	})
}

func camelCase(name string) string {
	return wordStart.ReplaceAllStringFunc(name, func(start string) string { return strings.ToUpper(start[1:]) })
}

func splitLast(path string) (parent, name string) {
	dot := strings.LastIndexByte(path, '.')
	return path[:max(dot, 0)], path[dot+1:]
}

// blocks names the rows directly in a pool or its node_config that the case writes.
func (c tripCase) blocks() (names []string) {
	for _, path := range append(slices.Sorted(maps.Keys(c.with)), c.path) {
		name, _, _ := strings.Cut(strings.TrimPrefix(path, "node_config."), ".")
		names = append(names, name)
	}
	return slices.Compact(names)
}

// config writes the attribute with a value or, if that is "", only the blocks around it.
func (c tripCase) config(top *meaning.Row, value string) string {
	values := maps.Clone(c.with)
	if values[c.path] = value; value == "" || value == c.zero {
		maps.Copy(values, c.otherwise)
	}
	body := jsontree.Object{}
	for path, value := range values {
		parent, name := splitLast(path)
		if block := jsontree.Ensure(body, parent); value != "" {
			block[name] = rig.Must(jsontree.Parse([]byte(value)))
		}
	}
	if c.in.block != "" {
		top = top.Fields[top.Index(c.in.block)]
	}
	return c.in.resource(hcl(top, body))
}

func hcl(block *meaning.Row, body jsontree.Node) string {
	var text strings.Builder
	for _, row := range block.Fields {
		value, written := jsontree.Get[jsontree.Object](body, "")[row.Name]
		entries, isList := value.(jsontree.List)
		switch {
		case !written:
		case len(row.Fields) == 0:
			text.WriteString(row.Name + " = " + jsontree.Format(value) + "\n")
		case isList:
			for _, entry := range entries {
				text.WriteString(rig.Block(row.Name, hcl(row, entry)))
			}
		default:
			text.WriteString(rig.Block(row.Name, hcl(row, value)))
		}
	}
	return text.String()
}
