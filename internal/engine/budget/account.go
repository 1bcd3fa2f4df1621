// Package budget bounds the work and the memory of evaluation. A few lines of HCL can ask for more
// than any machine has, so an expression pays for each step, and for each byte before it is allocated.
//
// An [Account] serves one walk of a configuration, and gives each evaluation a [Meter].
// [Instrument] makes an expression charge the meter that it finds in its context.
package budget

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// A step is one node of an expression evaluated, or one value visited.
const (
	mostSteps      = 50_000_000  // in one evaluation
	mostStepsInAll = 500_000_000 // in one walk
	mostBytes      = 1 << 30     // built and still held, by all evaluations together
	mostGathered   = 1_000_000   // elements that one function brings together from several collections
)

var (
	largestValue     = Size{Values: 50_000_000, Text: 512 << 20}
	mostVisited      = Size{Values: 5_000_000, Text: 512 << 20} // by one function, comparison or conversion
	mostStored       = Size{Values: 3_000_000, Text: 128 << 20} // in one block or root output
	mostStoredInAll  = Size{Values: 20_000_000, Text: 512 << 20}
	quicklyMeasured  = Size{Values: 1000, Text: largestValue.Text}
	errOutOfMemory   = fmt.Sprintf("The values built so far would need more than the limit of %d MiB of memory.", mostBytes>>20)
	errTooManySteps  = fmt.Sprintf("This takes more than the limit of %d steps to evaluate.", mostSteps)
	errTooManyInAll  = fmt.Sprintf("With this, the configuration takes more than the limit of %d steps to evaluate.", mostStepsInAll)
	errTooMuchStored = "With this, the arguments and outputs of the configuration hold %s."
)

// What things cost, roughly as HCL and cty allocate them.
const (
	valueBytes      = 64
	objectBytes     = 640 // two maps
	diagnosticBytes = 1024
	textCopies      = 3 // a buffer that has grown by doubling, and the string made from it
	textPerStep     = 64
	callSteps       = 10
)

// excess says which figure of a size is past the limit.
func excess(size, limit Size) string {
	if size.Values > limit.Values {
		return fmt.Sprintf("more than the limit of %d values", limit.Values)
	}
	return fmt.Sprintf("more than the limit of %d MiB of text", limit.Text>>20)
}

// Account is the budget of one walk. Its zero value is ready, and safe for concurrent use.
type Account struct {
	steps, bytes atomic.Int64
	refusal      atomic.Pointer[hcl.Diagnostic]

	mu     sync.Mutex
	stored Size
	paces  map[any]*paces
}

type paces struct{ steps, stored pace }

// pace foresees that repetitions will pass a limit, so that they need not be paid for up to it.
// It goes by the cheapest so far, and only once they have used a twentieth of the limit.
type pace struct{ done, spent, cheapest int64 }

func (p *pace) overruns(cost, repetitions, limit int64) bool {
	if p.done == 0 || cost < p.cheapest {
		p.cheapest = cost
	}
	p.done++
	p.spent += cost
	return p.done > 1 && p.spent > limit/20 && p.cheapest*repetitions > limit
}

// Job describes one evaluation.
type Job struct {
	At hcl.Range
	// Key names what is evaluated, and Repetitions says for how many instances that happens.
	Key         any
	Repetitions int64
	// Preview, if not nil, is given the body of each for expression whose collection is not known yet.
	Preview func(body hcl.Expression, ctx *hcl.EvalContext)
}

// Exhausted reports whether an evaluation was refused. All later ones then end with the same error.
func (a *Account) Exhausted() bool { return a.refusal.Load() != nil }

// Evaluate calls evaluate, with a meter that it has put in ctx if there is one.
func (a *Account) Evaluate(job Job, ctx *hcl.EvalContext, evaluate func(*Meter) (cty.Value, hcl.Diagnostics)) (v cty.Value, diags hcl.Diagnostics) {
	m := &Meter{account: a, job: job}
	if ctx != nil {
		meterKey.Set(ctx, m)
	}
	defer func() {
		a.steps.Add(m.steps - m.reportedSteps)
		a.bytes.Add(m.kept - m.reportedBytes)
		m.done = true
		switch cause := recover().(type) {
		case nil:
		case *stop:
			v, diags = cty.DynamicVal, hcl.Diagnostics{cause.report(a, job.At)}
		default:
			panic(cause)
		}
	}()
	m.report()
	v, diags = evaluate(m)
	m.resume()
	a.settle(m)
	return v, diags
}

// settle adds a finished evaluation to the totals.
func (a *Account) settle(m *Meter) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.stored = a.stored.Plus(m.stored)
	if a.stored.exceeds(mostStoredInAll) {
		m.refuse(tooLarge, errTooMuchStored, excess(a.stored, mostStoredInAll))
	}
	if m.job.Repetitions < 2 {
		return
	}
	if a.paces == nil {
		a.paces = map[any]*paces{}
	}
	if a.paces[m.job.Key] == nil {
		a.paces[m.job.Key] = &paces{}
	}
	p := a.paces[m.job.Key]
	if p.steps.overruns(m.steps, m.job.Repetitions, mostStepsInAll) {
		m.refuse(tooMuchWork, "%s", errTooManyInAll)
	}
	if p.stored.overruns(m.stored.Values, m.job.Repetitions, mostStoredInAll.Values) {
		m.refuse(tooLarge, errTooMuchStored, excess(Size{Values: mostStoredInAll.Values + 1}, mostStoredInAll))
	}
}
