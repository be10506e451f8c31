package container

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const maxManagerTags = 5

var (
	networkTag         = regexp.MustCompile(`^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$`)
	resourceLabelKey   = shortLabel(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]*$`)
	resourceLabelValue = shortLabel(`^[\p{Ll}\p{Lo}\p{N}_-]*$`)
	metadataKey        = regexp.MustCompile(`^[A-Za-z0-9_-]{1,127}$`)
	reservedMetadata   = strings.Fields(`cluster-location cluster-name cluster-uid common-psm1 configure-sh containerd-configure-sh
		disable-address-manager enable-os-login enable-oslogin
		gci-ensure-gke-docker gci-metrics-enabled gci-update-strategy install-ssh-psm1 instance-template
		k8s-node-setup-psm1 kube-env startup-script user-data user-profile-psm1 windows-startup-script-ps1`)
)

// shortLabel matches up to 63 characters. A count in the pattern would repeat its Unicode tables, for 5 MB in every provider.
func shortLabel(pattern string) func(string) bool {
	form := regexp.MustCompile(pattern)
	return func(s string) bool { return utf8.RuneCountInString(s) <= 63 && form.MatchString(s) }
}

// tagRows has what is attached to the nodes' Compute Engine instances.
func tagRows() []Field {
	return []Field{
		{
			Name: "tags", API: "tags", Type: Strings, Update: "tags.tags",
			Check:       Satisfying("up to 63 lower-case letters, digits and '-' that start with a letter and do not end with '-'", networkTag.MatchString),
			Description: "The network tags by which firewall rules and routes pick the nodes.",
		},
		{
			Name: "resource_manager_tags", API: "resourceManagerTags.tags", Type: Map, Update: "resourceManagerTags",
			Description: "The Resource Manager tags that are bound to the instances, by ID or by name.",
		},
		{
			Name: "resource_labels", API: "resourceLabels", Type: Map, Update: "resourceLabels.labels",
			Check:   resourceLabelCheck(),
			Entries: Entries{OwnedPrefixes: []string{"goog-gke"}}, Effect: RecreatesNodes,
			Description: "The Compute Engine labels of the instances.",
		},
		fixed(Field{
			Name: "metadata", API: "metadata", Type: Map, Owned: []string{"disable-legacy-endpoints"},
			Check: Check{}.WithKeys(Satisfying("up to 127 letters, digits, '-' and '_', and not one that GKE reserves, such as startup-script",
				func(key string) bool { return metadataKey.MatchString(key) && !slices.Contains(reservedMetadata, key) })),
			Description: "The Compute Engine metadata of the instances.",
		}),
	}
}

func managerTagsRule() Rule {
	return Rule{
		Description: fmt.Sprintf("`resource_manager_tags` has at most %d entries.", maxManagerTags),
		Reads:       []string{"resource_manager_tags"},
		Check: func(v Values) error {
			if n := len(v.Map("resource_manager_tags")); n > maxManagerTags {
				return fmt.Errorf("resource_manager_tags has %d entries; GKE takes at most %d", n, maxManagerTags)
			}
			return nil
		},
	}
}

func resourceLabelCheck() Check {
	return Satisfying("up to 63 lower-case letters, digits, '-' and '_'", resourceLabelValue).
		WithKeys(Satisfying("up to 63 lower-case letters, digits, '-' and '_' that start with a letter", resourceLabelKey))
}
