package offline

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
)

// session is a provider that is started again after it crashes or hangs.
type session struct {
	start    client.Factory
	timeout  time.Duration
	provider client.Provider
	slowest  map[finding.Subject]time.Duration // of the calls that were answered
}

// validate returns an error only if the check cannot go on.
func (s *session) validate(ctx context.Context, subject finding.Subject, config cty.Value, cost int) (complaints, error) {
	if s.provider == nil {
		provider, err := s.start(ctx)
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
	var diags client.Diagnostics
	switch subject.Kind {
	case finding.Resource:
		diags = s.provider.ValidateResource(call, subject.Type, config)
	case finding.DataSource:
		diags = s.provider.ValidateDataSource(call, subject.Type, config)
	default:
		diags = s.provider.ValidateConfig(call, config)
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case call.Err() != nil && diags.HasErrors():
		s.close()
		if s.slowest[subject] > limit/5 {
			// It was slow before, so this need not be a hang.
			return complaints{{class: stopped, summary: fmt.Sprintf("a validation took over %v; raise -timeout", limit)}}, nil
		}
		return complaints{{class: hung, summary: fmt.Sprintf("no answer within %v", limit)}}, nil
	case slices.ContainsFunc(diags, func(d client.Diagnostic) bool { return d.Crashed }):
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
