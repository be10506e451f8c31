package sequences

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// dice makes every choice of a sequence.
type dice struct{ *rand.Rand }

func (d dice) chance(oneIn int) bool { return d.IntN(oneIn) == 0 }

func pick[V any](d dice, options ...V) V { return options[d.IntN(len(options))] }

func shuffled[V any](d dice, options []V) []V {
	options = slices.Clone(options)
	d.Shuffle(len(options), func(i, j int) { options[i], options[j] = options[j], options[i] })
	return options
}

func (d dice) someOf(least int, options ...string) []string {
	return shuffled(d, options)[:least+d.IntN(len(options)+1-least)]
}

// values holds Terraform values, in JSON's types, by leaf path. As in state, a
// block inside a collection is a list of one.
type values map[string]jsontree.Node

func number[N int | int64 | float64](n N) json.Number { return json.Number(fmt.Sprint(n)) }

const scope = "https://www.googleapis.com/auth/"

// texts has values, or a map's keys, for the rows whose checks cannot be sampled.
var texts = map[string][]string{
	"allowed_unsafe_sysctls": {"net.*", "kernel.sem", "kernel.shm*"},
	"reserved_system_cpus":   {"0", "0-3", "1,2"},
	"oauth_scopes":           {scope + "compute", scope + "trace.append", scope + "cloud-platform"},
	"labels":                 {"tier", "example.com/team", "0"},
	"sysctls":                {"net.core.somaxconn", "vm.max_map_count"},
	"resource_manager_tags":  {"tagKeys/1", "tagKeys/2"},
	"machine_type":           {"e2-medium", "n2-standard-4", "t2a-standard-1"},
	"disk_type":              {"pd-standard", "pd-balanced", "pd-ssd"},
	"image_type":             {"COS_CONTAINERD", "ubuntu_containerd", "WINDOWS_LTSC_CONTAINERD"},
	"version":                {"1.33.5-gke.100", "1.34", "1.35.5"},
	"node_locations":         {"us-central1-a", "us-central1-b", "us-central1-c"},
	"pod_ipv4_cidr_block":    {"/20", "10.4.0.0/21"},
}

// onAnyPool has, by the end of a path, the values that GKE takes whatever the
// machine, disk and version. The scenarios in requests/ order the others.
var onAnyPool = map[string][]jsontree.Node{
	"topology_manager.policy":     {"none"},
	"memory_manager.policy":       {"None"},
	"container_log_max_size":      {"10Mi", "11Mi", "20Mi"},
	"cgroup_mode":                 {"CGROUP_MODE_V2"},
	"total_egress_bandwidth_tier": {"TIER_UNSPECIFIED"},
	"fast_socket.enabled":         {false},
	"confidential_nodes.enabled":  {false},
}

// draw returns a valid value for a row, from its kind, check and default.
func (d dice) draw(n *meaning.Row) jsontree.Node {
	options, ok := texts[n.Name]
	if n.Check.Enum != nil {
		options = n.Check.Enum
	} else if !ok {
		options = []string{"alpha", "beta", "gamma"}
	}
	switch {
	case n.Default.State == meaning.Known && (!n.Default.Zero() || n.Type == meaning.Bool || n.HasPresence()) && d.chance(5):
		return rig.Must(jsontree.Parse([]byte(n.Format(n.Default))))
	case n.Type == meaning.Bool:
		return d.chance(2)
	case n.Type == meaning.Toggle:
		return pick(d, "TRUE", "FALSE")
	case n.Type == meaning.Strings:
		list, least := jsontree.List{}, 0
		if isRequired(n) {
			least = 1
		}
		for _, text := range d.someOf(least, options...) {
			list = append(list, text)
		}
		return list
	case n.Type == meaning.Map:
		entries := jsontree.Object{}
		for _, key := range d.someOf(0, options...) {
			entries[key] = pick(d, "", "a", "b")
		}
		return entries
	case n.Type == meaning.Block:
		return jsontree.List{d.drawEntry(n)}
	case n.Type == meaning.Blocks:
		return d.drawEntries(n)
	case n.Type == meaning.Int && n.Check.Enum != nil:
		return json.Number(pick(d, options...))
	case n.API == "diskSizeGb", n.API == "sizeGb":
		return number(pick(d, 20, 100, 200))
	case n.Check.Ranged:
		return d.drawInRange(n)
	case n.Type == meaning.Int:
		return number(pick(d, 1, 7))
	default:
		return pick(d, options...)
	}
}

