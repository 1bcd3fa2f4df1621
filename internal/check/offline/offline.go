// Package offline finds faults without configuring a provider: through its validation, and through
// the functions that the job selects.
//
// For each subject it finds valid configurations, called controls, that together set every place
// (cover.go, fine.go). It then makes places of a control unknown, null or extreme, and judges the
// errors that this brings about (mutation.go, judge.go).
package offline

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/job"
)

const maxWorkers, maxHangs = 4, 3

// Run checks the job's subjects. With an error, the report has those that were finished.
func Run(ctx context.Context, j job.Job) (finding.Report, error) {
	examples, warnings, err := loadExamples(j)
	if err != nil {
		return finding.Report{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r := &run{Job: j, stop: stop, report: finding.Report{Warnings: warnings}}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() {
			// Each worker has a provider of its own, so that a crash is of one known configuration.
			s := &session{ctx: ctx, stop: stop, job: j}
			defer s.close()
			for i := next.Add(1) - 1; int(i) < len(j.Subjects); i = next.Add(1) - 1 {
				x := newExplorer(s, j.Subjects[i])
				x.explore(examples[x.subject])
				if x.function != nil {
					x.reportResults()
				}
				r.finish(x)
			}
		})
	}
	workers.Wait()
	var report finding.Report
	report.Merge(r.report)
	slices.Sort(report.Warnings)
	return report, errors.Join(append(r.unanswered, context.Cause(ctx))...)
}

// Valid returns a small configuration of a block that the provider accepts or, failing that, the nearest to one.
func Valid(ctx context.Context, j job.Job, subject finding.Subject) cty.Value {
	j.Subjects = []finding.Subject{subject}
	examples, _, _ := loadExamples(j) // it can do without
	s := &session{ctx: ctx, stop: func(error) {}, job: j}
	defer s.close()
	x := newExplorer(s, subject)
	x.findBaseline(examples[subject])
	return x.withoutSecrets(x.baseline, x.valid).Value()
}

// run gathers what the workers find.
type run struct {
	job.Job
	stop context.CancelCauseFunc

	mu         sync.Mutex
	report     finding.Report
	hangs      int
	unanswered []error
}

func (r *run) finish(x *explorer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	x.coverage.Paths, x.coverage.Reached = len(x.places), len(x.places)-len(x.unreached(x.places))
	r.report.Coverage = append(r.report.Coverage, x.coverage)
	r.report.Findings = append(r.report.Findings, x.findings...)
	r.report.Warnings = append(r.report.Warnings, x.warnings...)
	if r.Learned != nil {
		r.Learned[x.subject] = x.Known
	}
	if x.halt == generate.Hung {
		if x.coverage.Trials == 1 {
			verb := "validate"
			if x.function != nil {
				verb = "answer a call of"
			}
			r.unanswered = append(r.unanswered, fmt.Errorf("the provider hangs: it did not %s %s within %v", verb, x.subject, r.Timeout))
		}
		r.hangs++
		if r.hangs == maxHangs {
			r.stop(fmt.Errorf("the provider hung %d times, so the check was stopped; if it is only slow, raise -timeout", maxHangs))
		}
	}
	if x.session.ctx.Err() == nil {
		r.Progress(finding.Progress{Subject: x.subject, Done: len(r.report.Coverage), Total: len(r.Subjects), Findings: len(r.report.Findings)})
	}
}
