// Command terraform-provider-gkeshim is the reference provider. It serves GKE
// node pools and clusters under the names of terraform-provider-google, with
// the whole node pool and little of the cluster. It does not replace that provider.
package main

import (
	"flag"
	"log"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/gkeshim/gkeshim/internal/provider"
)

func main() {
	debug := flag.Bool("debug", false, "wait for Terraform to attach, for use under a debugger")
	flag.Parse()

	server, err := provider.New()
	if err != nil {
		log.Fatal(err)
	}
	plugin.Serve(&plugin.ServeOpts{
		GRPCProviderFunc: func() tfprotov5.ProviderServer { return server },
		ProviderAddr:     "hashicorp/google",
		Debug:            *debug,
	})
}
