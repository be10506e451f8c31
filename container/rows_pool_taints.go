package container

import (
	"regexp"
	"strings"
)

func taintFields(mode Mode) []Field {
	return []Field{
		{Name: "key", API: "key", Type: String, Mode: mode, Check: kubernetesKey(), Description: "The taint's key."},
		{Name: "value", API: "value", Type: String, Mode: mode, Check: kubernetesValue(), Description: "The taint's value."},
		{
			Name: "effect", API: "effect", Type: String, Mode: mode, Check: Enum("NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"),
			Description: "What happens to pods that do not tolerate the taint.",
		},
	}
}

func taint() Field {
	return Field{
		Name: "taint", API: "taints", Type: Blocks, Key: []string{"key", "effect"}, Update: "taints.taints",
		Description: "The taints that Terraform manages. Others on the pool are left alone.",
		Fields:      taintFields(Required),
		Quirks:      []Quirk{AllIn("effective_taints"), OwnedBy(taintOwner)},
		Owned: []string{
			"nvidia.com/gpu:NO_SCHEDULE",
			"google.com/tpu:NO_SCHEDULE",
			"kubernetes.io/arch:NO_SCHEDULE",
			"sandbox.gke.io/runtime:NO_SCHEDULE",
			"node.kubernetes.io/os:NO_SCHEDULE",
			"cloud.google.com/gke-queued:NO_SCHEDULE",
			"cloud.google.com/gke-quick-remove:NO_SCHEDULE",
		},
	}
}

func effectiveTaints() Field {
	return Field{
		Name: "effective_taints", API: "taints", Type: Blocks, Mode: Output, Key: []string{"key", "effect"},
		Follows:     []string{"taint", "machine_type", "image_type", "node_image_config", "taint_config"},
		Description: "Every taint on the pool, whoever put it there.",
		Fields:      taintFields(Output),
	}
}

var (
	armMachine = regexp.MustCompile(`^([a-z][0-9]+a|a4x)-`)
	// These machines come with GPUs, which a new pool need not list.
	gpuMachine = regexp.MustCompile(`^[ag][0-9]+x?-`)
)

// taintOwner goes by the pool's hardware, since people put GKE's keys on pools that GKE did not taint.
func taintOwner(e Entry) Owner {
	when := func(addedByGKE bool, owner Owner) Owner {
		if addedByGKE {
			return owner
		}
		return OwnerUser
	}
	if !e.Listed {
		return OwnerUser
	}
	switch machine := e.Held.Text("machineType"); e.Key {
	case "nvidia.com/gpu":
		// GKE taints a GPU pool only if the cluster had another kind when the pool was made.
		return when(e.Value == "present" && (e.Held.Has("accelerators") || gpuMachine.MatchString(machine)), OwnerUnsure)
	case "google.com/tpu":
		return when(e.Value == "present" && (strings.HasPrefix(machine, "ct") || strings.HasPrefix(machine, "tpu")), OwnerGKE)
	case "kubernetes.io/arch":
		return when(e.Value == "arm64" && armMachine.MatchString(machine) && e.Held.Text("taintConfig.architectureTaintBehavior") != "NONE", OwnerGKE)
	case "node.kubernetes.io/os":
		return when(e.Value == "windows" && strings.HasPrefix(strings.ToUpper(e.Held.Text("imageType")), "WINDOWS"), OwnerGKE)
	case "cloud.google.com/gke-queued":
		return when(e.Value == "true" && e.Held.Bool("queuedProvisioning.enabled"), OwnerGKE)
	default:
		return sandboxOwner(e)
	}
}

// sandboxOwner is for the label, and the taint of the same key, that come with a sandbox.
func sandboxOwner(e Entry) Owner {
	switch {
	case !e.Listed:
		return OwnerUser
	case e.Key == sandboxLabel && e.Held.Has("sandboxConfig"):
		return OwnerGKE
	default:
		return OwnerUnsure
	}
}
