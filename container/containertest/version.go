package containertest

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const currentVersion = "1.35.5-gke.100"

// offeredVersions are made up, and the newest is first.
var offeredVersions = []string{
	"1.36.3-gke.100", "1.36.2-gke.100", currentVersion, "1.35.4-gke.100", "1.35.3-gke.100", "1.34.5-gke.100", "1.34.4-gke.100", "1.33.5-gke.100",
}

// channel is a release channel, with its newest and its default version as indexes of offeredVersions.
type channel struct {
	name          string
	newest, usual int
}

// channels has the least mature first.
var channels = []channel{{"RAPID", 0, 1}, {"REGULAR", 2, 2}, {"STABLE", 4, 5}, {"EXTENDED", 2, 2}}

var (
	versionSyntax = regexp.MustCompile(`^1\.\d{1,3}(\.\d{1,3}(-gke\.\d{1,9})?)?$`)
	digits        = regexp.MustCompile(`\d+`)
)

// resolveVersion returns the full version that an alias stands for. It prefers
// the given version to the offered ones, and makes one up rather than refuse a
// version that is not on offer, since real files name versions of their own day.
func resolveVersion(alias, preferred string) (string, error) {
	candidates := slices.Insert(slices.Clone(offeredVersions), 0, preferred)
	switch {
	case alias == "" || alias == "-":
		return cmp.Or(preferred, currentVersion), nil
	case alias == "latest":
		return cmp.Or(preferred, offeredVersions[0]), nil
	case !versionSyntax.MatchString(alias):
		return "", invalid("Version %q is invalid.", alias)
	case strings.Contains(alias, "-"):
		return alias, nil
	}
	for _, version := range candidates {
		if strings.HasPrefix(version, alias+".") || strings.HasPrefix(version, alias+"-") {
			return version, nil
		}
	}
	if strings.Count(alias, ".") == 1 {
		alias += ".5"
	}
	return alias + "-gke.100", nil
}

// nodeVersion resolves an alias for a pool. The control plane's version is the
// highest that a pool can have.
func (c *cluster) nodeVersion(alias string) (string, error) {
	version, err := resolveVersion(alias, cmp.Or(c.version(), currentVersion))
	if err == nil && c.version() != "" && olderThan(c.version(), version) {
		return "", invalid("Node version %q must not have a greater version than master version %q.", version, c.version())
	}
	return version, err
}

// minor returns the X of 1.X.
func minor(version string) int {
	_, rest, _ := strings.Cut(cmp.Or(version, currentVersion), ".")
	n, _ := strconv.Atoi(digits.FindString(rest))
	return n
}

// chooseVersion settles a new cluster's version and release channel, each of which follows from the other.
func chooseVersion(body object) error {
	alias, name := jsontree.Get[string](body, "initialClusterVersion"), jsontree.At(body, "releaseChannel.channel")
	if i := slices.IndexFunc(channels, func(c channel) bool { return c.name == name }); alias == "" && i >= 0 {
		alias = offeredVersions[channels[i].usual]
	}
	version, err := resolveVersion(alias, "")
	mostMature := "RAPID"
	for _, c := range channels {
		if c.name != "EXTENDED" && !olderThan(offeredVersions[c.newest], version) {
			mostMature = c.name
		}
	}
	fill(body, object{"releaseChannel": object{"channel": mostMature}})
	body["initialClusterVersion"], body["currentMasterVersion"] = version, version
	return err
}

// upgradeControlPlane moves the control plane by at most one minor version. One
// that is to soak goes on emulating the old version, and can go back to it.
func upgradeControlPlane(c *cluster, alias string, soak bool) error {
	version, err := resolveVersion(alias, "")
	from := cmp.Or(c.version(), version)
	switch emulated := jsontree.Get[string](c.body, "currentEmulatedVersion"); {
	case err != nil:
		return err
	case minor(version) > minor(from)+1:
		return invalid("Master cannot be upgraded to %q: cannot upgrade the master more than a minor version at a time.", version)
	case minor(version) < minor(cmp.Or(emulated, from)):
		return invalid("Master cannot be upgraded to %q: it is a minor version below %q.", version, from)
	case minor(version) > minor(from) && soak:
		c.body["currentEmulatedVersion"] = "1." + strconv.Itoa(minor(from))
	case minor(version) != minor(from):
		delete(c.body, "currentEmulatedVersion")
	}
	c.body["currentMasterVersion"] = version
	return nil
}

// olderThan compares two versions. One that is unknown counts as current.
func olderThan(version, limit string) bool {
	return slices.CompareFunc(digits.FindAllString(cmp.Or(version, currentVersion), -1), digits.FindAllString(limit, -1), func(a, b string) int {
		x, _ := strconv.Atoi(a)
		y, _ := strconv.Atoi(b)
		return cmp.Compare(x, y)
	}) < 0
}

func serverConfig() object {
	from := func(newest int) (versions list) {
		for _, version := range offeredVersions[newest:] {
			versions = append(versions, version)
		}
		return versions
	}
	var offers list
	for _, c := range channels {
		usual := offeredVersions[c.usual]
		offers = append(offers, object{"channel": c.name, "validVersions": from(c.newest), "defaultVersion": usual, "upgradeTargetVersion": usual})
	}
	return object{
		"defaultClusterVersion": currentVersion, "validMasterVersions": from(0), "validNodeVersions": from(0),
		"defaultImageType": defaultImageType, "validImageTypes": list{defaultImageType, "UBUNTU_CONTAINERD", "WINDOWS_LTSC_CONTAINERD"},
		"channels": offers,
	}
}
