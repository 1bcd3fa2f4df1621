package command

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/jsonout"
)

// Validate checks the configuration, without state or variables.
var Validate = Command{do: func(r *run) hcl.Diagnostics {
	errs := r.validate()
	r.pending = append(r.pending, errs...)
	r.gatherWarnings()
	diags := r.pending
	if r.JSON {
		if r.pending = nil; diags.HasErrors() {
			r.outcome = Failed
		}
		return failed(unwritable, jsonout.Validation(r.env.Stdout, diags, r.files()))
	}
	r.flush()
	if len(diags) == 0 {
		r.view.Message("Success! The configuration is valid.")
	} else if errs == nil {
		r.view.Message("Success! The configuration is valid, but there were some validation warnings as shown above.")
	}
	return nil
}}

func (r *run) validate() hcl.Diagnostics {
	if errs := r.loadConfig(); errs != nil {
		return errs
	}
	if _, errs := r.inputs(); errs != nil {
		return errs
	}
	workspace, errs := r.workspace()
	if errs != nil {
		return errs
	}
	r.reuseSchemas = true
	if errs := r.startEngine(workspace); errs != nil {
		return errs
	}
	diags := r.engine.Validate(r.ctx)
	if diags.HasErrors() && r.finder.ReusedSchema() && r.ctx.Err() == nil {
		// The schema may have changed with something that the cache cannot see, so only a new one decides a failure.
		_ = r.closeProviders() // they only validated
		r.reuseSchemas = false
		if errs := r.startEngine(workspace); errs != nil {
			return errs
		}
		diags = r.engine.Validate(r.ctx)
	}
	return r.check(diags)
}

// Graph writes the configuration's dependencies in the DOT language.
var Graph = Command{do: func(r *run) hcl.Diagnostics {
	r.keepStdoutClean()
	switch r.GraphType {
	case "", "plan", "plan-refresh-only", "apply":
	default:
		return failure("Unsupported graph type", "-type is plan, plan-refresh-only or apply, not %q. A destroy follows the same edges backwards.", r.GraphType)
	}
	if errs := r.loadConfig(); errs != nil {
		return errs
	}
	if errs := r.startEngine(defaultWorkspace); errs != nil {
		return errs
	}
	dot, diags := r.engine.Graph(r.ctx, engine.GraphOptions{Full: r.GraphType != "", DrawCycles: r.DrawCycles})
	return append(diags, r.printLine(dot)...)
}}
