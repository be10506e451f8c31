package main

import "strings"

// loopbackSettings returns the shell commands that point terraform-provider-google and gcloud
// at an emulator. An endpoint is not enough, since both also ask Google who the caller is.
// The emulator therefore doubles as a metadata server and a proxy that have nothing.
func loopbackSettings(address string) string {
	return strings.ReplaceAll(`# In a new shell, after terraform init, these keep Terraform's Google provider and gcloud on this emulator:
export HTTPS_PROXY=http://ADDRESS HTTP_PROXY=http://ADDRESS NO_PROXY=
export https_proxy=http://ADDRESS http_proxy=http://ADDRESS no_proxy=
export GCE_METADATA_HOST=ADDRESS GCE_METADATA_ROOT=ADDRESS GCE_METADATA_IP=ADDRESS
export GOOGLE_PROJECT=p GOOGLE_OAUTH_ACCESS_TOKEN=none CHECKPOINT_DISABLE=1
export GOOGLE_CONTAINER_CUSTOM_ENDPOINT=http://ADDRESS/v1/ GOOGLE_COMPUTE_CUSTOM_ENDPOINT=http://ADDRESS/compute/v1/
export CLOUDSDK_CONFIG="$(mktemp -d)" CLOUDSDK_CORE_PROJECT=p CLOUDSDK_AUTH_ACCESS_TOKEN=none
export KUBECONFIG="$CLOUDSDK_CONFIG/kubeconfig" CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK=true
export CLOUDSDK_API_ENDPOINT_OVERRIDES_CONTAINER=http://ADDRESS/ CLOUDSDK_API_ENDPOINT_OVERRIDES_SERVICEUSAGE=http://ADDRESS/
# Use a folder without a real state: Terraform would find its resources gone.`, "ADDRESS", address)
}
