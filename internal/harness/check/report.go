package check

import (
	"slices"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/secret"
	"github.com/gkeshim/gkeshim/internal/harness/tables"
)

// Report is the output of `gkeshim check --json`. Its field names are a promise.
type Report struct {
	Pools []Pool `json:"pools"`
	// Notes say what was not compared.
	Notes []string `json:"notes"`
}

// Pool is a described pool, or a declared one that its cluster lacks.
type Pool struct {
	Project  string `json:"project"`
	Location string `json:"location"`
	Cluster  string `json:"cluster"`
	Name     string `json:"name"`
	// Address is that of the resource which declares the pool, if one does.
	Address        string       `json:"address"`
	CPULimits      Limits       `json:"cpu_limits"`
	Taints         []Entry      `json:"taints"`
	Labels         []Entry      `json:"labels"`
	ResourceLabels []Entry      `json:"resource_labels"`
	Differences    []Difference `json:"differences"`
}

// Limits says whether a pool enforces CPU limits. It is empty for one that does not exist.
type Limits string

const (
	limitsOn            Limits = "on"
	limitsOff           Limits = "off"
	limitsOffAsDeclared Limits = "off-as-declared"
)

// Entry is a taint or a label.
type Entry struct {
	Key    string       `json:"key"`
	Value  string       `json:"value"`
	Effect string       `json:"effect,omitempty"`
	Owner  tables.Owner `json:"owner"`
}

// Difference is one way in which a pool is not as declared. Without a path, it is about the pool itself.
type Difference struct {
	Kind     Kind          `json:"kind"`
	Path     string        `json:"path"`
	Declared jsontree.Node `json:"declared"`
	Held     jsontree.Node `json:"held"`
}

// Kind says which side has a value.
type Kind string

const (
	missing    Kind = "missing"
	different  Kind = "different"
	undeclared Kind = "undeclared"
)

func differ(path string, declared, held jsontree.Node) Difference {
	if held == nil {
		return Difference{missing, path, declared, nil}
	}
	return Difference{different, path, declared, held}
}

// HasFindings reports whether some pool needs attention.
func (r Report) HasFindings() bool {
	return slices.ContainsFunc(r.Pools, func(p Pool) bool { return p.CPULimits == limitsOff || len(p.Differences) > 0 })
}

func (r Report) hide(secrets *secret.Set) {
	var texts []*string
	for i := range r.Notes {
		texts = append(texts, &r.Notes[i])
	}
	for i := range r.Pools {
		p := &r.Pools[i]
		texts = append(texts, &p.Project, &p.Location, &p.Cluster, &p.Name, &p.Address)
		for _, list := range [][]Entry{p.Taints, p.Labels, p.ResourceLabels} {
			for j := range list {
				texts = append(texts, &list[j].Key, &list[j].Value)
			}
		}
		for j, d := range p.Differences {
			p.Differences[j] = Difference{d.Kind, secrets.Text(d.Path), secrets.Tree(d.Declared), secrets.Tree(d.Held)}
		}
	}
	for _, text := range texts {
		*text = secrets.Text(*text)
	}
}
