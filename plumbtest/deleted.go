package plumbtest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
	"github.com/plumb-tf/plumb/plumbtest/internal/remains"
)

// Gone expects an Apply or Destroy to delete or replace an instance, and Read to report the old object as
// gone within ten seconds. Without it, an object that Read still finds fails a step only where that is
// clearly a fault.
func Gone(address string) Option {
	return Option{"Gone", applyStep | destroyStep, func(e *expectations) error {
		at, err := addr.ParseInstance(address)
		e.gone = append(e.gone, at)
		return err
	}}
}

// Lingers says that Read may find the objects of a resource type after their Delete, which only forgets
// them or takes long to have effect. It holds from this step to the end of the test.
func Lingers(resourceType string) Option {
	return Option{"Lingers", applyStep | destroyStep, func(e *expectations) error {
		e.lingering = append(e.lingering, resourceType)
		return nil
	}}
}

func (s *step) noteLingering() error {
	for _, typeName := range s.lingering {
		if _, err := s.providerOf(typeName); err != nil {
			return fmt.Errorf("the type that Lingers names, %s, is none of the providers' resource types", typeName)
		}
		s.lingers[typeName] = true
	}
	return nil
}

// deletion is a change that has deleted an object, and what Read then said.
type deletion struct {
	*plan.Change
	required bool
	verdict  remains.Verdict
	failure  string
}

// isWarning reports whether a diagnostic may be the provider's warning about the object. A CLI gives none a
// place if the object's block is gone.
func (d *deletion) isWarning(r driver.Diagnostic) bool {
	return r.Warning && (r.Address == d.Addr.Instance.String() || r.Address == "" && r.File == "")
}

// deletions returns those to look into, of a plan that has been applied.
func (w *Workspace) deletions(p *driver.Plan, failed bool, required []addr.Instance) (found []*deletion, err error) {
	for _, c := range p.Changes {
		d := &deletion{Change: c, required: slices.Contains(required, c.Addr.Instance)}
		switch {
		case !c.Action.Destroys(), c.Addr.Mode != addr.Managed, p.Prior.Objects[c.Addr] == nil:
		case failed && (c.Action.IsReplace() || w.state.Objects[c.Addr] != nil):
		case d.required || !w.lingers[c.Addr.Type] && c.Provider.Provider != addr.Builtin:
			found = append(found, d)
		}
	}
	for _, at := range required {
		if !slices.ContainsFunc(found, func(d *deletion) bool { return d.Addr.Instance == at }) {
			err = errors.Join(err, fmt.Errorf("%s is not deleted, want it gone", at))
		}
	}
	return found, err
}

// judgeDeleted reads each object that an apply has deleted. reported is what the apply reported.
func (w *Workspace) judgeDeleted(ctx context.Context, p *driver.Plan, reported driver.Diagnostics, required []addr.Instance) error {
	w.t.Helper()
	deletions, err := w.deletions(p, reported.Failed(), required)
	if err != nil || len(deletions) == 0 || ctx.Err() != nil {
		return err
	}
	inUse, deadline := sync.OnceValue(w.textsInState), time.Now().Add(w.patience)
	var visits []engine.Visit
	for _, d := range deletions {
		found, err := render.SchemaOf(w.schemas, d.Provider.Provider, d.Addr.Resource)
		if err != nil {
			return err
		}
		visits = append(visits, engine.Visit{Addr: d.Addr, Object: p.Prior.Objects[d.Addr], Do: func(provider client.Provider, object client.Object) {
			var diags client.Diagnostics
			d.verdict, diags = remains.Deleted{
				Provider: provider, Type: d.Addr.Type, Schema: found.Object, Object: object, Required: d.required,
				Warned: slices.ContainsFunc(reported, d.isWarning),
				InUse:  func(text string) bool { return inUse()[text] },
			}.Judge(ctx, deadline, max(w.patience, patience))
			for _, diag := range diags {
				d.failure += "\n  " + diag.Summary + ": " + diag.Detail
			}
		}})
	}
	job := p.Job // whose providers may be configured from what is deleted, or from what is new
	job.State = p.Prior.Clone()
	maps.Copy(job.State.Objects, w.state.Objects)
	unvisited := w.engine().Visit(ctx, job, visits...)
	var failures []error
	for _, d := range deletions {
		switch name := describeObject(d.Addr, p.Prior.Objects[d.Addr]); {
		case d.verdict == remains.Left:
			failures = append(failures, fmt.Errorf("%s still exists: Delete succeeded, and Read finds the object %s later.\n"+
				"Does Delete send the right identifier? A wrong one is \"not found\", which counts as success. If the object is meant to stay, give a step Lingers(%q)",
				name, w.patience, d.Addr.Type))
		case d.verdict == remains.Doubtful:
			w.t.Log(w.hide(fmt.Sprintf("Read finds %s after its Delete, which may be meant. Say which with Gone(%q) or Lingers(%q).", name, d.Addr.Instance, d.Addr.Type)))
		case d.verdict == remains.Unread && d.required:
			failures = append(failures, fmt.Errorf("%s cannot be read after its Delete, want it reported as gone:%s", name, cmp.Or(d.failure, unvisited.Describe(nil))))
		case d.verdict == remains.Unread:
			w.t.Log(w.hide(name + " cannot be read after its Delete, so it is not known to be gone:" + cmp.Or(d.failure, unvisited.Describe(nil))))
		}
	}
	return errors.Join(failures...)
}

// textsInState returns the top-level strings and numeric ids of the objects that exist.
func (w *Workspace) textsInState() map[string]bool {
	texts := map[string]bool{}
	for _, object := range w.state.Objects {
		var attributes map[string]json.RawMessage
		_ = json.Unmarshal(object.Attributes, &attributes) // an apply wrote them
		for name, raw := range attributes {
			var text string
			if json.Unmarshal(raw, &text) != nil && strings.HasSuffix(name, "id") {
				text = string(raw)
			}
			texts[text] = true
		}
	}
	return texts
}

// vanished explains a plan that would create again what has just been applied.
func (w *Workspace) vanished(again *driver.Plan) string {
	var names []string
	for _, c := range again.Changes {
		if object := w.state.Objects[c.Addr]; c.Action == plan.Create && object != nil {
			names = append(names, describeObject(c.Addr, object))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "\n\nRight after the apply, Read reported as gone: " + strings.Join(names, ", ") +
		".\nCreate must return the identifier that Read asks for. If the API is slow to show a new object, Create must also wait until it can be read: see plumb.Wait"
}
