package rig

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/managed"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// Version is a version of the GKE API, with its own structs.
type Version string

// The versions.
const (
	V1      Version = "v1"
	V1Beta1 Version = "v1beta1"
)

// Least returns a provider that serves one resource type from a table, with no attributes
// of its own. Its clusters are not protected by default.
func Least(version Version, resourceType string, table container.Table) tfprotov5.ProviderServer {
	switch isPool := resourceType == provider.NodePoolType; {
	case version == V1 && isPool:
		return least[gke.NodePool](resourceType, table)
	case version == V1:
		return least[gke.Cluster](resourceType, table)
	case isPool:
		return least[beta.NodePool](resourceType, table)
	default:
		return least[beta.Cluster](resourceType, table)
	}
}

func least[T managed.Object](resourceType string, table container.Table) tfprotov5.ProviderServer {
	p := provider.Empty()
	server := Must(managed.Register(p, managed.Resources{resourceType: managed.Resource[T]{Table: table, Client: provider.Client}}))
	if protection := p.ResourcesMap[resourceType].Schema["deletion_protection"]; protection != nil {
		protection.Default = false
	}
	return server
}
