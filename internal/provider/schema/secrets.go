package schema

import "github.com/plumb-tf/plumb/internal/provider/value"

// AppendSecrets appends the texts of the sensitive and write-only values in v.
func (n *Node) AppendSecrets(secrets []string, v value.Value) []string {
	if !n.Holds(Secret) {
		return secrets
	}
	if v.Kind() == value.String || v.Kind() == value.Number {
		return append(secrets, v.Text())
	}
	if n.MapKey != nil && n.MapKey.Is(Secret) {
		secrets = append(secrets, v.Keys()...)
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

// PublicPath cuts path before the first step that would show a part of a secret, such as a sensitive map's key.
func (n *Node) PublicPath(path value.Path) value.Path {
	for i, step := range path {
		hidden := n.Is(Secret) || n.MapKey != nil && n.MapKey.Is(Secret)
		if hidden && (step.In == value.Map || step.In == value.Set) {
			return path[:i]
		}
		n = n.Follow(step)
	}
	return path
}

// Exposed returns the fields that are secret in another model of the same struct, and not in m.
func (m *Model) Exposed(other *Model) (fields []*Node) {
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
