package container

import (
	"strings"
	"testing"
)

func TestResourceLabelsAreCountedInCharacters(t *testing.T) {
	for text, want := range map[string]struct{ key, value bool }{
		"":                      {false, true},
		"1a":                    {false, true},
		"Team":                  {false, false},
		strings.Repeat("é", 63): {true, true},
		strings.Repeat("a", 64): {false, false},
	} {
		if key, value := resourceLabelKey(text), resourceLabelValue(text); key != want.key || value != want.value {
			t.Errorf("%q: key %t and value %t, want %+v", text, key, value, want)
		}
	}
}
