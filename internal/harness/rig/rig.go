// Package rig sets up the reference provider and an emulator for this module's tests.
package rig

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// Main runs a package's tests without the SDK's chatter on the standard logger.
func Main(m *testing.M) {
	log.SetOutput(io.Discard)
	// The SDK makes much garbage on a small heap, so the default setting collects all the time.
	debug.SetGCPercent(800)
	os.Exit(m.Run())
}

// T is what testing.T and testing.B have in common.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
	Context() context.Context
}

// Check fails the test on an error.
func Check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Must returns v, for set-up that cannot fail unless the test is wrong.
func Must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

// Rig is a workspace whose provider talks to an emulator. That starts with an
// empty cluster named "c".
type Rig struct {
	*driver.Workspace
	GKE *containertest.Server

	t T
}

// New returns a rig on the reference provider.
func New(t T, dialects ...containertest.Dialect) *Rig {
	t.Helper()
	return For(t, Must(provider.New()), dialects...)
}

// For returns a rig on any provider.
func For(t T, server tfprotov5.ProviderServer, dialects ...containertest.Dialect) *Rig {
	t.Helper()
	r := &Rig{driver.NewWorkspace(Must(driver.Open(t.Context(), server))), Must(containertest.NewServer(dialects...)), t}
	t.Cleanup(r.GKE.Close)
	Check(t, r.GKE.Seed([]byte(`{"name": "c"}`)))
	r.Configure(r.GKE.Endpoint, true)
	return r
}

// With returns a rig on the same emulator, for another test and workspace.
func (r *Rig) With(t T, w *driver.Workspace) *Rig { return &Rig{w, r.GKE, t} }

// Configure sets the provider's arguments anew.
func (r *Rig) Configure(endpoint string, resetOnRemoval bool) {
	r.t.Helper()
	Check(r.t, r.Provider.Configure(r.t.Context(), r.Provider.Schema.Object(map[string]cty.Value{
		"project": cty.StringVal("p"), "access_token": cty.StringVal("none"),
		"container_custom_endpoint": cty.StringVal(endpoint), "reset_on_removal": cty.BoolVal(resetOnRemoval),
		"compute_custom_endpoint": cty.StringVal(strings.TrimSuffix(endpoint, "v1/") + "compute/v1/"),
	})))
}

// TryPlan plans a configuration.
func (r *Rig) TryPlan(config string) (*driver.Plan, error) {
	r.t.Helper()
	module, err := tfconfig.Parse("main.tf", []byte(config))
	Check(r.t, err)
	plan, err := r.Plan(r.t.Context(), module)
	for _, skipped := range plan.Skipped {
		err = errors.Join(err, skipped)
	}
	return plan, err
}

// Pending plans a configuration and describes what would change.
func (r *Rig) Pending(config string) []string {
	r.t.Helper()
	plan, err := r.TryPlan(config)
	Check(r.t, err)
	var pending []string
	for _, c := range plan.Pending() {
		pending = append(pending, string(c.Action)+" "+c.Address)
		for _, d := range inspect.Differences(inspect.Tree(c.Prior), inspect.Tree(c.Planned)) {
			pending = append(pending, d.String())
		}
	}
	return pending
}

// Converge applies a configuration and requires the next plan to be empty.
// It returns the plan and the bodies of the writes, without etags.
func (r *Rig) Converge(config string) (*driver.Plan, []jsontree.Node) {
	r.t.Helper()
	plan, err := r.TryPlan(config)
	Check(r.t, err)
	Check(r.t, r.Apply(r.t.Context(), plan))
	if pending := r.Pending(config); pending != nil {
		r.t.Fatalf("the next plan is not empty: %q\n%s", pending, config)
	}
	return plan, r.Sent()
}

// Sent takes the bodies of the emulator's writes, without etags.
func (r *Rig) Sent() []jsontree.Node {
	var bodies []jsontree.Node
	for _, w := range inspect.Writes(r.GKE.Emulator) {
		body, _ := jsontree.Parse(w.Body) // a DELETE has none
		delete(jsontree.Get[jsontree.Object](body, ""), "etag")
		delete(jsontree.Get[jsontree.Object](body, "update"), "etag")
		bodies = append(bodies, body)
	}
	return bodies
}

// Held returns what the emulator holds at a path of a resource, as JSON.
func (r *Rig) Held(resource, path string) string {
	return jsontree.Format(jsontree.At(inspect.Held(r.GKE.Emulator)[resource], path))
}

// Stored returns what the state holds at a path of a resource, as JSON.
func (r *Rig) Stored(address, path string) string {
	return jsontree.Format(jsontree.At(inspect.Tree(r.State[address].Value), path))
}

// The addresses of what Pool and Cluster declare.
const (
	PoolAddress    = provider.NodePoolType + ".p"
	ClusterAddress = provider.ClusterType + ".k"
)

// Pool returns the configuration of a pool named "p" in the cluster "c".
func Pool(body string) string {
	return "resource \"google_container_node_pool\" \"p\" {\nname = \"p\"\ncluster = \"c\"\nlocation = \"us-central1-a\"\n" + body + "\n}\n"
}

// Cluster returns the configuration of a cluster named "k".
func Cluster(body string) string {
	return "resource \"google_container_cluster\" \"k\" {\nname = \"k\"\nlocation = \"us-central1-a\"\n" + body + "\n}\n"
}

// Block nests a body in the blocks of a dotted path.
func Block(path, body string) string {
	for _, name := range slices.Backward(strings.Split(path, ".")) {
		if name != "" {
			body = name + " {\n" + body + "\n}\n"
		}
	}
	return body
}

// Provider returns a new reference provider, as a bridge takes it: without its server.
func Provider() *schema.Provider {
	p := provider.Empty()
	Must(provider.Serve(p))
	return p
}
