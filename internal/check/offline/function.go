package offline

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
)

// caller checks one function. To the explorer a call is a validation, whose errors it learns from
// and judges. The results are judged here.
type caller struct {
	*explorer
	send    sender
	restart func()

	answered []answer        // the first calls with known arguments that gave a result
	flawed   map[flaw]answer // the first call that showed each
}

// answer is a call and its result, which is cty.NilVal if there was none that could be read.
type answer struct {
	body, result cty.Value
	at           time.Time
	errors       complaints
	mistyped     string
}

// flaw is what is wrong with a result.
type flaw uint8

const (
	sound flaw = iota
	mistyped
	unknownResult
	unsteady
)

func exploreFunction(j job.Job, subject finding.Subject, examples []example, send sender, restart func()) *explorer {
	c, s := &caller{send: send, restart: restart, flawed: map[flaw]answer{}}, signatureOf(j, subject)
	c.explorer = newExplorer(j, subject, s.body, func(_ finding.Subject, body cty.Value, _ int) complaints {
		a, f := c.examine(body)
		if _, seen := c.flawed[f]; f != sound && !seen {
			c.flawed[f] = a
		}
		if f == sound && a.result != cty.NilVal && body.IsWhollyKnown() && len(c.answered) < mostRepeatedLater {
			c.answered = append(c.answered, a)
		}
		return a.errors
	})
	c.function = s
	c.explore(examples)
	for _, f := range []flaw{mistyped, unknownResult, unsteady} {
		if a, shown := c.flawed[f]; shown {
			c.reportFlaw(f, c.shrink(f, a))
		}
	}
	if _, shown := c.flawed[unsteady]; !shown {
		c.repeatLater()
	}
	return c.explorer
}

// call sends only what Terraform would: the client holds back a null or an unknown that a parameter does not allow.
func (c *caller) call(body cty.Value) answer {
	a := answer{body: body, at: time.Now()}
	arguments, callable := c.function.arguments(body)
	if !callable || isLaborious(body) {
		return a
	}
	a.errors = c.send(c.subject, 1, func(ctx context.Context, p client.Provider) client.Diagnostics {
		f, found := p.Function(ctx, c.subject.Type)
		if !found {
			return client.Diagnostics{{Summary: "the provider no longer has this function"}}
		}
		result, err := f.Call(arguments)
		switch {
		case err == nil:
			a.result = result
			return nil
		case errors.Is(err, client.ErrResultType):
			a.mistyped = err.Error()
			return nil
		}
		if failure, ok := errors.AsType[client.Diagnostic](err); ok && failure.Cause == client.Crashed {
			return client.Diagnostics{failure}
		}
		d := client.Diagnostic{Summary: err.Error()}
		if located, ok := errors.AsType[function.ArgError](err); ok {
			d.Path = c.function.path(located.Index)
		} else if len(arguments) == 1 {
			d.Path = c.function.path(0)
		}
		return client.Diagnostics{d}
	})
	return a
}

// isLaborious reports whether a number is among the arguments that a function, taking it for a count
// or a size, would rightly spend gigabytes or minutes on. One beyond 64 bits can only be refused.
func isLaborious(body cty.Value) bool {
	for _, v := range cty.DeepValues(body) {
		if v.RawEquals(cty.NumberIntVal(math.MaxInt32 + 1)) {
			return true
		}
	}
	return false
}

// examine makes a call, twice if the first result is sound.
func (c *caller) examine(body cty.Value) (answer, flaw) {
	switch a := c.call(body); {
	case a.mistyped != "":
		return a, mistyped
	case a.result == cty.NilVal || !body.IsWhollyKnown():
		return a, sound
	case !a.result.IsWhollyKnown():
		return a, unknownResult
	case c.differs(a):
		return a, unsteady
	default:
		return a, sound
	}
}

// differs reports whether the same call now has another result.
func (c *caller) differs(a answer) bool {
	again := c.call(a.body).result
	return again != cty.NilVal && !contract.Same(a.result, again)
}

const mostRepeatedLater = 20

// repeatLater makes some calls again as an apply would: in a new process, and in another second.
func (c *caller) repeatLater() {
	if len(c.answered) == 0 || c.halt != 0 {
		return
	}
	c.restart()
	time.Sleep(time.Until(c.answered[len(c.answered)-1].at.Truncate(time.Second).Add(time.Second)))
	if i := slices.IndexFunc(c.answered, c.differs); i >= 0 {
		c.reportFlaw(unsteady, c.answered[i])
	}
}

func (c *caller) shrink(f flaw, a answer) answer {
	values.From(c.root, a.body).Shrink(nil, func(smaller *values.Tree) bool {
		if c.halt != 0 {
			return false
		}
		again, shown := c.examine(smaller.Value())
		if shown == f {
			a = again
		}
		return shown == f
	})
	return a
}

func (c *caller) reportFlaw(f flaw, a answer) {
	found := finding.Finding{Key: finding.Key{Rule: finding.InvalidReturn, Subject: c.subject}, Origin: finding.Origin{Live: true}}
	step := finding.Step{Config: c.configuration(values.From(c.root, a.body))}
	switch f {
	case mistyped:
		found.Summary, found.Detail = "The result is not of the type that the function declares", clip(a.mistyped, maxDetailLength)
		step.Note, step.Commands = "See the call fail.", []string{"terraform validate"}
	case unknownResult:
		found.Summary = "The result is unknown, or has an unknown in it, although every argument is known"
		step.Note, step.Commands = "See the apply fail, as the value is still unknown.", []string{"terraform apply -auto-approve"}
	default:
		found.Rule, found.Summary = finding.ImpureFunction, "Two calls with the same arguments give different results"
		step.Note = "See the apply fail. If the results differ only by chance, that may take several tries."
		step.Commands = []string{"terraform plan -out=saved", "sleep 1", "terraform apply saved"}
	}
	if found.Steps = []finding.Step{step}; !c.isReported(found.Key, false) {
		c.findings = append(c.findings, found)
	}
}
