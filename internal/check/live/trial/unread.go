package trial

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/client"
)

// argumentUse says whether an argument is sent to the API.
type argumentUse uint8

const (
	unknownUse argumentUse = iota + 1
	sentToAPI
	providerOnly // such as drop_cascade, which only tells the provider how to delete
)

// unreadArgument is a fault that stands only if the API stores its argument, and the update that can tell.
type unreadArgument struct {
	Fault
	update client.ApplyRequest
}

// holdBack keeps a fault about an argument that Read does not set until its object has been deleted.
func (l *lifecycle) holdBack(f Fault, pass *rules.Pass) {
	prior := pass.Original.Value.AsValueMap()
	prior[f.Unread] = pass.Object.Value.GetAttr(f.Unread)
	update := client.ApplyRequest{Prior: cty.ObjectVal(prior), Planned: pass.Original, Config: l.Stages[l.stage].Config.Value()}
	l.unread = append(l.unread, unreadArgument{f, update})
}

// judgeUnread drops the faults about arguments that only the provider acts on. Where that cannot be told, a
// bool gets the benefit of the doubt, as most such arguments are switches.
func (l *lifecycle) judgeUnread(ctx context.Context) {
	for _, u := range l.unread {
		if l.uses[u.Unread] == 0 {
			l.uses[u.Unread] = l.findUse(ctx, u)
		}
		switch found := l.uses[u.Unread]; {
		case found == providerOnly:
		case found == unknownUse && l.root.Child(u.Unread).Type == cty.Bool:
			l.warn(u.Unread, "Read does not set it. That is right only if the API does not store it.")
		default:
			l.record(u.Fault)
		}
	}
}

// findUse updates just that argument of the deleted object, which can fail or bring the object back only by
// calling the API. The control is an update that changes nothing: if that calls the API too, the question stays open.
func (l *lifecycle) findUse(ctx context.Context, u unreadArgument) argumentUse {
	if source := l.job.Schema.DataSource(l.Type); source != nil && source.Field(u.Unread) != nil && source.Field(u.Unread).IsReadOnly() {
		return sentToAPI
	}
	callsAPI := func(update client.ApplyRequest) bool {
		applied, diags := l.provider.Apply(ctx, l.Type, update)
		if l.id(applied.Value) != "" {
			update.Planned = applied.Object // it may have been made anew, with another identifier
		}
		if l.read(ctx, update.Planned).SaysGone() {
			return diags.HasErrors()
		}
		if l.remove(ctx, update.Planned).HasErrors() {
			l.leave(finding.Leftover{Type: l.Type, ID: l.id(update.Planned.Value), Reason: "an update brought it back, and it could not be destroyed"})
		}
		return true
	}
	control := u.update
	control.Prior = control.Planned.Value
	switch {
	case !l.detectsGone || l.left != "" || l.ledger.Trouble != "" || callsAPI(control):
		return unknownUse
	case callsAPI(u.update):
		return sentToAPI
	}
	return providerOnly
}
