package container

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	labelName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?$`)
	subdomain = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$`)
)

const labelNameSyntax = "up to 63 letters, digits, '-', '_' and '.' that start and end with a letter or digit"

func kubernetesKey() Check {
	return Satisfying(labelNameSyntax+", after an optional DNS name and '/'", func(key string) bool {
		prefix, name, prefixed := strings.Cut(key, "/")
		if !prefixed {
			return labelName.MatchString(key)
		}
		return len(prefix) <= 253 && subdomain.MatchString(prefix) && labelName.MatchString(name)
	})
}

func kubernetesValue() Check {
	return Satisfying("empty, or "+labelNameSyntax, func(value string) bool {
		return value == "" || labelName.MatchString(value)
	})
}

func labels() Field {
	return Field{
		Name: "labels", API: "labels", Type: Map, Mode: Computed, Update: "labels.labels",
		Check:       kubernetesValue().WithKeys(kubernetesKey()),
		Description: "The nodes' Kubernetes labels. {} removes them all.",
		Owned:       []string{sandboxLabel},
		Quirks:      []Quirk{OwnedBy(sandboxOwner)},
	}
}

const maxLabelText = 1024

func labelRules() []Rule {
	return []Rule{
		{
			Description: fmt.Sprintf("The keys and values of `labels` total at most %d characters.", maxLabelText),
			Reads:       []string{"labels"},
			Check:       labelsFit,
		},
		{
			Description: "A new label under `kubernetes.io` or `k8s.io` must be one that the kubelet may set on its node, or be under `node-restriction.kubernetes.io`.",
			Reads:       []string{"labels"},
			Check:       kubeletTakesLabels,
			AtPlan:      true,
		},
	}
}

func labelsFit(v Values) error {
	total := 0
	for key, value := range v.Map("labels") {
		total += len(key) + len(value)
	}
	if total > maxLabelText {
		return fmt.Errorf("the keys and values of labels total %d characters; GKE takes at most %d", total, maxLabelText)
	}
	return nil
}

var (
	reservedLabel = regexp.MustCompile(`^([^/]*\.)?(kubernetes|k8s)\.io/`)
	// kubeletLabel has the reserved labels that the kubelet's --node-labels flag takes, and those that GKE sets for it.
	kubeletLabel = regexp.MustCompile(`^(([^/]*\.)?(kubelet|node|node-restriction)\.kubernetes\.io/.*|kubernetes\.io/(hostname|arch|os)|` +
		`beta\.kubernetes\.io/(arch|os|instance-type)|(topology|failure-domain\.beta)\.kubernetes\.io/(region|zone))$`)
)

// kubeletTakesLabels lets a pool keep any label that it has already.
func kubeletTakesLabels(v Values) error {
	prior := v.Prior().Map("labels")
	for _, key := range slices.Sorted(maps.Keys(v.Map("labels"))) {
		if _, had := prior[key]; !had && reservedLabel.MatchString(key) && !kubeletLabel.MatchString(key) {
			return fmt.Errorf("labels has %q, which GKE refuses: use a prefix of your own in place of kubernetes.io and k8s.io, "+
				"or node-restriction.kubernetes.io for a label that isolates workloads", key)
		}
	}
	return nil
}
