package roundtrip

import (
	"cmp"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/effect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/tables"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// What a step does to running nodes is read from its requests, not from its
// plan. It then holds for whatever the provider sends, and for inline
// pools, whose plan is by position.

// documented has the fields of a pool's requests of which GKE's documentation says what
// they do to nodes. A cluster's go by its rows. Any other field may re-create nodes.
var documented = map[effect.Kind][]string{
	effect.Recreates: {
		"bootDisk", "confidentialNodes", "containerdConfig", "diskSizeGb", "diskType", "gcfsConfig", "gvnic", "image", "imageProject",
		"imageType", "kubeletConfig", "linuxNodeConfig", "machineType", "nodeVersion", "resourceLabels", "storagePools",
		"desiredImage", "desiredImageProject", "desiredImageType", "desiredNodeVersion",
	},
	effect.Resizes: {"locations", "nodeCount", "desiredLocations"},
	effect.InPlace: {
		"autoscaling", "labels", "management", "resourceManagerTags", "tags", "taintConfig", "taints", "upgradeSettings",
		"desiredNodePoolAutoscaling",
	},
}

// addressing has the request fields that say where and how a change is made.
var addressing = []string{"name", "projectId", "zone", "clusterId", "nodePoolId", "desiredNodePoolId", "etag", "labelFingerprint", "nodeConfigUpdateMode"}

// kindOf judges one field of a request, given the resource as GKE held it before the step.
func kindOf(resource, field string, body, held jsontree.Node) effect.Kind {
	const bandwidth = "networkPerformanceConfig.totalEgressBandwidthTier"
	tier := func(of jsontree.Node, network string) string {
		return strings.TrimSuffix(jsontree.Get[string](of, network+"."+bandwidth), "TIER_UNSPECIFIED")
	}
	switch {
	case field == "desiredNodePoolAutoConfigKubeletConfig" && !jsontree.Get[bool](held, "autopilot.enabled"):
		return effect.MayRecreate
	case field == "nodeNetworkConfig" && jsontree.At(body, field+"."+bandwidth) != nil && tier(body, field) != tier(held, "networkConfig"):
		return effect.Recreates
	}
	if kind, known := tables.ClusterRequestEffect(field, body); known && !strings.Contains(resource, "/") {
		return kind
	}
	for kind, fields := range documented {
		if slices.Contains(fields, field) {
			return kind
		}
	}
	return effect.MayRecreate
}

// Effects lists, worst first, what a step does to the clusters and pools that GKE held before it.
func Effects(before map[string]jsontree.Node, changes []driver.Change, requests []Request) []Effect {
	type key struct {
		resource string
		kind     effect.Kind
	}
	causes := map[key][]string{}
	// A replacement counts even if the apply stopped before it.
	for _, c := range changes {
		if c.Action == driver.Replace {
			causes[key{resourceOf(c), effect.Replaces}] = c.Forced
		}
	}
	for _, r := range requests {
		resource, body := r.target()
		switch deleted := (key{resource, effect.Deletes}); {
		case r.refused:
		case r.Method == http.MethodDelete:
			causes[deleted] = nil
		case r.creates():
			_, wasDeleted := causes[deleted]
			if _, planned := causes[key{resource, effect.Replaces}]; wasDeleted && !planned {
				causes[key{resource, effect.Replaces}] = nil
			}
		default:
			for field := range body {
				if !slices.Contains(addressing, field) {
					k := key{resource, kindOf(resource, field, body, before[resource])}
					causes[k] = append(causes[k], field)
				}
			}
		}
	}
	list := []Effect{}
	for k := range causes {
		cluster, _, isPool := strings.Cut(k.resource, "/")
		_, replaced := causes[key{k.resource, effect.Replaces}]
		_, clusterReplaced := causes[key{cluster, effect.Replaces}]
		if before[k.resource] != nil && (k.kind == effect.Replaces || !replaced) && (!isPool || !clusterReplaced) {
			list = append(list, Effect{k.resource, k.kind, append([]string{}, slices.Compact(slices.Sorted(slices.Values(causes[k])))...)})
		}
	}
	slices.SortFunc(list, worseFirst)
	return list
}

func worseFirst(a, b Effect) int {
	return cmp.Or(effect.Compare(a.Kind, b.Kind), cmp.Compare(a.Resource, b.Resource))
}

// resourceOf returns "CLUSTER" or "CLUSTER/POOL" for what a change starts from.
func resourceOf(c driver.Change) string {
	name := asText(c.Prior.GetAttr("name"))
	if c.Instance.Type != provider.NodePoolType {
		return name
	}
	return path.Base(asText(c.Prior.GetAttr("cluster"))) + "/" + name
}

var routed = regexp.MustCompile(`/locations/[^/]+/([^:]*)`)

// route returns the steps of the request's path between its location and its verb, such as clusters, c and nodePools.
func (r Request) route() []string {
	if match := routed.FindStringSubmatch(r.Path); match != nil {
		return strings.Split(match[1], "/")
	}
	return nil
}

// creates reports whether the request is for a collection.
func (r Request) creates() bool { return len(r.route())%2 == 1 }

// target returns the "CLUSTER" or "CLUSTER/POOL" that the request is for, and the fields that it changes.
func (r Request) target() (resource string, fields jsontree.Object) {
	var names []string
	for pair := range slices.Chunk(r.route(), 2) {
		names = append(names, pair[1:]...)
	}
	fields = jsontree.Get[jsontree.Object](r.Body, "")
	if update := jsontree.Get[jsontree.Object](fields, "update"); update != nil {
		fields = update
	}
	for _, at := range []string{"cluster.name", "nodePool.name", "desiredNodePoolId"} {
		if name := jsontree.Get[string](fields, at); name != "" {
			names = append(names, name)
		}
	}
	return strings.Join(names, "/"), fields
}

func (e Effect) String() string {
	text := e.Resource + ": " + e.Kind.Phrase()
	switch {
	case e.Kind == effect.Unknown:
		text += ", as what was not run has changed"
	case e.Kind != effect.Deletes && e.Kind != effect.Replaces:
	case strings.Contains(e.Resource, "/"):
		text += " the pool"
	default:
		text += " the cluster and all its pools"
	}
	if len(e.Causes) > 0 {
		text += " (" + strings.Join(e.Causes, ", ") + ")"
	}
	return text
}
