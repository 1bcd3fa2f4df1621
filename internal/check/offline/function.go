package offline

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
)

// calledFunction is a function under check. To the explorer a call is a validation, whose errors it
// learns from and judges. The results are judged here.
type calledFunction struct {
	*signature
	answered []result // the first calls with known arguments that gave a sound result
	faulty   []fault  // the first call that broke each rule
}

// result is what a call gave. Its value is cty.NilVal if there was none that could be read.
type result struct {
	arguments *values.Tree
	value     cty.Value
	at        time.Time
	problems  generate.Problems
	mistyped  hcl.Diagnostics
}

// fault is a rule's finding about the results of a call.
type fault struct {
	rules.Finding
	arguments *values.Tree
}

// call sends only what Terraform would: the client holds back a null or an unknown that a parameter does not allow.
func (x *explorer) call(t *values.Tree) result {
	r := result{arguments: t, at: time.Now()}
	arguments, callable := x.function.arguments(t.Value())
	for _, v := range cty.DeepValues(t.Value()) {
		// A function that takes this for a count would rightly spend gigabytes on it. One beyond 64 bits can only be refused.
		callable = callable && !v.RawEquals(cty.NumberIntVal(math.MaxInt32+1))
	}
	if !callable || x.halt != 0 {
		return r
	}
	r.problems = x.session.send(1, func(ctx context.Context, p client.Provider) client.Diagnostics {
		f, found := p.Function(ctx, x.subject.Type)
		if !found {
			return client.Diagnostics{{Summary: "the provider no longer has this function"}}
		}
		value, err := f.Call(arguments)
		switch {
		case err == nil:
			r.value = value
			return nil
		case errors.Is(err, client.ErrResultType):
			r.mistyped = hcl.Diagnostics{{Severity: hcl.DiagError, Summary: err.Error()}}
			return nil
		}
		if failure, ok := errors.AsType[client.Diagnostic](err); ok && failure.Cause == client.Crashed {
			return client.Diagnostics{failure}
		}
		d := client.Diagnostic{Summary: err.Error()}
		if located, ok := errors.AsType[function.ArgError](err); ok || len(arguments) == 1 {
			d.Path = x.function.path(located.Index)
		}
		return client.Diagnostics{d}
	})
	return r
}

// judgeResult makes a call again, and has the rules judge both results. It reports whether they find a fault.
func (x *explorer) judgeResult(r result) (fault, bool) {
	if r.mistyped == nil && (r.value == cty.NilVal || !r.arguments.Value().IsWhollyKnown()) {
		return fault{}, false
	}
	pass := &rules.Pass{Event: rules.Called, Results: []cty.Value{r.value}, Diagnostics: r.mistyped}
	if again := x.call(r.arguments).value; again != cty.NilVal {
		pass.Results = append(pass.Results, again)
	}
	found := append(rules.InvalidReturn.Check(pass), rules.ImpureFunction.Check(pass)...)
	if len(found) == 0 {
		return fault{}, false
	}
	return fault{found[0], r.arguments}, true
}

// noteResult keeps the first fault of each rule, and the first sound results.
func (x *explorer) noteResult(r result) {
	const mostRepeatedLater = 20
	f := x.function
	found, faulty := x.judgeResult(r)
	switch {
	case faulty && !slices.ContainsFunc(f.faulty, func(other fault) bool { return other.Rule == found.Rule }):
		f.faulty = append(f.faulty, found)
	case !faulty && r.value != cty.NilVal && r.arguments.Value().IsWhollyKnown() && len(f.answered) < mostRepeatedLater:
		f.answered = append(f.answered, r)
	}
}

// reportResults makes some calls again as an apply would, in a new process and a later second. Then it reports each fault.
func (x *explorer) reportResults() {
	x.session.close()
	for _, r := range x.function.answered {
		time.Sleep(time.Until(r.at.Truncate(time.Second).Add(time.Second)))
		x.noteResult(r)
	}
	for _, f := range x.function.faulty {
		small := f.arguments.Shrink(nil, func(smaller *values.Tree) bool {
			again, _ := x.judgeResult(x.call(smaller))
			return again.Summary == f.Summary
		})
		f.Steps[0].Config = x.configuration(small)
		x.findings = append(x.findings, finding.Finding{
			Key: finding.Key{Rule: f.Rule, Subject: x.subject}, Origin: finding.Origin{Live: true},
			Summary: f.Summary, Detail: x.shorten(f.Detail, maxDetailLength), Steps: f.Steps,
		})
	}
}
