package bench

import (
	"reflect"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func (c caller) decode(wire *tfprotov6.DynamicValue) tftypes.Value {
	v, err := wire.Unmarshal(c.schema.ValueType())
	check(c.tb, err)
	return v
}

// A ratio means something only if both providers do the same job.
func TestBothProvidersAnswerAlike(t *testing.T) {
	calls := map[string]func(caller) *tfprotov6.DynamicValue{
		"plan": caller.plan, "plan of a create": caller.planCreate, "create": caller.create, "read": caller.read, "upgrade": caller.upgrade,
	}
	for _, shape := range []string{"list", "set"} {
		for name, call := range calls {
			t.Run(shape+"/"+name, func(t *testing.T) {
				f := newFixture(t, shape, 20)
				plumb, framework := newCaller(t, "plumb", f), newCaller(t, "framework", f)
				plumb.validate()
				framework.validate()
				ours, theirs := plumb.decode(call(plumb)), framework.decode(call(framework))
				if !ours.Equal(theirs) {
					t.Errorf("Plumb answers\n%s\nand the framework\n%s", ours, theirs)
				}
				if name != "plan of a create" && !ours.Equal(plumb.decode(f.state)) {
					t.Errorf("the answer is not the stored state:\n%s", ours)
				}
			})
		}
	}
}

func TestUnorderedListsKeepTheirOrderAndIdentifiers(t *testing.T) {
	const n = 50
	for _, shape := range []string{"unordered", "keyed", "duplicates", "optionalkey", "ignoreextra"} {
		t.Run(shape, func(t *testing.T) {
			c := newCaller(t, "plumb", newFixture(t, shape, n))
			c.validate()
			stored := unpack(t, c.state)
			if read := unpack(t, c.read()); !reflect.DeepEqual(read, stored) {
				t.Error("a shuffled answer changed the state")
			}
			names := map[string]string{}
			for _, rule := range stored.Rules {
				names[*rule.ID] = rule.Name
			}
			for call, answer := range map[string]*tfprotov6.DynamicValue{"plan": c.plan(), "create": c.create()} {
				ids := map[string]bool{}
				for i, want := range configuredRules(shape, n) {
					got := unpack(t, answer).Rules[i]
					if ids[*got.ID] = true; got.Name != want.Name || names[*got.ID] != want.Name {
						t.Errorf("%s: rule %d is %q with the id of %q, want %q", call, i, got.Name, names[*got.ID], want.Name)
					}
				}
				if len(ids) != n {
					t.Errorf("%s: %d rules share %d ids", call, n, len(ids))
				}
			}
		})
	}
}
