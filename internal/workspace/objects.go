package workspace

import (
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Object is a remote object, as a person would look for it.
type Object struct{ Type, ID string }

// Objects returns the objects that the state holds, but for those of the built-in provider.
func (w *Workspace) Objects() (objects []Object) {
	for _, at := range w.State.Addresses() {
		if object := w.State.Objects[at]; at.Mode == addr.Managed && object.Provider.Provider != addr.Builtin {
			objects = append(objects, Object{Type: at.Type, ID: identifier(object)})
		}
	}
	return objects
}

// identifier returns what a person would look for an object by.
func identifier(object *state.Object) string {
	var attributes map[string]json.RawMessage
	_ = json.Unmarshal(object.Attributes, &attributes)
	for _, name := range []string{"id", "name"} {
		var text string
		if json.Unmarshal(attributes[name], &text) != nil {
			text = string(attributes[name]) // a number
		}
		if text != "" && !slices.ContainsFunc(object.Sensitive, cty.GetAttrPath(name).Equals) {
			return text
		}
	}
	return ""
}

// Value returns a stored object, or null. planned is its type as a plan had it.
func (w *Workspace) Value(at addr.Object, planned cty.Type) cty.Value {
	object := w.State.Objects[at]
	if object == nil {
		return cty.NullVal(planned)
	}
	if v, err := ctyjson.Unmarshal(object.Attributes, planned); err == nil {
		return v
	}
	// Dynamic attributes are stored with their types, which a planned value's type does not foresee.
	var untyped ctyjson.SimpleJSONValue
	if untyped.UnmarshalJSON(object.Attributes) != nil {
		return cty.NullVal(planned)
	}
	attributes := untyped.AsValueMap()
	for name, v := range attributes {
		if v.Type().IsObjectType() && v.Type().HasAttribute("type") && v.Type().HasAttribute("value") {
			attributes[name] = v.GetAttr("value")
		}
	}
	return cty.ObjectVal(attributes)
}

// MoveSource returns a stored object as a move to another type would send it.
func (w *Workspace) MoveSource(at addr.Object) client.MoveSource {
	object := w.State.Objects[at]
	return client.MoveSource{Provider: object.Provider.Provider.String(), TypeName: at.Type, Stored: client.Stored{
		Version: object.SchemaVersion, JSON: object.Attributes, Private: object.Private, Identity: lifecycle.IdentityOf(object),
	}}
}
