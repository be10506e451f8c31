// Package expand turns a Terraform plan into GKE API objects and requests.
//
// [Create] and [Update] serve a whole resource, and [New] also makes the call
// that creates one. [Block] and [BlockUpdate] serve one block, for a provider
// that builds its own requests. All work on the structs of container/v1 and
// container/v1beta1 alike, and with or without a raw configuration.
package expand
