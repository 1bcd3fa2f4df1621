package rules

import (
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
)

// InvalidMove is the rule invalid-move.
var InvalidMove = &Rule{
	Name: "invalid-move",
	Run:  findInvalidMove,
	Advice: finding.Advice{
		Title:     "A move from another resource type loses the object",
		Why:       "A moved block may name any type as its source. A move that is accepted must give a state that can be stored and by which Read finds the object, or Terraform forgets an object that still exists.",
		Framework: "In each StateMover, return with no state unless SourceTypeName and SourceSchemaVersion are the ones that it was written for. Carry over all that Read needs, and leave nothing unknown.",
		SDK:       "SDKv2 refuses every move. In a server that wraps it, answer MoveResourceState with an error for any source that it was not written for.",
		Plumb:     "Plumb refuses any source that no MoveFrom names. Have its function return every field by which Read finds the object.",
	},
}

// findInvalidMove judges a move that the provider has accepted. A refusal is no fault, nor is a Read that
// fails afterwards, as either stops the plan and loses nothing.
func findInvalidMove(p *Pass) {
	moved, sent := p.Last(client.Move)
	isMalformed := moved.Diagnostics.Has(client.InvalidObject, client.InvalidIdentity)
	if p.Event != Moved || !sent || p.cutShort() || moved.Refused() && !isMalformed {
		return
	}
	accepted := "A move from " + moved.Source.TypeName + " is accepted, "
	read, wasRead := p.Last(client.Read)
	switch {
	case isMalformed || len(contract.JudgeKnown(p.Schema, moved.Result.Value)) > 0:
		p.reportError("", accepted+"and gives a state that cannot be stored")
	case moved.Result.Value.IsNull():
		p.reportError("", accepted+"and gives no state")
	case wasRead && !read.Diagnostics.HasErrors() && read.Result.Value.IsNull():
		// The control: the object can still be read as its own type.
		source, diags := p.Provider.Read(p.Context, moved.Source.TypeName, client.ReadRequest{Prior: p.Original})
		if !diags.HasErrors() && !source.Value.IsNull() {
			p.Report(Finding{Summary: accepted + "and Read then calls the object gone, so it is forgotten"})
		}
	}
}
