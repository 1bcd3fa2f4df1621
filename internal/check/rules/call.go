package rules

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// Call is a call of the provider and its answer, with the questions that rules ask of one.
type Call struct{ client.Call }

// CutShort reports whether the provider did not finish the call, so that nobody knows what it did.
func (c Call) CutShort() bool {
	return slices.ContainsFunc(c.Diagnostics, client.Diagnostic.IsPanic) || c.Diagnostics.Has(client.TimedOut)
}

// Refused reports whether the provider chose to answer with an error, and not because its own result is wrong.
func (c Call) Refused() bool {
	return !c.CutShort() && slices.ContainsFunc(c.Diagnostics, func(d client.Diagnostic) bool {
		return !d.Warning && d.Cause != client.InvalidResult && d.Summary != summaries.DifferentValue
	})
}

// Said returns the provider's first error that begins with one of the texts. SDKv2 puts a whole text in a summary.
func (c Call) Said(starts ...string) (client.Diagnostic, bool) {
	for _, d := range c.Diagnostics {
		if !d.Warning && slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(d.Summary, start) }) {
			return d, true
		}
	}
	return client.Diagnostic{}, false
}

// is reports whether the call is of the method m, and is not the plan or the apply of a delete.
func (c Call) is(m client.Method) bool {
	return c.Method == m && (m != client.Plan && m != client.Apply || !c.Config.IsNull())
}

// answered is Call.is for a call that gave a result.
func (c Call) answered(m client.Method) bool { return c.is(m) && !c.CutShort() && !c.Refused() }

var callNames = map[client.Method]string{
	client.ValidateResource: "validation", client.ValidateDataSource: "validation", client.ValidateEphemeral: "validation",
	client.ValidateConfig: "validation", client.Configure: "Configure", client.Upgrade: "the state upgrade", client.Move: "the move", client.Plan: "the plan",
	client.Read: "Read", client.ReadDataSource: "Read", client.Import: "the import", client.ImportByIdentity: "the import",
	client.OpenEphemeral: "Open", client.RenewEphemeral: "Renew", client.CloseEphemeral: "Close",
}

// Name returns what a provider's author calls it.
func (c Call) Name() string {
	switch {
	case c.Method != client.Apply:
		return callNames[c.Method]
	case c.Prior.Value.IsNull():
		return "Create"
	case c.Config.IsNull():
		return "Delete"
	}
	return "Update"
}

// First returns the first call of a method that is not about a delete. Of two plans, it is the one against the
// prior object, and the second is that of its replacement.
func (p *Pass) First(m client.Method) (Call, bool) {
	if i := slices.IndexFunc(p.Calls, func(c Call) bool { return c.is(m) }); i >= 0 {
		return p.Calls[i], true
	}
	return Call{}, false
}

// Last returns the last call of a method that is not about a delete.
func (p *Pass) Last(m client.Method) (Call, bool) {
	for _, c := range slices.Backward(p.Calls) {
		if c.is(m) {
			return c, true
		}
	}
	return Call{}, false
}

// ordinaryCalls returns the calls of a plan or an apply, and none for another event. An import or a move starts
// from a part of an object, so what goes wrong there belongs to its own rule.
func (p *Pass) ordinaryCalls() []Call {
	if p.Event == Planned || p.Event == Applied || p.Event == Replanned {
		return p.Calls
	}
	return nil
}

func (p *Pass) cutShort() bool { return slices.ContainsFunc(p.Calls, Call.CutShort) }

// unknownPlace returns the first place that the configuration left unknown when it was first planned.
func (p *Pass) unknownPlace() (cty.Path, cty.Type, bool) {
	if p.Previous != nil {
		return p.Previous.unknownPlace()
	}
	if c, planned := p.First(client.Plan); planned {
		for path, v := range cty.DeepValues(c.Config) {
			if !v.IsKnown() {
				return slices.Clone(path), v.Type(), true
			}
		}
	}
	return nil, cty.NilType, false
}
