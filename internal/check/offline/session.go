package offline

import (
	"context"
	"fmt"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/client"
)

// session is a provider that is started again after it crashes or hangs.
type session struct {
	start    client.Factory
	timeout  time.Duration
	provider client.Provider
	slowest  map[finding.Subject]time.Duration // of the calls that were answered
}

func newSession(j job.Job) *session {
	return &session{start: j.Start, timeout: j.Timeout, slowest: map[finding.Subject]time.Duration{}}
}

// request is one call of a provider.
type request func(context.Context, client.Provider) client.Diagnostics

func validation(subject finding.Subject, config cty.Value) request {
	return func(ctx context.Context, p client.Provider) client.Diagnostics {
		switch subject.Kind {
		case finding.Resource:
			return p.ValidateResource(ctx, subject.Type, config)
		case finding.DataSource:
			return p.ValidateDataSource(ctx, subject.Type, config)
		case finding.Ephemeral:
			return p.ValidateEphemeral(ctx, subject.Type, config)
		}
		return p.ValidateConfig(ctx, config)
	}
}

// send returns an error only if the check cannot go on.
func (s *session) send(ctx context.Context, subject finding.Subject, cost int, ask request) (complaints, error) {
	if s.provider == nil {
		provider, err := s.start(ctx, client.StartOptions{})
		if err != nil {
			return nil, err
		}
		s.provider = provider
	}
	// The largest schemas take seconds a call, which a busy machine must not turn into a hang.
	limit := s.timeout * time.Duration(min(1+cost/200, 5))
	began := time.Now()
	call, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	diags := ask(call, s.provider)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case call.Err() != nil && diags.HasErrors():
		s.close()
		if s.slowest[subject] > limit/5 {
			// It was slow before, so this need not be a hang.
			return complaints{{class: stopped, summary: fmt.Sprintf("a call took over %v; raise -timeout", limit)}}, nil
		}
		return complaints{{class: hung, summary: fmt.Sprintf("no answer within %v", limit)}}, nil
	case diags.Has(client.Crashed):
		s.close()
	}
	s.slowest[subject] = max(s.slowest[subject], time.Since(began))
	return complaintsOf(diags), nil
}

func (s *session) close() {
	if s.provider != nil {
		_ = s.provider.Close() // it may have crashed
		s.provider = nil
	}
}
