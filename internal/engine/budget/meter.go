package budget

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/ambient"
)

// Meter counts for one evaluation, and ends it at a limit. A nil Meter allows everything.
type Meter struct {
	account *Account
	job     Job
	loops   []*loop
	stopped *stop
	done    bool

	steps, bytes                 int64
	reportedSteps, reportedBytes int64 // the parts of those that the account knows of
	kept                         int64 // the bytes that outlive the evaluation
	stored                       Size
}

var meterKey = ambient.NewKey[Meter]("meter")

// Of returns the meter of the evaluation that ctx belongs to, or nil.
func Of(ctx *hcl.EvalContext) *Meter {
	if m := meterKey.Get(ctx); m != nil && !m.done {
		return m
	}
	return nil
}

const (
	tooLarge    = "Value too large"
	tooMuchWork = "Too much to evaluate"
)

var advice = map[string]string{
	tooLarge:    " Look for values that each repeat the one before, and for loops or instances that multiply them.",
	tooMuchWork: " Look for loops within loops, and for a whole collection that is read anew for each element or instance.",
}

// stop is the panic that ends an evaluation. HCL has no other way out of a loop: it goes on after an
// error, and try or a conditional may drop the error.
type stop struct {
	diagnostic hcl.Diagnostic
	exhausts   bool
}

// report returns the error. Once the budget is exhausted, that is the first refusal, so that it is shown once.
func (s *stop) report(a *Account, at hcl.Range) *hcl.Diagnostic {
	d := s.diagnostic
	if d.Subject == nil {
		d.Subject = &at
	}
	if !s.exhausts {
		return &d
	}
	a.refusal.CompareAndSwap(nil, &d)
	return new(*a.refusal.Load()) // callers edit what they get
}

func (m *Meter) refuse(summary, format string, args ...any) {
	m.stopped = &stop{hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...) + advice[summary]}, true}
	m.resume()
}

// resume goes on with a stop, which cty turns into an ordinary error when it passes through a function.
func (m *Meter) resume() {
	if m.stopped != nil {
		panic(m.stopped)
	}
}

// Spend charges for work that is about to be done.
func (m *Meter) Spend(steps, bytes int64) {
	if m == nil {
		return
	}
	m.steps += steps
	m.bytes += bytes
	const stepsBetweenReports, bytesBetweenReports = 1 << 14, 1 << 20
	if m.steps-m.reportedSteps > stepsBetweenReports || m.bytes-m.reportedBytes > bytesBetweenReports {
		m.report()
	}
}

func (m *Meter) report() {
	steps, bytes := m.account.steps.Add(m.steps-m.reportedSteps), m.account.bytes.Add(m.bytes-m.reportedBytes)
	m.reportedSteps, m.reportedBytes = m.steps, m.bytes
	switch {
	case bytes > mostBytes || m.account.Exhausted():
		m.refuse(tooLarge, "%s", errOutOfMemory)
	case m.steps > mostSteps:
		m.refuse(tooMuchWork, "%s", errTooManySteps)
	case steps > mostStepsInAll:
		m.refuse(tooMuchWork, "%s", errTooManyInAll)
	}
}

// Visit charges for a walk over all of v, and makes sure that there is room for a copy.
func (m *Meter) Visit(v cty.Value) Size {
	if m == nil {
		return Size{}
	}
	size := measure(v, mostVisited)
	m.checkVisit(size)
	m.Spend(size.steps(), size.bytes())
	m.bytes -= size.bytes()
	return size
}

// VisitShared is Visit for work that is done only once on each large part of v, as by [conform.Shared].
func (m *Meter) VisitShared(v cty.Value) {
	if m == nil {
		return
	}
	size, walked := measureShared(v, mostVisited, "visited size")
	m.checkVisit(size)
	m.Spend(walked.steps(), walked.bytes())
	m.bytes -= walked.bytes()
}

