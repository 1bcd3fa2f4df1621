package attrtree

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// IsEphemeral reports whether the model is an ephemeral resource's.
func (m *Model) IsEphemeral() bool { return m.purpose == ForEphemeral }

// takesEphemeral reports whether any argument of the model may be an ephemeral value. Terraform does not say which are.
func (m *Model) takesEphemeral() bool {
	return m != nil && (m.purpose == ForEphemeral || m.purpose == ForProvider || m.purpose == ForFunction || m.purpose == ForList)
}

// IsQuotable reports whether Plumb's messages may show n's values.
func (n *Node) IsQuotable() bool { return !n.Is(Secret) && !n.model.takesEphemeral() }

// AppendSecrets appends the texts of the sensitive and write-only values in v.
func (n *Node) AppendSecrets(secrets []string, v value.Value) []string {
	if !n.Holds(Secret) {
		return secrets
	}
	if v.Kind() == value.String || v.Kind() == value.Number {
		return n.appendHeld(append(secrets, v.Text()), v)
	}
	if n.MapKey != nil && n.MapKey.Is(Secret) {
		for _, key := range v.Keys() {
			secrets = n.MapKey.AppendSecrets(secrets, value.NewString(key))
		}
	}
	for i, part := range v.Elems() {
		if n.IsLeaf() {
			secrets = n.AppendSecrets(secrets, part)
		} else {
			secrets = n.Part(i).AppendSecrets(secrets, part)
		}
	}
	return secrets
}

// appendHeld appends how Go writes the value that a handler is given for v, which need not be as it was configured.
func (n *Node) appendHeld(secrets []string, v value.Value) []string {
	if n.scalar == nil || n.scalar.total {
		return secrets
	}
	held := reflect.New(n.Base)
	if n.scalar.decode(v.Text(), held.Elem()) != nil {
		return secrets
	}
	if respelled, err := n.scalar.encode(held.Elem()); err == nil {
		secrets = append(secrets, respelled.Text())
	}
	if _, ok := reflect.TypeAssert[fmt.Stringer](held); ok {
		secrets = append(secrets, fmt.Sprint(held.Interface()))
	}
	return append(secrets, fmt.Sprint(held.Elem().Interface()), fmt.Sprintf("%+v", held.Elem().Interface()))
}

// PublicPath cuts path before the first step that would show a part of a secret, such as a sensitive map's key.
// A key that only may be secret becomes [*].
func (n *Node) PublicPath(path value.Path) value.Path {
	for i, step := range path {
		hidden := n.Is(Secret) || n.MapKey != nil && n.MapKey.Is(Secret)
		switch {
		case step.In != value.Map && step.In != value.Set:
		case hidden:
			return path[:i]
		case !n.IsQuotable():
			path = slices.Concat(path[:i], value.Path{{In: value.Set}}, path[i+1:])
		}
		n = n.Follow(step)
	}
	return path
}

// UnhiddenSecrets returns the fields that are secret in another model of the same struct, and not in m.
func (m *Model) UnhiddenSecrets(other *Model) (fields []*Node) {
	if !other.Root.Holds(Secret) {
		return nil
	}
	secret := map[string]bool{}
	other.Root.walk(func(n *Node) { secret[n.GoName()] = n.Is(Secret) })
	m.Root.walk(func(n *Node) {
		if secret[n.GoName()] && !n.Is(Secret) && (n.Parent == nil || !secret[n.Parent.GoName()]) {
			fields = append(fields, n)
		}
	})
	return fields
}

// HasUnreadable reports whether v has a value that the API may not return.
func (n *Node) HasUnreadable(v value.Value) bool {
	if v.IsBlank() {
		return false
	}
	if n.Is(NoRead|WriteOnly|HasNoReadIf) || n.WithheldKeys != nil {
		return true
	}
	for i := 0; i < v.Len() && !n.IsLeaf(); i++ {
		if n.Part(i).HasUnreadable(v.At(i)) {
			return true
		}
	}
	return false
}
