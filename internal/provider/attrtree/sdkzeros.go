package attrtree

import (
	"reflect"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// deriveSDKZeros gives a field of a model that comes from SDKv2 the ways in which SDKv2 compared it.
func (s *Scope) deriveSDKZeros(n *Node) {
	if !s.model.FromSDK || n.Is(Block|WriteOnly|Local|Timeouts) || !n.Kind.IsScalar() && n.Elem == nil {
		return
	}
	n.set(DropsNulls, n.Kind == value.Map && n.Elem.Kind.IsScalar())
	if s.options.Purpose != ForResource {
		return
	}
	n.traits |= SDKZeroEqualsNull
	// In a set, SDKv2 took the blank for a value.
	n.set(SDKBlankIsUnset, n.Kind == value.String && n.Is(OptionalComputed) && n.Is(Computed) && !n.Is(InReadOnly) && !n.IsInSet())
	if n.Kind == value.String && !n.IsPointer() {
		zero, _ := n.scalar.encode(reflect.New(n.Base).Elem()) // null if the type cannot write its zero
		n.zeroText = zero.Text()
	}
}

// MeansNull reports whether v is null, or a zero that n cannot tell from it.
func (n *Node) MeansNull(v value.Value) bool {
	switch {
	case v.IsNull() || n.Is(ZeroIsNull|SDKZeroEqualsNull) && n.WithoutNullElements(v).IsBlank():
		return true
	case !n.Is(SDKZeroIsUnset | SDKZeroEqualsNull):
		return false
	}
	switch v.Kind() {
	case value.Bool:
		return v.Text() == "false"
	case value.Number:
		return v.Text() == "0"
	case value.String:
		return v.Text() == n.zeroText
	default:
		return false
	}
}

// KeepsZero reports whether n, when left out, plans whichever of null and zero the state has.
func (n *Node) KeepsZero() bool {
	return n.Is(SDKZeroIsUnset) || n.Is(SDKZeroEqualsNull) && n.HasDefault() && n.MeansNull(n.Default)
}

// WithoutNullElements returns a DropsNulls collection without its null elements.
func (n *Node) WithoutNullElements(v value.Value) value.Value {
	if !n.Is(DropsNulls) || !slices.ContainsFunc(v.Elems(), value.Value.IsNull) {
		return v
	}
	return v.Filter(func(i int) bool { return !v.At(i).IsNull() })
}

// isStoredEmpty reports whether n is a SDKZeroIsUnset collection. Stored as empty, it plans no change whether the
// configuration has it empty or leaves it out; stored as null, only in the second case.
func (n *Node) isStoredEmpty() bool {
	return n.Is(SDKZeroIsUnset) && n.Elem != nil && !n.IsPointer() && n.model.purpose == ForResource
}

// WithEmpties makes each null SDKZeroIsUnset collection of a state empty, as a refresh by SDKv2 does.
func (n *Node) WithEmpties(v value.Value) value.Value {
	switch {
	case v.IsNull() && n.isStoredEmpty():
		return n.Absent()
	case n.IsLeaf() || !n.Holds(SDKZeroIsUnset):
		return v
	}
	return v.Rebuild(func(i int, part value.Value) value.Value { return n.Part(i).WithEmpties(part) })
}

// AcceptingRemoteZeros returns a state in which a refresh takes the API's zero for a null, wherever the
// configuration could not plan that null back. An import would otherwise never learn a zero.
func (n *Node) AcceptingRemoteZeros(v value.Value) value.Value {
	switch {
	case !n.Holds(SDKZeroEqualsNull) || n.Is(NoRead):
		return v
	case v.IsNull() && n.Is(SDKZeroEqualsNull) && !n.Holds(NoRead) && (n.Is(InReadOnly) || !n.Is(InPlainValue) && (n.Is(Required|OptionalComputed) || n.HasDefault())):
		return value.NewUnknown()
	case n.IsLeaf():
		return v
	}
	return v.Rebuild(func(i int, part value.Value) value.Value { return n.Part(i).AcceptingRemoteZeros(part) })
}

// ReplaceBlanks returns v with the result of pick wherever the configuration has zone = "" for an optional,computed
// string. SDKv2 took that for "left out", but Terraform requires that "" be planned as it is written.
// pick is given the part of v, and that of other that has the same path.
func (n *Node) ReplaceBlanks(config, v, other value.Value, pick func(n *Node, own, other value.Value) value.Value) value.Value {
	switch {
	case !n.Holds(SDKBlankIsUnset) || !config.IsPresent():
		return v
	case n.Is(SDKBlankIsUnset) && config.IsBlank():
		return pick(n, v, other)
	}
	return v.Rebuild(func(i int, part value.Value) value.Value {
		inConfig, inOther := i, i
		if n.Kind == value.Map {
			inConfig, inOther = config.Find(v.Keys()[i]), other.Find(v.Keys()[i])
		}
		return n.Part(i).ReplaceBlanks(config.At(inConfig), part, other.At(inOther), pick)
	})
}

// WithoutUnset returns v with null for each blank that the configuration has and that means unset.
func (n *Node) WithoutUnset(config, v value.Value) value.Value {
	return n.ReplaceBlanks(config, v, v, func(_ *Node, own, _ value.Value) value.Value {
		if own.IsBlank() {
			return value.Value{}
		}
		return own
	})
}