func (d dice) drawInRange(n *meaning.Row) jsontree.Node {
	between := func(unit, span float64) int64 {
		low := int64(math.Ceil(n.Check.Min / unit))
		high := int64(min(n.Check.Max/unit, float64(low)+span))
		return pick(d, low, min(low+1, high), high, low+d.Int64N(high-low+1))
	}
	switch n.Type {
	case meaning.Int:
		return number(between(1, 500))
	case meaning.Float:
		return number(pick(d, 0, 0.1, d.Float64()) * n.Check.Max)
	case meaning.Percent:
		return fmt.Sprintf("%d%%", between(1, 100))
	case meaning.Quantity:
		return fmt.Sprintf("%dMi", between(1<<20, 1e4))
	default:
		return (time.Duration(between(1e6, 1e7)) * time.Millisecond).String()
	}
}

func (d dice) drawEntry(n *meaning.Row) jsontree.Object {
	entry := jsontree.Object{}
	for _, f := range n.Fields {
		if isRequired(f) || f.Mode != meaning.Output && d.chance(2) {
			entry[f.Name] = d.draw(f)
		}
	}
	if entry["gpu_driver_version"] != "SPECIFIC" {
		delete(entry, "specific_version")
	}
	if entry["network_attachment"] != nil {
		delete(entry, "subnetwork")
		delete(entry, "secondary_pod_range")
	}
	if len(entry) == 0 {
		return d.drawEntry(n)
	}
	return entry
}

const gpuTaint = "nvidia.com/gpu:NO_SCHEDULE"

func (d dice) drawEntries(n *meaning.Row) jsontree.List {
	list := jsontree.List{}
	switch n.Name {
	case "taint":
		for _, id := range d.someOf(0, "a:NO_SCHEDULE", "a:NO_EXECUTE", "example.com/b:PREFER_NO_SCHEDULE", gpuTaint) {
			key, effect, _ := strings.Cut(id, ":")
			value := pick(d, "", "1", "2")
			if id == gpuTaint {
				value = "present"
			}
			list = append(list, jsontree.Object{"key": key, "effect": effect, "value": value})
		}
	case "resource_limits":
		for _, resource := range shuffled(d, append(d.someOf(0, "nvidia-l4"), "cpu", "memory")) {
			limit := jsontree.Object{"resource_type": resource, "maximum": number(pick(d, 8, 64))}
			if d.chance(2) {
				limit["minimum"] = number(pick(d, 0, 2))
			}
			list = append(list, limit)
		}
	default:
		for range d.IntN(3) {
			// A set would fold two equal entries into one.
			entry := d.drawEntry(n)
			if len(list) == 0 || effect(n, toAPI(n, list)) != effect(n, toAPI(n, jsontree.List{entry})) {
				list = append(list, entry)
			}
		}
	}
	if n.Name == "guest_accelerator" {
		return slices.CompactFunc(list, func(a, b jsontree.Node) bool { return jsontree.At(a, "type") == jsontree.At(b, "type") })
	}
	return list
}

