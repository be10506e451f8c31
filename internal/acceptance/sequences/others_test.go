package sequences

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// This file has what happens outside an apply: other people's changes, and edits of the state.

func (s *sequence) othersSet(pool, path string, value jsontree.Node) {
	s.t.Logf("someone sets %s of %q to %s", path, pool, jsontree.Format(value))
	rig.Check(s.t, s.GKE.Set(strings.TrimSuffix("k/"+pool, "/"), path, jsontree.Format(value)))
}

// drift changes a group at GKE, to values that GKE would accept.
func (s *sequence) drift(u *unit, g group) {
	if u == nil || u.in(s.network.cluster()) == nil || u.overrides(g[0]) {
		return
	}
	v := s.drawGroup(g)
	if g[0].isTaint() {
		s.othersSetTaints(u.name, jsontree.Get[jsontree.List](toAPI(g[0].Row, v[taintPath]), ""))
		return
	}
	for _, l := range g {
		for _, block := range l.blocks {
			if block.Request.Switch != "" || block.OneOf != "" || block.Name == "swap_config" {
				s.othersSet(u.name, block.api, nil)
			}
		}
	}
	for _, l := range g {
		value := toAPI(l.Row, v[l.path])
		switch {
		case l.Name == "version":
			if value != nil {
				s.othersCall(http.MethodPut, "/"+u.name, jsontree.Object{"nodeVersion": value})
			}
			continue
		case l.Name == "image_type" && u.name != "", l.Name == "machine_type", l.Name == "architecture_taint_behavior", l.parent().Name == "node_image_config":
			// Only a request makes the emulator bring its own taints and image up to date.
			if value != nil {
				body := jsontree.Object{}
				if l.parent().Name == "node_image_config" {
					body["imageType"] = "CUSTOM_CONTAINERD"
				}
				put(body, strings.TrimPrefix(strings.TrimPrefix(l.api, "config."), "nodeImageConfig."), value)
				body["storagePools"] = jsontree.At(u.in(s.network.cluster()), "config.storagePools")
				s.othersCall(http.MethodPut, "/"+u.name, body)
			}
			continue
		case l.Name == "location_policy" && value == "BALANCED" && u.born["node_config.flex_start"] == true:
			value = "ANY"
		}
		// GKE is never without a value that it fills in.
		filled := l.Mode == meaning.Computed && l.Type != meaning.Map && (l.Update != "" || l.Spelling.AliasOf != "")
		if filled && !l.says(value) {
			continue
		}
		if s.othersSet(u.name, l.api, value); value != nil && l.parent().Request.Switch != "" {
			s.othersSet(u.name, "autoscaling.enabled", true)
		}
	}
}

func (s *sequence) othersCall(method, path string, body jsontree.Object) {
	s.t.Logf("someone calls %s nodePools%s %s", method, path, jsontree.Format(body))
	reply := s.network.serve(method, "/v1/"+location+"/clusters/k/nodePools"+path, []byte(jsontree.Format(body)))
	if reply.Code != http.StatusOK {
		s.t.Fatalf("GKE refuses that: %s", reply.Body)
	}
	s.network.settle()
}

// othersSetTaints replaces the taints of a pool that are not GKE's.
func (s *sequence) othersSetTaints(name string, taints jsontree.List) {
	pool := jsontree.At(s.network.pools(), name)
	isGKEs := func(taint jsontree.Node) bool { return s.gkeTaints(pool)[taintID(taint)] != "" }
	own := slices.DeleteFunc(jsontree.Get[jsontree.List](pool, "config.taints"), func(taint jsontree.Node) bool { return !isGKEs(taint) })
	s.othersSet(name, "config.taints", append(slices.DeleteFunc(taints, isGKEs), own...))
}

// othersTaint adds taints to some pools.
func (s *sequence) othersTaint() {
	for _, pool := range s.network.pools() {
		taint := jsontree.Object{"key": "theirs", "value": "1", "effect": "NO_SCHEDULE"}
		if s.chance(2) {
			taint["key"], taint["value"] = "nvidia.com/gpu", "present"
		}
		if s.shape != autopilot && taintsOf(pool)[taintID(taint)] == "" && !s.chance(3) {
			s.othersSetTaints(jsontree.Get[string](pool, "name"), append(jsontree.Get[jsontree.List](pool, "config.taints"), taint))
		}
	}
}

