// Package adopted is the worked example of docs/migrating.md: a small provider
// with the habits of terraform-provider-google, after it has adopted the library.
// It has no credentials, so it is just enough for the emulator.
//
// gkeshim.go has what the adoption added, and each other line that it touched
// names its step of the guide. byname.go is the guide's second part.
package adopted

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"

	"github.com/gkeshim/gkeshim/container"
)

const (
	clusterType = "example_cluster"
	poolType    = "example_node_pool"
	byNameType  = "example_cluster_by_name"
)

// Provider returns a new instance of the provider.
func Provider() *schema.Provider {
	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"project":                   {Type: schema.TypeString, Required: true},
			"container_custom_endpoint": {Type: schema.TypeString, Required: true},
			"reset_on_removal":          {Type: schema.TypeBool, Optional: true}, // Step 7.
		},
		ResourcesMap:         map[string]*schema.Resource{clusterType: clusterResource(), poolType: poolResource(), byNameType: byNameResource()},
		DataSourcesMap:       map[string]*schema.Resource{clusterType: clusterDataSource()},
		ConfigureContextFunc: configure,
	}
}

// config is what the callbacks get as their meta.
type config struct {
	// ctx stands in for the context that the callbacks do not have.
	ctx            context.Context
	client         *http.Client
	api            *gke.Service
	project        string
	resetOnRemoval bool
}

func configure(ctx context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
	c := &config{
		ctx:            context.WithoutCancel(ctx),
		client:         &http.Client{Transport: container.Transport(nil)}, // Step 2.
		project:        get[string](d, "project"),
		resetOnRemoval: get[bool](d, "reset_on_removal"),
	}
	var err error
	c.api, err = gke.NewService(c.ctx, option.WithHTTPClient(c.client),
		option.WithEndpoint(strings.TrimSuffix(get[string](d, "container_custom_endpoint"), "v1/")))
	return c, diag.FromErr(err)
}

// callback gives a function its config.
func callback(f func(*schema.ResourceData, *config) error) func(*schema.ResourceData, any) error {
	return func(d *schema.ResourceData, meta any) error {
		c, ok := meta.(*config)
		if !ok {
			return errors.New("the provider is not configured")
		}
		return f(d, c)
	}
}

func get[T any](d *schema.ResourceData, path string) T {
	value, _ := d.Get(path).(T)
	return value
}

func (c *config) location(d *schema.ResourceData) string {
	return "projects/" + c.project + "/locations/" + get[string](d, "location")
}

// billed puts the provider's own header on a call of the generated client.
func billed[Call interface{ Header() http.Header }](c *config, call Call) Call {
	call.Header().Set("X-Goog-User-Project", c.project)
	return call
}

// write makes a call of the generated client and waits for its operation.
func (c *config) write(d *schema.ResourceData, do func(...googleapi.CallOption) (*gke.Operation, error)) error {
	op, err := do()
	if err != nil {
		return err
	}
	return c.wait(d, op)
}

// wait is the provider's own waiter.
func (c *config) wait(d *schema.ResourceData, op *gke.Operation) (err error) {
	for deadline := time.Now().Add(d.Timeout(schema.TimeoutDefault)); op.Status != "DONE"; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return errors.New("timed out waiting for " + op.Name)
		}
		if op, err = billed(c, c.api.Projects.Locations.Operations.Get(c.location(d)+"/operations/"+op.Name)).Do(); err != nil {
			return err
		}
	}
	if op.Error != nil {
		return errors.New(op.Error.Message)
	}
	return nil
}

// locks has a mutex for each cluster, which its pools share.
var locks sync.Map

func lock(id string) (unlock func()) {
	cluster, _, _ := strings.Cut(id, "/nodePools/")
	stored, _ := locks.LoadOrStore(cluster, new(sync.Mutex))
	mutex, _ := stored.(*sync.Mutex)
	mutex.Lock()
	return mutex.Unlock
}

// dropIfGone takes a resource out of the state on a 404, and returns any other error.
func dropIfGone(d *schema.ResourceData, err error) error {
	if refusal, ok := errors.AsType[*googleapi.Error](err); ok && refusal.Code == http.StatusNotFound {
		d.SetId("")
		return nil
	}
	return err
}

func setAll(d *schema.ResourceData, attributes map[string]any) (err error) {
	for name, value := range attributes {
		err = errors.Join(err, d.Set(name, value))
	}
	return err
}
