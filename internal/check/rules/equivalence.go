package rules

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// equivalence asks a provider whether an imported value means the same as the original one. The original has
// just been read, so Read keeps it. That is either because it agrees with the API, or because Read never looks.
type equivalence struct {
	*Pass
	how       compare.Comparison
	corrected map[*schema.Field]cty.Value // what Read made of a wrong value; null if it kept that
}

func (e equivalence) takesForSame(d difference) bool {
	if strings.Contains(d.field.Description, summaries.SometimesUnread) || strings.Contains(d.top.Description, summaries.ProviderOnly) {
		return true
	}
	if compare.IsEmpty(d.B) && !covers(d.B, d.A) {
		return false // the import has left it out
	}
	return e.readTakesForSame(d) || e.planTakesForSame(d)
}

// readTakesForSame shows that Read does look, by giving it a wrong value. The imported value is then right if Read
// answers with it, as with IgnoreCase, or if it only adds to the original one, as with IgnoreExtra.
func (e equivalence) readTakesForSame(d difference) bool {
	read, asked := e.corrected[d.top]
	if !asked {
		object := e.Original
		if compare.IsEmpty(d.top.In(object.Value)) {
			object.Value = e.Object.Value // an empty value cannot be made wrong
		}
		var kept bool
		if read, kept = e.readOverWrongValue(object, d.top); kept {
			read = cty.NullVal(e.Schema.Type)
		}
		e.corrected[d.top] = read
	}
	return !read.IsNull() && (covers(d.B, d.A) || !touches(e.differences(e.how, read, e.Object.Value), d.path))
}

// covers reports whether a collection has every element of another that is not null, in any order and spelling.
func covers(whole, part cty.Value) bool {
	if !ctyvalue.IsSequence(part.Type()) && !ctyvalue.IsMapping(part.Type()) {
		return false
	}
	if part.IsNull() {
		return true
	}
	for key, element := range part.Elements() {
		var candidates []cty.Value
		if !whole.IsNull() && whole.CanIterateElements() {
			for otherKey, other := range whole.Elements() {
				if ctyvalue.IsSequence(part.Type()) || otherKey.RawEquals(key) {
					candidates = append(candidates, other)
				}
			}
		}
		has := func(other cty.Value) bool { return compare.Semantic.Same(other, element) || covers(other, element) }
		if !element.IsNull() && !slices.ContainsFunc(candidates, has) {
			return false
		}
	}
	return true
}

// planTakesForSame configures the original value, and sees whether the plan keeps the imported one. The checker has
// a plan of the real configuration, which says more.
func (e equivalence) planTakesForSame(d difference) bool {
	if e.Change != nil || d.field.IsReadOnly() || d.A.IsNull() {
		return false
	}
	config := configurable(e.Schema, e.Original.Value)
	request := client.PlanRequest{Prior: e.Object, Config: config, Proposed: contract.Propose(e.Schema, e.Object.Value, config)}
	planned, diags := e.Provider.Plan(e.Context, e.Type, request)
	return !diags.HasErrors() && !touches(e.differences(e.how, e.Object.Value, planned.Value), d.path)
}

// configurable returns an object without what only the provider sets.
func configurable(o *schema.Object, object cty.Value) cty.Value {
	if object.IsNull() {
		return object
	}
	return o.Build(func(f *schema.Field) cty.Value {
		if f.IsReadOnly() || f.IsImplicitID() {
			return cty.NullVal(f.Type)
		}
		if f.Object == nil {
			return f.In(object)
		}
		return f.MapObjects(f.In(object), func(_, inner cty.Value) cty.Value { return configurable(f.Object, inner) })
	})
}
