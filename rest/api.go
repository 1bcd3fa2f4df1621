package rest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest/internal/model"
)

// API is the table of operations on one type of object. A resource needs Create and Read. Without
// Update, tag each argument replace. Without Delete, a destroy only forgets the object.
type API struct {
	Create, Read, Update, Delete Op
	// Gone lists the answers that mean "no such object", beside 404 and 410.
	Gone []Gone
	// Singleton says that the object exists before any resource does, as settings do. Create takes
	// it over. Otherwise a create at the object's own path refuses to overwrite one.
	Singleton bool
}

// Op is one operation. Its paths into JSON are keys with dots between them.
type Op struct {
	// Route is a method and a path, such as "GET /repos/{owner}/{name}". Its placeholders name
	// attributes of the model. One that is written {name...} keeps the slashes of its value.
	Route string
	// Wrap is the path of the object in the request's body.
	Wrap string
	// Unwrap is the path of the object, or of the list, in the answer. A create or an update that
	// has none uses that of Read, if its answer has that path.
	Unwrap string
	// Fixed has constants of the body, by their paths from its top.
	Fixed map[string]any
	// ContentType is that of the body, if it is not application/json.
	ContentType string
	// Match is for a Read whose route gives a list. The object is the item that agrees in these attributes.
	Match []string
	// Paging is for a route that gives a list.
	Paging Paging
	// Wait is for a write that goes on after its answer.
	Wait *Wait
}

// Gone is an answer that means "no such object". One with a status of 2xx must also have no body.
type Gone struct {
	Status int
	// Text is a part of the API's message. If it is empty, the status is enough.
	Text string
}

// identifiers returns the attributes that Read needs.
func (api API) identifiers() []string {
	return slices.Concat(wire.Route(api.Read.Route).Params(), api.Read.Match)
}

// createsInPlace reports whether Create goes to the object's own path, where many APIs take it for an update.
func (api API) createsInPlace() bool {
	create := wire.Route(api.Create.Route)
	return create.NamesItem() || api.Read.Match == nil && create.Path() == wire.Route(api.Read.Route).Path()
}

// markGone makes an error [plumb.ErrNotFound] if the table says that it means that.
func (api API) markGone(err error) error {
	refusal, ok := errors.AsType[*Error](err)
	if ok && slices.ContainsFunc(api.Gone, func(g Gone) bool { return g.Status == refusal.Status && strings.Contains(refusal.Message, g.Text) }) {
		return fmt.Errorf("%w: %w", plumb.ErrNotFound, err)
	}
	return err
}

// check reports where the table does not fit a model.
func (api API) check(t reflect.Type) error {
	problems := []error{model.Check(t), wire.Route(api.Read.Route).Check()}
	for _, op := range []Op{api.Create, api.Read, api.Update, api.Delete} {
		if op.Route == "" {
			continue
		}
		route := wire.Route(op.Route)
		problems = append(problems, route.Check(), op.Wait.check())
		for _, name := range slices.Concat(route.Params(), op.Match) {
			if model.Fields(t).Named(name) == nil {
				problems = append(problems, fmt.Errorf("%s needs %q, and %s has no attribute of that name", route, name, t))
			}
		}
	}
	return errors.Join(problems...)
}
