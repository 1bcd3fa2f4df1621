package rules

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// reportUnread reports an argument that Read does not set. An import and drift both show that one mistake.
func (p *Pass) reportUnread(d difference, f Finding) {
	if d.top.Deprecated && d.top.Object == nil && !f.Replaces {
		return // unlike a block, it is mostly the old name of another argument, which Read sets in its place
	}
	f.Path, f.Unread = d.path, d.top.Name
	f.Cause = "Read leaves out " + strings.TrimSuffix(d.path, "[*]")
	p.Report(f)
}

// readOverWrongValue returns what Read makes of an object with a wrong value for one attribute, or null if it
// fails. kept says that it returns the wrong value, so that it does not take the attribute from the API.
func (p *Pass) readOverWrongValue(object client.Object, f *schema.Field) (read cty.Value, kept bool) {
	right, attributes := f.In(object.Value), object.Value.AsValueMap()
	spoiled, _ := cty.Transform(right, spoil)
	// If Read cannot decode that, as for an address or a time, it is asked with no value.
	for _, wrong := range []cty.Value{spoiled, f.Empty()} {
		if wrong.RawEquals(right) {
			break
		}
		attributes[f.Name] = wrong
		object.Value = cty.ObjectVal(attributes)
		found, diags := p.Provider.Read(p.Context, p.Type, client.ReadRequest{Prior: object})
		if !diags.HasErrors() {
			return found.Value, !found.Value.IsNull() && compare.Lenient.Same(f.In(found.Value), wrong)
		}
	}
	return cty.NullVal(p.Schema.Type), false
}

// spoil changes a scalar, or the keys of a map. The text is a reserved name, so a provider cannot be sent to a host by it.
func spoil(_ cty.Path, v cty.Value) (cty.Value, error) {
	const wrong = "plumb.invalid"
	switch {
	case !ctyvalue.IsPresent(v):
	case v.Type() == cty.String:
		return cty.StringVal(wrong), nil
	case v.Type() == cty.Bool:
		return v.Not(), nil
	case v.Type() == cty.Number:
		other, _ := values.OtherIdentifier(v)
		return other, nil
	case v.Type().IsMapType() && v.LengthInt() > 0:
		return cty.MapVal(map[string]cty.Value{wrong: v.AsValueSlice()[0]}), nil
	}
	return v, nil
}
