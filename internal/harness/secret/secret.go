// Package secret keeps sensitive values out of reports.
//
// It goes by value and not by place, because a value reappears where nothing
// marks it: in a request, in a reply, or in a cluster's copy of its first pool.
package secret

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// Hidden stands for a sensitive value, in Terraform's words.
const Hidden = "(sensitive value)"

// shortest is the length from which a secret is looked for inside other text.
// A shorter one is part of too many ordinary words, so it must be a word itself.
const shortest = 4

// Set holds sensitive values. The zero Set is empty.
type Set struct {
	whole map[string]bool
	// byStart has the longer secrets, under their first bytes.
	byStart map[string][]string
}

// Empty reports whether the set hides nothing.
func (s *Set) Empty() bool { return len(s.whole) == 0 }

// Add takes every scalar in a tree.
func (s *Set) Add(n jsontree.Node) { eachScalar(n, s.add) }

// AddText takes only the strings, for a caller that hides numbers and bools by their place.
func (s *Set) AddText(n jsontree.Node) {
	eachScalar(n, func(scalar jsontree.Node) {
		if _, isText := scalar.(string); isText {
			s.add(scalar)
		}
	})
}

func eachScalar(n jsontree.Node, visit func(jsontree.Node)) {
	switch n := n.(type) {
	case nil:
	case jsontree.Object:
		for _, child := range n {
			eachScalar(child, visit)
		}
	case jsontree.List:
		for _, child := range n {
			eachScalar(child, visit)
		}
	default:
		visit(n)
	}
}

// spell gives a number and a string of its digits one spelling, since GKE sends an int64 as a string.
func spell(scalar jsontree.Node) string {
	if text, ok := scalar.(string); ok {
		return text
	}
	return jsontree.Format(scalar)
}

func (s *Set) add(scalar jsontree.Node) {
	if s.whole == nil {
		s.whole, s.byStart = map[string]bool{}, map[string][]string{}
	}
	text := spell(scalar)
	quoted := strconv.Quote(text)
	if text == inspect.Unknown {
		return
	}
	for _, form := range []string{text, quoted[1 : len(quoted)-1]} {
		if form == "" || s.whole[form] {
			continue
		}
		if s.whole[form] = true; len(form) >= shortest {
			s.byStart[form[:shortest]] = append(s.byStart[form[:shortest]], form)
		}
	}
}

// Text hides the secrets in a name or a message.
func (s *Set) Text(text string) string {
	if s.Empty() {
		return text
	}
	var out strings.Builder
	hiddenUpTo := 0
	for at := range len(text) {
		length := s.lengthAt(text, at)
		if length > 0 && at >= hiddenUpTo {
			out.WriteString(Hidden)
		}
		if hiddenUpTo = max(hiddenUpTo, at+length); at >= hiddenUpTo {
			out.WriteByte(text[at])
		}
	}
	return out.String()
}

// lengthAt returns the length of the longest secret that starts at a position, or 0.
func (s *Set) lengthAt(text string, at int) (length int) {
	rest := text[at:]
	for n := 1; n < shortest && n <= len(rest); n++ {
		if s.whole[rest[:n]] && !inWord(text, at-1) && !inWord(rest, n) {
			length = n
		}
	}
	for _, secret := range s.byStart[rest[:min(shortest, len(rest))]] {
		if strings.HasPrefix(rest, secret) {
			length = max(length, len(secret))
		}
	}
	return length
}

func inWord(text string, at int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	c := text[at]
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// Tree returns a copy of a tree without its secrets. A scalar that has one is hidden whole.
func (s *Set) Tree(n jsontree.Node) jsontree.Node {
	switch n := n.(type) {
	case nil:
		return nil
	case jsontree.Object:
		object := make(jsontree.Object, len(n))
		for key, child := range n {
			object[s.Text(key)] = s.Tree(child)
		}
		return object
	case jsontree.List:
		list := make(jsontree.List, len(n))
		for i, child := range n {
			list[i] = s.Tree(child)
		}
		return list
	default:
		if text := spell(n); s.Text(text) != text {
			return Hidden
		}
		return n
	}
}

// JSON is Tree for a value that is already encoded.
func (s *Set) JSON(value json.RawMessage) json.RawMessage {
	n, _ := jsontree.Parse(value) // what is not JSON becomes null
	return json.RawMessage(jsontree.Format(s.Tree(n)))
}