func (m *Meter) checkVisit(size Size) {
	if size.exceeds(mostVisited) {
		m.refuse(tooLarge, "What is given to one function, comparison or conversion holds %s.", excess(size, mostVisited))
	}
}

// Call charges for a function that walks its arguments. forecast is given their size, and says how
// large the result may be. What the result has beyond its arguments stays charged.
func (m *Meter) Call(args []cty.Value, forecast func(Size) Size, call func() (cty.Value, error)) (cty.Value, error) {
	if m == nil {
		return call()
	}
	var given Size
	var longest int64
	for _, arg := range args {
		given = given.Plus(m.Visit(arg))
		bare, _ := arg.Unmark()
		longest = max(longest, length(bare))
	}
	m.checkVisit(given)
	reserved := forecast(given).bytes()
	m.Spend(0, reserved)
	v, err := call()
	m.bytes -= reserved
	if err != nil {
		return v, err
	}
	bare, _ := v.Unmark()
	switch {
	case !ctyvalue.IsPresent(bare):
	case bare.Type() == cty.String:
		text := int64(len(bare.AsString()))
		m.Spend(text/textPerStep, text)
	case longest > 0 && length(bare) > max(longest, mostGathered):
		m.refuse(tooLarge, "One function would bring together more than the limit of %d elements.", mostGathered)
	case bare.CanIterateElements():
		built := int64(bare.LengthInt()) * valueBytes
		if !bare.Type().IsSetType() { // a set is sorted for each walk, and holds little but its arguments
			built = max(built, measure(bare, mostVisited).bytes()-given.bytes())
		}
		m.Spend(built/valueBytes, built)
	}
	return v, nil
}

// Keep accounts for the result of the evaluation, which name stands for, and returns at least its size.
// sources, if it can, returns at least the size of all that the result was put together from. That
// spares the walk of a large value that is only handed on.
func (m *Meter) Keep(name fmt.Stringer, v cty.Value, sources func() (Size, bool)) Size {
	size, _ := measureShared(v, quicklyMeasured, "size")
	if size.exceeds(quicklyMeasured) {
		bound, bounded := sources()
		size = bound.Plus(Size{m.bytes / valueBytes, m.bytes})
		if !bounded || size.exceeds(largestValue) {
			size, _ = measureShared(v, largestValue, "size")
		}
	}
	if size.exceeds(largestValue) {
		m.refuse(tooLarge, "%s holds %s.", name, excess(size, largestValue))
	}
	m.kept = min(m.bytes, size.bytes())
	return size
}

// Store charges for a value that goes to a provider, the plan or the state, where no part is shared.
func (m *Meter) Store(v cty.Value) {
	if m != nil {
		m.StoreSize(measure(v, mostStored))
	}
}

// StoreSize is [Meter.Store] for a value that has been measured.
func (m *Meter) StoreSize(size Size) {
	if m == nil {
		return
	}
	m.stored = m.stored.Plus(size)
	if m.stored.exceeds(mostStored) {
		m.refuse(tooLarge, "This would store %s for one block or output.", excess(m.stored, mostStored))
	}
}

// Block charges for a nested block that a dynamic block is about to generate.
func (m *Meter) Block() {
	m.Spend(callSteps, 2*objectBytes)
	m.StoreSize(Size{Values: 1})
}

// Unmarked calls evaluate, whose variables come from a value with these marks and have lost them.
func (m *Meter) Unmarked(lost cty.ValueMarks, evaluate func()) {
	if m != nil {
		m.loops = append(m.loops, &loop{marks: lost})
		defer m.leave()
	}
	evaluate()
}

func (m *Meter) leave() { m.loops = m.loops[:len(m.loops)-1] }

// Lost reports whether a variable in reach may have lost this mark, as the element of a marked collection does.
func (m *Meter) Lost(mark any) bool {
	return m != nil && slices.ContainsFunc(m.loops, func(l *loop) bool {
		_, has := l.marks[mark]
		return has
	})
}
