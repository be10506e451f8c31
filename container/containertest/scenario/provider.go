package scenario

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
)

func (r Runner) server() (tfprotov5.ProviderServer, error) {
	if r.New != nil {
		return r.New()
	}
	switch p := r.Provider(); {
	case p == nil:
		return nil, errors.New("Runner.Provider returned nil")
	case r.Server != nil:
		return r.Server(p), nil
	default:
		return schema.NewGRPCProviderServer(p), nil
	}
}

// open starts the scenario's provider, once: a large one is slow to build.
func (r Runner) open(ctx context.Context, s *script) (*driver.Provider, error) {
	if s.provider != nil {
		return s.provider, nil
	}
	server, err := r.server()
	if err == nil {
		s.provider, err = driver.Open(ctx, server)
	}
	return s.provider, err
}

func providerName(p *driver.Provider) (name string) {
	for _, resourceType := range slices.Sorted(maps.Keys(p.Resources)) {
		name, _, _ = strings.Cut(resourceType, "_")
	}
	return name
}

var ownProject = regexp.MustCompile(`(?m)^\s*project\s*=`)

// providerBlock returns the block that points the provider at the emulator.
func (r Runner) providerBlock(p *driver.Provider, s *script, gke *containertest.Server) string {
	var arguments strings.Builder
	more, _ := s.section("provider")
	for _, argument := range [][2]string{
		{"project", s.project}, {"access_token", "none"}, {"container_custom_endpoint", gke.Endpoint}, {"compute_custom_endpoint", gke.URL + "/compute/v1/"},
	} {
		wanted := p.Schema.Type.HasAttribute(argument[0]) && r.Arguments == nil
		if argument[0] == "project" {
			wanted = (wanted || r.OwnProject) && !ownProject.MatchString(more)
		}
		if wanted {
			fmt.Fprintf(&arguments, "%s = %q\n", argument[0], argument[1])
		}
	}
	if r.Arguments != nil {
		arguments.WriteString(r.Arguments(gke.Endpoint) + "\n")
	}
	return fmt.Sprintf("\nprovider %q {\n%s%s}\n", providerName(p), &arguments, more)
}
