package container

func clusterLabelRows() []Field {
	follows := []string{"resource_labels", "terraform_labels"}
	return []Field{
		{
			Name: "resource_labels", API: "resourceLabels", Type: Map, Check: resourceLabelCheck(),
			Update: "resourceLabels", Request: Request{Call: "clusters.setResourceLabels"},
			// Nothing tells whose a label is, so an import declares none.
			Quirks:      []Quirk{AllIn("effective_labels"), OwnedBy(func(Entry) Owner { return OwnerUnsure })},
			Description: "The Google Cloud labels that Terraform manages. Others on the cluster are left alone.",
		},
		{Name: "effective_labels", API: "resourceLabels", Type: Map, Mode: Output, Follows: follows, Description: "Every label on the cluster, whoever put it there."},
		{Name: "label_fingerprint", API: "labelFingerprint", Type: String, Mode: Output, Follows: follows, Description: "A hash that changes with the labels."},
	}
}
