package plumbtest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
	"github.com/plumb-tf/plumb/plumbtest/internal/values"
)

// Import imports an object of the state a second time, by its id or by [ImportID], and requires that
// the two be alike. The state stays as it is. To adopt an object, apply an import block.
//
// An import cannot know how the configuration spelt things, so the order of a list does not count,
// an empty string or collection equals null, and timeouts is left out. [Ignore] leaves out more.
func (w *Workspace) Import(address string, options ...Option) {
	w.t.Helper()
	w.take(importStep, options, func(s *step) error { return s.importAgain(address) })
}

func (s *step) importAgain(address string) error {
	at, err := addr.ParseInstance(address)
	if err != nil {
		return err
	}
	job, err := s.lastJob()
	if err != nil {
		return err
	}
	original, err := s.object(s.state, at)
	if err != nil {
		return err
	}
	id, err := s.identifier(original)
	if err != nil {
		return err
	}
	without := job
	without.State = s.state.Clone()
	without.State.Apply(state.Edit{Addr: at.Current()})
	after, diags := s.driver.Import(s.ctx, without, at, id)
	if !s.hear(diags) {
		return s.unchecked()
	}
	scope, err := values.OfState(s.schemas, after, job.Config)
	if err != nil {
		return err
	}
	s.secrets.Learn(scope)
	return errors.Join(judgeValues(s.stateValues, scope), s.compareImported(job, at, scope.Objects[at], original))
}

func (s *step) object(in *state.State, at addr.Instance) (cty.Value, error) {
	object := in.Objects[at.Current()]
	if object == nil || at.Mode == addr.Data {
		var known []string
		for other := range in.Objects {
			known = append(known, other.String())
		}
		return cty.NilVal, fmt.Errorf("the state has no resource %s to compare the import with.%s", at, closest(at, known))
	}
	return values.Stored(s.schemas, at.Current(), object)
}

func (s *step) identifier(original cty.Value) (string, error) {
	if s.importID != nil {
		return s.importID(s.Workspace)
	}
	if original.Type().HasAttribute("id") {
		if id, ok := asText(original.GetAttr("id")); ok {
			return id, nil
		}
	}
	return "", errors.New("the object has no id; give its identifier with ImportID")
}

func asText(v cty.Value) (string, bool) {
	v, _ = v.UnmarkDeep()
	text, err := convert.Convert(v, cty.String)
	if err != nil || text.IsNull() || !text.IsKnown() {
		return "", false
	}
	return text.AsString(), true
}

func (s *step) compareImported(job driver.Job, at addr.Instance, imported, original cty.Value) error {
	comparison := values.Comparison{Lenient: true, Ignore: append([]string{"timeouts"}, s.ignore...)}
	if len(comparison.Differences(imported, original)) == 0 {
		return nil
	}
	// The remote object may have changed since it was stored.
	job.Mode = plan.RefreshOnly
	refreshed, diags := s.driver.Plan(s.ctx, job)
	if diags.Failed() {
		return errors.New("the refresh of the object to compare with fails:\n" + diags.Errors().Describe(s.files))
	}
	original, err := s.object(refreshed.Prior, at)
	if err != nil {
		return err
	}
	if lines := comparison.Differences(imported, original); len(lines) > 0 {
		return fmt.Errorf("%s is imported otherwise than it was applied:\n  %s\n\nHave Read set these from the API's answer, or name with Ignore those that the API does not return",
			at, strings.Join(lines, "\n  "))
	}
	return nil
}
