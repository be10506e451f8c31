package containertest

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

var (
	durationSyntax = regexp.MustCompile(`^(-?\d{1,12})(?:\.(\d{1,9}))?s$`)
	// unspecified matches the zero of the enums that are not checked.
	unspecified = regexp.MustCompile(`^[A-Z0-9_]*UNSPECIFIED$`)
)

// parser reads JSON as a proto3 server does.
type parser struct {
	// keepUnknown stores a field or an enum value that the client lacks, as it is.
	keepUnknown bool
}

func (e *Emulator) parser() parser { return parser{keepUnknown: e.speaks(NewerAPI)} }

// message returns a request as the server holds it: checked against the schema,
// in canonical form, and without the zeros that have no presence.
func (p parser) message(message reflect.Type, n node, path string) (object, error) {
	sent, ok := n.(object)
	if !ok {
		return nil, badValue(path, n)
	}
	held := object{}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		f, ok := fieldsOf(message)[name]
		switch {
		case !ok && !p.keepUnknown:
			return nil, invalid("Invalid JSON payload received. Unknown name %q at '%s': Cannot find field.", name, path)
		case sent[name] == nil:
			continue
		case !ok:
			held[name] = sent[name]
			continue
		}
		at := strings.TrimPrefix(path+"."+name, ".")
		value, zero, err := p.value(f.Type, f.quoted, sent[name], at)
		if text, ok := value.(string); ok && err == nil && !f.quoted {
			value, zero, err = p.text(f, text, at)
		}
		if err != nil {
			return nil, err
		}
		if !zero || f.hasPresence {
			held[name] = value
		}
	}
	return held, nil
}

func (p parser) value(t reflect.Type, quoted bool, n node, path string) (value node, zero bool, err error) {
	switch t.Kind() {
	case reflect.Pointer:
		if t.Elem().Kind() != reflect.Struct {
			return p.value(t.Elem(), quoted, n, path)
		}
		value, err = p.message(t.Elem(), n, path)
		return value, false, err
	case reflect.Slice, reflect.Map:
		return p.collection(t, n, path)
	case reflect.Bool:
		if b, ok := n.(bool); ok {
			return b, !b, nil
		}
	case reflect.String:
		if text, ok := n.(string); ok {
			return text, text == "", nil
		}
	case reflect.Int64, reflect.Uint64, reflect.Float64:
		if value, zero, ok := parseNumber(t.Kind(), quoted, strings.Trim(jsontree.Format(n), `"`)); ok {
			return value, zero, nil
		}
	case reflect.Struct:
		value, err = p.message(t, n, path)
		return value, false, err
	default:
		return n, false, nil
	}
	return nil, false, badValue(path, n)
}

func (p parser) collection(t reflect.Type, n node, path string) (node, bool, error) {
	var err error
	if sent, ok := n.(list); ok && t.Kind() == reflect.Slice {
		held := make(list, len(sent))
		for i := 0; i < len(sent) && err == nil; i++ {
			held[i], _, err = p.value(t.Elem(), false, sent[i], path+"["+strconv.Itoa(i)+"]")
		}
		return held, len(held) == 0, err
	}
	sent, ok := n.(object)
	if !ok || t.Kind() != reflect.Map {
		return nil, false, badValue(path, n)
	}
	held := object{}
	for key, value := range sent {
		if held[key], _, err = p.value(t.Elem(), false, value, path); err != nil {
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
	case f.values == nil || text == "":
		return text, text == "" || unspecified.MatchString(text), nil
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
	// The canonical form has 0, 3, 6 or 9 decimals.
	decimals := (m[2] + "000000000")[:9]
	for strings.HasSuffix(decimals, "000") {
		decimals = decimals[:len(decimals)-3]
	}
	return strings.TrimSuffix(strconv.FormatInt(seconds, 10)+"."+decimals, ".") + "s", false, nil
}

func badValue(path string, n node) error {
	return invalid("Invalid value at '%s': %.80s", path, jsontree.Format(n))
}
