package plumbtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/workspace"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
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

func (s *step) noteLingeringTypes() error {
	for _, typeName := range s.lingering {
		if _, err := s.providerOf(typeName); err != nil {
			return fmt.Errorf("the type that Lingers names, %s, is none of the providers' resource types", typeName)
		}
		s.lingers[typeName] = true
	}
	return nil
}

// deletions returns the changes of an applied plan that have deleted an object, and that are to be looked into.
func (w *Workspace) deletions(p *driver.Plan, failed bool, required []addr.Instance) (found []*plan.Change, err error) {
	for _, c := range p.Changes {
		isChecked := w.isEnabled(rules.NotDeleted.Name) && !w.lingers[c.Addr.Type] && c.Provider.Provider != addr.Builtin
		switch {
		case !c.Action.Destroys(), c.Addr.Mode != addr.Managed, p.Prior.Objects[c.Addr] == nil:
		case failed && (c.Action.IsReplace() || w.state.Objects[c.Addr] != nil):
		case isChecked || slices.Contains(required, c.Addr.Instance):
			found = append(found, c)
		}
	}
	for _, at := range required {
		if !slices.ContainsFunc(found, func(c *plan.Change) bool { return c.Addr.Instance == at }) {
			err = errors.Join(err, fmt.Errorf("%s is not deleted, want it gone", at))
		}
	}
	return found, err
}

// judgeDeleted has the rules read each object that an apply has deleted. applied is its trace.
func (w *Workspace) judgeDeleted(ctx context.Context, p *driver.Plan, applied workspace.Trace, required []addr.Instance) error {
	w.t.Helper()
	deletions, err := w.deletions(p, applied.Failed(), required)
	if err != nil || len(deletions) == 0 || ctx.Err() != nil {
		return err
	}
	inUse := sync.OnceValue(w.textsInState)
	var passes []*rules.Pass
	var visits []engine.Visit
	found := make([][]rules.Finding, len(deletions))
	for i, c := range deletions {
		pass, err := w.newPass(ctx, rules.Deleted, c.Addr, c.Provider.Provider)
		if err != nil {
			return err
		}
		pass.Name, pass.Required = describeObject(c.Addr, p.Prior.Objects[c.Addr]), slices.Contains(required, c.Addr.Instance)
		pass.DeletedAt, pass.Patience = time.Now(), w.patience
		pass.InUse = func(text string) bool { return inUse()[text] }
		// A CLI gives a warning no place if the object's block is gone.
		pass.Warned = slices.ContainsFunc(driver.Only(hcl.DiagWarning, applied.Diagnostics), func(d *hcl.Diagnostic) bool {
			address := problem.AddressOf(d)
			return address == c.Addr.Instance.String() || address == "" && d.Subject == nil
		})
		passes = append(passes, pass)
		visits = append(visits, engine.Visit{Addr: c.Addr, Object: p.Prior.Objects[c.Addr], Do: func(provider client.Provider, object client.Object) {
			pass.Provider, pass.Object = provider, object
			found[i] = w.runRules(pass)
		}})
	}
	job := p.Job // whose providers may be configured from what is deleted, or from what is new
	job.State = p.Prior.Clone()
	maps.Copy(job.State.Objects, w.state.Objects)
	unvisited := w.engine.Visit(ctx, job, visits...)
	var failures []error
	for i, pass := range passes {
		switch unread := pass.Name + " cannot be read after its Delete, so it is not known to be gone:" + driver.Describe(unvisited, nil); {
		case ctx.Err() != nil:
		case pass.Provider != nil:
			failures = append(failures, w.verdict(pass.Name, found[i]))
		case pass.Required:
			failures = append(failures, errors.New(unread))
		default:
			w.t.Log(w.secrets.Hide(unread))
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
