package meaning

import (
	"math"
	"regexp"
	"testing"
	"time"
)

var spellings = []struct {
	kind Type
	a, b string
	same bool
}{
	{Duration, "1m", "1m0s", true},
	{Duration, "1.5h", "90m", true},
	{Duration, "1m", "61s", false},
	{Duration, "soon", "later", false},
	{ProtoDuration, "0.5s", "0.500s", true},
	{Quantity, "0.25Gi", "262144Ki", true},
	{Quantity, "1Mi", "1M", false},
	{Quantity, "1e3Ki", "1000Ki", false},
	{Quantity, "NaNMi", "0Mi", false},
	{Percent, "5.0%", "5%", true},
	{Percent, "5", "5%", false},
	{CPUSet, "0-3", "3, 0,1-2", true},
	{CPUSet, "0-4000000000", "0-3999999999,4000000000", true},
	{CPUSet, "0,2", "0-2", false},
	{Caseless, "None", "none", true},
	{String, "None", "none", false},
}

func TestSameSpelling(t *testing.T) {
	for _, c := range spellings {
		if got := (&Row{Type: c.kind}).Same(Text(c.a), Text(c.b)); got != c.same {
			t.Errorf("%q and %q: the same is %t", c.a, c.b, got)
		}
	}
}

var protoDuration = regexp.MustCompile(`^\d+(\.\d{1,9})?s$`)

func FuzzSpelling(f *testing.F) {
	for _, c := range spellings {
		f.Add(c.a, c.b)
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		for k := String; k.Text(); k++ {
			n := &Row{Type: k}
			if !n.Same(Text(a), Text(a)) || n.Same(Text(a), Text(b)) != n.Same(Text(b), Text(a)) {
				t.Errorf("kind %d: Same is no equivalence on %q and %q", k, a, b)
			}
			if m, ok := k.Magnitude(Text(a)); ok && (math.IsNaN(m) || math.IsInf(m, 0) || !k.WellFormed(a)) {
				t.Errorf("kind %d: %q has the magnitude %v", k, a, m)
			}
		}
		if seconds, err := Seconds(a); err == nil {
			want, _ := time.ParseDuration(a)
			if got, err := time.ParseDuration(seconds); err != nil || got != want || !protoDuration.MatchString(seconds) {
				t.Errorf("%q is sent as %q", a, seconds)
			}
		}
	})
}
