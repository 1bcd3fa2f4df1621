package server

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// CallFunction calls a function. The protocol gives it one error, and no warnings.
func (s *Server) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	resp := &tfprotov6.CallFunctionResponse{}
	var blamed *int64
	diagnostics := s.serve(ctx, "", func(r *request) error {
		// Terraform calls functions on instances of the provider that it may never configure.
		r.Client, r.HasClient = nil, false
		if s.functions[req.Name] == nil {
			return fmt.Errorf("this provider has no function %q; check the name and the provider's version", req.Name)
		}
		f, err := s.functions[req.Name]()
		if err != nil {
			return err
		}
		resp.Result, err = r.call(f, req.Arguments)
		if at, ok := errors.AsType[*call.ArgumentError](err); ok && at.Position >= 0 && at.Position < len(req.Arguments) {
			blamed = new(int64(at.Position))
		}
		return err
	})
	var texts []string
	for _, d := range diagnostics {
		if isError(d) && d.Detail != errRefused.Error() {
			texts = append(texts, d.Detail)
		}
	}
	if len(texts) > 0 {
		// Terraform adds a full stop.
		resp.Result, resp.Error = nil, &tfprotov6.FunctionError{Text: strings.TrimSuffix(strings.Join(texts, "\n"), "."), FunctionArgument: blamed}
	}
	return resp, nil
}

// errRefused stands for faults that are in the request's report already.
var errRefused = errors.New("the argument is not valid")

func (r *request) call(f *function, arguments []*tfprotov6.DynamicValue) (*tfprotov6.DynamicValue, error) {
	last := len(f.parameters) - 1
	if len(arguments) != last+1 && (!f.Go.Type().IsVariadic() || len(arguments) < last) {
		return nil, fmt.Errorf("the function has %d parameters, and was given %d arguments", last+1, len(arguments))
	}
	var in []reflect.Value
	known := true
	for i, wire := range arguments {
		r.model = f.parameters[min(i, last)]
		argument, err := r.argument(wire)
		if err != nil {
			return nil, &call.ArgumentError{Position: i, Err: err}
		}
		in, known = append(in, argument), known && argument.IsValid()
	}

	r.model = f.result
	result := value.NewUnknown()
	if known {
		if f.takesContext {
			in = append([]reflect.Value{reflect.ValueOf(r.authorContext())}, in...)
		}
		out := f.Go.Call(in)
		holder := reflect.New(r.model.Root.Go).Elem()
		holder.Field(0).Set(out[0])
		if failure, failed := reflect.TypeAssert[error](out[len(out)-1]); failed && len(out) == 2 {
			r.noteReturned(holder, true)
			return nil, failure
		}
		result = r.fromGo(holder, value.Value{}).At(0)
	}
	data, err := value.EncodeMsgpack(result, r.model.Type().Parts[0])
	return &tfprotov6.DynamicValue{MsgPack: data}, err
}

// argument returns the Go value for the parameter that is r's model, or none while any of it is unknown.
func (r *request) argument(wire *tfprotov6.DynamicValue) (reflect.Value, error) {
	v, err := decodeWire(wire, r.model.Type().Parts[0])
	if err != nil {
		return reflect.Value{}, value.Under(r.model.Root.Fields[0].Path(), err)
	}
	holder := value.NewSequence(value.Object, []value.Value{v})
	r.noteSecrets(holder)
	if !r.validateAgain(holder) {
		return reflect.Value{}, errRefused
	}
	if v.HasUnknown() {
		return reflect.Value{}, nil
	}
	object, err := r.toGo(r.model.Root.WithDefaults(holder))
	return object.Field(0), err
}
