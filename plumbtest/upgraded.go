package plumbtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
)

// olderObject is an object that the provider's current code did not write, with its change after a refresh.
type olderObject struct {
	*plan.Change
	schema            *schema.Resource
	converted         bool     // from another version or type
	unknownAttributes []string // its stored attributes that the schema lacks
}

func (s *step) olderObjects(p *driver.Plan) (objects []olderObject) {
	for _, c := range p.Changes {
		stored := p.Job.State.Objects[c.Previous.Current()]
		if stored == nil || c.Addr.Mode != addr.Managed || c.Before.IsNull() || c.After.IsNull() {
			continue
		}
		found, err := render.SchemaOf(s.providers.Schema, c.Provider.Provider, c.Addr.Resource)
		if err != nil {
			continue
		}
		o := olderObject{Change: c, schema: found, converted: stored.SchemaVersion != found.Version || c.Previous.Type != c.Addr.Type}
		if !o.converted && !s.storedByTest[c.Previous.Current()] && !s.providerSwapped {
			continue
		}
		var attributes map[string]json.RawMessage
		_ = json.Unmarshal(stored.Attributes, &attributes) // a flat map has none
		o.unknownAttributes = slices.DeleteFunc(slices.Sorted(maps.Keys(attributes)), func(name string) bool { return found.Field(name) != nil })
		if o.converted || len(o.unknownAttributes) > 0 || s.storedByTest[c.Previous.Current()] {
			objects = append(objects, o)
		}
	}
	return objects
}

// judgeUpgrades plans again without the refresh, which repairs whatever an upgrade gets wrong and Read sets.
func (s *step) judgeUpgrades(p *driver.Plan) error {
	s.t.Helper()
	objects := s.olderObjects(p)
	if len(objects) == 0 || !s.isEnabled(lossyUpgrade) {
		return nil
	}
	job := p.Job
	job.SkipRefresh, job.Validated, job.NeedsArguments = true, true, false
	unrefreshed, trace := s.driver.Plan(s.ctx, job)
	if trace.Failed() { // as when the configuration uses a new attribute that only Read can fill
		s.t.Log(s.secrets.Hide("The upgrade is not checked, because the plan fails without a refresh:\n" + driver.DescribeErrors(trace.Diagnostics, s.files)))
		return nil
	}
	var failures []error
	for _, o := range objects {
		if c := unrefreshed.Change(o.Addr.Instance); c != nil && !c.After.IsNull() {
			failures = append(failures, o.judge(c, s.ignore))
		}
	}
	return errors.Join(failures...)
}

func (o olderObject) judge(unrefreshed *plan.Change, ignore []string) error {
	comparison := compare.Lenient
	comparison.Alike = func(before, after cty.Value) bool { return compare.Lenient.Alike(after, before) }
	comparison.Ignore = slices.Clone(ignore)
	for _, field := range o.schema.Fields {
		planned := !compare.Lenient.Same(field.In(o.After), field.In(o.Before))
		// An attribute that is merely added needs no upgrade.
		if added := !o.converted && len(o.unknownAttributes) == 0 && field.In(unrefreshed.Before).IsNull(); planned || added {
			comparison.Ignore = append(comparison.Ignore, field.Name)
		}
	}
	marked := func(v cty.Value) cty.Value {
		return marks.Apply(v, marks.Sensitive, slices.Concat(unrefreshed.BeforeSensitive, unrefreshed.AfterSensitive, o.schema.SensitivePaths(v)))
	}
	lines := comparison.Explain(marked(unrefreshed.Before), marked(unrefreshed.After))
	if len(lines) == 0 {
		return nil
	}
	advice := "The upgrade must carry these over: check the names of the old attributes that it reads"
	if !o.converted {
		advice = fmt.Sprintf("No upgrade ran, since version %d is the provider's current one", o.schema.Version)
		if len(o.unknownAttributes) > 0 {
			advice += ", so these stored attributes were dropped: " + strings.Join(o.unknownAttributes, ", ")
		}
		advice += ". Is the upgrade registered?"
	} else {
		advice += "."
	}
	return fmt.Errorf("the stored %s comes out wrong, and only the refresh repairs it:\n  %s\n\n%s If a value is rightly left to Read, name it with Ignore",
		o.Addr, strings.Join(lines, "\n  "), advice)
}
