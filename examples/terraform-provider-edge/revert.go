package main

import (
	"context"
	"fmt"

	"github.com/plumb-tf/plumb"
)

// warnOfRevert is a plan modifier for an attribute of any type. It keeps the value before the last
// change in private state, and warns when a plan goes back to it, as the plan of a stale branch does.
type warnOfRevert[T comparable] struct{}

func (warnOfRevert[T]) Description() string { return "A change that undoes the last one is warned of." }

func (m warnOfRevert[T]) MarkdownDescription() string { return m.Description() }

func (warnOfRevert[T]) ModifyPlan(ctx context.Context, p *plumb.Plan[T]) error {
	prior, existed := p.Prior().Get()
	planned, known := p.Planned().Get()
	if !existed || !known || planned == prior {
		return nil
	}
	previous := plumb.PrivateKey[T]("previous " + p.Path())
	if before, found := previous.Get(ctx); found && before == planned {
		p.Warn("This undoes the last change", fmt.Sprintf("goes back from %s to %s. Check that the configuration is up to date.", p.Prior(), p.Planned()))
	}
	previous.Set(ctx, prior)
	return nil
}