// drawGroup returns values for some of a group's leaves that GKE takes together,
// whatever it held before.
func (d dice) drawGroup(g group) values {
	v := values{}
	if d.chance(4) {
		return v
	}
	for _, l := range g {
		v[l.path] = d.draw(l.Row)
		for end, options := range onAnyPool {
			if strings.HasSuffix(l.path, end) {
				v[l.path] = pick(d, options...)
			}
		}
	}
	path := func(suffix string) string {
		return g[slices.IndexFunc(g, func(l leaf) bool { return strings.HasSuffix(l.path, suffix) })].path
	}
	drop := func(parts ...string) {
		maps.DeleteFunc(v, func(path string, _ jsontree.Node) bool {
			return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(path, part) })
		})
	}
	switch first := g[0].path; {
	case len(g) == 1:
	case strings.HasPrefix(first, "autoscaling."):
		used, unused := ".", ".total_"
		if d.chance(2) {
			used, unused = unused, used
		}
		v[path(used+"min_node_count")], v[path(used+"max_node_count")] = number(pick(d, 0, 1, 2)), number(pick(d, 2, 9))
		if drop(unused+"min_node_count", unused+"max_node_count"); d.chance(3) {
			v[path(unused+"max_node_count")] = number(0)
		}
		drop(d.someOf(0, used+"min_node_count", "location_policy")...)
	case strings.Contains(first, "_gc_low"):
		v[first], v[g[1].path] = number(pick(d, 10, 50, 80)), number(pick(d, 81, 85))
	case strings.Contains(first, "_gc_age"):
		v[path("maximum_gc_age")] = pick(d, "0s", "3m", "1.5h")
	case strings.Contains(first, "shutdown_"):
		v[g[1].path] = number(min(jsontree.Int(v[first], ""), jsontree.Int(v[g[1].path], "")))
	case strings.HasSuffix(first, "strategy"):
		if v[first] != "SURGE" || d.chance(2) {
			drop("max_surge", "max_unavailable")
		}
	case strings.Contains(first, "swap_config") && v[first] == false:
		drop("encryption_config", "_profile")
	case strings.Contains(first, "private_registry_access_config") && v[path(".enabled")] == false:
		drop("certificate_authority_domain_config")
	case strings.Contains(first, "reservation_affinity") && v[first] != "SPECIFIC_RESERVATION":
		drop(".key", ".values")
	case g[0].Name == "create_pod_range" && v[first] != true:
		// A range that exists has a block of its own.
		drop("pod_ipv4_cidr_block")
	case g[0].Name == "image":
		drop(d.someOf(0, "image_project")...)
	case g[1].Spelling.AliasOf != "":
		v[g[1].path] = v[first]
		drop(d.someOf(0, pick(d, first, g[1].path))...)
	case g[1].Name == "resource_limits", g[1].Name == "key", g[1].Name == "pod_range", strings.Contains(first, "eviction_soft"):
		// These need all their leaves.
	default:
		if d.thin(g, v); g[0].Name == "gcs_uri" && v[first] == nil {
			drop("gcs_generation")
		}
	}
	return v
}

// thin leaves one member of each one-of, and drops some other leaves that are not needed.
func (d dice) thin(g group, v values) {
	chosen := map[string]string{}
	for _, l := range shuffled(d, g) {
		if !isRequired(l.Row) && l.Name != "enabled" && d.chance(4) {
			delete(v, l.path)
		}
		for _, member := range l.chain() {
			if id := oneOf(member); id != "" && v[l.path] != nil {
				if chosen[id] == "" {
					chosen[id] = member.path
				} else if chosen[id] != member.path {
					delete(v, l.path)
				}
			}
		}
	}
}

// oneOf identifies the one-of that a row is a member of, or returns "".
func oneOf(l leaf) string {
	if l.OneOf == "" {
		return ""
	}
	return strings.TrimSuffix(l.path, l.Name) + l.OneOf
}

// otherSpelling returns another spelling of a value.
func (d dice) otherSpelling(l leaf, v jsontree.Node) jsontree.Node {
	text, _ := v.(string)
	switch list, isList := v.(jsontree.List); {
	case l.path == "node_config.oauth_scopes":
		short := strings.NewReplacer(scope+"compute", "compute-rw", scope+"trace.append", "trace", scope, "")
		return rig.Must(jsontree.Parse([]byte(short.Replace(jsontree.Format(v)))))
	case isList && l.Entries.Order != meaning.InOrder:
		return shuffled(d, list)
	case text == "":
		return v
	case l.Name == "version":
		return effect(l.Row, v)
	case l.Name == "pod_ipv4_cidr_block":
		return "/" + effect(l.Row, v)
	case l.Type == meaning.Duration, l.Type == meaning.ProtoDuration:
		return fmt.Sprintf("%dms", rig.Must(time.ParseDuration(text)).Milliseconds())
	case l.Type == meaning.Quantity && strings.HasSuffix(text, "Mi"):
		return fmt.Sprintf("%dKi", 1024*rig.Must(strconv.Atoi(strings.TrimSuffix(text, "Mi"))))
	case l.Type == meaning.Percent && !strings.Contains(text, "."):
		return strings.TrimSuffix(text, "%") + ".0%"
	case l.Type == meaning.Caseless:
		return pick(d, strings.ToUpper(text), strings.ToLower(text))
	default:
		return v
	}
}
