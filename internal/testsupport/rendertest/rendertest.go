// Package rendertest holds what the tests of text and of JSON output share.
package rendertest

import (
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/schema"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// Golden compares text with a file in testdata.
func Golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if difference := cmp.Diff(string(want), got); difference != "" {
		t.Errorf("%s (-want +got):\n%s", path, difference)
	}
}

// Provider has one type, test_thing, with the schema Thing.
var Provider = addr.ProviderConfig{Provider: addr.ImpliedProvider("test")}

var rule = schema.NewObject(&schema.Field{Name: "port", Type: cty.Number, Required: true})

// Thing is the schema of test_thing.
var Thing = schema.NewObject(
	&schema.Field{Name: "id", Type: cty.String, Computed: true},
	&schema.Field{Name: "input", Type: cty.DynamicPseudoType, Optional: true},
	&schema.Field{Name: "labels", Type: cty.Set(cty.String), Optional: true},
	&schema.Field{Name: "password", Type: cty.String, Optional: true, Sensitive: true},
	&schema.Field{Name: "rule", Nesting: schema.List, Block: true, Object: rule},
)

// Schemas finds the schema of Provider.
func Schemas(addr.Provider) (*client.Schema, error) {
	return &client.Schema{Resources: client.TypesOf(map[string]*schema.Resource{"test_thing": {Object: Thing}})}, nil
}

// Address returns the address of a test_thing.
func Address(name string, key addr.Key) addr.Object {
	return addr.AbsResource{Resource: addr.Resource{Type: "test_thing", Name: name}}.Instance(key).Current()
}

// Attributes are those of a test_thing.
type Attributes = map[string]cty.Value

// Value returns a test_thing in which the other attributes are null, or null for nil.
func Value(given Attributes) cty.Value {
	if given == nil {
		return cty.NullVal(Thing.Type)
	}
	all := Attributes{}
	for _, field := range Thing.Fields {
		all[field.Name] = cty.NullVal(field.Type)
		if value, ok := given[field.Name]; ok {
			all[field.Name] = value
		}
	}
	return cty.ObjectVal(all)
}

// Change returns a change of a test_thing.
func Change(at addr.Object, action plan.Action, before, after Attributes) *plan.Change {
	return &plan.Change{Addr: at, Previous: at.Instance, Provider: Provider, Diff: plan.Diff{Action: action, Before: Value(before), After: Value(after)}}
}

// Plan returns a plan with drift, a replacement, a deposed object, outputs and a move to suggest.
func Plan() *plan.Plan {
	text := cty.StringVal
	ports := func(port int64) cty.Value {
		return cty.ListVal([]cty.Value{cty.ObjectVal(Attributes{"port": cty.NumberIntVal(port)})})
	}
	web, gone, fresh := Address("web", addr.NoKey), Address("pool", addr.IntKey(0)), Address("pool", addr.StringKey("${a}"))
	current := Attributes{"id": text("w"), "input": text("one\ntwo"), "password": text("old"), "rule": ports(80)}
	replace := Change(web, plan.CreateThenDelete, current,
		Attributes{"id": cty.UnknownVal(cty.String), "input": text("one\n\x1b[2J${two}"), "password": text("new"), "rule": ports(443)})
	replace.Reason, replace.ReplacePaths = plan.ReplaceCannotUpdate, []cty.Path{cty.GetAttrPath("rule").IndexInt(0).GetAttr("port")}
	remove := Change(gone, plan.Delete, Attributes{"id": text("p")}, nil)
	remove.Reason = plan.DeleteWrongKind
	return &plan.Plan{
		Time:  time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC),
		Prior: state.New(),
		Drift: []*plan.Change{
			Change(gone, plan.Update, Attributes{"id": text("irrelevant")}, Attributes{"id": text("p")}),
			Change(web, plan.Update, Attributes{"id": text("w"), "input": text("irrelevant"), "password": text("old"), "rule": ports(8080)}, current),
		},
		Relevant: []plan.Attribute{{Instance: web.Instance, Path: cty.GetAttrPath("rule")}},
		Changes: []*plan.Change{
			remove,
			Change(fresh, plan.Create, nil, Attributes{"id": cty.UnknownVal(cty.String), "labels": cty.SetVal([]cty.Value{text("\a"), text("%{if}")})}),
			replace,
			Change(addr.Object{Instance: web.Instance, Deposed: "0a1b2c3d"}, plan.Delete, Attributes{"id": text("d")}, nil),
		},
		Outputs: []*plan.OutputChange{
			{Name: "address", Diff: plan.Diff{Action: plan.Update, Before: text("w"), After: cty.DynamicVal}},
			{Name: "token", Diff: plan.Diff{Action: plan.Update, Before: text("old"), After: text("new"), BeforeSensitive: []cty.Path{{}}}},
		},
		Moves: []plan.Move{{From: gone.Instance, To: fresh.Instance}},
	}
}

// Sizes runs a benchmark on plans of many changes, and of one change to a long list or set.
func Sizes(b *testing.B, run func(*plan.Plan) error) {
	texts := func(n, step int) []cty.Value {
		list := make([]cty.Value, n)
		for i := range list {
			list[i] = cty.StringVal(strconv.Itoa(i * step))
		}
		return list
	}
	for _, n := range []int{1000, 20000} {
		many := make([]*plan.Change, n)
		for i, text := range texts(n, 1) {
			many[i] = Change(Address("a", addr.IntKey(i)), plan.Create, nil, Attributes{"id": cty.UnknownVal(cty.String), "input": text})
		}
		long := func(name string, collect func([]cty.Value) cty.Value) []*plan.Change {
			return []*plan.Change{Change(Address("a", addr.NoKey), plan.Update, Attributes{name: collect(texts(n, 2))}, Attributes{name: collect(texts(n+1, 3))})}
		}
		for _, size := range []struct {
			name    string
			changes []*plan.Change
		}{{"changes", many}, {"list", long("input", cty.ListVal)}, {"set", long("labels", cty.SetVal)}} {
			b.Run(size.name+"/"+strconv.Itoa(n), func(b *testing.B) {
				for b.Loop() {
					if err := run(&plan.Plan{Changes: size.changes}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
