package attrtree

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Encode converts a Go value of type n.Go or n.Base. A part that cannot be converted is null in the
// result and named in the error; the rest is whole, so that a new object can still be saved.
func (n *Node) Encode(from reflect.Value) (value.Value, error) {
	var e encoder
	v, err := n.Unified(e.encode(n, from))
	e.fail(err)
	return v, errors.Join(e.faults...)
}

type encoder struct {
	path   value.Path
	faults []error
}

func (e *encoder) fail(err error) {
	if err != nil && len(e.faults) <= diag.MaxDiagnostics {
		e.faults = append(e.faults, value.Under(slices.Clone(e.path), err))
	}
}

func (e *encoder) part(step value.Step, n *Node, from reflect.Value) value.Value {
	e.path = append(e.path, step)
	v := e.encode(n, from)
	if n.isMissingElement(v) {
		e.fail(errors.New("the element is a nil pointer; leave it out"))
	}
	e.path = e.path[:len(e.path)-1]
	return v
}

func (e *encoder) encode(n *Node, from reflect.Value) value.Value {
	if n.IsPointer() && from.Type() == n.Go {
		if from.IsNil() {
			return n.Default
		}
		from = from.Elem()
	} else if n.zeroMeansNull() && from.IsZero() {
		return value.Value{}
	}
	if !from.CanAddr() {
		copied := reflect.New(from.Type()).Elem()
		copied.Set(from)
		from = copied
	}

	v := e.encodePresent(n, from)
	if n.Is(ZeroIsNull) && v.IsBlank() {
		return value.Value{}
	}
	return v
}

// zeroMeansNull covers the types whose zero is no value that could be written, such as a zero time.Time.
func (n *Node) zeroMeansNull() bool {
	if n.IsPointer() {
		return false
	}
	// A stub, such as Import returns, leaves most fields out. A function's result is whole.
	if n.scalar != nil && n.scalar.noZero && n.isField() && n.model.purpose != ForFunction {
		return true
	}
	kind := n.Base.Kind()
	composite := n.scalar != nil && (kind == reflect.Struct || kind == reflect.Array || kind == reflect.Slice)
	return n.Is(Timeouts) || composite && n.Kind == value.String && n.Is(InReadOnly|OptionalComputed) && !n.HasDefault()
}

func (e *encoder) encodePresent(n *Node, from reflect.Value) value.Value {
	var parts []value.Value
	switch n.Kind {
	case value.Dynamic:
		v, err := encodeDynamic(from)
		e.fail(err)
		return v
	case value.Map:
		return e.encodeMap(n, from)
	case value.Object:
		parts = make([]value.Value, len(n.Fields))
		for i, field := range n.Fields {
			parts[i] = e.part(field.step(), field, field.GoField(from))
		}
	case value.List, value.Set:
		parts = make([]value.Value, 0, from.Len())
		for i := range from.Len() {
			if elem := e.part(value.Step{In: n.Kind, Index: i}, n.Elem, from.Index(i)); !n.Elem.isMissingElement(elem) {
				parts = append(parts, elem)
			}
		}
	default:
		v, err := n.scalar.encode(from)
		e.fail(err)
		return v
	}
	return value.NewSequence(n.Kind, parts)
}

// isMissingElement spots a null among objects, which Terraform rejects in blocks and OpenTofu cannot plan around.
func (n *Node) isMissingElement(v value.Value) bool {
	return v.IsNull() && n.Kind == value.Object && !n.isField()
}

func (e *encoder) encodeMap(n *Node, from reflect.Value) value.Value {
	entries := make([]value.Entry, 0, from.Len())
	for goKey, goElem := range from.Seq2() {
		key := e.encode(n.MapKey, goKey)
		elem := e.part(value.Step{In: value.Map, Name: key.Text()}, n.Elem, goElem)
		if key.IsPresent() && !n.Elem.isMissingElement(elem) {
			entries = append(entries, value.Entry{Key: key.Text(), Value: elem})
		}
	}
	v, unique := value.NewMap(entries)
	if !unique {
		e.fail(errors.New("two keys are the same text once Unicode is normalised"))
	}
	return v
}

func encodeDynamic(from reflect.Value) (v value.Value, err error) {
	switch kind := from.Kind(); {
	case kind == reflect.Slice && from.IsNil():
		return value.NewSequence(value.List, nil), nil
	case kind == reflect.Map && from.IsNil():
		v, _ = value.NewMap(nil)
		return v, nil
	}
	err = diag.Guard(func() error {
		text, err := json.Marshal(from.Interface())
		if err != nil {
			return fmt.Errorf("a dynamic value must be one that encoding/json can write: %w", err)
		}
		v, err = value.ParseUntypedJSON(text)
		if err != nil {
			return errors.New(err.Error()) // without a path that may be hundreds of steps long
		}
		return refuseDynamic(v, 0)
	})
	if err != nil {
		return value.Value{}, err
	}
	return v, nil
}

// IsZero reports whether v is null, or what n's zero Go value encodes to.
func (n *Node) IsZero(v value.Value) bool {
	zero, _ := n.Encode(reflect.Zero(n.Go))
	return v.IsNull() || v.Identical(zero)
}

// IsEmpty is IsZero that also takes a pointer to a zero for one.
func (n *Node) IsEmpty(v value.Value) bool {
	zero, _ := n.Encode(reflect.Zero(n.Base))
	return v.IsBlank() || v.Identical(zero)
}

// EncodeJSON returns a value of n as JSON.
func (n *Node) EncodeJSON(v value.Value) ([]byte, error) { return value.EncodeJSON(v, n.wireType()) }

// DecodeJSON reads what EncodeJSON wrote.
func (n *Node) DecodeJSON(text []byte) (value.Value, error) {
	return value.DecodeJSON(text, n.wireType())
}
