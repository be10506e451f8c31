package container

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Check is a set of allowed values. It describes itself, so one declaration
// gives the validation, its message and the documentation. The zero Check
// allows every value of the row's type.
type Check struct{ set meaning.Check }

func ranged(allowed string, low, high float64, types ...meaning.Type) Check {
	return Check{meaning.Check{Allowed: allowed, Types: types, Ranged: true, Min: low, Max: high}}
}

// Between allows an Int, a Float or a number of Blocks from low to high, inclusive.
func Between(low, high int64) Check {
	return ranged(fmt.Sprintf("from %d to %d", low, high), float64(low), float64(high), meaning.Int, meaning.Float, meaning.Blocks)
}

// DurationBetween allows a Duration or ProtoDuration from low to high, inclusive.
func DurationBetween(low, high time.Duration) Check {
	allowed := fmt.Sprintf("a duration from %s to %s", low, high)
	return ranged(allowed, float64(low), float64(high), meaning.Duration, meaning.ProtoDuration)
}

// MebibytesBetween allows a Quantity from low to high Mi, inclusive.
func MebibytesBetween(low, high int64) Check {
	allowed := fmt.Sprintf("a size in Ki, Mi or Gi from %dMi to %dMi", low, high)
	return ranged(allowed, float64(low)*mebibyte, float64(high)*mebibyte, meaning.Quantity)
}

// PercentBetween allows a Percent from low to high, inclusive.
func PercentBetween(low, high float64) Check {
	return ranged(fmt.Sprintf("a percentage from %g%% to %g%%", low, high), low, high, meaning.Percent)
}

// Enum allows the listed values. Those of an Int are spelt in decimal.
func Enum(values ...string) Check {
	shown := make([]string, len(values))
	for i, value := range values {
		if _, err := strconv.Atoi(value); err != nil {
			value = strconv.Quote(value)
		}
		shown[i] = value
	}
	return Check{meaning.Check{
		Allowed: "one of " + strings.Join(shown, ", "),
		Types:   []meaning.Type{meaning.Int, meaning.String, meaning.Caseless, meaning.Strings, meaning.Map},
		Enum:    append([]string{}, values...),
	}}
}

// Satisfying allows the strings that accepts returns true for. The
// description completes the sentence "It must be ...".
func Satisfying(description string, accepts func(string) bool) Check {
	return Check{meaning.Check{Allowed: description, Accepts: accepts}}
}

// WithKeys returns a check for a Map that also limits its keys.
func (c Check) WithKeys(keys Check) Check {
	c.set.Keys = &keys.set
	return c
}

const mebibyte = 1 << 20

// count allows what fits one of the API's int32 fields, from low up.
func count(low int64) Check { return Between(low, math.MaxInt32) }

func anyDuration() Check {
	return ranged("a duration of 0s or more", 0, math.Inf(1), meaning.Duration, meaning.ProtoDuration)
}
