package sdk

import (
	"maps"
	"reflect"
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// ProviderBlocks returns the blocks of a section as the provider has set them, with the
// attributes that no row maps and the names of the pools. The rows are left out,
// since reading a map through ResourceData scans the whole state.
func (r *Reader) ProviderBlocks(s *topology.Section, path string) []any {
	blocks := make([]any, r.count(path))
	for i := range blocks {
		blocks[i] = r.providerBlock(s, entryPath(path, i))
	}
	return blocks
}

func (r *Reader) providerBlock(s *topology.Section, path string) map[string]any {
	t, ok := typeAt(r.state().Type(), path)
	if !ok || !t.IsObjectType() {
		attributes, _ := r.d.Get(path).(map[string]any)
		return attributes
	}
	attributes := map[string]any{}
	for name := range t.AttributeTypes() {
		if i := s.Row.Index(name); i < 0 || slices.Contains(s.Row.Key, i) {
			attributes[name] = r.d.Get(meaning.Join(path, name))
		}
	}
	for _, child := range s.Sections {
		if child != nil {
			attributes[child.Row.Name] = r.ProviderBlocks(child, meaning.Join(path, child.Row.Name))
		}
	}
	return attributes
}

// Blocks returns copies of the maps in a list of blocks, however a provider typed the list.
func Blocks(list any) []map[string]any {
	typed, _ := list.([]map[string]any)
	typed = slices.Clone(typed)
	untyped, _ := list.([]any)
	for _, block := range untyped {
		attributes, _ := block.(map[string]any)
		typed = append(typed, attributes)
	}
	for i, attributes := range typed {
		typed[i] = make(map[string]any, len(attributes))
		maps.Copy(typed[i], attributes)
	}
	return typed
}

// PlannedValue returns an attribute as the plan or the state has it, whatever the provider has set since.
func (r *Reader) PlannedValue(path string) any {
	_, planned := r.d.GetChange(path)
	return planned
}

var scalarTypes = map[reflect.Kind]meaning.Type{
	reflect.Bool: meaning.Bool, reflect.Int: meaning.Int, reflect.Float64: meaning.Float, reflect.String: meaning.String,
}

// WrittenValue returns the value that the configuration gives one of the provider's
// attributes, and whether it gives one. Without a raw configuration, what the
// plan newly sets counts as written.
func (r *Reader) WrittenValue(path string, creating bool) (value any, written bool) {
	before, planned := r.d.GetChange(path)
	config := Descend(r.config(), path)
	if !IsObject(r.config()) || config.IsMarked() || !config.IsWhollyKnown() {
		_, exists := r.d.GetOkExists(path)
		return planned, exists && (creating || !reflect.DeepEqual(before, planned))
	}
	if t, scalar := scalarTypes[reflect.ValueOf(planned).Kind()]; scalar {
		v := ScalarFromCty(t, config)
		return ForSet(&meaning.Row{Type: t}, v), v.State == meaning.Known
	}
	// A list of blocks that is left out is empty, and not null.
	return planned, Usable(config) && (!config.CanIterateElements() || config.LengthInt() > 0)
}

// PoolValue is expand.PoolValue.
type PoolValue struct {
	Pool             string
	Old, New         any
	Existed, Written bool
}

// ByName reads an attribute of each planned pool, with the old value of the
// pool that has its name.
func (r *Reader) ByName(attribute string, creating bool) []PoolValue {
	at := func(i int, name string) string { return entryPath(topology.PoolsAttribute, i) + "." + name }
	before, after := r.d.GetChange(topology.PoolsAttribute + ".#")
	had, _ := before.(int)
	planned, _ := after.(int)
	positions := make(map[string]int, had)
	for i := range had {
		name, _ := r.storedText(at(i, "name"))
		if name != "" {
			positions[name] = i
		}
	}
	var moved topology.IDs
	if r.host == Wrapped {
		moved = r.message().Told.Moved
	}
	values := make([]PoolValue, planned)
	for i := range values {
		v := &values[i]
		v.Pool, _ = r.PlannedValue(at(i, "name")).(string)
		was, existed := positions[v.Pool]
		if v.Existed = existed; existed {
			v.Old, _ = r.d.GetChange(at(was, attribute))
		}
		// The plan at the position of a pool that is new or has moved may be its neighbour's.
		shown := r.PlannedValue(at(i, attribute))
		switch v.New, v.Written = r.WrittenValue(at(i, attribute), creating); {
		case existed && was == i && !moved[v.Pool]:
			v.New = shown
		case !v.Written, moved[v.Pool] && !reflect.DeepEqual(v.New, shown): // the second is under ignore_changes
			v.New = v.Old
		}
	}
	return values
}
