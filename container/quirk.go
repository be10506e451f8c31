package container

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Quirk is a way in which one row differs from the rest. Those that start with On
// take a function of the row's own, for whatever no setting can say. Of two quirks
// of one kind, the later counts.
type Quirk struct {
	// note is for the field reference.
	note string
	// sibling is a row whose removal removes the quirk.
	sibling string
	// companion is a row that is added to a table whenever this one is.
	companion string
	apply     func(*meaning.Row) error
}

func quirk(note string, apply func(*meaning.Row)) Quirk {
	return Quirk{note: note, apply: func(row *meaning.Row) error {
		apply(row)
		return nil
	}}
}

// Noted returns the quirk with a sentence for the field reference.
func (q Quirk) Noted(sentence string) Quirk {
	q.note = sentence
	return q
}

// thisRow stands for the row's name in a note.
const thisRow = "{row}"

// Scalar is the Go type of a Bool, an Int, one of the string types, or Strings.
type Scalar interface {
	bool | int64 | string | []string
}

// OnRead derives the row's value, and whether it has one, from the message in which
// its API path starts. An Output row, or one with [OnWrite] too, need not have the
// type of its API field, or any field.
func OnRead[T Scalar](read func(held Message) (T, bool)) Quirk {
	return Quirk{apply: func(row *meaning.Row) error {
		row.Hooks.Read = func(held meaning.Message) meaning.Value {
			if value, ok := read(held); ok {
				return valueOf(value)
			}
			return meaning.Value{}
		}
		return suits[T](row)
	}}
}

// OnWrite stores the row's value, for a create and an update alike, in the message
// in which its API path starts. The rows before it have been written already.
func OnWrite[T Scalar](write func(draft Message, value T)) Quirk {
	return Quirk{apply: func(row *meaning.Row) error {
		row.Hooks.Write = func(draft meaning.Message, v meaning.Value) { write(draft, goValue[T](v)) }
		return suits[T](row)
	}}
}

// OnCreate edits the new pool, node_config or cluster, if the row is written, once all rows are in it.
func OnCreate(edit func(draft Message)) Quirk {
	return quirk("", func(row *meaning.Row) { row.Hooks.Create = func(draft meaning.Message) { edit(draft) } })
}

// OnUpdate edits each update request that can have the row, or a row in it.
func OnUpdate(edit func(Outgoing)) Quirk {
	return quirk("", func(row *meaning.Row) {
		row.Hooks.Update = func(o meaning.Outgoing) { edit(Outgoing{o.Request, o.Held, Values{o.Config}, o.Again}) }
	})
}

// ReplaceIf is ForceNew for some changes of a row that has a route. The function
// gets the enclosing block as it is planned.
func ReplaceIf(replaces func(block Values) bool) Quirk {
	return quirk("", func(row *meaning.Row) {
		row.Hooks.Replaces = func(block meaning.Scope) bool { return replaces(Values{block}) }
	})
}

// OwnedBy says whose each entry of a collection is. Without it, the listed entries
// are [OwnerUnsure]'s and the others [OwnerUser]'s.
func OwnedBy(owner func(Entry) Owner) Quirk {
	return quirk("", func(row *meaning.Row) {
		row.Hooks.Owner = func(key, value string, listed bool, held meaning.Message) meaning.Owner {
			return meaning.Owner(owner(Entry{key, value, listed, held}))
		}
	})
}

// OnlyWith is for a row that means something only while a sibling has one of some
// values or, without any, keeps the one that it has. A request that changes the
// sibling otherwise drops what GKE holds here, unless that is written.
func OnlyWith(sibling string, values ...cty.Value) Quirk {
	condition, spelt := meaning.Condition{Row: sibling}, []string{}
	for _, v := range values {
		t := map[cty.Type]Type{cty.Bool: Bool, cty.Number: Int, cty.String: String}[v.Type()]
		value := constant(Field{Type: t}, v)
		condition.Values, spelt = append(condition.Values, value), append(spelt, (&meaning.Row{Type: meaning.Type(t)}).Format(value))
	}
	change := "A change of `" + sibling + "`"
	if len(values) > 0 {
		change += " away from `" + strings.Join(spelt, "` and `") + "`"
	}
	q := quirk(change+" clears "+thisRow+", unless that is written.", func(row *meaning.Row) { row.Request.OnlyWith = condition })
	q.sibling = sibling
	return q
}

