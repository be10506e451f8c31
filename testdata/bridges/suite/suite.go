// Package suite holds the cases that the reference provider must pass under
// every bridge. Each bridge is a module of its own, beside this package.
package suite

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// Bridge manages one resource of the reference provider.
type Bridge interface {
	// Apply makes one pass towards a configuration, and reports whether it found anything to do.
	Apply(config jsontree.Object) (busy bool, err error)
	// Refresh reads the resource from GKE, if Apply does not.
	Refresh() error
	Destroy() error
}

// Open returns a bridge for a resource type, on an emulator's endpoint.
type Open func(t *testing.T, resourceType, endpoint string) Bridge

type testCase struct {
	name string
	// resource turns a step's body into a configuration.
	resource func(body string) string
	steps    []step
}

type step struct {
	// outside changes GKE before the step.
	outside func(*containertest.Emulator) error
	body    string
	// held is the JSON that GKE must hold afterwards, by "RESOURCE PATH".
	held map[string]string
	// unsent names an API field that no request may contain.
	unsent string
	// refused matches the error of a step that must fail and send nothing.
	refused string
	// recreates marks a step that may send more than Terraform does, because
	// late initialisation has written GKE's choices into the configuration.
	recreates bool
}

// Run runs every case but those of the given names. Beyond what a step asks for, the
// bridge must converge, and must send the requests that Terraform's protocol leads to.
func Run(t *testing.T, open Open, except ...string) {
	for _, c := range cases() {
		if slices.Contains(except, path.Base(c.name)) {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			bridged, terraform := rig.New(t), rig.New(t)
			resourceType, _ := parse(c.resource(""))
			bridge := open(t, resourceType, bridged.GKE.Endpoint)
			for i, s := range c.steps {
				t.Logf("step %d", i+1)
				s.run(t, c.resource(s.body), bridge, bridged, terraform)
			}
			Destroy(t, bridge, bridged)
		})
	}
}

func (s step) run(t *testing.T, source string, bridge Bridge, bridged, terraform *rig.Rig) {
	if s.outside != nil {
		rig.Check(t, s.outside(bridged.GKE.Emulator))
		rig.Check(t, s.outside(terraform.GKE.Emulator))
		rig.Check(t, bridge.Refresh())
	}
	err := Converge(t, bridge, source)
	sent := bridged.Sent()
	if s.refused != "" {
		if err == nil || !regexp.MustCompile(s.refused).MatchString(err.Error()) || sent != nil {
			t.Fatalf("want a refusal that matches %q and no request, got the error %v after %s", s.refused, err, jsontree.Format(sent))
		}
		return
	}
	rig.Check(t, err)

	_, want := terraform.Converge(source)
	if diff := cmp.Diff(jsontree.Leaves(want), jsontree.Leaves(sent)); !s.recreates && (diff != "" || len(want) != len(sent)) {
		t.Errorf("%d requests, and %d under Terraform (-Terraform +bridge):\n%s", len(sent), len(want), diff)
	}
	if text := jsontree.Format(sent); s.unsent != "" && strings.Contains(text, `"`+s.unsent+`"`) {
		t.Errorf("%s was sent: %s", s.unsent, text)
	}
	for where, want := range s.held {
		resource, field, _ := strings.Cut(where, " ")
		if got := bridged.Held(resource, field); got != want {
			t.Errorf("GKE holds %s at %s, want %s", got, where, want)
		}
	}
}

// Converge applies a configuration until the bridge has nothing to do.
func Converge(t *testing.T, bridge Bridge, source string) error {
	t.Helper()
	// Under upjet, one pass writes, one late-initialises and one finds nothing to do.
	for range 3 {
		_, config := parse(source)
		if busy, err := bridge.Apply(config); err != nil || !busy {
			return err
		}
	}
	t.Fatalf("the bridge does not converge on:\n%s", source)
	return nil
}

// Destroy deletes the resource, and requires that only the rig's own cluster is left.
func Destroy(t *testing.T, bridge Bridge, r *rig.Rig) {
	t.Helper()
	rig.Check(t, bridge.Destroy())
	if diff := cmp.Diff([]string{"c"}, r.GKE.Resources()); diff != "" {
		t.Errorf("left after destroying (-want +got):\n%s", diff)
	}
}

// parse returns the type and the attributes of a configuration's one resource.
// Blocks become lists of objects, and what is not written is absent.
func parse(source string) (resourceType string, config jsontree.Object) {
	file, diags := hclsyntax.ParseConfig([]byte(source), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		panic(diags)
	}
	body, _ := file.Body.(*hclsyntax.Body)
	return body.Blocks[0].Labels[0], object(body.Blocks[0].Body)
}

func object(body *hclsyntax.Body) jsontree.Object {
	out := jsontree.Object{}
	for name, attribute := range body.Attributes {
		value, diags := attribute.Expr.Value(nil)
		if diags.HasErrors() {
			panic(diags)
		}
		var node jsontree.Node
		if err := json.Unmarshal(rig.Must(ctyjson.Marshal(value, value.Type())), &node); err != nil {
			panic(err)
		}
		out[name] = node
	}
	for _, block := range body.Blocks {
		out[block.Type] = append(jsontree.Get[jsontree.List](out, block.Type), object(block.Body))
	}
	return out
}

// Arguments returns the provider's arguments for an emulator's endpoint.
func Arguments(endpoint string) jsontree.Object {
	return jsontree.Object{
		"project": "p", "access_token": "none",
		"container_custom_endpoint": endpoint, "compute_custom_endpoint": strings.TrimSuffix(endpoint, "v1/") + "compute/v1/",
	}
}
