package plumbtest

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/check/declared"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
)

// asDeclared returns imported with the original's value for each argument in which the provider means the
// two to differ, as with IgnoreExtra or EquivalentByLookup. The original has been refreshed.
func (s *step) asDeclared(refresh driver.Job, at addr.Instance, imported, original cty.Value) cty.Value {
	found, err := render.SchemaOf(s.schemas, s.state.Objects[at.Current()].Provider.Provider, at.Resource)
	if err != nil {
		return imported
	}
	applied, secret := marks.Split(original, marks.Sensitive)
	v, importedSecret := marks.Split(imported, marks.Sensitive)
	attributes := v.AsValueMap()
	for _, f := range found.Fields {
		if f.IsReadOnly() || alikeIn(f, s.importComparison(), v, applied) {
			continue
		}
		if declared.Explains(f, f.In(applied), f.In(v)) || s.isAnswer(refresh, at, found.Object, f, applied, f.In(v)) {
			attributes[f.Name] = f.In(applied)
		}
	}
	return marks.Apply(cty.ObjectVal(attributes), marks.Sensitive, slices.Concat(secret, importedSecret))
}

// isAnswer reports whether Read puts the imported string in place of a wrong one. As it keeps the
// applied one, it then takes the two for the same.
func (s *step) isAnswer(refresh driver.Job, at addr.Instance, o *schema.Object, f *schema.Field, applied, imported cty.Value) bool {
	if f.Type != cty.String || imported.IsNull() || imported.AsString() == "" || f.In(applied).IsNull() {
		return false
	}
	attributes, object := applied.AsValueMap(), *refresh.State.Objects[at.Current()]
	attributes[f.Name] = cty.StringVal("plumb" + f.In(applied).AsString())
	spoiled, err := ctyjson.Marshal(cty.ObjectVal(attributes), o.Type)
	if err != nil {
		return false
	}
	object.Attributes, refresh.State = spoiled, refresh.State.Clone()
	refresh.State.Objects[at.Current()] = &object
	refreshed, diags := s.driver.Plan(s.ctx, refresh)
	if diags.Failed() {
		return false
	}
	read, err := s.object(refreshed.Prior, at)
	if err != nil {
		return false
	}
	answer, _ := read.value.UnmarkDeep()
	return f.In(answer).RawEquals(imported)
}
