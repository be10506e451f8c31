// Package explain says what applying a plan of terraform-provider-google will do
// to each cluster and node pool.
//
// The plan decides what is deleted and replaced, and the rows what an update does.
package explain

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/effect"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/secret"
	"github.com/gkeshim/gkeshim/internal/harness/tables"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// Plan explains the output of `terraform show -json`.
func Plan(text []byte) (Report, error) {
	p, err := parse(text)
	if err != nil {
		return Report{}, err
	}
	x := &explainer{found: map[key]*Change{}, remade: map[subject]bool{}}
	for name, variable := range p.Configuration.Root.Variables {
		if variable.Sensitive {
			x.secrets.AddText(tree(p.Variables[name].Value))
		}
	}
	others := 0
	for _, rc := range p.ResourceChanges {
		idle := slices.Equal(rc.Change.Actions, []string{"no-op"})
		switch {
		case rc.Mode == "data":
		case !isGKE(rc) && !idle:
			others++
		case !idle:
			if err := x.resource(rc); err != nil {
				return Report{}, err
			}
		}
	}
	for _, deferred := range p.Deferred {
		if rc := deferred.Change; isGKE(rc) && rc.Mode != "data" {
			x.add(target{subject{cluster: inspect.Unknown}, rc.Address}, effect.Unknown).note("Terraform has put this resource off until a later plan.")
		}
	}
	for _, lost := range x.lost {
		x.poolOfLostCluster(lost)
	}
	return x.report(others), nil
}

func isGKE(rc resourceChange) bool {
	return rc.Type == provider.ClusterType || rc.Type == provider.NodePoolType
}

// subject is a cluster or, with pool set, one of its pools.
type subject struct{ project, location, cluster, pool string }

// target is a subject, and the address of the resource that changes it.
type target struct {
	subject
	address string
}

func (t target) inline(pool string) target {
	t.pool = cmp.Or(pool, inspect.Unknown)
	return t
}

type key struct {
	target
	kind effect.Kind
}

type explainer struct {
	found   map[key]*Change
	secrets secret.Set
	// remade has the pools that a resource of their own deletes or replaces.
	remade map[subject]bool
	// lost has the pools that go with their cluster and that it does not create again.
	lost []key
}

func (x *explainer) add(t target, kind effect.Kind) *Change {
	k := key{t, kind}
	if x.found[k] == nil {
		x.found[k] = &Change{
			Resource: strings.TrimSuffix(t.cluster+"/"+t.pool, "/"), Address: t.address, Effect: kind, Causes: []Cause{}, Notes: []string{},
		}
	}
	return x.found[k]
}

var clusterID = regexp.MustCompile(`projects/([^/]+)/(?:locations|zones)/([^/]+)/clusters/`)

func targetOf(rc resourceChange, s side) target {
	t := target{subject{s.text("project"), s.text("location"), cmp.Or(s.text("name"), inspect.Unknown), ""}, rc.Address}
	if rc.Type == provider.NodePoolType {
		t.cluster, t.pool = path.Base(cmp.Or(s.text("cluster"), inspect.Unknown)), t.cluster
		if m := clusterID.FindStringSubmatch(s.text("cluster")); m != nil {
			t.project, t.location = m[1], m[2]
		}
	}
	return t
}

func (x *explainer) resource(rc resourceChange) error {
	table, err := tables.Of(rc.Type)
	if err != nil {
		return err
	}
	c := rc.Change
	e := edit{
		row:    table.Top.Row,
		before: side{tree(c.Before), tree(c.BeforeSensitive)},
		after:  side{inspect.WithUnknowns(tree(c.After), tree(c.AfterUnknown)), tree(c.AfterSensitive)},
	}
	e.before.eachSensitive(x.secrets.AddText)
	e.after.eachSensitive(x.secrets.AddText)
	existing, planned := targetOf(rc, e.before), targetOf(rc, e.after)
	switch actions := strings.Join(slices.Sorted(slices.Values(c.Actions)), ","); {
	case actions == "update" && e.before.object() != nil && e.after.object() != nil:
		x.update(existing, e)
	case actions == "create":
		x.create(planned, e.after)
	case actions == "forget", actions == "delete" && isAbandoned(e.before):
		x.add(existing, effect.StateOnly).note(noteAbandoned)
	case actions == "create,forget", actions == "create,delete" && isAbandoned(e.before):
		x.add(existing, effect.StateOnly).note(noteAbandoned)
		x.create(planned, e.after)
	case actions == "delete":
		x.destroy(existing, effect.Deletes, e)
	case actions == "create,delete":
		x.destroy(existing, effect.Replaces, e).replacedFor(rc, e)
	default:
		return fmt.Errorf("%s: the plan's actions %q, or its values, are not of a form that is understood", x.secrets.Text(rc.Address), c.Actions)
	}
	return nil
}
