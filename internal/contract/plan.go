package contract

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// JudgePlan returns what Terraform rejects in a planned value.
func JudgePlan(o *schema.Object, prior, config, planned cty.Value) []Breach {
	return judgePlan(o, prior, config, planned, false)
}

// JudgePlanStrictly also holds the elements of nested sets to the rules. The protocol asks that
// of them, but Terraform cannot pair them and so trusts them.
func JudgePlanStrictly(o *schema.Object, prior, config, planned cty.Value) []Breach {
	return judgePlan(o, prior, config, planned, true)
}

func judgePlan(o *schema.Object, prior, config, planned cty.Value, strict bool) []Breach {
	j := planJudge{judge: judge{wantLabel: "configured", gotLabel: "planned"}, strict: strict}
	j.breaches = JudgeWriteOnly(o, planned)
	j.block(o, prior, o.NullWriteOnly(config), o.NullWriteOnly(planned))
	return j.verdict(o)
}

type planJudge struct {
	judge
	strict bool
}

func (j *planJudge) block(o *schema.Object, prior, config, planned cty.Value) {
	switch {
	case planned.IsNull() && !config.IsNull():
		j.report(config, planned, "is configured, but the plan leaves it out", keepShape)
	case config.IsNull() && !planned.IsNull():
		j.report(config, planned, "is not configured, but the plan has it", "Plan null when the configuration is null. A block cannot be computed: to fill one in, make it an Optional and Computed nested attribute.")
	case !planned.IsNull():
		j.fields(o, prior, config, planned)
	}
}

func (j *planJudge) fields(o *schema.Object, prior, config, planned cty.Value) {
	for _, f := range o.Fields {
		configured := f.In(config)
		if f.WriteOnly || !isBinding(f, configured) || j.unchanged(f, configured, f.In(planned)) {
			continue
		}
		j.enter(cty.GetAttrStep{Name: f.Name})
		if f.Block {
			j.blocks(f, f.In(prior), configured, f.In(planned))
		} else {
			j.attribute(f, f.In(prior), configured, f.In(planned))
		}
		j.leave()
	}
}

// unchanged reports whether a value is as configured, for all that this judge cares. It avoids
// reading a nested set whose contents are trusted, as cty would sort it.
func (j *planJudge) unchanged(f *schema.Field, config, planned cty.Value) bool {
	if f.Nesting != schema.Set || j.strict || !ctyvalue.IsPresent(config) || !ctyvalue.IsPresent(planned) {
		return identical(config, planned)
	}
	if config.LengthInt() != planned.LengthInt() {
		return false
	}
	return !f.Block || !hasUnknownElement(planned) || identical(config, planned)
}

func hasUnknownElement(collection cty.Value) bool {
	return slices.ContainsFunc(collection.AsValueSlice(), func(v cty.Value) bool { return !v.IsKnown() })
}

// attribute judges a value that differs from its configuration, and that the provider is not free to choose.
func (j *planJudge) attribute(f *schema.Field, prior, config, planned cty.Value) {
	switch {
	case config.IsNull():
		j.report(config, planned, "is not configured and not Computed, but the plan gives it a value", fixUnconfigured(planned))
	case !prior.IsNull() && identical(prior, planned):
	case f.Nesting == schema.Leaf:
		j.report(config, planned, "is planned as neither its configured nor its prior value", fixPlanned(config, planned))
	case planned.IsNull() || !planned.IsKnown():
		j.report(config, planned, "is configured, but the plan leaves it null or unknown", fixPlanned(config, planned))
	case f.Nesting == schema.Set:
		if count := planned.Length().Range().Includes(config.Length()); count.IsKnown() && count.False() {
			j.report(config, planned, "is planned with another number of elements than is configured", keepShape)
		} else if j.strict {
			j.set(f, prior, config, planned)
		}
	case !f.IsCollection():
		j.fields(f.Object, prior, config, planned)
	case !config.IsKnown():
		j.report(config, planned, "is unknown, but the plan gives it a value", keepUnknown)
	default:
		j.elements(f, prior, config, planned)
	}
}

func (j *planJudge) blocks(f *schema.Field, prior, config, planned cty.Value) {
	switch {
	case !config.IsKnown():
		j.report(config, planned, "comes from a dynamic block whose for_each is unknown, but the plan gives it a value", keepUnknown)
	case !planned.IsKnown():
		j.report(config, planned, "is planned as unknown, which blocks cannot be", unknownLeaves)
	case !f.IsCollection():
		j.block(f.Object, prior, config, planned)
	case planned.IsNull():
		j.report(config, planned, "is planned as null, which blocks cannot be", "Plan an empty collection when there are no blocks.")
	default:
		if config.IsNull() { // ignore_changes copied it from a legacy provider's state
			config = f.Empty()
		}
		switch {
		case hasUnknownElement(planned):
			j.report(config, planned, "is planned with an unknown element, which a block cannot be", unknownLeaves)
		case f.Nesting != schema.Set:
			j.elements(f, prior, config, planned)
		case j.strict:
			j.set(f, prior, config, planned)
		}
	}
}

// elements judges a known list or map, position by position.
func (j *planJudge) elements(f *schema.Field, prior, config, planned cty.Value) {
	if !sameKeys(config, planned) {
		j.report(config, planned, "is planned with other elements than are configured", keepShape)
		return
	}
	start := len(j.breaches)
	for key, configured := range config.Elements() {
		before, _ := child(prior, key)
		after, _ := child(planned, key)
		j.enter(cty.IndexStep{Key: key})
		j.element(f, before, configured, after)
		j.leave()
	}
	if len(j.breaches) > start && !j.quiet && f.Nesting == schema.List && j.paired(f, cty.NullVal(f.Type), config, planned) {
		j.breaches = j.breaches[:start]
		j.report(config, planned, "is planned in another order than is configured", plannedOrder)
	}
}

func (j *planJudge) element(f *schema.Field, prior, config, planned cty.Value) {
	if f.Block {
		j.block(f.Object, prior, config, planned)
	} else {
		j.fields(f.Object, prior, config, planned)
	}
}

func sameKeys(a, b cty.Value) bool {
	if a.LengthInt() != b.LengthInt() {
		return false
	}
	for key := range a.Elements() {
		if _, found := child(b, key); !found {
			return false
		}
	}
	return true
}

// isBinding reports whether the provider must follow the configuration of a field.
func isBinding(f *schema.Field, config cty.Value) bool {
	return !f.Computed || f.Optional && !config.IsNull()
}
