package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/value"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// decode reads one object of the request. what names it in an error.
func (r *request) decode(what string, wire *tfprotov6.DynamicValue) (value.Value, error) {
	v, err := decodeWire(wire, r.model.Type())
	if err != nil {
		return value.Value{}, fmt.Errorf("the %s does not fit the schema: %w", what, err)
	}
	r.noteSecrets(v)
	return r.model.Root.WithBlocks(v), nil
}

func decodeWire(wire *tfprotov6.DynamicValue, t *value.Type) (value.Value, error) {
	switch {
	case wire == nil:
	case len(wire.MsgPack) > 0:
		return value.DecodeMsgpack(wire.MsgPack, t)
	case len(wire.JSON) > 0:
		return value.DecodeJSON(wire.JSON, t)
	}
	return value.Value{}, nil
}

// decodeConfig reads a configuration, which is always an object.
func (r *request) decodeConfig(wire *tfprotov6.DynamicValue) (value.Value, error) {
	config, err := r.decode("configuration", wire)
	switch root := r.model.Root; {
	case config.IsNull():
		config = root.Absent()
	case config.IsUnknown():
		config = root.Absent().Rebuild(func(int, value.Value) value.Value { return value.NewUnknown() })
	}
	return config, err
}

// decodeState reads a stored object, in which nothing is unknown.
func (r *request) decodeState(wire *tfprotov6.DynamicValue) (value.Value, error) {
	state, err := r.decode("stored state", wire)
	if err == nil {
		err = r.requireKnown(state, "the stored state holds an unknown value; restore it from a backup")
	}
	return state, err
}

func (r *request) requireKnown(v value.Value, complaint string) error {
	if path, found := r.model.Root.FirstUnknown(v); found {
		return &value.Error{Path: path, Err: errors.New(complaint)}
	}
	return nil
}

// encode reports what Terraform could not read and returns the rest, so that the object is not lost.
func (r *request) encode(v value.Value) (*tfprotov6.DynamicValue, error) {
	v, err := r.model.Root.Unified(v)
	if err != nil {
		r.Report.Fail(nil, "Elements of different types", err)
	}
	data, err := value.EncodeMsgpack(r.model.Root.WithBlocks(v), r.model.Type())
	return &tfprotov6.DynamicValue{MsgPack: data}, err
}

func (r *request) noteSecrets(v value.Value) { r.secrets = r.model.Root.AppendSecrets(r.secrets, v) }

// toGo returns the author's struct for an object, with its private fields.
func (r *request) toGo(v value.Value) (reflect.Value, error) { return r.toGoWith(v, r.Private) }

func (r *request) toGoWith(v value.Value, keys *private.State) (reflect.Value, error) {
	object := reflect.New(r.model.Root.Go).Elem()
	if err := r.model.Root.Decode(r.withChosen(v, keys), object); err != nil {
		return object, err
	}
	for _, field := range r.model.Private {
		if _, err := keys.Get(field.Name, field.GoField(object).Addr().Interface()); err != nil {
			return object, err
		}
	}
	return object, nil
}

// fromGo returns the object that a handler answered with. It reports what cannot be converted and
// returns the rest, so that the object is not lost.
func (r *request) fromGo(object reflect.Value, known value.Value) value.Value {
	answer, err := r.model.Root.Encode(object)
	if err != nil {
		r.Report.Fail(nil, summaries.UnrepresentableValue, err)
	}
	r.noteSecrets(answer)
	r.model.KeepIdentifier(known, answer)
	return answer
}

// privateFields returns the private fields of the author's struct as JSON.
func (r *request) privateFields(object reflect.Value) []string {
	texts := make([]string, len(r.model.Private))
	for i, field := range r.model.Private {
		text, _ := json.Marshal(field.GoField(object).Interface()) // keepPrivate reports what cannot be written
		texts[i] = string(text)
	}
	return texts
}

// keepPrivate stores the private fields that the handler changed. One left at zero is kept: a struct
// that is built from the API's answer must not erase what the API never knew.
func (r *request) keepPrivate(before []string, object reflect.Value) {
	for i, text := range r.privateFields(object) {
		field := r.model.Private[i]
		if goValue := field.GoField(object); !goValue.IsZero() && (before == nil || text != before[i]) {
			if err := r.Private.Set(field.Name, goValue.Interface()); err != nil {
				r.Report.Fail(nil, summaries.CannotStorePrivate, err)
			}
		}
	}
}
