package container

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
		Entries:     Entries{AllIn: "effective_taints"},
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
		Description: "Every taint on the pool, whoever put it there.",
		Fields:      taintFields(Output),
	}
}
