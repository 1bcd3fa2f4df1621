package lifecycle

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/localexec"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

func hasProvisioners(provisioners []graph.Provisioner, atDestroy bool) bool {
	return slices.ContainsFunc(provisioners, func(p graph.Provisioner) bool { return p.AtDestroy == atDestroy })
}

// PreviewProvisioners evaluates the provisioners that a change will run, so that the run's log has the
// files and functions that they use. It reports only a refusal for cost: other errors are the apply's.
func (r *Run) PreviewProvisioners(c *plan.Change, tainted bool) (refusal hcl.Diagnostics) {
	i := &Instance{Addr: c.Addr, Node: r.Graph.Resource(c.Addr.Config()), run: r}
	preview := func(provisioners []graph.Provisioner, atDestroy bool) {
		for _, p := range provisioners {
			if p.AtDestroy != atDestroy {
				continue
			}
			if _, diags := i.Scope.Body(p.Body, i.Bindings); r.OverBudget() {
				refusal = diags
			}
		}
	}
	if (c.Action == plan.Create || c.Action.IsReplace()) && len(i.Node.Provisioners) > 0 {
		i.Scope, i.Bindings = r.Instance(c.Addr.Instance)
		preview(i.Node.Provisioners, false)
	}
	if c.Action.Destroys() {
		preview(i.bindForDestroy(Object{Object: client.Object{Value: c.Before}, Sensitive: c.BeforeSensitive, Tainted: tainted}), true)
	}
	return refusal
}

func (i *Instance) provisionAtDestroy(prior Object) hcl.Diagnostics {
	return i.provision(i.bindForDestroy(prior), true)
}

// bindForDestroy returns the provisioners of the object's block, or else of the removed block that
// names it, and gives the instance the scope that they see.
func (i *Instance) bindForDestroy(prior Object) []graph.Provisioner {
	if prior.Tainted || i.Addr.Deposed != "" {
		return nil
	}
	g := i.run.Graph
	var provisioners []graph.Provisioner
	if i.Node != nil {
		provisioners, i.Scope = i.Node.Provisioners, i.run.NewScope(i.Node.Module, i.Addr.Module)
	} else if removed, module := g.Removed(i.Addr.Config()); removed != nil {
		provisioners, i.Scope = g.RemovedProvisioners(module, removed, i.Addr.Key.Kind), i.run.NewScope(module, i.Addr.Module)
	}
	if !hasProvisioners(provisioners, true) {
		return nil
	}
	i.Bindings = eval.Bindings{Key: i.Addr.Key, Self: prior.marked()}
	return provisioners
}

func (i *Instance) provision(provisioners []graph.Provisioner, atDestroy bool) (diags hcl.Diagnostics) {
	for _, p := range provisioners {
		if p.AtDestroy == atDestroy {
			if diags = append(diags, i.execute(p)...); diags.HasErrors() {
				break
			}
		}
	}
	return problem.About(i.Addr, diags)
}

func (i *Instance) execute(p graph.Provisioner) hcl.Diagnostics {
	marked, diags := i.Scope.Body(p.Body, i.Bindings)
	if diags.HasErrors() {
		return diags
	}
	config, secret := unmark(marked)
	if !config.IsWhollyKnown() {
		return append(diags, i.stillUnknown()...)
	}
	done := i.announce(plan.Event{Phase: plan.Provisioning}, i.None())
	show := func(line string) {
		i.run.observe(plan.Event{Phase: plan.Provisioning, Status: plan.Printed, Addr: i.Addr, Text: i.run.Secrets.Hide(line)})
	}
	quiet := len(secret.all()) > 0
	if quiet {
		i.run.note(localexec.Schema, config, secret.all())
		cause := "sensitive"
		if len(secret.sensitive) == 0 {
			cause = "ephemeral"
		}
		show("(output suppressed due to " + cause + " value in config)")
		show = func(string) {}
	}
	var failure hcl.Diagnostics
	err := localexec.Run(i.run.interrupt, i.run.Dir, config, show)
	switch failed, ran := errors.AsType[*localexec.Error](err); {
	case ran && quiet:
		failure = problem.Error("local-exec provisioner error", &p.Range, "%s", failed.Brief())
	case errors.Is(err, localexec.ErrEmptyCommand):
		failure = problem.Error("Invalid local-exec provisioner command", &p.Range, "%s", err)
	case err != nil:
		failure = problem.Error("local-exec provisioner error", &p.Range, "%s", i.run.Secrets.Hide(err.Error()))
	}
	if done(i.None(), failure); p.ContinueOnFailure && i.run.interrupt.Err() == nil {
		return diags
	}
	return append(diags, failure...)
}
