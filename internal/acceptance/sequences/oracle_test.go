package sequences

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// The oracle takes names and defaults from the tables, but none of their logic.

func put(object jsontree.Object, path string, v jsontree.Node) {
	dot := strings.LastIndexByte(path, '.')
	jsontree.Ensure(object, path[:max(dot, 0)])[path[dot+1:]] = v
}

// toAPI spells a Terraform value as GKE's JSON does.
func toAPI(n *meaning.Row, v jsontree.Node) jsontree.Node {
	switch text, _ := v.(string); {
	case v == nil, n.Type.Text() && text == "" && !isRequired(n):
		return nil
	case n.Type == meaning.Toggle:
		return text == "TRUE"
	case n.Type == meaning.ProtoDuration:
		return strconv.FormatFloat(rig.Must(time.ParseDuration(text)).Seconds(), 'f', 3, 64) + "s"
	case n.Fields != nil:
		list := jsontree.List{}
		for _, entry := range jsontree.Get[jsontree.List](v, "") {
			object := jsontree.Object{}
			for _, f := range n.Fields {
				put(object, f.API, toAPI(f, jsontree.At(entry, f.Name)))
			}
			if n.Name != "guest_accelerator" || jsontree.Int(entry, "count") > 0 {
				list = append(list, object)
			}
		}
		if n.Type == meaning.Block {
			return jsontree.At(list, "0")
		}
		return list
	default:
		return v
	}
}

// effect returns one text for all the JSON values that have the same effect.
// It is "" for nothing.
func effect(n *meaning.Row, v jsontree.Node) string {
	switch {
	case n.Type == meaning.Block:
		return fieldsEffect(n, v)
	case !n.Type.Scalar():
		return entriesEffect(n, v)
	}
	text, isText := v.(string)
	if !isText && v != nil {
		text = fmt.Sprint(v)
	}
	if text == "" || text == n.Clear || text == "ARCHITECTURE_TAINT_BEHAVIOR_UNSPECIFIED" || text == "0" && !n.HasPresence() && !n.Type.Text() {
		if n.Default.State == meaning.Null {
			return ""
		}
		text = strings.Trim(n.Format(n.Default), `"`)
	}
	switch {
	case text == "0" && !n.Type.Text(), text == "false" && n.Send != meaning.SendAlways, text == "DEFAULT" && n.Name == "gpu_driver_version":
		return ""
	case n.Name == "version":
		return strings.Join(strings.Split(text, ".")[:2], ".")
	case n.Name == "pod_ipv4_cidr_block", n.Name == "subnetwork":
		return path.Base(text)
	}
	switch n.Type {
	case meaning.Duration, meaning.ProtoDuration:
		return rig.Must(time.ParseDuration(text)).String()
	case meaning.Quantity:
		return fmt.Sprint(rig.Must(strconv.Atoi(text[:len(text)-2])) * map[string]int{"Ki": 1, "Mi": 1024}[text[len(text)-2:]])
	case meaning.Percent, meaning.Float:
		return fmt.Sprint(float32(rig.Must(strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64))))
	case meaning.Caseless:
		return strings.ToLower(text)
	default:
		return text
	}
}

func fieldsEffect(n *meaning.Row, v jsontree.Node) string {
	var parts []string
	for _, f := range n.Fields {
		if part := effect(f, jsontree.At(v, f.API)); part != "" {
			parts = append(parts, f.Name+"=("+part+")")
		}
	}
	return strings.Join(parts, ",")
}

// addedByGKE starts the labels, metadata and scopes that GKE adds.
var addedByGKE = []string{"goog-gke", "sandbox.gke.io/", "disable-legacy-endpoints", scope + "monitoring", scope + "logging.write"}

func entriesEffect(n *meaning.Row, v jsontree.Node) string {
	var parts []string
	object := jsontree.Get[jsontree.Object](v, "")
	for _, key := range slices.Sorted(maps.Keys(object)) {
		parts = append(parts, fmt.Sprint(key, "=", object[key]))
	}
	for _, entry := range jsontree.Get[jsontree.List](v, "") {
		text, ok := entry.(string)
		if !ok {
			text = "{" + fieldsEffect(n, entry) + "}"
		}
		parts = append(parts, text)
	}
	if n.Entries.Order != meaning.InOrder {
		slices.Sort(parts)
	}
	return strings.Join(slices.DeleteFunc(parts, isAddedByGKE), " ")
}

func isAddedByGKE(entry string) bool {
	return slices.ContainsFunc(addedByGKE, func(start string) bool { return strings.HasPrefix(entry, start) })
}

// heldEffect reads a leaf from the JSON of its pool or cluster.
func (l leaf) heldEffect(held jsontree.Node) string {
	v, parent := jsontree.At(held, l.api), l.parent()
	isRival := func(f *meaning.Row) bool { return f.OneOf == l.OneOf && jsontree.At(held, parent.api+"."+f.API) != nil }
	switch {
	case v != nil:
	case parent.Literal && jsontree.At(held, parent.api) != nil:
		v = false
	case l.OneOf != "" && slices.ContainsFunc(parent.Fields, isRival):
		// A default counts only while the one-of has no member: a batch is then one node.
		return ""
	case l.Name == "single_process_oom_kill" && jsontree.At(held, "config.effectiveCgroupMode") != nil:
		v = jsontree.At(held, "config.effectiveCgroupMode") == "EFFECTIVE_CGROUP_MODE_V1"
	case l.Spelling.AliasOf != "":
		v = jsontree.At(held, map[string]string{"size_gb": "config.diskSizeGb", "disk_type": "config.diskType"}[l.Name])
	}
	return effect(l.Row, v)
}

