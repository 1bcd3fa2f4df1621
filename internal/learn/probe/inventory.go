package probe

import (
	"context"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest"
)

// Inventory has each list of the mapping that holds a resource type's objects and needs no argument but a scope.
type Inventory []listing

// listing is one list, and the items that it had.
type listing struct {
	*resource
	list   rest.Op
	params map[string]string
	items  map[string]any // by identifier
}

// longestList bounds the time for one list. One that takes longer, or fails, is left out.
const longestList = 20 * time.Second

// TakeInventory only reads.
func (p *Prober) TakeInventory() (inventory Inventory) {
	for _, source := range p.lists {
		l := listing{resource: p.listedType(source.Read), list: source.Read}
		if !source.IsList || l.resource == nil || p.server.halted() != nil {
			continue
		}
		l.params = p.scopesOf(l.resource, l.list)
		l.items = p.itemsOf(l)
		if l.items != nil {
			l.isListed = true
			inventory = append(inventory, l)
		}
	}
	return inventory
}

// Sweep looks at what the lists have gained, and returns what stays. A server may refuse a create and keep the
// object all the same: one whose name has the marker is deleted. Nothing shows whose any other is, so it is not touched.
func (p *Prober) Sweep(before Inventory) (left []finding.Leftover) {
	for _, l := range before {
		if p.server.broken != nil {
			break
		}
		now := p.itemsOf(l)
		for _, id := range slices.Sorted(maps.Keys(now)) {
			if l.items[id] != nil {
				continue
			}
			reason := l.list.Route + " lists it, and did not before this run. It was not touched, as somebody else may have made it"
			if o := p.markedObject(l, now[id]); o != nil {
				err := o.remove()
				if err == nil {
					continue
				}
				reason = err.Error()
			}
			left = append(left, finding.Leftover{Type: l.Type, ID: p.server.client.Hide(id), Reason: reason})
		}
	}
	return left
}

// markedObject returns the object that an item stands for, if a read shows the marker in its own name or address.
// A marker elsewhere proves nothing, as an object of others may refer to one of this run.
func (p *Prober) markedObject(l listing, item any) *object {
	o := &object{resource: l.resource, server: p.server, marker: p.markers.Run, params: p.scopesOf(l.resource, l.api.Create), written: &reply{}}
	for _, name := range o.missingParams() {
		if place := l.Attributes.Named(name).Read; place != "" {
			v, _ := wire.Path(place).Get(item)
			o.params[name] = wire.Text(v)
		}
	}
	isMarkedName := func(a *argument) bool { return isOwnName(l.resource, a) && o.hasMarker(o.value(a)) }
	if l.api.Delete.Route == "" || !o.isIdentified() || o.refresh() != nil || !o.hasMarker(o.String()) && !slices.ContainsFunc(l.arguments, isMarkedName) {
		return nil
	}
	return o
}

// listedType returns the resource whose objects a route lists, or nil.
func (p *Prober) listedType(list rest.Op) *resource {
	shape := func(op rest.Op) string { return path.Clean(document.Shape(wire.Route(op.Route).Path())) }
	for _, name := range slices.Sorted(maps.Keys(p.resources)) {
		if r := p.resources[name]; !r.Singleton && (shape(list) == shape(r.api.Create) || shape(list) == path.Dir(shape(r.api.Read))) {
			return r
		}
	}
	return nil
}

// itemsOf returns nil if the list cannot be read, as when a placeholder is no scope.
func (p *Prober) itemsOf(l listing) map[string]any {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(p.server.ctx), longestList)
	defer cancel()
	items, err := p.server.client.List(ctx, l.list, l.params, nil)
	if err != nil {
		return nil
	}
	byIdentifier := map[string]any{}
	for _, item := range items {
		fields, _ := item.(map[string]any)
		for _, id := range []any{item, fields["id"], fields["uuid"], fields["name"], fields["slug"], fields["username"]} {
			if isScalar(id) {
				byIdentifier[wire.Text(id)] = item
				break
			}
		}
	}
	return byIdentifier
}
