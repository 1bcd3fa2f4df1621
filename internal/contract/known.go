package contract

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// JudgeKnown returns what may not be in a result that goes into state: unknowns, and write-only values.
func JudgeKnown(o *schema.Object, v cty.Value) []Breach {
	j := judge{breaches: JudgeWriteOnly(o, v)}
	if !v.IsWhollyKnown() {
		j.unknowns(o.NullWriteOnly(v))
	}
	return j.verdict(o)
}

func (j *judge) unknowns(v cty.Value) {
	const fix = "Only a plan may hold unknowns. Set every computed attribute in the result, to null if it has no value."
	switch {
	case v.IsWhollyKnown():
	case !v.IsKnown():
		j.report(cty.NilVal, cty.NilVal, "is still unknown", fix)
	case v.Type().IsSetType():
		j.report(cty.NilVal, cty.NilVal, "has an element that is still partly or wholly unknown", fix)
	default:
		for key, element := range v.Elements() {
			j.enter(stepTo(v, key))
			j.unknowns(element)
			j.leave()
		}
	}
}

// JudgeWriteOnly returns the write-only attributes that are not null. JudgePlan and JudgeKnown
// include these breaches, which unlike the others are not forgiven the legacy SDK.
func JudgeWriteOnly(o *schema.Object, v cty.Value) []Breach {
	var j judge
	j.writeOnly(o, v)
	return j.verdict(o)
}

func (j *judge) writeOnly(o *schema.Object, v cty.Value) {
	if v.IsNull() || !v.IsKnown() {
		return
	}
	for _, f := range o.Fields {
		if !f.Contains(schema.WriteOnlyField) {
			continue
		}
		outer := j.path
		path := outer.GetAttr(f.Name)
		if j.path = path; !f.WriteOnly {
			for key, object := range f.Objects(f.In(v)) {
				if f.Nesting != schema.Set {
					j.path = f.ObjectPath(path, key)
				}
				if !f.Block && f.IsCollection() && !object.IsKnown() && slices.ContainsFunc(f.Object.Fields, func(child *schema.Field) bool { return child.WriteOnly }) {
					j.report(cty.NilVal, cty.NilVal, "is unknown, and so are the write-only attributes in it", "No plan can hold it. In the configuration, write the element as an object and leave only its attributes unknown.")
				}
				j.writeOnly(f.Object, object)
			}
		} else if !f.In(v).IsNull() {
			j.report(cty.NilVal, cty.NilVal, "is write-only, but is not null", "Read a write-only value from the configuration, and return null for it in every plan and result.")
		}
		j.path = outer
	}
}
