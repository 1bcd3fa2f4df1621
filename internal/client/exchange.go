package client

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"
)

const providersFault = "This is a bug in the provider."

// exchange is the work of one Provider method. It gathers diagnostics, and makes no call once it
// has an error, so that a method reads straight through and checks at its end.
type exchange struct {
	ctx      context.Context
	instance *instance
	schema   *Schema
	typeName string
	ty       cty.Type // of the objects exchanged
	diags    Diagnostics
}

func (x *exchange) failed() bool { return x.diags.HasErrors() }

func (x *exchange) errorf(summary, format string, args ...any) {
	x.diags = append(x.diags, Diagnostic{Summary: summary, Detail: fmt.Sprintf(format, args...), Cause: BreachNamed(summary)})
}

// call returns the provider's answer, which is empty if there was none.
func (x *exchange) call(call rpc, request fields) message {
	if x.failed() {
		return message{x.instance.protocol[call].response.Zero()}
	}
	response, err := x.instance.invoke(x.ctx, call, request)
	x.hear(call, response, err)
	return response
}

// hear gathers the diagnostics of a call.
func (x *exchange) hear(call rpc, response message, err error) {
	if err != nil {
		x.diags = append(x.diags, failure(x.ctx, call, err))
		return
	}
	if response.has("diagnostics") {
		for d := range response.list("diagnostics") {
			x.diags = append(x.diags, Diagnostic{
				Warning: d.enum("severity") == "WARNING",
				Summary: d.text("summary"),
				Detail:  d.text("detail"),
				Path:    decodePath(d.child("attribute")),
				Cause:   BreachNamed(d.text("summary")),
			})
		}
	}
	if response.has("deferred") && !x.failed() { // tf6server adds an error of its own
		x.errorf("Provider deferred changes when Terraform did not allow deferrals",
			"The provider put off %s for %s, although it was told that it may not. %s", call, x.typeName, providersFault)
	}
}

func failure(ctx context.Context, call rpc, err error) Diagnostic {
	if crashed, ok := errors.AsType[*crash](err); ok {
		return Diagnostic{Summary: "Plugin did not respond", Detail: fmt.Sprintf("During %s, %v", call, crashed), Cause: Crashed}
	}
	if ctx.Err() != nil {
		return Diagnostic{Summary: "Request cancelled", Detail: fmt.Sprintf("%s was given up before the provider answered: %v.", call, context.Cause(ctx))}
	}
	return Diagnostic{Summary: "Plugin error", Detail: fmt.Sprintf("%s failed: %s.", call, strings.TrimSuffix(status.Convert(err).Message(), "."))}
}

// encode returns an object as a DynamicValue.
func (x *exchange) encode(v cty.Value) fields {
	if x.failed() {
		return nil
	}
	encoded, err := encodeValue(v, x.ty)
	if err != nil {
		x.valueError("Invalid value for provider", "A value for %s does not fit its schema: %v.", err)
	}
	return encoded
}

// encodeMeta returns the provider_meta to send: absent unless the provider has a schema for it, and null without a block.
func (x *exchange) encodeMeta(meta cty.Value) fields {
	if x.schema.ProviderMeta == nil {
		return nil
	}
	encoded, err := encodeValue(meta, x.schema.ProviderMeta.Type)
	if err != nil {
		x.errorf("Invalid provider_meta", "The block does not fit the provider's schema for it: %s.", err)
	}
	return encoded
}

// decode reads an object. One that is malformed is null.
func (x *exchange) decode(m message, name protoreflect.Name) cty.Value {
	v, err := decodeValue(m.child(name), x.ty)
	if err != nil {
		x.valueError("Provider produced invalid object", "The provider's "+string(name)+" for %s does not fit its schema: %v. "+providersFault, err)
		return cty.NullVal(x.ty)
	}
	return v
}

func (x *exchange) valueError(summary, format string, err error) {
	x.errorf(summary, format, x.typeName, err)
	if located, ok := errors.AsType[cty.PathError](err); ok {
		x.diags[len(x.diags)-1].Path = located.Path
	}
}

// orNull returns the object, or a null one if the exchange failed.
func (x *exchange) orNull(o Object) Object {
	if x.failed() {
		return Object{Value: cty.NullVal(x.ty)}
	}
	return o
}

var clientCapabilities = fields{"write_only_attributes_allowed": true}
