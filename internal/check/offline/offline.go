// Package offline finds faults without configuring a provider: through its validation, and through
// the functions that the job selects.
package offline

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
)

const (
	// Each worker has a provider of its own, so that a crash is of one known configuration.
	maxWorkers = 4
	maxHangs   = 3
	unfinished = "the check stopped first"
)

// Run checks the job's subjects. With an error, the report has those that were finished.
func Run(ctx context.Context, j job.Job) (finding.Report, error) {
	examples, err := loadExamples(j)
	if err != nil {
		return finding.Report{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r := &run{Job: j, examples: examples, stop: stop, reports: make([]finding.Report, len(j.Subjects))}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers, len(j.Subjects)) {
		workers.Go(func() { r.work(ctx) })
	}
	workers.Wait()

	var all, report finding.Report
	for i, part := range r.reports {
		if part.Coverage == nil {
			part.Coverage = []finding.Coverage{{Subject: j.Subjects[i], Live: j.Subjects[i].Kind == finding.Function, Uncovered: unfinished}}
		}
		all.Findings = append(all.Findings, part.Findings...)
		all.Coverage = append(all.Coverage, part.Coverage...)
		all.Warnings = append(all.Warnings, part.Warnings...)
	}
	report.Merge(all)
	return report, errors.Join(append(r.unanswered, context.Cause(ctx))...)
}

// Valid returns a small configuration of a block that the provider accepts or, failing that, the nearest to one.
func Valid(ctx context.Context, j job.Job, subject finding.Subject) cty.Value {
	j.Subjects = []finding.Subject{subject}
	examples, _ := loadExamples(j) // it can do without
	r := &run{Job: j, stop: func(error) {}}
	s := newSession(j)
	defer s.close()
	x := r.blockExplorer(subject, r.sender(ctx, s))
	x.setBudget()
	x.findBaseline(examples[subject])
	return x.withoutSecrets(x.baseline, x.valid).Value()
}

// run is what the workers share.
type run struct {
	job.Job
	examples map[finding.Subject][]example
	stop     context.CancelCauseFunc
	next     atomic.Int64

	mu         sync.Mutex
	reports    []finding.Report
	progress   finding.Progress
	hangs      int
	unanswered []error
}

func (r *run) work(ctx context.Context) {
	s := newSession(r.Job)
	defer s.close()
	send := r.sender(ctx, s)
	for ctx.Err() == nil {
		i := int(r.next.Add(1)) - 1
		if i >= len(r.Subjects) {
			return
		}
		subject := r.Subjects[i]
		if subject.Kind == finding.Function {
			r.finish(i, exploreFunction(r.Job, subject, r.examples[subject], send, s.close))
			continue
		}
		x := r.blockExplorer(subject, send)
		x.explore(r.examples[subject])
		r.finish(i, x)
	}
}

// sender makes a request about a subject, and stops the run if no more can be made.
type sender func(of finding.Subject, cost int, call request) complaints

func (r *run) sender(ctx context.Context, s *session) sender {
	return func(of finding.Subject, cost int, call request) complaints {
		diags, err := s.send(ctx, of, cost, call)
		if err != nil {
			r.stop(err)
			return complaints{{class: stopped, summary: unfinished}}
		}
		return diags
	}
}

func (r *run) blockExplorer(subject finding.Subject, send sender) *explorer {
	return newExplorer(r.Job, subject, r.Object(subject), func(of finding.Subject, config cty.Value, cost int) complaints {
		return send(of, cost, validation(of, config))
	})
}

func (r *run) finish(i int, x *explorer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reports[i] = x.report()
	if x.halt == hung {
		if x.trials == 1 {
			verb := "validate"
			if x.function != nil {
				verb = "answer a call of"
			}
			r.unanswered = append(r.unanswered, fmt.Errorf("the provider hangs: it did not %s %s within %v", verb, x.subject, r.Timeout))
		}
		if r.hangs++; r.hangs == maxHangs {
			r.stop(fmt.Errorf("the provider hung %d times, so the check was stopped; if it is only slow, raise -timeout", maxHangs))
		}
	}
	r.progress = finding.Progress{
		Subject: x.subject, Done: r.progress.Done + 1, Total: len(r.Subjects),
		Findings: r.progress.Findings + len(r.reports[i].Findings),
	}
	r.Progress(r.progress)
}
