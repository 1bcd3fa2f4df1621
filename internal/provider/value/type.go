package value

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"unicode/utf8"
)

// Type is the shape of a value on the wire.
type Type struct {
	Kind  Kind
	Elem  *Type    // of a List, Set or Map
	Parts []*Type  // of an Object or Tuple
	Names []string // of an Object's Parts

	// Boxed marks a List or Map of blocks that hold dynamic values. Their types may differ, so
	// Terraform sends the collection as a dynamic tuple or object.
	Boxed bool

	// Wrapper is List or Set for an Object that Terraform sees as a collection of at most one, which is empty for null.
	Wrapper Kind

	// Positional marks a declared Tuple, whose values are Objects.
	Positional bool

	// Vacant, if present, is what Terraform has in place of null for an Object that is a group block.
	Vacant Value

	positions map[string]int
	sorted    []int // the positions in the order of their names
	named     bool  // the Object came with a dynamic value, so its values carry their names
}

// The types without parts.
var (
	BoolType    = &Type{Kind: Bool}
	NumberType  = &Type{Kind: Number}
	StringType  = &Type{Kind: String}
	DynamicType = &Type{Kind: Dynamic}
)

var errBadType = errors.New("the type of the dynamic value is malformed")

// ObjectType returns the type of objects with these attributes.
func ObjectType(names []string, parts []*Type) *Type {
	positions, sorted := make(map[string]int, len(names)), make([]int, len(names))
	for i, name := range names {
		positions[name], sorted[i] = i, i
	}
	slices.SortFunc(sorted, func(a, b int) int { return cmp.Compare(names[a], names[b]) })
	return &Type{Kind: Object, Names: names, Parts: parts, positions: positions, sorted: sorted}
}

// position finds the attribute that a message gives as an Object's nth, in whatever Unicode form.
// Terraform sorts them, so the first guess is nearly always right.
func (t *Type) position(name string, nth int) (int, bool) {
	if nth < len(t.sorted) && t.Names[t.sorted[nth]] == name {
		return t.sorted[nth], true
	}
	i, found := t.positions[name]
	if !found {
		i, found = t.positions[normalize(name)]
	}
	return i, found
}

func (t *Type) part(i int) *Type {
	if t.Elem != nil {
		return t.Elem
	}
	return t.Parts[i]
}

// sequenceKind returns the kind of the values of a List, Set or Tuple.
func (t *Type) sequenceKind() Kind {
	switch {
	case t.Kind == Set:
		return Set
	case t.Positional:
		return Object
	}
	return List
}

func (t *Type) object(parts []Value) Value {
	if t.named {
		return Value{kind: Map, body: &body{elems: parts, keys: t.Names}}
	}
	return NewSequence(Object, parts)
}

// MarshalJSON writes Terraform's notation for types.
func (t *Type) MarshalJSON() ([]byte, error) { return json.Marshal(t.notation()) }

func (t *Type) notation() any {
	switch {
	case t.Boxed:
		return Dynamic.String()
	case t.Wrapper != Null:
		return []any{t.Wrapper.String(), t.unwrapped().notation()}
	case t.Kind.IsCollection():
		return []any{t.Kind.String(), t.Elem.notation()}
	case t.Kind == Tuple:
		parts := make([]any, len(t.Parts))
		for i, part := range t.Parts {
			parts[i] = part.notation()
		}
		return []any{t.Kind.String(), parts}
	case t.Kind == Object:
		parts := make(map[string]any, len(t.Parts))
		for i, part := range t.Parts {
			parts[t.Names[i]] = part.notation()
		}
		return []any{t.Kind.String(), parts}
	}
	return t.Kind.String()
}

// ParseType reads Terraform's notation for a type. The objects in its values are Maps.
func ParseType(notation []byte) (*Type, error) { return unmarshalType(string(notation), 0) }

// unmarshalType reads Terraform's notation for the type of a value that lies at this depth.
func unmarshalType(text string, depth int) (*Type, error) {
	var notation any
	if !utf8.ValidString(text) || json.Unmarshal([]byte(text), &notation) != nil {
		return nil, errBadType
	}
	return parseType(notation, depth)
}

// parseType reads the result of unmarshalling Terraform's notation for types.
func parseType(notation any, depth int) (*Type, error) {
	if depth > MaxDepth {
		return nil, errTooDeep
	}
	for _, simple := range []*Type{BoolType, NumberType, StringType, DynamicType} {
		if name, ok := notation.(string); ok && name == simple.Kind.String() {
			return simple, nil
		}
	}
	compound, _ := notation.([]any)
	if len(compound) < 2 {
		return nil, errBadType
	}
	name, _ := compound[0].(string)
	if kind := Kind(slices.Index(kindNames[:], name)); kind.IsCollection() {
		elem, err := parseType(compound[1], depth+1)
		return &Type{Kind: kind, Elem: elem}, err
	}
	if members, ok := compound[1].([]any); ok && name == Tuple.String() {
		parts, err := parseTypes(members, depth+1)
		return &Type{Kind: Tuple, Parts: parts}, err
	}
	attributes, ok := compound[1].(map[string]any)
	if !ok || name != Object.String() {
		return nil, errBadType
	}
	return parseObjectType(attributes, depth)
}

func parseObjectType(sent map[string]any, depth int) (*Type, error) {
	attributes := make(map[string]any, len(sent))
	for name, notation := range sent {
		attributes[normalize(name)] = notation
	}
	if len(attributes) < len(sent) {
		return nil, errDuplicateKey
	}
	names := slices.Sorted(maps.Keys(attributes))
	members := make([]any, len(names))
	for i, name := range names {
		members[i] = attributes[name]
	}
	parts, err := parseTypes(members, depth+1)
	object := ObjectType(names, parts)
	object.named = true
	return object, err
}

func parseTypes(notations []any, depth int) ([]*Type, error) {
	types := make([]*Type, len(notations))
	for i, notation := range notations {
		var err error
		types[i], err = parseType(notation, depth)
		if err != nil {
			return nil, err
		}
	}
	return types, nil
}

// step leads to an Object's attribute i. The names inside a dynamic value are data, like a map's keys.
func (t *Type) step(i int) Step {
	if t.named {
		return Step{In: Map, Name: t.Names[i]}
	}
	return AttributeStep(t.Names[i])
}
