package call

import (
	"errors"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Added returns the new and edited elements of a collection, with their write-only values.
func Added(place *cursor.Cursor) value.Value {
	return reconcile.WithWriteOnly(place.Node, place.Planned(), place.Config).Filter(place.IsAdded)
}

// Elements returns those that pick selects of a collection in the handler's object. With none, it returns F's zero.
func Elements[F any](c *Call, function string, object any, field *F, pick func(*cursor.Cursor) value.Value) (elements F) {
	c.Inspect(function, object, field, func(place *cursor.Cursor) {
		if place.Node.Elem == nil {
			c.Misuse(function, errors.New(place.Node.GoName()+" is one value to Terraform, and has no elements; compare have and want"))
			return
		}
		picked := place.Node.WithoutNullElements(pick(place))
		if picked.Len() == 0 {
			return
		}
		var err error
		elements, err = attrtree.As[F](place.Node, picked)
		if err != nil {
			c.Misuse(function, err)
		}
	})
	return elements
}
