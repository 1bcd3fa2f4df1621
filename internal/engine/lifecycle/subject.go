package lifecycle

import (
	"context"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

type subjectKey struct{}

// context returns the context of a call about the instance. Providers do not see the address in it.
func (i *Instance) context() context.Context {
	return context.WithValue(i.run.calls, subjectKey{}, &i.Addr)
}

// SubjectOf tells whoever records the engine's calls which object one is about. It is zero for a provider block.
func SubjectOf(ctx context.Context) addr.Object {
	if at, found := ctx.Value(subjectKey{}).(*addr.Object); found {
		return *at
	}
	return addr.Object{}
}
