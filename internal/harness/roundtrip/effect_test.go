package roundtrip

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func tree(text string) jsontree.Node { return rig.Must(jsontree.Parse([]byte(text))) }

func TestEffectsOfRequests(t *testing.T) {
	before := map[string]jsontree.Node{
		"c": tree(`{}`), "auto": tree(`{"autopilot": {"enabled": true}}`), "c/p": tree(`{}`),
		"c/fast": tree(`{"networkConfig": {"networkPerformanceConfig": {"totalEgressBandwidthTier": "TIER_1"}}}`),
	}
	tier := func(name string) string {
		return `{"nodeNetworkConfig": {"networkPerformanceConfig": {"totalEgressBandwidthTier": "` + name + `"}}}`
	}
	const port = `{"update": {"desiredNodePoolAutoConfigKubeletConfig": {}}}`
	for _, c := range []struct{ request, body, want string }{
		{"PUT c/nodePools/p", `{"etag": "e", "tags": {}, "diskType": "a", "gvnic": {}}`, "[c/p: re-creates nodes (diskType, gvnic) c/p: in place (tags)]"},
		{"PUT c/nodePools/p", `{"loggingConfig": {}}`, "[c/p: may re-create nodes (loggingConfig)]"},
		{"PUT c/nodePools/p", `{"locations": ["a"]}`, "[c/p: adds or removes nodes (locations)]"},
		{"PUT c/nodePools/p", tier("TIER_1"), "[c/p: re-creates nodes (nodeNetworkConfig)]"},
		{"PUT c/nodePools/fast", tier("TIER_UNSPECIFIED"), "[c/fast: re-creates nodes (nodeNetworkConfig)]"},
		{"PUT c/nodePools/fast", tier("TIER_1"), "[c/fast: may re-create nodes (nodeNetworkConfig)]"},
		{"POST c/nodePools/p:setManagement", `{"management": {}}`, "[c/p: in place (management)]"},
		{"PUT c", `{"update": {"desiredNodePoolId": "p", "desiredImageType": "a"}}`, "[c/p: re-creates nodes (desiredImageType)]"},
		{"PUT auto", port, "[auto: re-creates nodes (desiredNodePoolAutoConfigKubeletConfig)]"},
		{"PUT c", port, "[c: may re-create nodes (desiredNodePoolAutoConfigKubeletConfig)]"},
		{"POST c:setResourceLabels", `{"resourceLabels": {}, "labelFingerprint": "f"}`, "[c: in place (resourceLabels)]"},
		{"PUT c", `{"update": {"desiredMasterVersion": "1"}}`, "[c: restarts the control plane (desiredMasterVersion)]"},
		{"PUT c", `{"update": {"desiredAddonsConfig": {"httpLoadBalancing": {}}}}`, "[c: in place (desiredAddonsConfig)]"},
		{"PUT c", `{"update": {"desiredAddonsConfig": {"dnsCacheConfig": {}}}}`, "[c: re-creates nodes (desiredAddonsConfig)]"},
		{"PUT c", `{"update": {"desiredNovelty": 1}}`, "[c: may re-create nodes (desiredNovelty)]"},
		{"DELETE c", `null`, "[c: deletes the cluster and all its pools]"},
		{"DELETE c/nodePools/default-pool", `null`, "[]"},
		{"POST c/nodePools", `{"nodePool": {"name": "p"}}`, "[]"},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		request := Request{Method: method, Path: "/v1/projects/example.com:p/locations/l/clusters/" + path, Body: tree(c.body)}
		if diff := cmp.Diff(c.want, fmt.Sprint(Effects(before, nil, []Request{request}))); diff != "" {
			t.Errorf("%s %s (-want +got):\n%s", c.request, c.body, diff)
		}
		if request.refused = true; len(Effects(before, nil, []Request{request})) > 0 {
			t.Errorf("%s %s has an effect though it was refused", c.request, c.body)
		}
	}
}

func TestDocumentedFieldsAreTheAPIs(t *testing.T) {
	var names []string
	for _, request := range []any{
		beta.UpdateNodePoolRequest{}, beta.ClusterUpdate{}, beta.SetNodePoolAutoscalingRequest{}, beta.SetNodePoolManagementRequest{}, beta.SetNodePoolSizeRequest{},
	} {
		for field := range reflect.TypeOf(request).Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	seen := map[string]bool{}
	for _, fields := range documented {
		for _, field := range fields {
			if !slices.Contains(names, field) || seen[field] {
				t.Errorf("%s is in no request, or is listed twice", field)
			}
			seen[field] = true
		}
	}
}

func TestAListThatBecomesUnknownIsOneChange(t *testing.T) {
	got := differences(tree(`{"a": [{"b": [{"k": "x", "v": "y"}], "c": 1}]}`), tree(`{"a": [{"b": "(known after apply)", "c": 2}]}`))
	if diff := cmp.Diff(`[a.0.b: [{"k":"x","v":"y"}] -> "(known after apply)" a.0.c: 1 -> 2]`, fmt.Sprint(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
