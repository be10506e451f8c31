package check

import (
	"fmt"
	"path"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/tables"
	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

const remedy = `The Google provider before 7.6.0 turned them off whenever kubelet_config left cpu_cfs_quota out.
  Remedy: write cpu_cfs_quota = true in the pool's kubelet_config, and apply. If they should be off, write false.
  Cost: GKE re-creates every node of the pool, as its upgrade settings allow. Containers that use more than
  their CPU limit are throttled from then on, so look at the limits first.
`

// Text renders the report for a terminal, with the findings first.
func (r Report) Text() string {
	var out strings.Builder
	var off, intended, differing, entries []string
	described, compared := 0, 0
	for _, p := range r.Pools {
		name := path.Join(p.Project, p.Location, p.Cluster, p.Name)
		switch p.CPULimits {
		case limitsOff:
			off = append(off, name)
		case limitsOffAsDeclared:
			intended = append(intended, name)
		}
		if p.CPULimits != "" {
			described++
			entries = append(entries, p.entryLines(name)...)
		}
		if p.Address != "" {
			compared++
			name += " (" + p.Address + ")"
		}
		if len(p.Differences) > 0 {
			differing = append(differing, name)
		}
		for _, d := range p.Differences {
			differing = append(differing, "  "+d.String())
		}
	}
	section := func(title string, lines []string) { out.WriteString(textfile.Section(title, lines)) }
	fmt.Fprintf(&out, "Pools: %d. With CPU limits off: %d.\n", described, len(off)+len(intended))
	if section("CPU limits are off", off); len(off) > 0 {
		out.WriteString("\n" + remedy)
	}
	section("CPU limits are off, as declared", intended)
	if section("Not as declared", differing); compared > 0 && len(differing) == 0 {
		fmt.Fprintf(&out, "\nPools compared with the configuration: %d. None differs.\n", compared)
	}
	section("Notes", r.Notes)
	section("Taints and labels", entries)
	return out.String()
}

func (d Difference) String() string {
	declared, held := textfile.Shorten(jsontree.Format(d.Declared)), textfile.Shorten(jsontree.Format(d.Held))
	heading := map[Kind]string{missing: "declared and missing: ", different: "different: ", undeclared: "there and undeclared: "}[d.Kind]
	switch {
	case d.Path == "":
		return heading + "the pool itself"
	case d.Kind == missing:
		return heading + d.Path + " = " + declared
	case d.Kind == undeclared:
		return heading + d.Path + " = " + held
	default:
		return heading + d.Path + " is declared " + declared + ", and GKE has " + held
	}
}

var owners = map[tables.Owner]string{tables.Person: "a person's", tables.GKE: "GKE's", tables.Either: "likely GKE's"}

func (p Pool) entryLines(name string) []string {
	lines := []string{name}
	for i, list := range [][]Entry{p.Taints, p.Labels, p.ResourceLabels} {
		for _, e := range list {
			text := e.Key + "=" + e.Value + strings.TrimSuffix(":"+e.Effect, ":")
			lines = append(lines, fmt.Sprintf("  %-14s  %-12s  %s", []string{"taint", "label", "resource label"}[i], owners[e.Owner], text))
		}
	}
	if len(lines) == 1 {
		lines = append(lines, "  none")
	}
	return lines
}
