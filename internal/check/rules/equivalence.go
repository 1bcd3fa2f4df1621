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
	how compare.Comparison
	// Each question is asked once, however many differences there are.
	reads   map[*schema.Field]answer // by the attribute that was made wrong
	planned *answer
}

// answer is an object that the provider has returned, as its differences from the imported one.
type answer struct {
	given       bool // false if the call has failed, or shows nothing
	differences []difference
}

func (e *equivalence) takesForSame(d difference) bool {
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
func (e *equivalence) readTakesForSame(d difference) bool {
	read, asked := e.reads[d.top]
	if !asked {
		object := e.Original
		if compare.IsEmpty(d.top.In(object.Value)) {
			object.Value = e.Object.Value // an empty value cannot be made wrong
		}
		found, kept := e.readOverWrongValue(object, d.top)
		read = answer{!kept && !found.IsNull(), e.differences(e.how, found, e.Object.Value)}
		e.reads[d.top] = read
	}
	return read.given && (!touches(read.differences, d.path) || covers(d.B, d.A))
}

// planTakesForSame configures the original value, and sees whether the plan keeps the imported one. The checker has
// a plan of the real configuration, which says more.
func (e *equivalence) planTakesForSame(d difference) bool {
	if e.Change != nil || d.field.IsReadOnly() || d.A.IsNull() {
		return false
	}
	if e.planned == nil {
		config := configurable(e.Schema, e.Original.Value)
		request := client.PlanRequest{Prior: e.Object, Config: config, Proposed: contract.Propose(e.Schema, e.Object.Value, config)}
		planned, diags := e.Provider.Plan(e.Context, e.Type, request)
		e.planned = &answer{!diags.HasErrors() && ctyvalue.IsPresent(planned.Value), e.differences(e.how, e.Object.Value, planned.Value)}
	}
	return e.planned.given && !touches(e.planned.differences, d.path)
}

// covers reports whether a collection has every element of another that is not null, in any order and spelling.
func covers(whole, part cty.Value) bool {
	isSequence := ctyvalue.IsSequence(part.Type())
	if !part.IsKnown() || !isSequence && !ctyvalue.IsMapping(part.Type()) {
		return false
	}
	if part.IsNull() {
		return true
	}
	// An element is looked up by its key or by how it prints. Only one with another spelling is searched for.
	label := func(key, element cty.Value) string {
		if isSequence {
			return strings.ToLower(compare.Show(element))
		}
		return ctyvalue.Text(key)
	}
	var others []cty.Value
	byLabel := map[string]cty.Value{}
	if ctyvalue.IsPresent(whole) && whole.CanIterateElements() {
		for key, other := range whole.Elements() {
			others, byLabel[label(key, other)] = append(others, other), other
		}
	}
	for key, element := range part.Elements() {
		matches := func(other cty.Value) bool { return compare.Semantic.Same(other, element) || covers(other, element) }
		likely, found := byLabel[label(key, element)]
		isCovered := element.IsNull() || found && matches(likely) || isSequence && slices.ContainsFunc(others, matches)
		if !isCovered {
			return false
		}
	}
	return true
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
