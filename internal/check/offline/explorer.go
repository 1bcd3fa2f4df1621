package offline

import (
	"context"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
)

// explorer checks one subject. Nothing is shared between subjects, so results do not depend on their order.
type explorer struct {
	*generate.Generator
	session  *session
	subject  finding.Subject
	root     values.Shape
	function *calledFunction // nil for a block
	legacy   bool            // the subject is written with SDKv2

	places   []values.Path   // every one, parents first, with one element for each collection
	baseline *values.Tree    // a small valid configuration, or the nearest to one
	controls []*values.Tree  // valid configurations that together set every place that was reached
	reached  map[string]bool // patterns

	answers map[uint64]generate.Problems // by the hash of a configuration
	spent   int
	halt    generate.Severity // Hung or Stopped, once nothing more can be asked

	coverage        finding.Coverage
	warnings        []string
	findings        []finding.Finding
	shown           map[shownBy]bool
	unmutatedFaults []unmutatedFault
}

func newExplorer(s *session, subject finding.Subject) *explorer {
	x := &explorer{session: s, subject: subject, reached: map[string]bool{}, answers: map[uint64]generate.Problems{}, shown: map[shownBy]bool{}}
	if subject.Kind == finding.Function {
		x.function = &calledFunction{signature: signatureOf(s.job, subject)}
		x.root = values.Root(x.function.body)
	} else {
		x.root = values.Root(s.job.Object(subject))
	}
	s.slowest = 0
	x.coverage = finding.Coverage{Subject: subject, Live: x.function != nil}
	x.Generator = generate.New(x.root, x.try)
	x.Stop = func(round int, remaining generate.Problems) bool {
		restartsEachRound := round > 0 && remaining.Worst() == generate.Crashed
		return x.isOverBudget(firstPassExtra) || restartsEachRound && x.spent >= x.budget()
	}
	return x
}

// validate asks the provider, unless it has been asked the same before.
func (x *explorer) validate(t *values.Tree) generate.Problems {
	if answer, asked := x.answers[t.Hash()]; asked {
		return answer
	}
	if x.halt != 0 {
		return stopped
	}
	answer := x.ask(t)
	x.answers[t.Hash()] = answer
	x.coverage.Trials++
	x.spent += x.cost(t)
	switch worst := answer.Worst(); worst {
	case generate.Stopped:
		x.halt, x.coverage.Uncovered = worst, answer[0].Summary
	case generate.Hung:
		x.halt = worst
	case generate.Crashed:
		x.spent += restartCost
	}
	return answer
}

func (x *explorer) valid(t *values.Tree) bool { return len(x.validate(t)) == 0 }

func (x *explorer) ask(t *values.Tree) generate.Problems {
	if x.function != nil {
		r := x.call(t)
		x.noteResult(r)
		return r.problems
	}
	return x.session.send(x.cost(t), func(ctx context.Context, p client.Provider) client.Diagnostics {
		switch x.subject.Kind {
		case finding.Resource:
			return p.ValidateResource(ctx, x.subject.Type, t.Value())
		case finding.DataSource:
			return p.ValidateDataSource(ctx, x.subject.Type, t.Value())
		case finding.Ephemeral:
			return p.ValidateEphemeral(ctx, x.subject.Type, t.Value())
		}
		return p.ValidateConfig(ctx, t.Value())
	})
}

// The budget is counted in validations of a small configuration, and not in time, so that a result
// does not depend on the machine.
const (
	runBudget               = 60_000
	leastBudget, mostBudget = 150, 8_000 // for one subject
	leastLegacyBudget       = 20         // SDKv2's validators see one value each, so trying many at once hides little
	firstPassExtra          = 10_000     // how far the first pass over the places may go beyond the budget
	restartCost             = 10
)

func (x *explorer) budget() int {
	least := leastBudget
	if x.legacy {
		least = leastLegacyBudget
	}
	return min(max(runBudget/len(x.session.job.Subjects), least), mostBudget)
}

// isOverBudget reports whether the budget and so much more have been used, and then notes that something was left untried.
func (x *explorer) isOverBudget(extra int) bool {
	over := x.spent >= x.budget()+extra || x.halt != 0
	x.coverage.Cut = x.coverage.Cut || over
	return over
}

// cost estimates a validation. SDKv2 takes far less than the framework for each value that is set.
func (x *explorer) cost(t *values.Tree) int {
	if x.legacy {
		return 1 + len(x.places)/300 + t.Size()/30
	}
	return 1 + len(x.places)/100 + t.Size()/12 + setWork(t)/100
}

// setWork counts what the framework does for an element of a set: it copies all of it for each field.
func setWork(t *values.Tree) int {
	work := 0
	for _, part := range t.Parts() {
		work += setWork(part)
		if t.Type.IsSetType() && part.Object != nil {
			work += len(part.Object.Fields) * len(part.Object.Fields)
		}
	}
	return work
}
