package managed

import (
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
)

// getter is a schema.ResourceData or a schema.ResourceDiff.
type getter interface{ Get(key string) any }

// get returns zero for an attribute that the schema lacks, as it may with a narrow table.
func get[V any](d getter, key string) V {
	value, _ := d.Get(key).(V)
	return value
}

// isObject is false for a raw value that a bridge did not pass.
func isObject(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && v.Type().IsObjectType() }

// attribute is null where a raw object lacks it, as a narrow table's or a bridge's may.
func attribute(object cty.Value, name string) cty.Value {
	if !isObject(object) || !object.Type().HasAttribute(name) {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return object.GetAttr(name)
}

// has reports whether a raw object has a known, non-null attribute.
func has(object cty.Value, name string) bool {
	value := attribute(object, name)
	return value.IsKnown() && !value.IsNull()
}

// writtenText returns a string of a raw object, or "" if it is null or unknown.
func writtenText(object cty.Value, name string) string {
	if !has(object, name) {
		return ""
	}
	return object.GetAttr(name).AsString()
}

// leavesOut reports whether a raw configuration surely gives a string no value.
func leavesOut(config cty.Value, name string) bool {
	return isObject(config) && config.Type().HasAttribute(name) && config.GetAttr(name).IsKnown() && writtenText(config, name) == ""
}

// poolBlocks returns the node_pool blocks of a raw cluster.
func poolBlocks(cluster cty.Value) []cty.Value {
	if !has(cluster, "node_pool") {
		return nil
	}
	return cluster.GetAttr("node_pool").AsValueSlice()
}

func poolPath(position int) string { return fmt.Sprintf("node_pool.%d.", position) }

func warning(summary, detail string) diag.Diagnostics {
	return diag.Diagnostics{{Severity: diag.Warning, Summary: summary, Detail: detail}}
}
