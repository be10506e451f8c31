package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/api/googleapi"
)

// What the generated client forgets of a reply is noted in each message's
// ForceSendFields, so that it stays with the message when that is taken out of
// the reply. The client ignores entries that are not the names of fields.
const (
	// noteTracked says that the list names every zero that the reply held.
	noteTracked = "gkeshim:tracked"
	// notePartial says that the reply was limited to some fields.
	notePartial = "gkeshim:partial"
	// noteNewer starts "NAME=BASE64", for a field that the struct lacks.
	noteNewer = "gkeshim:newer:"
)

// notesHeader carries the result of scan, or notePartial, from the transport to
// the decoded reply. It never goes over the network.
const notesHeader = "X-Gkeshim-Zeros"

// Decode is json.Unmarshal that keeps explicit zeros and unknown fields.
func Decode(document []byte, into Object) error {
	if !into.IsMessage() || into.v.IsNil() {
		return errors.New("decoding needs a non-nil pointer to a struct of the GKE client")
	}
	into.v.Elem().SetZero()
	if err := json.Unmarshal(document, into.v.Interface()); err != nil {
		return fmt.Errorf("decoding %s: %w", into.Type().Elem(), err)
	}
	notes, _ := scan(document, into.Type())
	applyNotes(into.v, notes)
	return nil
}

// Restore moves the notes in a reply's header into its messages, and reports
// whether the reply is now tracked.
func Restore(reply Object) bool {
	if notes, ok := pendingNotes(reply.v); ok {
		applyNotes(reply.v, notes)
	}
	return tracked(reply.v)
}

// Restored is Restore on a copy, if there is anything to restore. The caller
// may share its reply with other goroutines, as a cache does.
func Restored(reply Object) Object {
	if notes, ok := pendingNotes(reply.v); ok {
		reply = reply.Clone()
		applyNotes(reply.v, notes)
	}
	return reply
}

func pendingNotes(reply reflect.Value) (string, bool) {
	if forced(reply) == nil || tracked(reply) {
		return "", false
	}
	field := reply.Elem().FieldByName("ServerResponse")
	if !field.IsValid() {
		return "", false
	}
	response, _ := reflect.TypeAssert[googleapi.ServerResponse](field)
	return response.Header.Get(notesHeader), len(response.Header[notesHeader]) > 0
}

func tracked(ptr reflect.Value) bool {
	list := forced(ptr)
	return list != nil && slices.Contains(*list, noteTracked)
}

func applyNotes(ptr reflect.Value, notes string) {
	eachMessage(ptr, true, func(list *[]string) {
		if *list = append(slices.Clip(*list), noteTracked); notes == notePartial {
			*list = append(*list, notePartial)
		}
	})
	for note := range strings.SplitSeq(notes, ",") {
		applyNote(ptr, note)
	}
}

func applyNote(v reflect.Value, note string) {
	step, rest, deeper := strings.Cut(note, ".")
	if v.Kind() == reflect.Slice {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < v.Len() {
			applyNote(v.Index(i), rest)
		}
		return
	}
	if isMessageMap(v.Type()) {
		editEntries(v, func(key string, entry reflect.Value) {
			if keyStep(key) == step {
				applyNote(entry, rest)
			}
		})
	}
	list := forced(v)
	if list == nil {
		return
	}
	name, _, newer := strings.Cut(step, "=")
	switch f, known := LayoutOf(v.Type().Elem()).Fields[name]; {
	case known && deeper:
		applyNote(v.Elem().Field(f.Index[0]), rest)
	case known && !newer && v.Elem().Field(f.Index[0]).IsZero():
		*list = append(*list, f.Name)
	case !known && newer:
		*list = append(*list, noteNewer+step)
	}
}
