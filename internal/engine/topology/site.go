package topology

import (
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Site is one occurrence of a section in a resource, such as the node_config
// of the third inline pool, together with what the user asks of it.
type Site struct {
	*Section
	meaning.Change
	// Path leads to the site's attributes in Terraform: "node_pool.2.node_config.0".
	Path string
	// ID names the site wherever its pool moves: "node_pool[web].node_config".
	ID string
	// InPool means that the site is part of a cluster's pool, which Pool names.
	InPool bool
	Pool   string
	// API is the JSON path of the site's message, from its pool or cluster.
	API string
}

// Child returns the site of child i, which is a section other than a list of pools.
func (s Site) Child(i int) Site {
	row := s.Row.Fields[i]
	child := s
	child.Section, child.Change = s.Sections[i], s.At(i)
	child.Path, child.ID, child.API = meaning.Join(s.Path, row.Name+".0"), meaning.Join(s.ID, row.Name), meaning.Join(s.API, row.API)
	if child.Role == DefaultPool {
		child.InPool, child.Pool, child.API = true, DefaultPoolName, "config"
	}
	return child
}

// Pools returns a site for each planned pool of child i, which is a list of pools.
func (s Site) Pools(i int) []Site {
	list := s.At(i)
	sites := make([]Site, len(list.Planned.Items))
	for j := range sites {
		sites[j] = s.Sections[i].PoolSite(j, s.Row.Fields[i].Identity(list.Planned.At(j)), list.At(j))
	}
	return sites
}

// PoolSite returns the site of the pool at position j of a list of pools.
func (s *Section) PoolSite(j int, name string, c meaning.Change) Site {
	return Site{Section: s, Change: c, Path: s.Row.Name + "." + strconv.Itoa(j), ID: PoolID(name), InPool: true, Pool: name}
}

// PoolID returns the ID of an inline pool's site.
func PoolID(name string) string { return PoolsAttribute + "[" + name + "]" }

var position = regexp.MustCompile(`\.([0-9]+)`)

// MountID returns the ID of the provider's block in which a table sits: "spec[0]" for "spec.0".
func MountID(path string) string { return position.ReplaceAllString(path, "[$1]") }

// IDOf returns the ID of the row that the prior state has at a Terraform path.
func IDOf(path string, stored func(path string) (string, bool)) string {
	steps := strings.Split(path, ".")
	var names []string
	for i := 0; i < len(steps); i += 2 {
		names = append(names, steps[i])
	}
	if len(steps) > 1 && steps[0] == PoolsAttribute {
		name, _ := stored(PoolsAttribute + "." + steps[1] + ".name")
		names[0] = PoolID(name)
	}
	return strings.Join(names, ".")
}

// All yields the site and every planned site below it, outer ones first.
func (s Site) All() iter.Seq[Site] {
	return func(yield func(Site) bool) { s.walk(yield) }
}

func (s Site) walk(yield func(Site) bool) bool {
	more := yield(s)
	for i, section := range s.Sections {
		switch {
		case section.ListsPools():
			for _, pool := range s.Pools(i) {
				more = more && pool.walk(yield)
			}
		case section != nil && s.Planned.At(i).State == meaning.Known:
			more = more && s.Child(i).walk(yield)
		}
	}
	return more
}

// Rows yields the children that are not sections, as they are in a place.
func (s *Section) Rows(where meaning.Where) iter.Seq2[int, *meaning.Row] {
	return func(yield func(int, *meaning.Row) bool) {
		for i, row := range s.Row.Fields {
			if !s.IsSection(i) && !yield(i, row.In(where)) {
				return
			}
		}
	}
}
