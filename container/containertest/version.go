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
	return resolveVersion(alias, cmp.Or(jsontree.Get[string](c.body, "currentMasterVersion"), currentVersion))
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
	channel := func(name string, newest, usual int) object {
		return object{"channel": name, "validVersions": from(newest), "defaultVersion": offeredVersions[usual], "upgradeTargetVersion": offeredVersions[usual]}
	}
	return object{
		"defaultClusterVersion": currentVersion, "validMasterVersions": from(0), "validNodeVersions": from(0),
		"defaultImageType": defaultImageType, "validImageTypes": list{defaultImageType, "UBUNTU_CONTAINERD", "WINDOWS_LTSC_CONTAINERD"},
		"channels": list{channel("RAPID", 0, 1), channel("REGULAR", 2, 2), channel("STABLE", 4, 5), channel("EXTENDED", 2, 2)},
	}
}
