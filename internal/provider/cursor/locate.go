package cursor

import (
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Addresses maps a pointer to each field and element of a Go value to its place. The Go value is one
// that was decoded from c's planned value.
func (c *Cursor) Addresses(decoded reflect.Value) map[any]*Cursor {
	places := map[any]*Cursor{}
	c.Aligned().addAddresses(decoded, places)
	return places
}

// Aligned returns a cursor of the same place, for a planned value that has been through Terraform.
func (c *Cursor) Aligned() *Cursor {
	aligned := *c
	aligned.Config = inPlannedOrder(c.Node, c.Config, c.Planned())
	return &aligned
}

// inPlannedOrder moves the elements of a configuration's sets to where the plan has them. Terraform
// sorts a set by content, so defaults and computed values give the two different orders.
func inPlannedOrder(n *attrtree.Node, config, planned value.Value) value.Value {
	if !n.IsNested() || !n.Holds(attrtree.Unordered) || config.Len() != planned.Len() {
		return config
	}
	from := func(i int) int { return i }
	if n.Kind == value.Set && config.Len() > 1 {
		pairing := match.NewPairing(n, n.Draft(config), planned).ByContentIgnoringMore(0, attrtree.HasModifiers|attrtree.Supplied|attrtree.DependsOnOtherFields, attrtree.Optional)
		from = pairing.JoinInOrder().Owner
	}
	return config.Rebuild(func(i int, _ value.Value) value.Value {
		return inPlannedOrder(n.Part(i), config.At(from(i)), planned.At(i))
	})
}

func (c *Cursor) addAddresses(v reflect.Value, places map[any]*Cursor) {
	if v.CanAddr() {
		places[v.Addr().Interface()] = c
	}
	if c.Node.IsPointer() && v.Kind() == reflect.Pointer {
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
		inGo := 0
		for i, elem := range c.Planned().Elems() {
			if inGo < v.Len() && (!c.Node.Is(attrtree.DropsNulls) || !elem.IsNull()) {
				c.Element(i).addAddresses(v.Index(inGo), places)
				inGo++
			}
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
