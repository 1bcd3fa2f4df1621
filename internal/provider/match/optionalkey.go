package match

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// OptionalKey returns the form in which the optional key of an element is compared, if it is set and known.
func OptionalKey(field *attrtree.Node, elem value.Value) (string, bool) {
	key := elem.At(field.Index)
	if !key.IsPresent() || key.IsBlank() {
		return "", false
	}
	return field.Canonical(key).Text(), true
}

// ByOptionalKey pairs the elements that have the same optional key, if their type has one.
func (p *Pairing) ByOptionalKey() *Pairing {
	field := p.elem.OptionalKeyField()
	if field == nil {
		return p
	}
	wants, haves := p.Leftovers()
	byKey := make(map[string]int, len(haves))
	for _, j := range slices.Backward(haves) {
		if key, set := OptionalKey(field, p.have[j]); set {
			byKey[key] = j
		}
	}
	for _, i := range wants {
		key, set := OptionalKey(field, p.want[i])
		if j, found := byKey[key]; set && found {
			p.Join(i, j)
			delete(byKey, key)
		}
	}
	return p
}

// WithoutOptionalKeys excludes the free wanted elements that have an optional key: they are new, and no edit of another.
func (p *Pairing) WithoutOptionalKeys() *Pairing {
	field := p.elem.OptionalKeyField()
	for i := 0; field != nil && i < len(p.want); i++ {
		if _, set := OptionalKey(field, p.want[i]); set && p.isFree(i) {
			p.Partners[i] = Excluded
		}
	}
	return p
}
