package contract

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// set is the strict judgement of a nested set.
func (j *planJudge) set(f *schema.Field, prior, config, planned cty.Value) {
	switch {
	case !config.IsKnown():
		j.report(config, planned, "is unknown, but the plan gives it a value", keepUnknown)
	case planned.LengthInt() > config.LengthInt() || planned.LengthInt() < config.LengthInt() && config.IsWhollyKnown():
		j.report(config, planned, "is planned with another number of elements than is configured", keepShape)
	case !j.paired(f, prior, config, planned):
		j.report(config, planned, "is planned with elements that do not answer to the configured ones",
			"Plan one element for each configured one. Fill in only the computed attributes that it leaves null, and keep the others as configured or as they were.")
	}
}

// paired reports whether each configured element has a planned one that is valid for it, and the reverse.
func (j *planJudge) paired(f *schema.Field, prior, config, planned cty.Value) bool {
	valid := func(prior, config, planned cty.Value) bool {
		trial := planJudge{judge: judge{quiet: true}, strict: j.strict}
		trial.element(f, prior, config, planned)
		return len(trial.breaches) == 0
	}
	none := cty.NullVal(f.Object.Type)
	var priors []cty.Value
	for _, element := range f.Objects(prior) {
		priors = append(priors, element)
	}
	matcher := matcher{
		trace:   func(o *outline, v cty.Value) { traceConfigured(o, f.Object, nil, v) },
		matches: func(config, planned cty.Value) bool { return valid(none, config, planned) },
	}
	if len(priors) > 0 {
		matcher.lastResort = keptFrom(f.Object, priors, valid)
	}
	_, _, ok := matcher.cover(config.AsValueSlice(), planned.AsValueSlice())
	return ok
}

// keptFrom returns a test of whether some prior element makes a planned one valid.
func keptFrom(o *schema.Object, priors []cty.Value, valid func(prior, config, planned cty.Value) bool) func(config, planned cty.Value) bool {
	// Such an element holds the value of any leaf that was not planned as configured.
	byLeaf := map[[2]string][]cty.Value{}
	for _, prior := range priors {
		for _, f := range o.Fields {
			key := [2]string{f.Name, fingerprint(f.In(prior))}
			byLeaf[key] = append(byLeaf[key], prior)
		}
	}
	return func(config, planned cty.Value) bool {
		candidates := priors
		for _, f := range o.Fields {
			if f.Nesting == schema.Leaf && isBinding(f, f.In(config)) && !identical(f.In(config), f.In(planned)) {
				if holders := byLeaf[[2]string{f.Name, fingerprint(f.In(planned))}]; len(holders) < len(candidates) {
					candidates = holders
				}
			}
		}
		return slices.ContainsFunc(candidates, func(prior cty.Value) bool { return valid(prior, config, planned) })
	}
}

// traceConfigured outlines the leaves that a plan must copy.
func traceConfigured(out *outline, o *schema.Object, at cty.Path, config cty.Value) {
	if config.IsNull() || !config.IsKnown() {
		return
	}
	for _, f := range o.Fields {
		switch path, inner := at.GetAttr(f.Name), f.In(config); {
		case !isBinding(f, inner):
		case f.Nesting == schema.Leaf || !f.Contains(schema.ComputedField):
			out.add(path, false)
		case f.Nesting != schema.Set:
			for key, object := range f.Objects(inner) {
				traceConfigured(out, f.Object, f.ObjectPath(path, key), object)
			}
		}
	}
}
