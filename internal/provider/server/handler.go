package server

import (
	"context"
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/erased"
)

// Handler holds the author's methods. Those that it lacks are nil. An ephemeral resource's Open
// and Close stand as Read and Delete.
type Handler struct {
	Create func(ctx context.Context, want any) (any, error)
	Read   func(ctx context.Context, have any) (any, error)
	Update func(ctx context.Context, have, want any) (any, error)
	Delete func(ctx context.Context, have any) error
	Import func(ctx context.Context, id any) (any, error)
	Renew  func(ctx context.Context, have any) (any, error)
	List   func(ctx context.Context, query any, found func(any) bool) error
	Plan   func(ctx context.Context, arguments any) error
	Invoke func(ctx context.Context, arguments any) error
}

// Define returns the definition of a type. newHandler takes the provider's client, and returns a
// handler that has the methods which the purpose requires.
func Define(purpose attrtree.Purpose, name string, model reflect.Type, newHandler erased.Func) *Definition {
	d := &Definition{purpose: purpose, Name: name, Model: model, Handler: newHandler.Type().Out(0)}
	if !newHandler.IsNil() {
		d.New = func(client any) Handler { return d.bind(newHandler.Call(client)[0].Interface()) }
	}
	return d
}

// signature returns the signature of one of a handler's optional methods.
func (d *Definition) signature(method string) erased.Signature {
	ctx, err := reflect.TypeFor[context.Context](), reflect.TypeFor[error]()
	s := erased.Signature{In: []reflect.Type{ctx, d.Model}, Out: []reflect.Type{d.Model, err}}
	switch method {
	case "Update":
		s.In = append(s.In, d.Model)
	case "Import":
		s.In[1] = reflect.TypeFor[string]()
	case "Close", "Plan":
		s.Out = s.Out[1:]
	}
	return s
}

// implements reports whether a handler's type has an optional method, with the right signature.
func (d *Definition) implements(handler reflect.Type, name string) bool {
	method, found := handler.MethodByName(name)
	return found && d.signature(name).Matches(handler, method)
}

func (d *Definition) bind(handler any) (h Handler) {
	if handler == nil {
		panic("the function that makes the handler of " + d.Name + " returned nil")
	}
	has := func(name string) bool { return d.implements(reflect.TypeOf(handler), name) }
	get := func(name string) func(context.Context, any) (any, error) {
		method := erased.Method(handler, name)
		return func(ctx context.Context, argument any) (any, error) { return method.Get(ctx, argument) }
	}
	run := func(name string) func(context.Context, any) error {
		method := erased.Method(handler, name)
		return func(ctx context.Context, argument any) error { return method.Run(ctx, argument) }
	}
	switch d.purpose {
	case attrtree.ForResource:
		h = Handler{Create: get("Create"), Read: get("Read"), Delete: run("Delete")}
		if has("Update") {
			update := erased.Method(handler, "Update")
			h.Update = func(ctx context.Context, have, want any) (any, error) { return update.Get(ctx, have, want) }
		}
		if has("Import") {
			h.Import = get("Import")
		}
	case attrtree.ForDataSource:
		h.Read = get("Read")
	case attrtree.ForEphemeral:
		h.Read = get("Open")
		if has("Renew") {
			h.Renew = get("Renew")
		}
		if has("Close") {
			h.Delete = run("Close")
		}
	case attrtree.ForAction:
		h.Invoke = run("Invoke")
		if has("Plan") {
			h.Plan = run("Plan")
		}
	case attrtree.ForList:
		h.List = listWith(erased.Method(handler, "List"))
	}
	return h
}

// listWith ranges over what a List method returns, until an error or until found says stop.
func listWith(list erased.Func) func(context.Context, any, func(any) bool) error {
	return func(ctx context.Context, query any, found func(any) bool) error {
		objects := list.Call(ctx, query)[0]
		if objects.IsNil() {
			return nil
		}
		for object, failure := range objects.Seq2() {
			err := erased.Error(failure)
			if err != nil || !found(object.Interface()) {
				return err
			}
		}
		return nil
	}
}
