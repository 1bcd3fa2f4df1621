package command

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/learn"
	"github.com/plumb-tf/plumb/internal/openapi"
)

// Learn finds out what a server really does, and verifies the provider in the working directory against it.
var Learn = Command{do: func(r *run) hcl.Diagnostics {
	const summary = "Nothing was learned"
	if r.JSON {
		r.keepStdoutClean()
	}
	project, err := openapi.Load(r.dir)
	if err != nil {
		return r.mappingFailed(summary, err)
	}
	options := r.Learn
	options.Getenv, options.Build, options.Approve = r.env.Getenv, r.buildProvider, r.approveLearning
	options.Progress = func(line string) { fmt.Fprintln(r.env.Stderr, line) }
	report, err := learn.Run(r.ctx, project, options)
	for _, left := range report.Leftovers {
		r.warn("An object may be left on the server", "%s %s: %s", left.Type, left.ID, left.Reason)
	}
	switch {
	case r.ctx.Err() != nil && errors.Is(err, context.Cause(r.ctx)):
		return failure(summary, "It was interrupted. The provider's files are as they were.")
	case err != nil:
		return r.mappingFailed(summary, err)
	case report.Verified() == 0:
		r.outcome = FoundChanges
	}
	r.flush()
	if r.JSON {
		return failed(unwritable, json.NewEncoder(r.env.Stdout).Encode(report))
	}
	return r.print("\n" + report.Table())
}}

// buildProvider compiles the working directory anew.
func (r *run) buildProvider(ctx context.Context) (client.Factory, error) {
	if diags := r.openFinder(); diags.HasErrors() {
		return nil, diags
	}
	start, err := r.finder.Open(ctx, ".")
	if err != nil {
		return nil, err
	}
	return r.started.track(start), nil
}

func (r *run) approveLearning(endpoint, marker string) error {
	notice := fmt.Sprintf("plumb learn creates, changes and destroys real objects at %s, of each resource type in the mapping. "+
		"It touches only what it has made. The names of its probes have %q in them, and those of each live check other random letters.", endpoint, marker)
	if r.AutoApprove {
		fmt.Fprintln(r.env.Stderr, notice)
		return nil
	}
	if !r.mayAsk() {
		return failure("It was not approved", "%s Plumb cannot ask for approval here: give -auto-approve.", notice)
	}
	if answer, _ := r.ask(notice+"\n  Only 'yes' will be accepted to approve.", false); answer != "yes" {
		return failure("It was not approved", "Nothing was created. To run it without the question, give -auto-approve.")
	}
	return nil
}
