package container

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// unmapped lists the fields of a message that no row maps or excuses.
func unmapped(n *meaning.Row, message reflect.Type, prefix string) []string {
	var missing []string
	for name, field := range wire.LayoutOf(message).Fields {
		api, inner := prefix+name, field.Type
		for inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice {
			inner = inner.Elem()
		}
		found := n.Request.Switch == api || n.Docs.Excused[api] != ""
		for _, f := range n.Fields {
			switch {
			case f.API == api && f.Fields != nil:
				missing = append(missing, unmapped(f, inner, "")...)
			case strings.HasPrefix(f.API, api+".") && !found:
				missing = append(missing, unmapped(n, inner, api+".")...)
			case f.API != api:
				continue
			}
			found = true
		}
		if !found {
			missing = append(missing, message.Name()+"."+name)
		}
	}
	return missing
}

func TestEveryAPIFieldIsMappedOrExcused(t *testing.T) {
	for _, c := range []struct {
		rows     Field
		messages []reflect.Type
	}{
		{kubeletConfig(), []reflect.Type{reflect.TypeFor[gke.NodeKubeletConfig](), reflect.TypeFor[beta.NodeKubeletConfig]()}},
		{autoscaling(), []reflect.Type{reflect.TypeFor[gke.NodePoolAutoscaling](), reflect.TypeFor[beta.NodePoolAutoscaling]()}},
		{clusterAutoscaling(), []reflect.Type{reflect.TypeFor[gke.ClusterAutoscaling](), reflect.TypeFor[beta.ClusterAutoscaling]()}},
		{taint(), []reflect.Type{reflect.TypeFor[gke.NodeTaint](), reflect.TypeFor[beta.NodeTaint]()}},
	} {
		for _, message := range c.messages {
			if missing := unmapped(new(compiler).row(c.rows, nil, ""), message, ""); missing != nil {
				t.Errorf("%s: add a row for %q, or excuse them; see CONTRIBUTING.md", message.PkgPath(), missing)
			}
		}
	}
}

func TestAFieldWithoutARowIsNoticed(t *testing.T) {
	table, err := ClusterAutoscaling().Patch(Remove("compute_class"))
	if err != nil {
		t.Fatal(err)
	}
	root := new(compiler).row(*table.rows, nil, "")
	got := unmapped(root, reflect.TypeFor[gke.ClusterAutoscaling](), "")
	if diff := cmp.Diff([]string{"DefaultComputeClassConfig.computeClass"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestBuiltInTablesCompile(t *testing.T) {
	for _, rows := range []func() Field{nodePool, cluster, kubeletConfig, autoscaling, clusterAutoscaling} {
		if _, err := compile(rows()); err != nil {
			t.Error(err)
		}
	}
}
