package trial

import (
	"context"
	"fmt"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/workspace"
)

func (l *Lab) movedBlock(target string) string {
	return fmt.Sprintf("moved {\n  from = %s\n  to   = %s.%s\n}\n", l.address, target, l.Label())
}

// move offers the object's state to other types. A move is only planned, so the object stays where
// it is, and is destroyed as its own type.
func (r *run) move(ctx context.Context) {
	for _, target := range r.MoveTo {
		if ctx.Err() != nil || r.Trouble() != "" {
			return
		}
		// Nearly all are refused, which needs no plan to find out.
		offer := call{*r.provider.Do(ctx, client.Call{Method: client.Move, TypeName: target, Source: r.workspace.MoveSource(r.address.Current())})}
		if offer.refused() && !offer.isMalformed() || r.Trouble() != "" {
			continue
		}
		for _, f := range r.planMove(ctx, target) {
			f.target = target
			r.add(atMove, f)
		}
	}
}

// isMalformed reports whether the error is the client's, for an answer that does not fit the schema.
func (c call) isMalformed() bool {
	return c.Diagnostics.Has(client.InvalidObject, client.InvalidIdentity)
}

func (r *run) planMove(ctx context.Context, target string) []Fault {
	_, calls, diags := planFiles(ctx, r.workspace, map[string]string{workspace.TrialFile: r.movedBlock(target)})
	// The plan that follows is that of a block which is gone, and not of the move.
	calls = slices.DeleteFunc(calls, func(c call) bool { return c.Method == client.Plan })
	if faults := crashes(calls, diags); len(faults) > 0 {
		faults[0].Summary += ", when an object of " + r.Type + " is moved to this type"
		return faults
	}
	moved, sent := last(calls, client.Move)
	read, wasRead := last(calls, client.Read)
	fault := Fault{Rule: finding.InvalidMove, Summary: "A move from " + r.Type + " is accepted, ", Detail: workspace.Describe(diags)}
	switch {
	case !sent || slices.ContainsFunc(calls, call.cutShort) || moved.refused() && !moved.isMalformed():
		return nil
	case moved.isMalformed() || len(contract.JudgeKnown(r.job.Schema.Resource(target).Object, moved.Result.Value)) > 0:
		fault.Summary += "and gives a state that cannot be stored"
	case moved.Result.Value.IsNull():
		fault.Summary += "and gives no state"
	case wasRead && !read.Diagnostics.HasErrors() && read.Result.Value.IsNull() && r.stillExists(ctx):
		fault.Summary += "and Read then calls the object gone, so it is forgotten"
	default:
		return nil
	}
	return []Fault{fault}
}

// stillExists reports whether the object can be read as its own type.
func (r *run) stillExists(ctx context.Context) bool {
	_, calls, diags := planFiles(ctx, r.workspace, r.files(r.Stages[0]))
	read, sent := last(calls, client.Read)
	return sent && !diags.HasErrors() && !read.Result.Value.IsNull()
}
