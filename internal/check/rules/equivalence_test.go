package rules

import (
	"context"
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// keeper is a provider whose Read and Plan keep the prior object. It counts those calls.
type keeper struct {
	client.Provider
	calls int
}

func (k *keeper) Read(_ context.Context, _ string, request client.ReadRequest) (client.Object, client.Diagnostics) {
	k.calls++
	return request.Prior, nil
}

func (k *keeper) Plan(_ context.Context, _ string, request client.PlanRequest) (client.Planned, client.Diagnostics) {
	k.calls++
	return client.Planned{Object: request.Prior}, nil
}

func TestImportAsksOnceAboutManyDifferences(t *testing.T) {
	object := func(format string) client.Object {
		tags := map[string]cty.Value{}
		for i := range 50 {
			tags[fmt.Sprint(i)] = cty.StringVal(fmt.Sprintf(format, i))
		}
		return client.Object{Value: cty.ObjectVal(map[string]cty.Value{"tags": cty.MapVal(tags)})}
	}
	provider := &keeper{}
	p := &Pass{
		Context: t.Context(), Event: Imported, Required: true, Provider: provider, Original: object("TAG-%d"), Object: object("tag-%d"),
		Schema: schema.NewObject(&schema.Field{Name: "tags", Type: cty.Map(cty.String), Optional: true}),
	}
	if found := ImportMismatch.Check(p); len(found) > 0 || provider.calls != 2 {
		t.Errorf("got %d findings after %d calls, want none after one Read and one Plan", len(found), provider.calls)
	}
}

func TestCovers(t *testing.T) {
	a, b := cty.StringVal("a"), cty.StringVal("b")
	list := func(elements ...cty.Value) cty.Value { return cty.ListVal(elements) }
	for _, c := range []struct {
		whole, part cty.Value
		want        bool
	}{
		{list(b, a), list(a), true},
		{list(b, a), list(cty.StringVal("A.")), true},
		{list(b), list(a), false},
		{list(list(a, b)), list(list(b)), true},
		{cty.MapVal(map[string]cty.Value{"x": a, "y": b}), cty.MapVal(map[string]cty.Value{"y": b}), true},
		{cty.MapVal(map[string]cty.Value{"x": a, "y": b}), cty.MapVal(map[string]cty.Value{"y": a}), false},
		{cty.NullVal(cty.List(cty.String)), list(a), false},
		{list(a), cty.UnknownVal(cty.List(cty.String)), false},
		{cty.UnknownVal(cty.List(cty.String)), list(a), false},
	} {
		if got := covers(c.whole, c.part); got != c.want {
			t.Errorf("%#v covers %#v: got %v", c.whole, c.part, got)
		}
	}
}
