package contract

import (
	"reflect"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// JudgeResult returns where actual departs from what was planned. It is the result of an apply.
func JudgeResult(o *schema.Object, planned, actual cty.Value) []Breach {
	j := resultJudge{judge{wantLabel: "planned", gotLabel: "returned"}}
	j.block(o, o.NullWriteOnly(planned), o.NullWriteOnly(actual))
	return j.verdict(o)
}

// JudgeFinalPlan is [JudgeResult] for the plan made again during apply, which may still hold unknowns.
func JudgeFinalPlan(o *schema.Object, first, final cty.Value) []Breach {
	breaches := JudgeResult(o, first, final)
	for i := range breaches {
		breaches[i].Fix = "Plan a value as unknown for as long as anything that it depends on is unknown, and keep a prior value only for one that is known."
	}
	return breaches
}

type resultJudge struct{ judge }

// comparison judges an actual value against a planned one.
type comparison func(j *resultJudge, planned, actual cty.Value)

func (j *resultJudge) block(o *schema.Object, planned, actual cty.Value) {
	switch {
	case planned.IsNull() && !actual.IsNull():
		j.report(planned, actual, "was planned to be absent, but is present", "Return null where the plan has null: after a delete, and for a block that is not configured.")
	case actual.IsNull() && !planned.IsNull():
		j.report(planned, actual, "was planned, but is absent", "Return all that was planned. If the API does not show it at once, wait until it does; if it failed, return an error.")
	case !planned.IsNull():
		for _, f := range o.Fields {
			j.enter(cty.GetAttrStep{Name: f.Name})
			if f.Block {
				j.blocks(f, f.In(planned), f.In(actual))
			} else {
				j.value(f.In(planned), f.In(actual))
			}
			j.leave()
		}
	}
}

func (j *resultJudge) blocks(f *schema.Field, planned, actual cty.Value) {
	element := func(j *resultJudge, planned, actual cty.Value) { j.block(f.Object, planned, actual) }
	switch {
	case !planned.IsKnown():
	case !f.IsCollection():
		element(j, planned, actual)
	case !actual.IsKnown() || planned.IsNull() || actual.IsNull(): // Terraform lets these pass
	case f.Nesting == schema.Set:
		j.set(planned, actual, element)
	case planned.LengthInt() != actual.LengthInt() || planned.Type().IsObjectType() && !sameKeys(planned, actual):
		j.changed(planned, actual)
	default:
		j.elements(planned, actual, element)
	}
}

func (j *resultJudge) value(planned, actual cty.Value) {
	ty := planned.Type()
	switch {
	case ty == cty.DynamicPseudoType: // Terraform takes even an untyped null to promise nothing
	case !actual.Type().Equals(ty) && actual.Type().TestConformance(ty) != nil:
		j.report(planned, actual, "has another type than was planned: "+actual.Type().FriendlyName()+" in place of "+ty.FriendlyName(),
			"Keep the planned type of a dynamic value, or plan an unknown that has no type.")
	case !planned.IsKnown():
		if within := planned.Range().Includes(actual); within.IsKnown() && within.False() {
			j.report(planned, actual, "is outside what the plan promised of the unknown value", "Refine an unknown (not null, prefix, bounds, length) only with what is certain.")
		}
	case planned.IsNull() || actual.IsNull() || !actual.IsKnown() || !planned.CanIterateElements():
		if !equal(planned, actual, false) {
			j.changed(planned, actual)
		}
	case ty.IsSetType():
		j.set(planned, actual, (*resultJudge).value)
	case planned.LengthInt() != actual.LengthInt() || ty.IsMapType() && !sameKeys(planned, actual):
		j.changed(planned, actual)
	default:
		j.elements(planned, actual, (*resultJudge).value)
	}
}

func (j *resultJudge) changed(planned, actual cty.Value) {
	if j.quiet {
		j.report(planned, actual, "", "")
		return
	}
	j.report(planned, actual, "differs from the plan", fixResult(planned, actual))
}

// elements judges what has the same key on both sides.
func (j *resultJudge) elements(planned, actual cty.Value, compare comparison) {
	start, ty := len(j.breaches), planned.Type()
	for key, want := range planned.Elements() {
		got, found := child(actual, key)
		if !found {
			continue
		}
		j.enter(stepTo(planned, key))
		compare(j, want, got)
		j.leave()
	}
	if len(j.breaches) == start || j.quiet || !ty.IsListType() || planned.IsWhollyKnown() && !isReordered(planned, actual) {
		return
	}
	if _, _, reordered := compatible(compare).cover(planned.AsValueSlice(), actual.AsValueSlice()); reordered {
		j.breaches = j.breaches[:start]
		j.report(planned, actual, "has the planned elements in another order", resultOrder)
	}
}

func (j *resultJudge) set(planned, actual cty.Value, compare comparison) {
	if reflect.DeepEqual(planned, actual) { // without cty's slow sorting
		return
	}
	want, got := planned.AsValueSlice(), actual.AsValueSlice()
	lost, stray, ok := compatible(compare).cover(want, got)
	switch {
	case ok && len(got) <= len(want):
	case j.quiet:
		j.changed(planned, actual)
	case lost != cty.NilVal:
		j.reportLost(lost, want, got, compare)
	case stray != cty.NilVal:
		j.report(cty.NilVal, stray, "has an element that was not planned", extraElements)
	default:
		j.report(planned, actual, "has more elements than were planned", extraElements)
	}
}

// reportLost shows a planned element that has no match beside the one that it most likely became.
func (j *resultJudge) reportLost(lost cty.Value, want, got []cty.Value, compare comparison) {
	const problem = "lacks a planned element"
	if len(got) < len(want) {
		j.report(lost, cty.NilVal, problem, missingElements)
		return
	}
	unchanged := map[string]bool{}
	for _, element := range want {
		unchanged[fingerprint(element)] = true
	}
	var nearest cty.Value
	var differences []Breach
	for _, candidate := range got {
		if unchanged[fingerprint(candidate)] {
			continue
		}
		var trial resultJudge
		compare(&trial, lost, candidate)
		if differences == nil || distance(trial.breaches) < distance(differences) {
			nearest, differences = candidate, trial.breaches
		}
	}
	fix := missingElements
	if len(differences) > 0 {
		fix = differences[0].Fix
	}
	j.report(lost, nearest, problem, fix)
}

// distance counts differences, and twice those that no respelling explains.
func distance(differences []Breach) int {
	n := len(differences)
	for _, b := range differences {
		if b.Fix == unexplained {
			n++
		}
	}
	return n
}

func compatible(compare comparison) matcher {
	return matcher{
		trace: func(o *outline, v cty.Value) { traceKnown(o, nil, v) },
		matches: func(planned, actual cty.Value) bool {
			trial := resultJudge{judge{quiet: true}}
			compare(&trial, planned, actual)
			return len(trial.breaches) == 0
		},
	}
}

// traceKnown outlines the largest parts of v that are wholly known.
func traceKnown(o *outline, at cty.Path, v cty.Value) {
	switch {
	case v.IsWhollyKnown():
		o.add(at, false)
	case v.IsKnown() && !v.Type().IsSetType():
		for key, element := range v.Elements() {
			traceKnown(o, at.Index(key), element)
		}
	}
}
