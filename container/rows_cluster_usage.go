package container

import "github.com/hashicorp/go-cty/cty"

// usageRows has what a cluster reports of its events and costs, and how it scales pods.
func usageRows() []Field {
	return []Field{
		notifications(), usageExport(),
		sentAs("desiredCostManagementConfig", wrapped("cost_management_config", "costManagementConfig",
			"Cost allocation.", enabled("Whether billing data has the costs of each namespace and label."))),
		sentAs("desiredVerticalPodAutoscaling", wrapped("vertical_pod_autoscaling", "verticalPodAutoscaling",
			"Sizing pods by what they use.", onForAutopilot(addonEnabled()))),
		{
			Name: "pod_autoscaling", API: "podAutoscaling", Type: Block, Mode: Computed, Update: "desiredPodAutoscaling",
			Description: "Settings of the horizontal pod autoscaler.",
			Fields: []Field{{
				Name: "hpa_profile", API: "hpaProfile", Type: String, Mode: Required, Default: cty.StringVal("HPA_PROFILE_UNSPECIFIED"),
				Check: Enum("NONE", "PERFORMANCE"), Spelling: Spelling{Unset: "HPA_PROFILE_UNSPECIFIED"}, Removal: Stays(),
				Description: "Whether it reacts faster, and to more objects. GKE picks PERFORMANCE from 1.34, and on Autopilot.",
			}},
		},
	}
}

func sentAs(update string, row Field) Field {
	row.Update = update
	return row
}

func notifications() Field {
	return Field{
		Name: "notification_config", API: "notificationConfig", Type: Block, Mode: Computed, Update: "desiredNotificationConfig",
		Description: "Messages about upgrades and security bulletins.",
		Fields: []Field{{
			Name: "pubsub", API: "pubsub", Type: Block, Mode: Required, Request: Request{Omitted: ClearedBy("{}")},
			Description: "Those that go to Pub/Sub.",
			Fields: []Field{
				enabled("Whether they are sent."),
				{Name: "topic", API: "topic", Type: String, Description: "The topic, as projects/P/topics/T."},
				{
					Name: "filter", API: "filter", Type: Block,
					Description: "Limits which are sent.",
					Fields: []Field{{
						Name: "event_type", API: "eventType", Type: Strings, Mode: Required,
						Check:       Enum("UPGRADE_AVAILABLE_EVENT", "UPGRADE_EVENT", "UPGRADE_INFO_EVENT", "SECURITY_BULLETIN_EVENT"),
						Description: "The kinds to send. [] means all.",
					}},
				},
			},
		}},
	}
}

func usageExport() Field {
	const consumption = "consumptionMeteringConfig.enabled"
	return Field{
		Name: "resource_usage_export_config", API: "resourceUsageExportConfig", Type: Block, Literal: true, Update: "desiredResourceUsageExportConfig",
		Description: "Usage metering.",
		Fields: []Field{
			{
				Name: "bigquery_destination", API: "bigqueryDestination", Type: Block, Mode: Required,
				Description: "Where the records go.",
				Fields:      []Field{{Name: "dataset_id", API: "datasetId", Type: String, Mode: Required, Description: "A data set in the cluster's project."}},
			},
			{Name: "enable_network_egress_metering", API: "enableNetworkEgressMetering", Type: Bool, Description: "Whether outgoing traffic is recorded."},
			{
				Name: "enable_resource_consumption_metering", API: consumption, Type: Bool, Default: cty.True,
				Quirks:      []Quirk{OnRead(func(export Message) (bool, bool) { return export.Bool(consumption), true })},
				Description: "Whether what pods use is recorded, beside what they request.",
			},
		},
	}
}
