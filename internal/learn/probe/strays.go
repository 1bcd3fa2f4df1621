package probe

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// This file finds the objects that a write makes or leaves under another type than its own.

// findRemains asks the neighbouring types whether they have an object under a deleted one's name, as the
// history of an object may outlive it.
func (l *ledger) findRemains(deleted *object) error {
	neighbourhood := func(r *resource) string { return path.Dir(path.Dir(wire.Route(r.api.Read.Route).Path())) }
	for _, other := range l.otherTypes(deleted.resource) {
		isTwin := neighbourhood(other) == neighbourhood(deleted.resource) && slices.Equal(other.params(), deleted.resource.params())
		if isTwin && l.adopt(other, deleted.params, deleted.marker) {
			return fmt.Errorf("its delete leaves something that %s still finds", other.api.Read.Route)
		}
	}
	return nil
}

// findStray asks the other types for an object that a create has made, and that its own type's read does not find.
func (l *ledger) findStray(lost *object) *resource {
	for _, other := range l.otherTypes(lost.resource) {
		unknown := slices.DeleteFunc(other.params(), func(name string) bool {
			return lost.sent[name] != nil && lost.params[name] != "" && !lost.hasMarker(lost.params[name])
		})
		for _, name := range slices.Sorted(maps.Keys(lost.sent)) {
			text, _ := lost.sent[name].(string)
			if len(unknown) != 1 || !isOwnName(lost.resource, lost.argument(name)) {
				continue
			}
			params := map[string]string{}
			for _, param := range other.params() {
				params[param] = lost.params[param]
			}
			params[unknown[0]] = text
			if l.adopt(other, params, lost.marker) {
				return other
			}
		}
	}
	return nil
}

// otherTypes returns those that can be deleted, and whose paths begin as r's does.
func (l *ledger) otherTypes(r *resource) (others []*resource) {
	section := func(r *resource) string {
		first, _, _ := strings.Cut(strings.TrimPrefix(wire.Route(r.api.Read.Route).Path(), "/"), "/")
		return first
	}
	for _, name := range slices.Sorted(maps.Keys(l.resources)) {
		if other := l.resources[name]; other != r && other.api.Delete.Route != "" && !other.Singleton && section(other) == section(r) {
			others = append(others, other)
		}
	}
	return others
}

// adopt takes the object at an address into the ledger, if the address has the marker. The control is
// the same address with an unused marker, under which there must be nothing.
func (l *ledger) adopt(r *resource, params map[string]string, marker string) bool {
	o := &object{resource: r, server: l.server, marker: marker, params: params}
	if !o.hasMarker(o.String()) || o.refresh() != nil || o.answer == nil {
		return false
	}
	unused := map[string]string{}
	for name, value := range params {
		unused[name] = strings.ReplaceAll(value, marker, l.markers.Next())
	}
	if _, control := l.server.read(r, unused); !r.saysAbsent(control, unused) {
		return false
	}
	l.objects = append(l.objects, o)
	return true
}

// Inventory has the identifiers in each list of the mapping that needs no argument, and that holds a resource type's objects.
type Inventory map[*model.DataSource]map[string]bool

// longestList bounds the time for one list. One that takes longer, or fails, is left out.
const longestList = 20 * time.Second

// TakeInventory only reads.
func (p *Prober) TakeInventory() Inventory {
	inventory := Inventory{}
	for _, list := range p.lists {
		if p.listedType(list) != "" && p.server.halted() == nil {
			inventory[list] = p.identifiersIn(list)
		}
	}
	maps.DeleteFunc(inventory, func(_ *model.DataSource, identifiers map[string]bool) bool { return identifiers == nil })
	return inventory
}

// NewSince returns what the lists have gained. A create may make a further object, such as an owner for
// the one that it returns. Nothing shows whose that is, so it is listed and not deleted.
func (p *Prober) NewSince(before Inventory) (left []finding.Leftover) {
	for _, list := range p.lists {
		if before[list] == nil || p.server.broken != nil {
			continue
		}
		for _, id := range slices.Sorted(maps.Keys(p.identifiersIn(list))) {
			if !before[list][id] {
				left = append(left, finding.Leftover{
					Type: p.listedType(list), ID: p.server.client.Hide(id),
					Reason: list.Read.Route + " lists it, and did not before this run. It was not touched, as somebody else may have made it",
				})
			}
		}
	}
	return left
}

// listedType returns the resource type whose objects a data source lists, or "".
func (p *Prober) listedType(list *model.DataSource) string {
	route := wire.Route(list.Read.Route)
	if !list.IsList || len(route.Params()) > 0 {
		return ""
	}
	for _, name := range slices.Sorted(maps.Keys(p.resources)) {
		api := p.resources[name].api
		collections := []string{path.Clean(wire.Route(api.Create.Route).Path()), path.Dir(path.Clean(wire.Route(api.Read.Route).Path()))}
		if !api.Singleton && slices.Contains(collections, path.Clean(route.Path())) {
			return name
		}
	}
	return ""
}

// identifiersIn returns nil if the list cannot be read.
func (p *Prober) identifiersIn(list *model.DataSource) map[string]bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(p.server.ctx), longestList)
	defer cancel()
	items, err := p.server.client.List(ctx, list.Read, nil, nil)
	if err != nil {
		return nil
	}
	identifiers := map[string]bool{}
	for _, item := range items {
		fields, _ := item.(map[string]any)
		for _, id := range []any{item, fields["id"], fields["uuid"], fields["name"], fields["slug"], fields["username"]} {
			if isScalar(id) {
				identifiers[wire.Text(id)] = true
				break
			}
		}
	}
	return identifiers
}
