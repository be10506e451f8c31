package container

// restOfPoolDefaults has the rows of node_pool_defaults and node_pool_auto_config that Cluster lacks. Most are a pool's, on other routes.
func restOfPoolDefaults() []Field {
	config := restOfNodeConfig()
	borrow := func(name, update string) Field { return sentAs(update, config.Fields[config.index(name)]) }

	streaming := wrapped("gcfs_config", "gcfsConfig", "Image streaming, for the pools that have no setting of their own.",
		onForAutopilot(enabled("Whether containers start before their images have been downloaded whole.")))
	streaming.Update, streaming.Effect = "desiredGcfsConfig", RecreatesNodes
	variant := borrow("logging_variant", "desiredNodePoolLoggingConfig")
	variant.Request.Omitted = Kept()
	defaults := poolDefaults()
	defaults.Fields[0].Fields = []Field{streaming, variant, borrow("containerd_config", "desiredContainerdConfig")}

	// GKE takes tags only while it may make pools.
	needs := []Need{{Row: "cluster_autoscaling.enabled"}}
	managerTags := borrow("resource_manager_tags", "desiredNodePoolAutoConfigResourceManagerTags")
	managerTags.Request.Needs = needs
	automatic := automaticPools()
	automatic.Rules = []Rule{managerTagsRule()}
	automatic.Fields = []Field{
		{
			Name: "network_tags", API: "networkTags", Type: Block, Update: "desiredNodePoolAutoConfigNetworkTags", Request: Request{Needs: needs},
			Description: "How firewall rules and routes find their nodes.",
			Fields:      []Field{borrow("tags", "")},
		},
		managerTags,
		automaticLinux(borrow("linux_node_config", "desiredNodePoolAutoConfigLinuxNodeConfig")),
	}
	return []Field{defaults, automatic}
}

// automaticLinux narrows a pool's Linux settings to those that GKE takes for the pools that it makes.
func automaticLinux(linux Field) Field {
	cgroups := linux.Fields[linux.index("cgroup_mode")]
	cgroups.Request, cgroups.Removal, cgroups.Docs.Absent = Request{}, Stays(), "depends on the cluster's first version"
	return Field{
		Name: linux.Name, API: linux.API, Type: Block, Update: linux.Update, Effect: RecreatesNodes, Mode: Computed,
		Description: "Their Linux settings, which a new cluster gets by an update.",
		Fields:      []Field{cgroups, linux.Fields[linux.index("node_kernel_module_loading")]},
	}
}
