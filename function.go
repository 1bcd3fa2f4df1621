package plumb

import (
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/server"
)

// FunctionBuilder describes a provider-defined function. Give it to [Provider.With].
type FunctionBuilder struct {
	declared server.Function
}

// Function declares a provider-defined function. fn is an ordinary Go function that returns one
// value, or a value and an error. It may take a context first, and may be variadic. It must be pure,
// and has no client.
//
// Parameters and the result have the types that a model's fields can, with their Describe methods.
// A pointer or [Dynamic] parameter accepts null, as nil. A struct is an object whose optional
// attributes may be left out. fn is not called until every argument is known.
func Function[Func any](name string, fn Func) *FunctionBuilder {
	return &FunctionBuilder{server.Function{Name: name, Go: reflect.ValueOf(fn)}}
}

// Param names and describes the next parameter, in Markdown. Call it for all but the context, or for none.
func (b *FunctionBuilder) Param(name, markdown string) *FunctionBuilder {
	b.declared.Parameters = append(b.declared.Parameters, server.Parameter{Name: name, Doc: markdown})
	return b
}

// Summary says in one line of plain text what the function does.
func (b *FunctionBuilder) Summary(text string) *FunctionBuilder {
	b.declared.Summary = text
	return b
}

// Doc sets the description, in Markdown.
func (b *FunctionBuilder) Doc(markdown string) *FunctionBuilder {
	b.declared.Doc = markdown
	return b
}

// Deprecated marks the function as deprecated. Say what to use instead.
func (b *FunctionBuilder) Deprecated(message string) *FunctionBuilder {
	b.declared.Deprecation = message
	return b
}

func (b *FunctionBuilder) addTo(p *server.Provider) { p.Functions = append(p.Functions, &b.declared) }

// ArgumentError returns err placed at an argument of a function, so that Terraform points at it.
// position counts from 0, without the context. ArgumentError of a nil error is nil.
func ArgumentError(position int, err error) error {
	if err == nil {
		return nil
	}
	return &call.ArgumentError{Position: position, Err: err}
}
