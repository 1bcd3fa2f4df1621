package rules

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/schema"
)

func TestFindingsHideWhatTheConfigurationMakesSensitive(t *testing.T) {
	named := func(name string) client.Object {
		return client.Object{Value: cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(name)})}
	}
	overruled := client.Call{Method: client.Plan, Legacy: true, Config: named("xyz").Value, Result: named("other")}
	for rule, p := range map[*Rule]*Pass{
		InvalidPlan:   {Event: Planned, Calls: []Call{{overruled}}},
		PerpetualDiff: {Event: Replanned, Change: &plan.Change{Diff: plan.Diff{Action: plan.Create}}, Previous: &Pass{Object: named("xyz")}},
	} {
		p.Schema = schema.NewObject(&schema.Field{Name: "name", Type: cty.String, Optional: true, Computed: true})
		p.Sensitive = []cty.Path{cty.GetAttrPath("name")}
		if found := rule.Check(p); len(found) != 1 || strings.Contains(found[0].Detail, "xyz") {
			t.Errorf("%s finds %+v", rule.Name, found)
		}
	}
}

func TestEachKeyOfAMapIsSearchedByItself(t *testing.T) {
	labels := cty.MapVal(map[string]cty.Value{"initial-secret": cty.True, "password": cty.True})
	for value, want := range map[string]int{"initial-secret": 1, "initial-secretpassword": 0, "passwordinitial-secret": 0} {
		p := &Pass{
			Event: Applied, WriteOnly: []Secret{{Value: value}},
			Schema: schema.NewObject(&schema.Field{Name: "labels", Type: labels.Type(), Computed: true}),
			Object: client.Object{Value: cty.ObjectVal(map[string]cty.Value{"labels": labels})},
		}
		if found := WriteOnlyLeak.Check(p); len(found) != want {
			t.Errorf("for %q, got %+v", value, found)
		}
	}
}
