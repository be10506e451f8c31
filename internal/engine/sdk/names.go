package sdk

import (
	"cmp"
	"crypto/rand"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/id"
)

const (
	maxPoolName = 40
	// MaxNamePrefix leaves room in a pool's name for what makes it unique.
	MaxNamePrefix = 31
)

// NewPoolName returns a unique name that starts with a name_prefix, which may be
// empty. It goes on with the time if that fits, and else with random characters.
func NewPoolName(prefix string) string {
	if len(prefix)+id.UniqueIDSuffixLength <= maxPoolName {
		return id.PrefixedUniqueId(cmp.Or(prefix, id.UniqueIdPrefix))
	}
	return prefix + strings.ToLower(rand.Text()[:maxPoolName-MaxNamePrefix])
}
