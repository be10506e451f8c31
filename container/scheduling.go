package container

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gkeshim/gkeshim/internal/model"
)

var (
	labelName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?$`)
	subdomain = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$`)
)

const (
	labelNameSyntax = "up to 63 letters, digits, '-', '_' and '.' that start and end with a letter or digit"
	maxLabelText    = 1024
)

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
		traits:      model.Traits{All: "effective_taints"},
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

func labels() Field {
	check, keys := kubernetesValue(), kubernetesKey()
	check.set.Keys = &keys.set
	return Field{
		Name: "labels", API: "labels", Type: Map, Mode: Computed, Update: "labels.labels", Check: check,
		Description: "The nodes' Kubernetes labels. {} removes them all.",
		Owned:       []string{"sandbox.gke.io/runtime"},
	}
}

func labelsFit() Rule {
	return Rule{
		description: fmt.Sprintf("The keys and values of `labels` total at most %d characters.", maxLabelText),
		Reads:       []string{"labels"},
		Check: func(v Values) error {
			total := 0
			for _, label := range v.scope.At("labels").Config.Items {
				total += len(label.Key) + len(label.Str)
			}
			if total > maxLabelText {
				return fmt.Errorf("the keys and values of labels total %d characters; GKE takes at most %d", total, maxLabelText)
			}
			return nil
		},
	}
}
