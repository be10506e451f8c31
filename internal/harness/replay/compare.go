package replay

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// Difference is one place where the emulator does not answer as GKE did.
type Difference struct {
	// Exchange counts from 1, and is the first that shows the difference.
	Exchange int    `json:"exchange"`
	Resource string `json:"resource"`
	// Path is a field's, and the values are then JSON. Without one, they are the call's outcome.
	Path     string `json:"path"`
	GKE      string `json:"gke"`
	Emulator string `json:"emulator"`
}

var (
	// volatile fields change by themselves, or repeat others.
	volatile = regexp.MustCompile(`(^|\.)(etag|selfLink|id|createTime|status|statusMessage|conditions|currentNodeCount|instanceGroupUrls|` +
		`labelFingerprint|resourceVersion|updateInfo|kubeletCertInfo|cl\w+Certificate|clientKey|\w*Utilization|upgradeOptions)(\.|$)|^nodeConfig$`)
	// chosen fields have values that GKE or the emulator makes up, unless a request gave them.
	chosen = regexp.MustCompile(`(?i)(version|endpoint|cidr|cidrBlock|rangeName|podRange|locations|\.image|Time|network|membership|Generation|workloadPool|\.uid)$`)
)

// resources compares two replies to a read, pool by pool.
func (r *run) resources(d Difference, at route, recorded, emulated jsontree.Node) {
	if at.pool != "" {
		r.fields(d, recorded, emulated)
		return
	}
	pools := map[string][2]jsontree.Node{}
	for side, reply := range []jsontree.Node{recorded, emulated} {
		for _, pool := range jsontree.Get[jsontree.List](reply, "nodePools") {
			pair := pools[jsontree.Get[string](pool, "name")]
			pair[side] = pool
			pools[jsontree.Get[string](pool, "name")] = pair
		}
	}
	withoutPools := func(reply jsontree.Node) jsontree.Node {
		cluster := maps.Clone(jsontree.Get[jsontree.Object](reply, ""))
		delete(cluster, "nodePools")
		return cluster
	}
	r.fields(d, withoutPools(recorded), withoutPools(emulated))
	for _, name := range slices.Sorted(maps.Keys(pools)) {
		pair := pools[name]
		switch d.Resource = at.cluster + "/" + name; {
		case pair[0] != nil && pair[1] != nil:
			r.fields(d, pair[0], pair[1])
		case !jsontree.Get[bool](pair[0], "autoscaling.autoprovisioned") && !jsontree.Get[bool](recorded, "autopilot.enabled"):
			// GKE makes and deletes those pools as workloads come and go.
			r.fields(d, jsontree.Object{"name": jsontree.At(pair[0], "name")}, jsontree.Object{"name": jsontree.At(pair[1], "name")})
		}
	}
}

// fields compares two values at d's path, and what is under them.
func (r *run) fields(d Difference, recorded, emulated jsontree.Node) {
	if reflect.DeepEqual(recorded, emulated) || volatile.MatchString(d.Path) {
		return
	}
	theirs, ours := children(recorded), children(emulated)
	keys := maps.Clone(theirs)
	maps.Copy(keys, ours)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		inner := d
		inner.Path = strings.TrimPrefix(d.Path+"."+key, ".")
		r.fields(inner, theirs[key], ours[key])
	}
	if len(keys) > 0 || d.Path == "" || r.isExcused(d.Path, texts(recorded), texts(emulated)) {
		return
	}
	d.GKE, d.Emulator = jsontree.Format(recorded), jsontree.Format(emulated)
	if !r.seen[d.anywhere()] {
		r.seen[d.anywhere()], r.found = true, append(r.found, d)
	}
}

// anywhere is the difference without the exchange that shows it.
func (d Difference) anywhere() Difference {
	d.Exchange = 0
	return d
}

// children returns the fields of a message, or the messages of a list by position.
func children(n jsontree.Node) jsontree.Object {
	if object := jsontree.Get[jsontree.Object](n, ""); object != nil {
		return object
	}
	messages := jsontree.Object{}
	for i, item := range jsontree.Get[jsontree.List](n, "") {
		if _, isMessage := item.(jsontree.Object); isMessage {
			messages[strconv.Itoa(i)] = item
		}
	}
	return messages
}

func (r *run) isExcused(path string, theirs, ours []string) bool {
	if strings.HasSuffix(path, "enableComponents") { // GKE's order varies.
		return slices.Equal(slices.Sorted(slices.Values(theirs)), slices.Sorted(slices.Values(ours)))
	}
	if !chosen.MatchString(path) || len(theirs) == 0 || len(ours) == 0 {
		return false
	}
	if len(theirs) == 1 && !r.written[theirs[0]] {
		r.counterparts[theirs[0]] = ours[0]
	}
	return !r.written[theirs[0]] || !r.written[ours[0]]
}

// texts returns a string, or those of a list.
func texts(n jsontree.Node) (all []string) {
	for _, item := range append(jsontree.List{n}, jsontree.Get[jsontree.List](n, "")...) {
		if text, ok := item.(string); ok {
			all = append(all, text)
		}
	}
	return all
}

func (d Difference) String() string {
	return fmt.Sprintf("call %d, %s: GKE %s, the emulator %s", d.Exchange, strings.TrimSpace(d.Resource+" "+d.Path), d.GKE, d.Emulator)
}
