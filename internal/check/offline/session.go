package offline

import (
	"context"
	"fmt"
	"time"

	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/client"
)

// session is a provider that is started again after it crashes or hangs.
type session struct {
	ctx      context.Context
	stop     context.CancelCauseFunc // ends the whole run
	job      job.Job
	provider client.Provider
	slowest  time.Duration // of the calls about the current subject that were answered
}

var stopped = generate.Problems{{Severity: generate.Stopped, Summary: "the check stopped first"}}

// send makes one call, of a cost as the budget counts it.
func (s *session) send(cost int, call func(context.Context, client.Provider) client.Diagnostics) generate.Problems {
	if s.ctx.Err() != nil {
		return stopped
	}
	if s.provider == nil {
		provider, err := s.job.Start(s.ctx, client.StartOptions{})
		if err != nil {
			s.stop(err)
			return stopped
		}
		s.provider = provider
	}
	// The largest schemas take seconds a call, which a busy machine must not turn into a hang.
	limit, began := s.job.Timeout*time.Duration(min(1+cost/200, 5)), time.Now()
	ctx, cancel := context.WithTimeout(s.ctx, limit)
	defer cancel()
	diags := call(ctx, s.provider)
	late := ctx.Err() != nil && diags.HasErrors()
	if late || diags.Has(client.Crashed) {
		s.close()
	}
	switch {
	case s.ctx.Err() != nil:
		return stopped
	case late && s.slowest > limit/5: // it was slow before, so this need not be a hang
		return generate.Problems{{Severity: generate.Stopped, Summary: fmt.Sprintf("a call took over %v; raise -timeout", limit)}}
	case late:
		return generate.Problems{{Severity: generate.Hung, Summary: fmt.Sprintf("no answer within %v", limit)}}
	}
	s.slowest = max(s.slowest, time.Since(began))
	return generate.ProblemsOf(diags)
}

func (s *session) close() {
	if s.provider != nil {
		_ = s.provider.Close() // it may have crashed
		s.provider = nil
	}
}
