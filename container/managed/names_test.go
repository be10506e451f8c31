package managed_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func named(attribute, value string) string {
	return strings.Replace(rig.Pool(""), `name = "p"`, fmt.Sprintf("%s = %q", attribute, value), 1)
}

func TestGeneratedNames(t *testing.T) {
	for prefix, pattern := range map[string]string{
		"":                      `^"terraform-\w{26}"$`,
		"web-":                  `^"web-\w{26}"$`,
		strings.Repeat("a", 31): `^"a{31}[a-z0-9]{9}"$`,
	} {
		r := start(t)
		r.Converge(named("name_prefix", prefix))
		if name := r.Stored(rig.PoolAddress, "name"); !regexp.MustCompile(pattern).MatchString(name) {
			t.Errorf("the name is %s, want %s", name, pattern)
		}
	}
}

func TestOnlyAnotherPrefixReplacesAPool(t *testing.T) {
	r := start(t)
	r.Converge(named("name", "web-1"))
	expect(t, "a prefix that does not fit", driver.Replace, action(t, r, named("name_prefix", "db-")))
	_, sent := r.Converge(named("name_prefix", "web-"))
	expect(t, "the writes for a prefix that fits", 0, len(sent))
	expect(t, "the name in its place", driver.NoOp, action(t, r, named("name", "web-1")))

	plan, _ := r.Converge(named("name_prefix", "w"))
	expect(t, "another prefix", driver.Replace, plan.Changes[0].Action)
	expect(t, "the old pool", "null", r.Held("c/web-1", "name"))
}

func TestInlineBlocksGoByPrefix(t *testing.T) {
	prefixed := func(prefix string, count int) string {
		return rig.Block("node_pool", fmt.Sprintf("name_prefix = %q\nnode_count = %d", prefix, count))
	}
	r, generated := start(t), regexp.MustCompile(`-\w{26}`)
	for _, step := range []struct {
		blocks string
		want   []string
	}{
		{prefixed("web-", 1) + prefixed("db-", 2), []string{"clusters"}},
		{prefixed("db-", 2), []string{"DELETE web-*"}},
		{prefixed("new-", 3) + prefixed("db-", 1), []string{"create new-* 3", "db-*:setSize 1"}},
	} {
		rig.Check(t, try(t, r, rig.Cluster(step.blocks)))
		expect(t, "the writes", strings.Join(step.want, ", "), generated.ReplaceAllString(strings.Join(writes(r), ", "), "-*"))
		expect(t, "the next plan", nil, r.Pending(rig.Cluster(step.blocks)))
	}
}
