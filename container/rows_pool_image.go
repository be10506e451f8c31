package container

import (
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"
)

func imageRows() []Field {
	chosenBy := []string{"image_type", "version"}
	withImage, kept := Request{Group: "image"}, Request{Omitted: Kept()}
	return []Field{
		{
			Name: "image_type", API: "imageType", Type: Caseless, Mode: Computed, Default: cty.StringVal("COS_CONTAINERD"),
			Update: "imageType", Request: withImage, Effect: RecreatesNodes, Spelling: Spelling{Canonical: strings.ToUpper},
			Quirks: []Quirk{OnUpdate(repeatWrittenImage), StaysBeside("node_image_config.image", "node_image_config.image_project")}, Follows: []string{"node_image_config.image"},
			Description: "The nodes' operating system.",
		},
		{
			Name: "node_image_config", API: "nodeImageConfig", Type: Block, Mode: Computed, Update: ".", Request: withImage, Effect: RecreatesNodes,
			Removal: Stays(),
			Quirks: []Quirk{
				OnCreate(createCustomImage).Noted("An `image` without an `image_type` is sent with the type `" + customImage + "`. " +
					"A new pool of another type leaves one of GKE's own images for GKE to pick."),
				OnUpdate(updateCustomImage),
			},
			Description: "The exact image that the nodes boot. Unless it is written, GKE picks one for the version.",
			Fields: []Field{
				{Name: "image", API: "image", Type: String, Mode: Computed, Request: kept, Follows: chosenBy, Description: "The image's name."},
				{Name: "image_project", API: "imageProject", Type: String, Mode: Computed, Request: kept, Follows: chosenBy, Description: "The project that holds it."},
			},
		},
		feature("gcfs_config", "gcfsConfig", Computed,
			"Image streaming. A new pool without this block follows the cluster's default.",
			"Whether containers start before their images have been downloaded whole."),
		{
			Name: "logging_variant", API: "loggingConfig.variantConfig.variant", Type: String, Mode: Computed, Default: cty.StringVal("DEFAULT"),
			Check: Enum("DEFAULT", "MAX_THROUGHPUT"), Spelling: Spelling{Unset: "VARIANT_UNSPECIFIED"},
			Update: "loggingConfig", Effect: MayRecreateNodes,
			Description: "Which logging agent the nodes run.",
		},
		{
			Name: "windows_node_config", API: "windowsNodeConfig", Type: Block, Mode: Computed, Update: "windowsNodeConfig",
			Effect:      MayRecreateNodes,
			Description: "Settings of Windows nodes.",
			Fields: []Field{{
				Name: "osversion", API: "osVersion", Type: String,
				Check:       Enum("OS_VERSION_LTSC2019", "OS_VERSION_LTSC2022", "OS_VERSION_LTSC2025"),
				Spelling:    Spelling{Unset: "OS_VERSION_UNSPECIFIED"},
				Description: "The release of Windows Server.",
			}},
		},
		{
			Name: "effective_cgroup_mode", API: "effectiveCgroupMode", Type: String, Mode: Output,
			Follows:     []string{"linux_node_config.cgroup_mode", "version"},
			Description: "The cgroup version that the nodes run, whoever chose it.",
		},
	}
}

// customImage is the type without which GKE ignores an image.
const customImage = "CUSTOM_CONTAINERD"

func isCustom(imageType string) bool { return strings.HasPrefix(strings.ToUpper(imageType), "CUSTOM") }

// customImageRule only warns, since a configuration that was made from a state names GKE's own image.
func customImageRule() Rule {
	const image = "node_image_config.image"
	return Rule{
		Description: "A new `image` beside an `image_type` that is not a custom one gives a warning.",
		Reads:       []string{image, "image_type"},
		AtPlan:      true,
		Warn:        true,
		Check: func(v Values) error {
			if v.Written(image) && v.Changed(image) && v.Written("image_type") && !isCustom(v.Text("image_type")) {
				return fmt.Errorf("GKE takes the image %q only with a custom image_type, not %q: write %q, or leave image_type out",
					v.Text(image), v.Text("image_type"), customImage)
			}
			return nil
		},
	}
}

func createCustomImage(config Message) {
	switch {
	case !config.Has("nodeImageConfig"):
	case !config.Has("imageType"):
		config.Set("imageType", customImage)
	case !isCustom(config.Text("imageType")) && config.Text("nodeImageConfig.imageProject") == "gke-node-images":
		// A configuration that was made from a state must be able to make the pool again.
		config.Delete("nodeImageConfig")
	}
}

func updateCustomImage(o Outgoing) {
	repeatWrittenImage(o)
	switch held := o.Held.Text("config.imageType"); {
	case o.Request.Has("imageType"):
	case o.Config.Written("image_type"), isCustom(held):
		o.Request.Set("imageType", held)
	default:
		o.Request.Set("imageType", customImage)
	}
}

// repeatWrittenImage keeps GKE from choosing anew what the user wrote, as it does for another image type.
func repeatWrittenImage(o Outgoing) {
	for name, api := range map[string]string{"image": "image", "image_project": "imageProject"} {
		if o.Config.Written("node_image_config."+name) && !o.Request.Has(api) {
			o.Request.Set(api, o.Held.JSON("config.nodeImageConfig."+api))
		}
	}
}
