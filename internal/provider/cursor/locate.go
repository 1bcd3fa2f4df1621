package cursor

import (
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Addresses maps a pointer to each field and element of a Go value to its place. The Go value is one
// that was decoded from c's planned value.
func (c *Cursor) Addresses(decoded reflect.Value) map[any]*Cursor {
	places := map[any]*Cursor{}
	c.addAddresses(decoded, places)
	return places
}

func (c *Cursor) addAddresses(v reflect.Value, places map[any]*Cursor) {
	if v.CanAddr() {
		places[v.Addr().Interface()] = c
	}
	if c.Node.IsPointer() {
		if v.IsNil() {
			return
		}
		v = v.Elem()
		places[v.Addr().Interface()] = c
	}
	switch c.Node.Kind {
	case value.Object:
		c.Children(0, func(field *Cursor) { field.addAddresses(field.Node.GoField(v), places) })
	case value.List, value.Set:
		for i := range min(v.Len(), c.Planned().Len()) {
			c.Element(i).addAddresses(v.Index(i), places)
		}
	case value.Map:
		for i, name := range c.Planned().Keys() {
			key := reflect.New(c.Node.MapKey.Go).Elem()
			if c.Node.MapKey.Decode(value.NewString(name), key) == nil && v.MapIndex(key).IsValid() {
				c.Element(i).addAddresses(v.MapIndex(key), places)
			}
		}
	}
}
