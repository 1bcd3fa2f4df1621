package builtin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/client"
)

// storedValue is a value of any type, as state holds it.
type storedValue struct {
	Value json.RawMessage `json:"value"`
	Type  json.RawMessage `json:"type"`
}

func (s *storedValue) decode(name string) (v cty.Value, err error) {
	if s == nil {
		return unset, nil
	}
	// cty panics on some malformed types, and on elements that do not share one.
	defer func() {
		if recover() != nil || err != nil {
			err = fmt.Errorf("%s is not a value with its type", name)
		}
	}()
	if string(s.Type) == `"string"` { // the usual case, without cty's two streaming decoders
		var text *string
		if json.Unmarshal(s.Value, &text) == nil {
			return optionalString(text), nil
		}
	}
	ty, err := ctyjson.UnmarshalType(s.Type)
	if err != nil {
		return unset, err
	}
	return ctyjson.Unmarshal(s.Value, ty)
}

func (s *storedValue) equal(other *storedValue) bool {
	return s != nil && other != nil && bytes.Equal(s.Value, other.Value) && bytes.Equal(s.Type, other.Type)
}

func optionalString(text *string) cty.Value {
	if text == nil {
		return cty.NullVal(cty.String)
	}
	return cty.StringVal(*text)
}

func (provider) Upgrade(_ context.Context, typeName string, stored client.Stored) (client.Object, client.Diagnostics) {
	if typeName != dataType {
		return noData, unsupported(typeName)
	}
	var attributes struct {
		ID       *string      `json:"id"`
		Input    *storedValue `json:"input"`
		Output   *storedValue `json:"output"`
		Triggers *storedValue `json:"triggers_replace"`
	}
	if err := json.Unmarshal(stored.JSON, &attributes); err != nil {
		return noData, unreadable(dataType, err)
	}
	d := data{id: optionalString(attributes.ID)}
	var errs [3]error
	d.input, errs[0] = attributes.Input.decode("input")
	d.triggers, errs[1] = attributes.Triggers.decode("triggers_replace")
	if d.output = d.input; !attributes.Output.equal(attributes.Input) {
		d.output, errs[2] = attributes.Output.decode("output")
	}
	if err := errors.Join(errs[:]...); err != nil {
		return noData, unreadable(dataType, err)
	}
	upgraded := d.object()
	upgraded.Private = stored.Private
	return upgraded, nil
}

func (provider) Move(_ context.Context, typeName string, from client.MoveSource) (client.Object, client.Diagnostics) {
	const detail = "Only a null_resource of hashicorp/null can become a terraform_data, and this is a %s of %s."
	switch {
	case typeName != dataType:
		return noData, unsupported(typeName)
	case !strings.HasSuffix(from.Provider, "hashicorp/null"): // on any host, as it may be a mirror
		return noData, failure("", "Unsupported source provider for move operation", detail, from.TypeName, from.Provider)
	case from.TypeName != "null_resource":
		return noData, failure("", "Unsupported source resource type for move operation", detail, from.TypeName, from.Provider)
	}
	old, err := ctyjson.Unmarshal(from.JSON, cty.Object(map[string]cty.Type{"id": cty.String, "triggers": cty.Map(cty.String)}))
	if err == nil && old.IsNull() {
		err = errors.New("it has no attributes")
	}
	if err != nil {
		return noData, unreadable(from.TypeName, err)
	}
	d := data{old.GetAttr("id"), unset, unset, unset}
	if triggers := old.GetAttr("triggers"); !triggers.IsNull() {
		// The same { ... } in the configuration now makes an object, and a map would differ from it.
		d.triggers = cty.ObjectVal(triggers.AsValueMap())
	}
	return d.object(), nil
}

func unreadable(typeName string, err error) client.Diagnostics {
	return failure("", "Invalid resource state", "The state holds a %s that cannot be read: %s. Restore the state from its backup, or forget the object with \"state rm\".", typeName, err)
}
