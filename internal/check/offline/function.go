package offline

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
)

// calledFunction is a function under check. To the explorer a call is a validation, whose errors it
// learns from and judges. The results are judged here.
type calledFunction struct {
	*signature
	answered []result               // the first calls with known arguments that gave a sound result
	flawed   map[*flaw]*values.Tree // the first arguments that showed each
}

// result is what a call gave. Its value is cty.NilVal if there was none that could be read.
type result struct {
	arguments *values.Tree
	value     cty.Value
	at        time.Time
	problems  generate.Problems
	mistyped  string
}

// flaw is what can be wrong with a result, and how to see that with Terraform.
type flaw struct {
	rule          finding.Rule
	summary, note string
	commands      []string
}

var (
	mistyped = &flaw{rules.InvalidReturn.Name, "The result is not of the type that the function declares",
		"See the call fail.", []string{"terraform validate"}}
	unknownResult = &flaw{rules.InvalidReturn.Name, "The result is unknown, or has an unknown in it, although every argument is known",
		"See the apply fail, as the value is still unknown.", []string{"terraform apply -auto-approve"}}
	impure = &flaw{rules.ImpureFunction.Name, "Two calls with the same arguments give different results",
		"See the apply fail. If the results differ only by chance, that may take several tries.",
		[]string{"terraform plan -out=saved", "sleep 1", "terraform apply saved"}}
)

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
			r.mistyped = err.Error()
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

// flawOf returns what is wrong with a result, or nil. It makes the call again to compare.
func (x *explorer) flawOf(r result) *flaw {
	switch {
	case r.mistyped != "":
		return mistyped
	case r.value == cty.NilVal || !r.arguments.Value().IsWhollyKnown():
		return nil
	case !r.value.IsWhollyKnown():
		return unknownResult
	}
	if again := x.call(r.arguments).value; again != cty.NilVal && !contract.Same(r.value, again) {
		return impure
	}
	return nil
}

func (x *explorer) callAndJudge(t *values.Tree) generate.Problems {
	const mostRepeatedLater = 20
	r, f := x.call(t), x.function
	switch found := x.flawOf(r); {
	case found != nil && f.flawed[found] == nil:
		f.flawed[found] = t
	case found == nil && r.value != cty.NilVal && t.Value().IsWhollyKnown() && len(f.answered) < mostRepeatedLater:
		f.answered = append(f.answered, r)
	}
	return r.problems
}

// reportResults makes some calls again as an apply would, in a new process and a later second. Then it reports each flaw.
func (x *explorer) reportResults() {
	f := x.function
	x.session.close()
	for _, r := range f.answered {
		time.Sleep(time.Until(r.at.Truncate(time.Second).Add(time.Second)))
		if f.flawed[impure] == nil && x.flawOf(r) == impure {
			f.flawed[impure] = r.arguments
		}
	}
	for _, kind := range []*flaw{mistyped, unknownResult, impure} {
		found := finding.Finding{Key: finding.Key{Rule: kind.rule, Subject: x.subject}, Origin: finding.Origin{Live: true}, Summary: kind.summary}
		if f.flawed[kind] == nil || x.isReported(found) {
			continue
		}
		small := f.flawed[kind].Shrink(nil, func(smaller *values.Tree) bool { return x.flawOf(x.call(smaller)) == kind })
		found.Detail = x.shorten(x.call(small).mistyped, maxDetailLength)
		found.Steps = []finding.Step{{Note: kind.note, Config: x.configuration(small), Commands: kind.commands}}
		x.findings = append(x.findings, found)
	}
}
