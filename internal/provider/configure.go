package provider

import (
	"cmp"
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
	"golang.org/x/oauth2"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/option"
	googlehttp "google.golang.org/api/transport/http"

	"github.com/gkeshim/gkeshim/container/managed"
)

// arguments have upstream's names and environment variables.
func arguments() map[string]*schema.Schema {
	text := func(description string, variables ...string) *schema.Schema {
		return &schema.Schema{Type: schema.TypeString, Optional: true, DefaultFunc: schema.MultiEnvDefaultFunc(variables, nil), Description: description}
	}
	all := map[string]*schema.Schema{
		"project": text("The project of resources that name none.", "GOOGLE_PROJECT", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT"),
		"zone":    text("The location of resources that name none, if there is no region.", "GOOGLE_ZONE", "GCLOUD_ZONE", "CLOUDSDK_COMPUTE_ZONE"),
		"region":  text("The location of resources that name none.", "GOOGLE_REGION", "GCLOUD_REGION", "CLOUDSDK_COMPUTE_REGION"),

		"access_token":    text("An OAuth token. Without one, Application Default Credentials are used.", "GOOGLE_OAUTH_ACCESS_TOKEN"),
		"billing_project": text("The project that pays for calls under user_project_override.", "GOOGLE_BILLING_PROJECT"),
		"user_project_override": {
			Type: schema.TypeBool, Optional: true, DefaultFunc: schema.EnvDefaultFunc("USER_PROJECT_OVERRIDE", nil),
			Description: "Whether calls count against billing_project, or else the resource's project, and not that of the credentials.",
		},

		"container_custom_endpoint": text("The base URL of the GKE API, ending in /v1/.", "GOOGLE_CONTAINER_CUSTOM_ENDPOINT"),
		"compute_custom_endpoint":   text("The base URL of the Compute Engine API, ending in /compute/v1/.", "GOOGLE_COMPUTE_CUSTOM_ENDPOINT"),

		"default_labels": {
			Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "Labels for every cluster. Its resource_labels win over them.",
		},
		"deletion_policy": text("The deletion_policy of resources that write none."),
		"reset_on_removal": {
			Type: schema.TypeBool, Optional: true, Default: true,
			Description: "Whether removing a Computed attribute from the configuration returns it to GKE's default.",
		},
	}
	all["access_token"].Sensitive = true
	all["container_custom_endpoint"].ValidateFunc = validation.IsURLWithHTTPorHTTPS
	all["compute_custom_endpoint"].ValidateFunc = validation.IsURLWithHTTPorHTTPS
	all["deletion_policy"].ValidateFunc = validation.StringInSlice([]string{"DELETE", "PREVENT", "ABANDON"}, false)
	return all
}

func configure(ctx context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
	// The credentials outlive this call.
	transport, err := authenticate(context.WithoutCancel(ctx), get[string](d, "access_token"))
	if err != nil {
		return nil, diag.Errorf("no access_token, and no Application Default Credentials: %s", err)
	}
	client := managed.Client{
		HTTP:            &http.Client{Transport: logged{transport}},
		Endpoint:        get[string](d, "container_custom_endpoint"),
		ComputeEndpoint: get[string](d, "compute_custom_endpoint"),
		Project:         get[string](d, "project"),
		Location:        cmp.Or(get[string](d, "region"), get[string](d, "zone")),
		DeletionPolicy:  get[string](d, "deletion_policy"),
		KeepOnRemoval:   !get[bool](d, "reset_on_removal"),
	}
	client.DefaultLabels = map[string]string{}
	for key, value := range get[map[string]any](d, "default_labels") {
		client.DefaultLabels[key], _ = value.(string)
	}
	if billing := get[string](d, "billing_project"); get[bool](d, "user_project_override") {
		client.Header = func(project string) http.Header {
			return http.Header{"X-Goog-User-Project": {cmp.Or(billing, project)}}
		}
	}
	return client, nil
}

func authenticate(ctx context.Context, token string) (http.RoundTripper, error) {
	if token != "" {
		return &oauth2.Transport{Source: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token})}, nil
	}
	return googlehttp.NewTransport(ctx, http.DefaultTransport, option.WithScopes(gke.CloudPlatformScope))
}

func get[T any](d *schema.ResourceData, key string) T {
	value, _ := d.Get(key).(T)
	return value
}
