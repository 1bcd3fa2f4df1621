package rules

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// BlankID is the rule blank-id.
var BlankID = &Rule{
	Name: "blank-id",
	Run:  findBlankID,
	Advice: finding.Advice{
		Title:     "An object is stored with an empty id",
		Why:       "Other resources refer to the object by its id.",
		Framework: "Set id in Create.",
		SDK:       "Call d.SetId in Create.",
		Plumb:     "Return the id from Create.",
	},
}

func findBlankID(p *Pass) {
	if p.Event != Applied {
		return
	}
	if id := p.Schema.Field("id"); id != nil && id.In(p.Object.Value).RawEquals(cty.StringVal("")) {
		p.Report(Finding{Path: "id", Summary: "After apply, id is empty"})
	}
}

func TestBlankID(t *testing.T) {
	o := schema.NewObject(&schema.Field{Name: "id", Type: cty.String, Computed: true})
	for id, want := range map[string]int{"": 1, "a-1": 0} {
		p := &Pass{Event: Applied, Schema: o, Object: client.Object{Value: cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal(id)})}}
		if found := BlankID.Check(p); len(found) != want {
			t.Errorf("with the id %q, got %v", id, found)
		}
	}
}
