package topology

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// keys reads words of the form NAME or NAME/PREFIX. A question mark is an unknown name.
func keys(text string) (list []PoolKey) {
	for word := range strings.FieldsSeq(text) {
		name, prefix, _ := strings.Cut(word, "/")
		key := PoolKey{Name: meaning.Text(name), Prefix: meaning.Text(prefix)}
		if name == "?" {
			key.Name = meaning.Value{State: meaning.Unknown}
		}
		list = append(list, key)
	}
	return list
}

func TestMatchPools(t *testing.T) {
	for name, c := range map[string]struct{ blocks, stored, want string }{
		"by name":                      {"b c a", "a b", "[1 -1 0]"},
		"an unknown name":              {"? a", "a b", "[-1 0]"},
		"by prefix":                    {"/y /x", "x1/x y1/y", "[1 0]"},
		"a prefix after an import":     {"/x", "a x1", "[1]"},
		"a name goes before a prefix":  {"/x x1", "x1/x", "[-1 0]"},
		"a broken pool is not adopted": {"/bro", "broken/bro", "[-1]"},
		"two blocks with one prefix":   {"/x /x", "", "cannot be told apart"},
		"two pools with one prefix":    {"/x", "x1 x2", `any of the pools ["x1" "x2"]`},
	} {
		if got := fmt.Sprint(MatchPools(keys(c.blocks), keys(c.stored), IDs{"broken": true})); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
