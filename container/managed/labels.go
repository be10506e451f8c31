package managed

import (
	"context"
	"encoding/json"
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// This file adds a provider's default labels to those that the row resource_labels has.

const (
	ownLabels     = "resource_labels"
	managedLabels = "terraform_labels"
	// attribution is the label that terraform-provider-google gives what it creates.
	attribution = "goog-terraform-provisioned"
)

type labels = map[string]string

func managedLabelsAttribute() *schema.Schema {
	return &schema.Schema{
		Type: schema.TypeMap, Computed: true, Elem: &schema.Schema{Type: schema.TypeString},
		Description: "The labels that Terraform manages: resource_labels, and the provider's default ones.",
	}
}

// changer is a schema.ResourceData or a schema.ResourceDiff.
type changer interface {
	getter
	GetChange(key string) (before, after any)
}

// hasLabels is false for a provider that keeps its own code for labels, whatever its attributes are called.
func (r Resource[T]) hasLabels() bool {
	table, err := topology.Of(r.Table)
	return err == nil && !r.isPool() && table.Top.Row.Index(ownLabels) >= 0
}

// labelChange returns a map attribute as the state and the plan have it.
func labelChange(d changer, name string) (before, after labels) {
	convert := func(value any) labels {
		entries, _ := value.(map[string]any)
		all := make(labels, len(entries))
		for key, entry := range entries {
			all[key], _ = entry.(string)
		}
		return all
	}
	from, to := d.GetChange(name)
	return convert(from), convert(to)
}

// wantedLabels returns what terraform_labels is to be.
func (c Client) wantedLabels(d changer) labels {
	stored, _ := labelChange(d, managedLabels)
	wasOwn, own := labelChange(d, ownLabels)
	wanted := cloneOrMake(c.DefaultLabels)
	if _, written := wasOwn[attribution]; stored[attribution] != "" && !written {
		wanted[attribution] = stored[attribution]
	}
	maps.Copy(wanted, own)
	return wanted
}

func (c Client) planLabels(d *schema.ResourceDiff) error {
	if !attribute(d.GetRawConfig(), ownLabels).IsWhollyKnown() {
		return d.SetNewComputed(managedLabels)
	}
	// State from before upstream 5.0 has only the cluster's own labels.
	stored, _ := labelChange(d, managedLabels)
	wasOwn, _ := labelChange(d, ownLabels)
	maps.Copy(stored, wasOwn)
	if wanted := c.wantedLabels(d); d.Id() == "" || !maps.Equal(stored, wanted) {
		return d.SetNew(managedLabels, wanted)
	}
	return d.Clear(managedLabels)
}

// withDefaultLabels returns a cluster's labels with the planned changes to the default ones.
func (c callback) withDefaultLabels(held labels) labels {
	stored, _ := labelChange(c.d, managedLabels)
	wasOwn, own := labelChange(c.d, ownLabels)
	next, wanted := cloneOrMake(held), c.wantedLabels(c.d)
	for key := range stored {
		if _, stays := wanted[key]; !stays {
			delete(next, key)
		}
	}
	for key, value := range wanted {
		_, isOwn := own[key]
		_, leftOwn := wasOwn[key]
		if before, had := stored[key]; !isOwn && (leftOwn || !had || before != value) {
			next[key] = value
		}
	}
	return next
}

// labelled is the part of a cluster, or of a request, that has its labels, in both versions of the API.
type labelled struct {
	Labels      labels `json:"resourceLabels"`
	Fingerprint string `json:"labelFingerprint,omitempty"`
}

// labelsOf returns the labels of a cluster, which the caller may edit in place.
func labelsOf(cluster any) *labels {
	switch o := cluster.(type) {
	case *gke.Cluster:
		return &o.ResourceLabels
	case *beta.Cluster:
		return &o.ResourceLabels
	default:
		return new(labels)
	}
}

// amendLabels adds the default labels to the row's request, so that one which takes over from the row is never off the cluster.
func (c callback) amendLabels(body []byte) ([]byte, error) {
	var request labelled
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, err
	}
	request.Labels = c.withDefaultLabels(request.Labels)
	return json.Marshal(request)
}

var errStaleLabels = errors.New("the labels were changed by someone else meanwhile")

// updateDefaultLabels sends the changes to the default labels that no request of the row's has carried.
func (c callback) updateDefaultLabels(ctx context.Context) error {
	if stored, _ := labelChange(c.d, managedLabels); !c.hasLabels || maps.Equal(stored, c.wantedLabels(c.d)) {
		return nil
	}
	read := func() (*gke.Cluster, error) { return calls.Get[gke.Cluster](ctx, c.gke, c.id.String()) }
	return calls.Retry(ctx, func(err error) bool { return calls.Busy(err) || errors.Is(err, errStaleLabels) }, func() error {
		held, err := read()
		if err != nil {
			return err
		}
		next := c.withDefaultLabels(held.ResourceLabels)
		if maps.Equal(next, held.ResourceLabels) {
			return nil
		}
		body, _ := json.Marshal(labelled{next, held.LabelFingerprint}) // strings always encode
		// GKE refuses a stale fingerprint like any mistake, so only a new read can tell.
		if err = c.attempt(ctx, calls.SetResourceLabels, "", body); calls.Invalid(err) {
			if now, readErr := read(); readErr == nil && now.LabelFingerprint != held.LabelFingerprint {
				return errors.Join(errStaleLabels, err)
			}
		}
		return err
	})
}

// storedLabels returns what GKE holds of the labels that Terraform manages, or is about to.
func (c callback) storedLabels(held labels) labels {
	stored, _ := labelChange(c.d, managedLabels)
	_, own := labelChange(c.d, ownLabels)
	kept := cloneOrMake(held)
	maps.DeleteFunc(kept, func(key, value string) bool {
		_, wasManaged := stored[key]
		_, isOwn := own[key]
		byDefault, isDefault := c.DefaultLabels[key]
		return !wasManaged && !isOwn && (!isDefault || byDefault != value)
	})
	return kept
}
