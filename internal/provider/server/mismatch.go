package server

import (
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/mismatch"
	"github.com/plumb-tf/plumb/internal/provider/plan"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

func (r *request) reportMismatches(c change, object reflect.Value, state value.Value) {
	outcome := mismatch.Outcome{Root: r.model.Root, Planned: c.planned, Received: state}
	if outcome.Agrees() {
		return
	}
	evidence := mismatch.Evidence{
		Outcome: outcome, Model: r.model, Config: c.config, Prior: c.prior,
		Replay: func(declare func(*attrtree.Scope)) (mismatch.Outcome, error) {
			return r.discardableCopy().replay(c, object, declare)
		},
	}
	if r.model.Consistency == 0 {
		evidence.Reread = sync.OnceValue(func() value.Value {
			probe := r.discardableCopy()
			_, reread, _ := probe.readBack(c.planned, state) // a failure is no evidence, and gives null
			r.secrets = probe.secrets
			return reread
		})
	}
	mismatch.Report(evidence, r.Report)
}

// discardableCopy returns a copy of the request, whose reports and changes of private state are dropped.
func (r *request) discardableCopy() *request {
	copied := *r
	copied.secrets, copied.accepting = slices.Clip(r.secrets), nil
	copied.Call = &call.Call{Report: &diag.Report{}, Private: r.Private.Clone(), Client: r.Client, HasClient: r.HasClient, TerraformVersion: r.TerraformVersion, Meta: r.Meta, MissPrivate: r.MissPrivate}
	return &copied
}

// replay plans a change and reconciles its answer again, with more declarations.
func (r *request) replay(c change, object reflect.Value, declare func(*attrtree.Scope)) (outcome mismatch.Outcome, err error) {
	options := r.kind.options
	options.Extra = append(slices.Clip(options.Extra), func(s *attrtree.Scope, _ any) { declare(s) })
	r.model, err = attrtree.Compile(r.kind.Model, options)
	if err != nil {
		return outcome, err
	}
	outcome.Root = r.model.Root
	err = diag.Guard(func() error {
		if !r.validateAgain(c.config) {
			return nil
		}
		// The model that was served kept no record for the declarations that it lacks.
		request := r.planRequest(c.config, c.prior)
		request.History.AllConfigured = true
		outcome.Planned = plan.Make(r.authorContext(), request).Planned
		outcome.Received = r.record(object, outcome.Planned, nil)
		return nil
	})
	if r.Report.Errors() > 0 {
		err = errors.New("the declarations lead to other errors")
	}
	return outcome, err
}

// unremoved returns the places where an answer still has what the user has removed.
func (r *request) unremoved(c change, object reflect.Value) []value.Path {
	root := r.model.Root
	if c.prior.IsNull() || !root.Holds(attrtree.Accepted|attrtree.ResetsWhenRemoved) {
		return nil
	}
	// After an import, the server may well choose the value that the object has.
	if r.Private.Imported() {
		c.baseline.Reset = nil
	}
	answer, _ := root.Encode(object) // its faults have been reported
	return c.baseline.Unremoved(r.Root, answer)
}

// warnOfUnremoved names what from now on passes for the API's own. It is no error, since it may be.
func (r *request) warnOfUnremoved(c change, object reflect.Value) {
	for _, path := range r.unremoved(c, object) {
		r.Report.Add(diag.Diagnostic{Warning: true, Path: path, Summary: "The API still has what was removed",
			Detail: "something that the configuration no longer has is still in the object. That is expected if the API adds or chooses it by itself, and no plan will show it again.\n\n" +
				"For the provider's authors: otherwise, the update did not take effect. Have Update send the empty value, or remove what plumb.Removed returns."})
	}
}
