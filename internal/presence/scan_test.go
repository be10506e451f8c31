package presence

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

var scans = map[string]string{
	`{}`:    "",
	`false`: "",
	`{"a": false, "b": true, "c": null, "d": 0, "e": 1, "f": "", "g": "0", "h": "00"}`: "a,d,f,g",
	`{"a": [{"b": -0.0e3}, [], {"c": {"d": false}}]}`:                                  "a.0.b,a.2.c.d",
	`{"a\u0062": false, "x": "\"}, \\", "y": "\u0030"}`:                                "ab,y",
	`{"a.b": {"c": false}, "a,b": false, "": false, "a\r\nb": false, "ok": false}`:     "ok",
	" \n[ 0 ,\t0 ] ": "0,1",
}

func TestScan(t *testing.T) {
	for document, want := range scans {
		if got, ok := Scan([]byte(document)); got != want || !ok {
			t.Errorf("%s gives %q and %t, want %q", document, got, ok, want)
		}
	}
}

var plainKey = regexp.MustCompile(`^[A-Za-z0-9]+$`)

// zerosOf is Scan done the slow way.
func zerosOf(n jsontree.Node, path string) []string {
	var zeros []string
	switch n := n.(type) {
	case jsontree.Object:
		for key, child := range n {
			if plainKey.MatchString(key) {
				zeros = append(zeros, zerosOf(child, path+"."+key)...)
			}
		}
	case jsontree.List:
		for i, child := range n {
			zeros = append(zeros, zerosOf(child, path+"."+strconv.Itoa(i))...)
		}
	case json.Number:
		if f, err := n.Float64(); err == nil && f == 0 {
			return zerosOf(false, path)
		}
	default:
		if path != "" && (n == false || n == "" || n == "0") {
			return []string{path[1:]}
		}
	}
	return zeros
}

// hasDuplicateKeys reports whether decoding loses part of a document.
func hasDuplicateKeys(document []byte, tree jsontree.Node) bool {
	count := func(text string) (tokens int) {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		for _, err := decoder.Token(); err == nil; _, err = decoder.Token() {
			tokens++
		}
		return tokens
	}
	return count(string(document)) != count(jsontree.Format(tree))
}

func FuzzScan(f *testing.F) {
	for document := range scans {
		f.Add([]byte(document))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		zeros, ok := Scan(document)
		tree, err := jsontree.Parse(document)
		if ok != (err == nil) {
			t.Fatalf("Scan says %t, the decoder %v", ok, err)
		} else if !ok || hasDuplicateKeys(document, tree) {
			return
		}
		got := slices.Sorted(strings.FieldsFuncSeq(zeros, func(r rune) bool { return r == ',' }))
		if diff := cmp.Diff(slices.Sorted(slices.Values(zerosOf(tree, ""))), got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}
