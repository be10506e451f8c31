package explain

import (
	"encoding/json"
	"strconv"

	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/secret"
)

// side is a value before or after the apply, with the tree that marks its sensitive parts.
type side struct{ value, marks jsontree.Node }

func (s side) sensitive() bool { return s.marks == true }

func (s side) unknown() bool { return s.value == inspect.Unknown }

func (s side) list() jsontree.List { return jsontree.Get[jsontree.List](s.value, "") }

func (s side) object() jsontree.Object { return jsontree.Get[jsontree.Object](s.value, "") }

func (s side) text(path string) string { return jsontree.Get[string](s.value, path) }

// at follows keys and indexes. What is inside an unknown or a sensitive value is so too.
func (s side) at(steps ...string) side {
	for _, step := range steps {
		if !s.unknown() {
			s.value = child(s.value, step)
		}
		if !s.sensitive() {
			s.marks = child(s.marks, step)
		}
	}
	return s
}

func child(n jsontree.Node, step string) jsontree.Node {
	if object, ok := n.(jsontree.Object); ok {
		return object[step]
	}
	return jsontree.At(n, step)
}

// eachSensitive visits the marked parts.
func (s side) eachSensitive(visit func(jsontree.Node)) {
	switch marks := s.marks.(type) {
	case bool:
		if marks && !s.unknown() {
			visit(s.value)
		}
	case jsontree.Object:
		for key := range marks {
			s.at(key).eachSensitive(visit)
		}
	case jsontree.List:
		for i := range marks {
			s.at(strconv.Itoa(i)).eachSensitive(visit)
		}
	}
}

func (s side) hasSensitive() (found bool) {
	s.eachSensitive(func(jsontree.Node) { found = true })
	return found
}

// shown returns two values as a report has them. Like Terraform, it hides both if either is sensitive.
func shown(before, after side) (from, to json.RawMessage) {
	hide := before.hasSensitive() || after.hasSensitive()
	show := func(s side) json.RawMessage {
		if hide && s.value != nil && !s.unknown() {
			s.value = secret.Hidden
		}
		return json.RawMessage(jsontree.Format(s.value))
	}
	return show(before), show(after)
}
