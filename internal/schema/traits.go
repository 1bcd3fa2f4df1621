package schema

import (
	"runtime"
	"sync"
	"weak"
)

// Trait is a set of things that a field can be.
type Trait uint8

// The traits.
const (
	ComputedField Trait = 1 << iota
	SensitiveField
	WriteOnlyField
	BlockField
)

// nestedTraits remembers the traits of nested objects for as long as they live: some real schemas
// have a hundred thousand fields, too many to search once per instance.
var nestedTraits sync.Map // weak.Pointer[Object] to Trait

// Contains reports whether a field of the object, at any depth, has the trait.
func (o *Object) Contains(trait Trait) bool {
	return o.traits()&trait != 0
}

// Contains reports whether the field, or one inside it, has the trait.
func (f *Field) Contains(trait Trait) bool {
	return f.traits()&trait != 0
}

func (o *Object) traits() (all Trait) {
	for _, f := range o.Fields {
		all |= f.traits()
	}
	return all
}

func (f *Field) traits() (all Trait) {
	if f.Computed {
		all |= ComputedField
	}
	if f.Sensitive {
		all |= SensitiveField
	}
	if f.WriteOnly {
		all |= WriteOnlyField
	}
	if f.Block {
		all |= BlockField
	}
	if f.Object == nil {
		return all
	}
	key := weak.Make(f.Object)
	nested, ok := nestedTraits.Load(key)
	if !ok {
		nested = f.Object.traits()
		nestedTraits.Store(key, nested)
		runtime.AddCleanup(f.Object, func(key weak.Pointer[Object]) { nestedTraits.Delete(key) }, key)
	}
	return all | nested.(Trait)
}
