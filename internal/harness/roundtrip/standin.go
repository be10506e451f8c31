package roundtrip

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

// A value from something that is not run gets a stand-in where any value would
// do, which is taken to be text that the provider accepts. A number, a bool or
// one of a list of choices decides what the run shows, so it gets none.

var (
	// formed has the stand-ins for attributes whose text has a form.
	formed = map[string]string{
		"cluster": "cluster", "project": anyProject, "location": anyLocation, "network": "default", "subnetwork": "default",
		"cidr_block":        "192.0.2.0/24",
		"service_account":   "stand-in@" + anyProject + ".iam.gserviceaccount.com",
		"boot_disk_kms_key": "projects/" + anyProject + "/locations/global/keyRings/stand-in/cryptoKeys/stand-in",
	}
	// leftToGKE are the attributes that name something which GKE offers, and for which it has a default.
	leftToGKE = []string{"version", "machine_type", "image_type", "disk_type", "min_cpu_platform", "node_locations", "oauth_scopes"}

	laterIndex = regexp.MustCompile(`\.[1-9][0-9]*`)
	notInName  = regexp.MustCompile(`[^a-z0-9]+`)
)

func (r *run) standIn(of tfconfig.Instance, path string, v cty.Value, cause tfconfig.Message) (cty.Value, bool) {
	attribute, t := path[strings.LastIndexByte(path, '.')+1:], v.Type()
	reason, _, _ := strings.Cut(cause.Text, "; ")
	if slices.Contains(leftToGKE, attribute) || !v.IsKnown() && t.IsCollectionType() && t.ElementType() == cty.String {
		r.note(of.Where(path), fmt.Sprintf("%s; %s is left out", reason, attribute))
		return cty.NullVal(t), true
	}
	// The indexes keep the stand-ins of repeated blocks and of a list's entries apart.
	text := cmp.Or(formed[attribute], "stand-in"+strings.ReplaceAll(strings.Join(laterIndex.FindAllString(path, -1), ""), ".", "-"))
	if path == "name" {
		text = anyName(of)
	}
	used := 0
	v, err := cty.Transform(v, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if part.IsKnown() {
			return part, nil
		} else if part.Type() != cty.String {
			return part, errors.New("only text has a stand-in")
		} else if used++; used > 1 {
			return cty.StringVal(fmt.Sprintf("%s-%d", text, used)), nil
		}
		return cty.StringVal(text), nil
	})
	if err == nil {
		r.note(of.Where(path), fmt.Sprintf("%s; %s = %s stands in", reason, attribute, jsontree.Format(inspect.Tree(v))))
	}
	return v, err == nil
}

// anyName makes a name that GKE accepts from an instance's address.
func anyName(of tfconfig.Instance) string {
	const longest = 40
	label := strings.ToLower(strings.NewReplacer("module.", "", of.Type, "").Replace(of.Address()))
	name := cmp.Or(strings.Trim(notInName.ReplaceAllString(label, "-"), "-"), "unnamed")
	if hash := fmt.Sprintf("-%08x", crc32.ChecksumIEEE([]byte(name))); len(name) > longest {
		return name[:longest-len(hash)] + hash
	}
	return name
}
