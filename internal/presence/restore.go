package presence

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/api/googleapi"

	"github.com/gkeshim/gkeshim/internal/bind"
)

// Header carries Scan's result from the transport to the decoded reply. It
// never goes over the network.
const Header = "X-Gkeshim-Zeros"

// Decode is json.Unmarshal that keeps explicit zeros in ForceSendFields.
func Decode(document []byte, ptr reflect.Value) error {
	if !ptr.IsValid() || !bind.IsMessage(ptr.Type()) || ptr.IsNil() {
		return errors.New("decoding needs a non-nil pointer to a struct of the GKE client")
	}
	ptr.Elem().SetZero()
	if err := json.Unmarshal(document, ptr.Interface()); err != nil {
		return fmt.Errorf("decoding %s: %w", ptr.Type().Elem(), err)
	}
	zeros, _ := Scan(document)
	apply(ptr, zeros)
	return nil
}

// Restore copies the zeros in a reply's header into its ForceSendFields, and
// reports whether the reply is now tracked.
func Restore(reply reflect.Value) bool {
	zeros, ok := pending(reply)
	if ok {
		apply(reply, zeros)
	}
	return tracked(reply)
}

// Restored is Restore on a copy, if there is anything to restore.
func Restored(reply reflect.Value) reflect.Value {
	if zeros, ok := pending(reply); ok {
		reply = bind.Clone(reply)
		apply(reply, zeros)
	}
	return reply
}

func pending(reply reflect.Value) (string, bool) {
	if forced(reply) == nil || tracked(reply) {
		return "", false
	}
	field := reply.Elem().FieldByName("ServerResponse")
	if !field.IsValid() {
		return "", false
	}
	response, _ := reflect.TypeAssert[googleapi.ServerResponse](field)
	return response.Header.Get(Header), len(response.Header[Header]) > 0
}

func tracked(ptr reflect.Value) bool {
	list := forced(ptr)
	return list != nil && slices.Contains(*list, bind.Tracked)
}

// forced returns a message's ForceSendFields, or nil if ptr is no message.
func forced(ptr reflect.Value) *[]string {
	if !bind.IsMessage(ptr.Type()) || ptr.IsNil() {
		return nil
	}
	index := bind.LayoutOf(ptr.Type().Elem()).Force
	if index < 0 {
		return nil
	}
	list, _ := reflect.TypeAssert[*[]string](ptr.Elem().Field(index).Addr())
	return list
}

func apply(ptr reflect.Value, zeros string) {
	track(ptr)
	for path := range strings.SplitSeq(zeros, ",") {
		force(ptr, path)
	}
}

// track marks every message under v.
func track(v reflect.Value) {
	if v.Kind() == reflect.Slice {
		for i := range v.Len() {
			track(v.Index(i))
		}
	}
	list := forced(v)
	if list == nil {
		return
	}
	*list = append(slices.Clip(*list), bind.Tracked)
	for message, i := v.Elem(), 0; i < message.NumField(); i++ {
		field := message.Field(i)
		nested := field.Kind() == reflect.Pointer || field.Kind() == reflect.Slice && bind.IsMessage(field.Type().Elem())
		if nested && !field.IsNil() && field.CanSet() {
			track(field)
		}
	}
}

func force(v reflect.Value, path string) {
	step, rest, more := strings.Cut(path, ".")
	if v.Kind() == reflect.Slice {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < v.Len() {
			force(v.Index(i), rest)
		}
		return
	}
	list := forced(v)
	if list == nil {
		return
	}
	switch f, ok := bind.LayoutOf(v.Type().Elem()).Fields[step]; {
	case ok && more:
		force(v.Elem().Field(f.Index[0]), rest)
	case ok && v.Elem().Field(f.Index[0]).IsZero():
		*list = append(*list, f.Name)
	}
}
