package command

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// Import puts the remote object with an identifier into the state, at an address.
var Import = Command{do: func(r *run) hcl.Diagnostics {
	instance, err := managedInstance(r.args[0])
	if err != nil {
		return failed("Invalid address", err)
	}
	options, store, errs := r.prepare(importing)
	if errs != nil {
		return errs
	}
	next, diags := r.engine.Import(r.ctx, store.State(), options.Inputs, instance, r.args[1])
	if errs := r.check(diags); errs != nil {
		return errs
	}
	if err := store.Save(next); err != nil {
		return failed("Failed to save state", err)
	}
	r.view.Message(fmt.Sprintf("\nImport successful!\n\n%s is now in the state. The next plan compares it with its configuration.", instance))
	return nil
}}

// Taint marks an object for replacement.
var Taint = Command{do: func(r *run) hcl.Diagnostics { return r.setTainted(true, "taint", "marked as tainted") }}

// Untaint takes the mark off.
var Untaint = Command{do: func(r *run) hcl.Diagnostics { return r.setTainted(false, "untaint", "successfully untainted") }}

func (r *run) setTainted(tainted bool, operation, result string) hcl.Diagnostics {
	instance, err := managedInstance(r.args[0])
	if err != nil {
		return failed("Invalid address", err)
	}
	_, store, errs := r.lockState(operation)
	if errs != nil {
		return errs
	}
	stored := store.State()
	object := stored.Objects[instance.Current()]
	if object == nil {
		missing := failure("No such resource instance", "The state has no object at exactly %s. %s", instance, seeList)
		if r.AllowMissing {
			return problem.Soften(missing)
		}
		return missing
	}
	if !tainted && !object.Tainted {
		return failure("Resource instance is not tainted", "%s has no mark to take off.", instance)
	}
	changed := *object
	changed.Tainted = tainted
	stored.Objects[instance.Current()] = &changed
	if err := store.Save(stored); err != nil {
		return failed("Failed to save state", err)
	}
	return r.printLine(fmt.Sprintf("Resource instance %s has been %s.", instance, result))
}