// Switch names a bool in a Block's message that is true when the block is written,
// and false when it is removed.
func Switch(api string) Quirk {
	return quirk("The API's `"+api+"` is the presence of "+thisRow+".", func(row *meaning.Row) { row.Request.Switch = api })
}

// AliasOf names a scalar that is another name for this one, by its path from the
// enclosing pool, node_config or cluster. Writing both with different values is refused.
func AliasOf(path string) Quirk {
	note := thisRow + " is another name for `" + path + "`. If both are written, they must agree."
	return quirk(note, func(row *meaning.Row) { row.Spelling.AliasOf = path })
}

// AllIn names an Output sibling that shows every entry of a collection, as
// effective_taints does. The row then holds only the declared entries, and leaves others alone.
func AllIn(sibling string) Quirk {
	q := quirk("", func(row *meaning.Row) { row.Entries.AllIn = sibling })
	q.companion = sibling
	return q
}

// OwnedUnless names an entry that, when written, keeps GKE from adding its own.
func OwnedUnless(entry string) Quirk {
	return quirk("", func(row *meaning.Row) { row.Entries.OwnedUnless = entry })
}

// RemovedBy lists siblings that rule the row out. Writing one removes it, whoever set it.
func RemovedBy(siblings ...string) Quirk {
	siblings = slices.Clone(siblings)
	return quirk("", func(row *meaning.Row) { row.Removal.By = siblings })
}

// StaysBeside lists rows that say the same in another way, by their paths from the pool,
// node_config or cluster. While one of them is written, removing this row changes nothing.
func StaysBeside(paths ...string) Quirk {
	paths = slices.Clone(paths)
	return quirk("", func(row *meaning.Row) { row.Removal.Unless = paths })
}

// RemovedWithBlock is for a row that cannot change, in a Computed block. Removing
// the block then replaces the pool too, where it would otherwise keep the row.
func RemovedWithBlock() Quirk {
	return quirk("", func(row *meaning.Row) { row.Removal.WithBlock = true })
}

// Shown gives the state a block's effective values even while nobody has written it, as
// a Computed one has. With [OnlyWith], that goes only for as long as its condition holds.
func Shown() Quirk {
	return quirk("", func(row *meaning.Row) { row.Shown = true })
}

// Inexact picks the values for which GKE will hold more than is written, as it does
// for the version "1.33". A plan that sends one shows it as unknown.
func Inexact(picks func(written string) bool) Quirk {
	return quirk("", func(row *meaning.Row) { row.Spelling.Inexact = picks })
}

// ResolvedByGKE lists values that only GKE can resolve, such as the version "latest".
// One is sent when it is newly written, and is no change from then on.
func ResolvedByGKE(values ...string) Quirk {
	values = slices.Clone(values)
	return quirk("", func(row *meaning.Row) { row.Spelling.Aliases = values })
}

// WarnIfUnwritten gives a warning while GKE holds another value than Default and the row is not written.
func WarnIfUnwritten(warning string) Quirk {
	return quirk("", func(row *meaning.Row) { row.Warning = warning })
}

func suits[T Scalar](row *meaning.Row) error {
	var zero T
	fits := map[string]bool{
		"bool": row.Type == meaning.Bool, "int64": row.Type == meaning.Int, "string": row.Type.Text(), "[]string": row.Type == meaning.Strings,
	}
	if name := fmt.Sprintf("%T", zero); !fits[name] {
		return fmt.Errorf("a function of a %s does not suit the Type", name)
	}
	return nil
}

func valueOf[T Scalar](value T) meaning.Value {
	v := meaning.Value{State: meaning.Known}
	switch value := any(value).(type) {
	case bool:
		v.Bool = value
	case int64:
		v.Int = value
	case string:
		v.Str = value
	case []string:
		for _, text := range value {
			v.Items = append(v.Items, meaning.Text(text))
		}
	}
	return v
}

func goValue[T Scalar](v meaning.Value) (value T) {
	switch into := any(&value).(type) {
	case *bool:
		*into = v.Bool
	case *int64:
		*into = v.Int
	case *string:
		*into = v.Str
	case *[]string:
		*into = []string{}
		for _, entry := range v.Items {
			*into = append(*into, entry.Str)
		}
	}
	return value
}
