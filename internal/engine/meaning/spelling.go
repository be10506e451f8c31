package meaning

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Magnitude returns the number that a value stands for: nanoseconds for a
// duration, bytes for a quantity. It fails if the text is malformed or the
// type has no order.
func (t Type) Magnitude(v Value) (float64, bool) {
	switch t {
	case Int:
		return float64(v.Int), true
	case Float:
		return v.Float, true
	case Duration, ProtoDuration:
		d, err := time.ParseDuration(v.Str)
		return float64(d), err == nil
	case Percent:
		number, ok := strings.CutSuffix(v.Str, "%")
		if !ok {
			return 0, false
		}
		return parseDecimal(number)
	case Quantity:
		return parseQuantity(v.Str)
	default:
		return 0, false
	}
}

// WellFormed reports whether text is a spelling of the type.
func (t Type) WellFormed(text string) bool {
	var ok bool
	switch t {
	case Toggle:
		ok = text == "TRUE" || text == "FALSE"
	case CPUSet:
		_, ok = parseCPUSet(text)
	case Duration, ProtoDuration, Percent, Quantity:
		_, ok = t.Magnitude(Text(text))
	default:
		ok = true
	}
	return ok
}

// Seconds spells a duration the one way that protobuf's JSON accepts.
func Seconds(text string) (string, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return "", fmt.Errorf("%q is not a duration such as \"30s\"", text)
	}
	if d%time.Second == 0 {
		return fmt.Sprintf("%ds", d/time.Second), nil
	}
	return strings.TrimRight(fmt.Sprintf("%d.%09d", d/time.Second, d%time.Second), "0") + "s", nil
}

// parseDecimal takes digits and a point only, unlike strconv.ParseFloat, which
// also takes signs, exponents, hex and "NaN".
func parseDecimal(text string) (float64, bool) {
	if strings.ContainsFunc(text, func(r rune) bool { return r != '.' && (r < '0' || r > '9') }) {
		return 0, false
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil
}

func parseQuantity(text string) (float64, bool) {
	for i, unit := range [...]string{"Ki", "Mi", "Gi"} {
		if number, ok := strings.CutSuffix(text, unit); ok {
			f, ok := parseDecimal(number)
			bytes := math.Ldexp(f, 10*(i+1))
			return bytes, ok && !math.IsInf(bytes, 0)
		}
	}
	return 0, false
}

type cpuRange struct{ first, last uint64 }

// parseCPUSet returns sorted, merged ranges, so that "0-4000000000" costs nothing.
func parseCPUSet(text string) ([]cpuRange, bool) {
	var ranges []cpuRange
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(strings.TrimSpace(part), "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseUint(from, 10, 32)
		last, lastErr := strconv.ParseUint(to, 10, 32)
		if firstErr != nil || lastErr != nil || first > last {
			return nil, false
		}
		ranges = append(ranges, cpuRange{first, last})
	}
	slices.SortFunc(ranges, func(a, b cpuRange) int { return cmp.Compare(a.first, b.first) })
	merged := ranges[:1]
	for _, r := range ranges[1:] {
		if top := &merged[len(merged)-1]; r.first <= top.last+1 {
			top.last = max(top.last, r.last)
		} else {
			merged = append(merged, r)
		}
	}
	return merged, true
}
