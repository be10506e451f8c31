package containertest

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

var durationSyntax = regexp.MustCompile(`^(-?\d{1,12})(?:\.(\d{1,9}))?s$`)

// parser reads JSON as a proto3 server does.
type parser struct {
	// keepUnknown stores a field or an enum value that the client lacks, as it is.
	keepUnknown bool
	// exactNumbers takes a number only as a reply spells it. A request may quote any number, or none.
	exactNumbers bool
}

func (e *Emulator) parser() parser { return parser{keepUnknown: e.speaks(NewerAPI)} }

// message returns a request as the server holds it: checked against the schema,
// in canonical form, and without the zeros that have no presence.
func (p parser) message(message reflect.Type, n node, path string) (object, error) {
	sent, ok := n.(object)
	if !ok {
		return nil, badValue(path, n)
	}
	held, fields := object{}, fieldsOf(message)
	var oneofs []string
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		f, ok := fields[name]
		switch {
		case !ok && !p.keepUnknown:
			return nil, invalid("Invalid JSON payload received. Unknown name %q at '%s': Cannot find field.", name, path)
		case sent[name] == nil, f.values != nil && sent[name] == "":
			continue
		case !ok:
			held[name] = sent[name]
			continue
		case slices.Contains(oneofs, f.oneof):
			return nil, invalid("Invalid value at '%s' (oneof), oneof field '%s' is already set. Cannot set '%s'", path, f.oneof, name)
		case f.oneof != "":
			oneofs = append(oneofs, f.oneof)
		}
		value, zero, err := p.value(f, sent[name], strings.TrimPrefix(path+"."+name, "."))
		if err != nil {
			return nil, err
		}
		if !zero || f.hasPresence {
			held[name] = value
		}
	}
	return held, nil
}

func (p parser) value(f field, n node, path string) (value node, zero bool, err error) {
	text, isText := n.(string)
	switch f.Kind() {
	case reflect.Pointer:
		f.Type = f.Elem()
		return p.value(f, n, path)
	case reflect.Slice, reflect.Map:
		return p.collection(f, n, path)
	case reflect.Bool:
		if b, ok := n.(bool); ok {
			return b, !b, nil
		}
	case reflect.String:
		if isText {
			return p.text(f, text, path)
		}
	case reflect.Int64, reflect.Uint64, reflect.Float64:
		if p.exactNumbers && isText != f.quoted {
			spelling := map[bool]string{true: "in quotes", false: "without quotes"}[f.quoted]
			return nil, false, invalid("Invalid value at '%s': %.80s. GKE gives this field as a number %s.", path, jsontree.Format(n), spelling)
		}
		if value, zero, ok := parseNumber(f.Kind(), f.quoted, strings.Trim(jsontree.Format(n), `"`)); ok {
			return value, zero, nil
		}
	case reflect.Struct:
		value, err = p.message(f.Type, n, path)
		return value, false, err
	default:
		return n, false, nil
	}
	return nil, false, badValue(path, n)
}

func (p parser) collection(f field, n node, path string) (node, bool, error) {
	var err error
	element := field{Type: f.Elem(), traits: f.traits}
	if sent, ok := n.(list); ok && f.Kind() == reflect.Slice {
		held := make(list, len(sent))
		for i := 0; i < len(sent) && err == nil; i++ {
			held[i], _, err = p.value(element, sent[i], path+"["+strconv.Itoa(i)+"]")
		}
		return held, len(held) == 0, err
	}
	sent, ok := n.(object)
	if !ok || f.Kind() != reflect.Map {
		return nil, false, badValue(path, n)
	}
	held := object{}
	for _, key := range slices.Sorted(maps.Keys(sent)) {
		if held[key], _, err = p.value(element, sent[key], path+"["+strconv.Quote(key)+"]"); err != nil {
			return nil, false, err
		}
	}
	return held, len(held) == 0, nil
}

// parseNumber takes a number or a string, and gives an int64 as a string, an
// int32 as a number and a float at the precision of float32.
func parseNumber(kind reflect.Kind, quoted bool, text string) (value node, zero, ok bool) {
	if kind == reflect.Float64 {
		f, err := strconv.ParseFloat(text, 32)
		return json.Number(strconv.FormatFloat(f, 'g', -1, 32)), f == 0, err == nil && !math.IsNaN(f) && !math.IsInf(f, 0)
	}
	i, err := strconv.ParseInt(text, 10, 64)
	if text = strconv.FormatInt(i, 10); quoted {
		return text, i == 0, err == nil
	}
	return json.Number(text), i == 0, err == nil && i >= math.MinInt32 && i <= math.MaxInt32
}

// text reads a field that JSON spells as a string, and reports whether it is the field's zero.
func (p parser) text(f field, text, path string) (node, bool, error) {
	switch {
	case f.duration:
		return parseDuration(text, path)
	case f.timestamp:
		t, err := time.Parse(time.RFC3339Nano, text)
		if err != nil {
			return nil, false, invalid("Invalid value at '%s' (type.googleapis.com/google.protobuf.Timestamp): %.80q must be an RFC 3339 time.", path, text)
		}
		return t.UTC().Format("2006-01-02T15:04:05") + decimals(fmt.Sprintf("%09d", t.Nanosecond())) + "Z", false, nil
	case f.values == nil:
		return text, text == "", nil
	case !slices.Contains(f.values, text) && !p.keepUnknown:
		return nil, false, badValue(path, text)
	default:
		return text, text == f.values[0], nil
	}
}

func parseDuration(text, path string) (node, bool, error) {
	m := durationSyntax.FindStringSubmatch(text)
	if m == nil {
		return nil, false, invalid("Invalid value at '%s' (type.googleapis.com/google.protobuf.Duration): %q must be seconds that end in 's'.", path, text)
	}
	seconds, _ := strconv.ParseInt(m[1], 10, 64)
	return strconv.FormatInt(seconds, 10) + decimals(m[2]) + "s", false, nil
}

// decimals spells the digits of a second's fraction in canonical form, which has 0, 3, 6 or 9 of them.
func decimals(fraction string) string {
	fraction = (fraction + "000000000")[:9]
	for strings.HasSuffix(fraction, "000") {
		fraction = fraction[:len(fraction)-3]
	}
	return strings.TrimSuffix("."+fraction, ".")
}

func badValue(path string, n node) error {
	return invalid("Invalid value at '%s': %.80s", path, jsontree.Format(n))
}