func (s *sequence) othersCreate(name string) {
	config := jsontree.Object{"labels": jsontree.Object{"owner": "them"}, "tags": jsontree.List{"theirs"}}
	if name != "system" && s.chance(s.gpusOneIn) {
		config["accelerators"] = jsontree.List{jsontree.Object{"acceleratorType": "nvidia-l4", "acceleratorCount": 1}}
	}
	s.othersCall(http.MethodPost, "", jsontree.Object{"nodePool": jsontree.Object{"name": name, "config": config}})
	s.forgetPool(name)
	delete(s.units, name)
}

// othersArrive has other people add a pool, often under a name that a block will want, and taints.
func (s *sequence) othersArrive() {
	name := pick(s.dice, "a", "b", "c", "c")
	if s.cluster != nil && s.shape != autopilot && jsontree.At(s.network.pools(), name) == nil && !s.lists(name) {
		s.othersCreate(name)
	}
	if s.chance(2) {
		s.othersTaint()
	}
}

// losePool takes a pool away. A node_config that thereby loses its pool must plan nothing.
func (s *sequence) losePool() {
	pools := s.network.pools()
	if len(pools) == 0 {
		return
	}
	name := jsontree.Get[string](pick(s.dice, pools...), "name")
	switch {
	case name == dependentPool:
	case s.shape == autopilot:
		s.othersSet("", "nodePools", jsontree.List{jsontree.Object{
			"name": "nap-1", "status": "RUNNING", "config": jsontree.Object{"machineType": "e2-standard-8", "diskSizeGb": 250},
			"autoscaling": jsontree.Object{"enabled": true, "autoprovisioned": true, "maxNodeCount": 1000},
		}})
	case name == defaultPool && s.nodeConfig != nil && !s.fromImport && s.chance(2):
		s.removeDefaultPool = true
	default:
		s.t.Logf("someone deletes %q", name)
		rig.Check(s.t, s.GKE.Delete("k/"+name))
	}
	if name == defaultPool && s.nodeConfig != nil {
		s.nodeConfig.idle = true
	}
}

// repairPools stands for GKE bringing up the pools that a fault left in an error state.
func (s *sequence) repairPools() {
	for _, pool := range s.network.pools() {
		if jsontree.At(pool, "status") != "RUNNING" {
			s.othersSet(jsontree.Get[string](pool, "name"), "status", "RUNNING")
		}
	}
}

// lists reports whether the state lists a pool.
func (s *sequence) lists(name string) bool {
	o, ok := s.State[s.address()]
	return ok && (s.cluster == nil || jsontree.At(inspect.Tree(o.Value.GetAttr("node_pool")), name) != nil)
}

// reimport is `terraform state rm` and `terraform import`. Upstream's state also
// lists every pool, but has no record of which are declared.
func (s *sequence) reimport(asUpstream bool) {
	id, config := "p/us-central1-a/k", rig.Cluster(fmt.Sprintf("enable_autopilot = %t", s.shape == autopilot))
	if s.shape == poolResource {
		id, config = id+"/p", s.config()
	}
	clear(s.State)
	plan, err := s.TryPlan(fmt.Sprintf("%simport {\nto = %s\nid = %q\n}\n", config, s.address(), id))
	rig.Check(s.t, err)
	change := plan.Changes[0]
	state, legacy := change.Prior, asUpstream && s.chance(3)
	if asUpstream {
		change.Private = nil
		state = rig.Must(cty.Transform(state, func(path cty.Path, v cty.Value) (cty.Value, error) { return upstreams(path, v, legacy), nil }))
	}
	s.t.Logf("imported; as upstream %t, from before 5.0 %t", asUpstream, legacy)
	s.State[s.address()] = driver.Object{Type: change.Instance.Type, Value: state, Private: change.Private}
	s.imported(asUpstream, legacy)
}

// upstreams returns a part of an imported state as upstream would have it.
// Before 5.0 it had no effective_taints, and listed every taint as declared.
func upstreams(path cty.Path, v cty.Value, legacy bool) cty.Value {
	if v.RawEquals(cty.NullVal(cty.Bool)) && len(path) > 1 {
		return cty.False
	} else if len(path) == 0 || v.IsNull() {
		return v
	}
	if legacy && v.Type().IsObjectType() && v.Type().HasAttribute("effective_taints") {
		attributes := v.AsValueMap()
		attributes["taint"], attributes["effective_taints"] = attributes["effective_taints"], cty.ListValEmpty(attributes["taint"].Type().ElementType())
		return cty.ObjectVal(attributes)
	}
	switch step, _ := path[len(path)-1].(cty.GetAttrStep); step.Name {
	case "written", "undeclared", "default_pool_status", "autopilot_general_profile", "container_log_monitor_interval":
		return cty.NullVal(v.Type())
	default:
		return v
	}
}
