package eval

import (
	"math/big"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// maxInstances limits the instances of all resources, data sources and modules together.
const maxInstances = 250_000

const knowSooner = "Work it out from values that are known before apply, or first apply what it depends on with -target. `plumb explain` shows why a value is unknown."

// Expand returns the instances of a resource or module call. Validation has one that stands for all.
// known is false with errors, or if they depend on what the state lacks.
func (s *Scope) Expand(n *graph.Node) (instances []Bindings, known bool, diags hcl.Diagnostics) {
	switch {
	case n.Count != nil:
		instances, known, diags = s.count(n.Count)
	case n.ForEach != nil:
		instances, known, diags = s.forEach(n.ForEach)
	default:
		diags = s.evaluator.reserve(1, n.Range)
		instances, known = []Bindings{{}}, !diags.HasErrors()
	}
	if s.evaluator.Phase == Validating {
		return []Bindings{{}}, true, diags
	}
	s.evaluator.nodes[n.ID].instances.Add(int64(len(instances)))
	if refusal := s.checkInstances(n, instances); refusal != nil {
		return nil, false, append(diags, refusal...)
	}
	return instances, known, diags
}

// checkInstances reports the faults of a block that only its instances bring out.
func (s *Scope) checkInstances(n *graph.Node, instances []Bindings) hcl.Diagnostics {
	if len(instances) == 0 || s.evaluator.FromState {
		return nil
	}
	if len(n.SelfEdges) == 0 || n.PlanProblems != nil {
		return n.PlanProblems
	}
	keys := make([]addr.Key, len(instances))
	for i, b := range instances {
		keys[i] = b.Key
	}
	return n.InstanceCycle(s.Addr, keys)
}

func (e *Evaluator) reserve(instances int64, at hcl.Range) hcl.Diagnostics {
	if e.Phase == Validating || instances <= maxInstances && e.instances.Add(instances) <= maxInstances {
		return nil
	}
	return problem.Error("Too many instances", &at,
		"With these, the configuration has more than %d instances of resources and modules, which is Plumb's limit. Check count and for_each here and in the modules around, or split the configuration.", maxInstances)
}

// mayBeUnknown reports whether a block's instances can be left open.
func (e *Evaluator) mayBeUnknown() bool { return e.Phase == Validating || e.FromState }

func (s *Scope) count(e *graph.Expr) ([]Bindings, bool, hcl.Diagnostics) {
	v, diags := s.Expr(e, Bindings{})
	refuse := func(summary, format string, args ...any) hcl.Diagnostics {
		return append(diags, problem.Error(summary, e.Range().Ptr(), format, args...)...)
	}
	const invalid = "Invalid count argument"
	if diags.HasErrors() {
		return nil, false, diags
	}
	v, err := convert.Convert(v, cty.Number)
	if err != nil {
		return nil, false, refuse("Incorrect value type", "count is the number of instances: %s. For one instance per element, use for_each or length().", err)
	}
	if marks.Has(v, marks.Ephemeral) {
		return nil, false, refuse(invalid, "count is ephemeral, but the instances must be the same in the plan and the apply.")
	}
	v, _ = v.Unmark()
	switch {
	case v.IsNull():
		return nil, false, refuse(invalid, "count is null. Write 0 for no instances.")
	case !v.IsKnown() && s.evaluator.mayBeUnknown():
		return nil, false, diags
	case !v.IsKnown():
		return nil, false, refuse(invalid, "count is not known until apply, so the instances cannot be planned. %s", knowSooner)
	}
	number := v.AsBigFloat()
	count, accuracy := number.Int64()
	if count < 0 || accuracy != big.Exact {
		return nil, false, refuse(invalid, "count must be a whole number from 0 to %d.", maxInstances)
	}
	if diags = append(diags, s.evaluator.reserve(count, e.Range())...); diags.HasErrors() || s.evaluator.Phase == Validating {
		return nil, false, diags
	}
	instances := make([]Bindings, count)
	for i := range instances {
		instances[i].Key = addr.IntKey(i)
	}
	return instances, true, diags
}

func (s *Scope) forEach(e *graph.Expr) ([]Bindings, bool, hcl.Diagnostics) {
	v, diags := s.passOn(e, Bindings{})
	refuse := func(summary, format string, args ...any) hcl.Diagnostics {
		return append(diags, problem.Error(summary, e.Range().Ptr(), format, args...)...)
	}
	const invalid, invalidSet = "Invalid for_each argument", "Invalid for_each set argument"
	ty := v.Type()
	switch {
	case diags.HasErrors():
		return nil, false, diags
	case marks.Has(v, marks.Sensitive):
		return nil, false, refuse(invalid, "for_each is sensitive, and its keys would be shown in addresses. If only the values are secret, iterate over nonsensitive(toset(keys(...))) and look each one up.")
	case marks.Has(v, marks.Ephemeral):
		return nil, false, refuse(invalid, "for_each is ephemeral, and its keys would be stored in addresses.")
	case v.IsNull():
		return nil, false, refuse(invalid, "for_each is null. Write {} for no instances.")
	case ty.IsListType() || ty.IsTupleType():
		return nil, false, refuse(invalid, "for_each takes a map or a set of strings, and this is a %s. Wrap it in toset(), or make a map with { for x in ... : key => x }.", ty.FriendlyName())
	case ty != cty.DynamicPseudoType && !ty.IsMapType() && !ty.IsObjectType() && !ty.IsSetType():
		return nil, false, refuse(invalid, "for_each takes a map or a set of strings, and this is a %s.", ty.FriendlyName())
	case !v.IsKnown() || ty.IsSetType() && !v.IsWhollyKnown():
		if s.evaluator.mayBeUnknown() {
			return nil, false, diags
		}
		return nil, false, refuse(invalid, "The keys of for_each are not known until apply, so the instances cannot be planned. Use a map with fixed keys, whose values may be unknown. %s", knowSooner)
	case ty.IsSetType() && ty.ElementType() != cty.String && v.LengthInt() > 0:
		return nil, false, refuse(invalidSet, "A set in for_each holds strings, and this one holds %s values. Make a map with { for x in ... : key => x }.", ty.ElementType().FriendlyName())
	}
	if diags = append(diags, s.evaluator.reserve(int64(v.LengthInt()), e.Range())...); diags.HasErrors() {
		return nil, false, diags
	}
	instances := make([]Bindings, 0, v.LengthInt())
	for key, element := range v.Elements() {
		if key.IsNull() {
			return nil, false, refuse(invalidSet, "The set in for_each holds a null, which cannot be a key. Remove it with compact().")
		}
		instances = append(instances, Bindings{Key: addr.StringKey(key.AsString()), Value: element})
	}
	return instances, true, diags
}

// ImportInstances expands the for_each of an import block, which may be nil. Its keys are in no
// address, so any collection will do.
func (s *Scope) ImportInstances(e *graph.Expr) ([]Bindings, hcl.Diagnostics) {
	if e == nil {
		return []Bindings{{}}, nil
	}
	v, diags := s.Expr(e, Bindings{})
	if diags.HasErrors() {
		return nil, diags
	}
	v, own := v.Unmark()
	if v.IsNull() || !v.IsWhollyKnown() && s.evaluator.Phase == Validating {
		return nil, diags
	}
	if !v.IsWhollyKnown() || !v.CanIterateElements() {
		return nil, problem.Error("Invalid for_each argument", e.Range().Ptr(), "for_each in an import block takes a collection that is wholly known before apply.")
	}
	var instances []Bindings
	for key, element := range v.Elements() {
		instances = append(instances, Bindings{importKey: key.WithMarks(own), Value: element.WithMarks(own)})
	}
	return instances, diags
}
