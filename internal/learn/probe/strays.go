package probe

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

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