// says reports whether a written value is more than a spelling of unset.
func (l leaf) says(v jsontree.Node) bool {
	if v == jsontree.Node(number(0)) {
		zero := meaning.Value{State: meaning.Known}
		return l.IsSet(zero) && !l.Ignores(zero)
	}
	return v == false || v != nil && !inspect.Empty(jsontree.Format(v))
}

// writes reports whether the configuration has a block, or a value at a path.
func (u *unit) writes(block string) bool {
	for _, l := range u.leaves {
		if v := u.written[l.path]; v != nil && within(l.path, block) && (l.Type != meaning.Blocks || l.says(v)) {
			return true
		}
	}
	for path := range u.opened {
		if within(path, block) {
			return true
		}
	}
	return false
}

// displaced reports whether another member of a row's one-of is written.
func (u *unit) displaced(l leaf) bool {
	if slices.ContainsFunc(l.Removal.By, func(name string) bool { return jsontree.Int(u.written[meaning.Join(l.parent().path, name)], "") != 0 }) {
		return true
	}
	return l.OneOf != "" && slices.ContainsFunc(u.leaves, func(other leaf) bool {
		return slices.ContainsFunc(other.chain(), func(member leaf) bool {
			return oneOf(member) == oneOf(l) && member.path != l.path && u.writes(member.path)
		})
	})
}

// writesOtherName reports whether a value that has two names is written under the other one.
func (u *unit) writesOtherName(l leaf) bool {
	isAlias := func(a, of leaf) bool { return a.Spelling.AliasOf != "" && of.path == "node_config."+a.Spelling.AliasOf }
	return slices.ContainsFunc(u.leaves, func(other leaf) bool {
		implies := slices.ContainsFunc(l.Removal.Unless, func(path string) bool { return strings.HasSuffix(other.path, path) })
		return (isAlias(l, other) || isAlias(other, l) || implies) && other.says(u.written[other.path])
	})
}

// leaders has, by name, the rows that GKE changes along with others, and how the paths of those end.
var leaders = map[string][]string{
	"disk_size_gb":                        {"boot_disk.size_gb"},
	"size_gb":                             {"disk_size_gb"},
	"disk_type":                           {"boot_disk.disk_type", "node_config.disk_type"},
	"node_image_config":                   {"image_type", "version"},
	"image_type":                          {"node_image_config.image", "node_image_config.image_project"},
	"provisioned_iops":                    {"disk_type"},
	"provisioned_throughput":              {"disk_type"},
	"gcs_generation":                      {"gcs_uri"},
	"confidential_instance_type":          {"confidential_nodes.enabled"},
	"certificate_authority_domain_config": {"private_registry_access_config.enabled"},
	"max_surge":                           {"settings.strategy"},
	"max_unavailable":                     {"settings.strategy"},
	"batch_node_count":                    {"batch_percentage"},
	"swap_config":                         {"swap_config.enabled"},
	"ephemeral_storage_local_ssd_config":  {"machine_type"},
	"guest_accelerator":                   {"machine_type"},
	"gvnic":                               {"machine_type"},
}

// follows reports whether an unwritten leaf may have changed because another was to.
func (u *unit) follows(l leaf, fates map[string]fate, before, after jsontree.Node) bool {
	return fates[l.path] != held && slices.ContainsFunc(l.chain(), func(row leaf) bool {
		return slices.ContainsFunc(leaders[row.Name], func(part string) bool {
			return slices.ContainsFunc(u.leaves, func(leader leaf) bool {
				return strings.HasSuffix(leader.path, part) && leader.path != l.path && fates[leader.path] != kept &&
					(leader.OneOf != "" || leader.heldEffect(before) != leader.heldEffect(after))
			})
		})
	})
}

// overrides reports whether GKE decides a leaf whatever is sent, as it does a short-lived pool's upgrades.
func (u *unit) overrides(l leaf) bool {
	return (u.born["node_config.flex_start"] == true || u.born["queued_provisioning.enabled"] == true) &&
		slices.ContainsFunc(l.Variants, func(v meaning.Variant) bool { return v.Settable == meaning.Overridden })
}

// allowed returns what GKE may hold for a leaf after an apply, or nil if that is its choice.
func (u *unit) allowed(l leaf, f fate, before jsontree.Node) []string {
	// Without a fixed default, GKE may fill in what is absent.
	choice := l.Variants != nil && l.Default.State == meaning.Null || l.Mode == meaning.Computed && l.Default.State == meaning.Null && l.Type != meaning.Map && l.OneOf == "" && !l.ForceNew
	was, written, standard := l.heldEffect(before), u.written[l.path], effect(l.Row, nil)
	if u.displaced(l) {
		standard = ""
	} else if to := l.Removal.To; to.State == meaning.Known {
		standard, choice = effect(l.Row, l.Format(to)), choice && f == kept
	}
	switch {
	case l.Request.InputOnly, f == unforeseen, u.overrides(l), f == defaults && choice, f == either && choice, f == kept && (was == "" && choice):
		return nil
	case before == nil && f != held && !l.parent().Literal:
		// Rule 1 is checked on the request, and GKE fills in the rest.
		return nil
	case f == held:
		return []string{effect(l.Row, toAPI(l.Row, written))}
	case f == kept:
		return []string{was}
	case f == defaults:
		return []string{standard}
	default:
		return []string{was, standard}
	}
}
