package trial

import (
	"context"
	"fmt"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/workspace"
)

func (r *Runner) movedBlock(target string) string {
	return fmt.Sprintf("moved {\n  from = %s\n  to   = %s.%s\n}\n", r.address, target, r.Label())
}

// move offers the object's state to other types. A move is only planned, so the object stays where
// it is, and is destroyed as its own type.
func (l *lifecycle) move(ctx context.Context, original client.Object) {
	for _, target := range l.MoveTo {
		if ctx.Err() != nil || l.Trouble() != "" {
			return
		}
		// Nearly all are refused, which needs no plan to find out.
		offer := l.provider.call(ctx, client.Call{Method: client.Move, TypeName: target, Source: l.workspace.MoveSource(l.address.Current())})
		if offer.Refused() && !offer.Diagnostics.Has(client.InvalidObject, client.InvalidIdentity) || l.Trouble() != "" {
			continue
		}
		moved := l.planFiles(ctx, rules.Moved, l.workspace, map[string]string{workspace.TrialFile: l.movedBlock(target)})
		// The plan that follows is that of a block which is gone, and not of the move.
		moved.Calls = slices.DeleteFunc(moved.Calls, func(c rules.Call) bool { return c.Method == client.Plan })
		moved.Type, moved.Schema, moved.Original, moved.WriteOnly = target, l.job.Schema.Resource(target).Object, original, nil
		l.judge(moved)
	}
}
