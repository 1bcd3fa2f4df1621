package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/testsupport/clienttest"
	"github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

var thing = clienttest.Type(0, schematest.Attr("id", cty.String, "c"), schematest.Attr("name", cty.String, "o"))

// fake is one instance of a provider with the type x_thing. It refuses the region "bad".
type fake struct {
	client.Handler
	number int
	log    *[]string
}

func (*fake) Schema(context.Context) (*client.Schema, client.Diagnostics) {
	things := clienttest.Types{"x_thing": thing}
	return clienttest.Schema{Provider: []*schema.Field{schematest.Attr("region", cty.String, "o")}, Resources: things, Ephemerals: things}.Build(), nil
}

func (*fake) Function(context.Context, string) (function.Function, bool) {
	return function.Function{}, false
}

func (*fake) Stop(context.Context) error { return nil }

func (f *fake) Close() error {
	if line := fmt.Sprint("close ", f.number); !slices.Contains(*f.log, line) {
		*f.log = append(*f.log, line)
	}
	return nil
}

func (f *fake) handle(_ context.Context, c *client.Call) {
	withID := func(id cty.Value) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"id": id, "name": c.Config.GetAttr("name")})
	}
	switch {
	case c.Method == client.Configure:
		region := c.Config.GetAttr("region").AsString()
		*f.log = append(*f.log, fmt.Sprint("configure ", f.number, region))
		if region == "bad" {
			c.Diagnostics = client.Diagnostics{{Summary: "no such region"}}
		}
	case c.Method == client.Upgrade:
		c.Result.Value, _ = ctyjson.Unmarshal(c.Source.JSON, thing.Type)
	case c.Method == client.Read:
		c.Result = c.Prior
	case c.Method == client.Plan && c.Prior.Value.IsNull():
		c.Result.Value = withID(cty.UnknownVal(cty.String))
	case c.Method == client.Plan:
		c.Result.Value = c.Proposed
	case c.Method == client.Apply && c.Config.IsNull():
		c.Result = c.Planned
	case c.Method == client.Apply:
		c.Result.Value = withID(cty.StringVal("7"))
	}
}

func start(options Options) (*Workspace, *[]string) {
	var log []string
	started := 0
	options.Parallelism = 1
	options.Providers = func(context.Context, addr.Provider) (client.Factory, error) {
		return func(context.Context, client.StartOptions) (client.Provider, error) {
			started++
			f := &fake{number: started, log: &log}
			f.Handler = f.handle
			return f, nil
		}, nil
	}
	return New(options), &log
}

func inRegion(region, blocks string) map[string]string {
	return map[string]string{"main.tf": fmt.Sprintf("provider \"x\" { region = %q }\n%s", region, blocks)}
}

const oneThing = `resource "x_thing" "a" { name = "a" }` + "\n"

// converge returns the calls of a plan and its apply.
func converge(t *testing.T, w *Workspace, files map[string]string) []*Call {
	t.Helper()
	p, planned := w.PlanFiles(t.Context(), files)
	if planned.Diagnostics.HasErrors() {
		t.Fatal(Describe(planned.Diagnostics))
	}
	applied := w.Apply(t.Context(), p)
	if applied.Diagnostics.HasErrors() {
		t.Fatal(Describe(applied.Diagnostics))
	}
	return slices.Concat(planned.Calls, applied.Calls)
}

func TestTraceHasWhatReachedTheProvider(t *testing.T) {
	w, _ := start(Options{Intercept: func(ctx context.Context, call *client.Call, next client.Provider) {
		if !call.Method.Validates() {
			call.Send(ctx, next)
		}
	}})
	calls := converge(t, w, inRegion("a", oneThing))
	var methods []client.Method
	for _, c := range calls {
		methods = append(methods, c.Method)
	}
	if want := []client.Method{client.Configure, client.Plan, client.Configure, client.Plan, client.Apply}; !slices.Equal(methods, want) {
		t.Fatalf("got the methods %v, want %v", methods, want)
	}
	if created := calls[4]; created.Provider.Type != "x" || created.Planned.Value.IsWhollyKnown() || created.Result.Value.GetAttr("id").AsString() != "7" {
		t.Errorf("the create is %#v", created)
	}
	if trace := w.Destroy(t.Context(), false); trace.Diagnostics.HasErrors() || trace.Calls[1].Method != client.Upgrade || len(w.Objects()) > 0 {
		t.Errorf("the destroy left %v, with the trace %v", w.Objects(), trace)
	}
}

func TestBreachHasItsCause(t *testing.T) {
	w, _ := start(Options{Intercept: func(ctx context.Context, call *client.Call, next client.Provider) {
		call.Send(ctx, next)
		call.Result.Value = thing.Empty()
	}})
	_, trace := w.PlanFiles(t.Context(), inRegion("a", oneThing))
	if !HasCause(trace.Diagnostics, client.InvalidPlan) || !IsProviderFault(trace.Diagnostics[0]) {
		t.Errorf("no invalid plan in: %s", Describe(trace.Diagnostics))
	}
	_, trace = w.PlanFiles(t.Context(), inRegion("bad", oneThing))
	if !trace.Diagnostics.HasErrors() || IsProviderFault(trace.Diagnostics[0]) {
		t.Errorf("want only a refusal, got: %s", Describe(trace.Diagnostics))
	}
}

func TestKeptProvidersAreConfiguredOnceAndAllClosed(t *testing.T) {
	w, log := start(Options{Options: engine.Options{KeepProviders: true}})
	for _, region := range []string{"a", "a", "bad", "bad", "b"} {
		if _, trace := w.PlanFiles(t.Context(), inRegion(region, oneThing)); trace.Diagnostics.HasErrors() != (region == "bad") {
			t.Fatalf("%s: got %q", region, Describe(trace.Diagnostics))
		}
	}
	const want = "configure 1a, close 1, configure 2bad, close 2, configure 3bad, close 3, configure 4b"
	if got := strings.Join(*log, ", "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	w.Close()
	if !slices.Contains(*log, "close 4") {
		t.Error("the last instance is still running")
	}
}

func TestVisitNeedsNeitherBlockNorState(t *testing.T) {
	for region, want := range map[string]string{"b": "7", "bad": ""} {
		w, log := start(Options{})
		converge(t, w, inRegion("a", oneThing))
		at, got := w.State.Addresses()[0], ""
		visit := engine.Visit{Addr: at, Object: w.State.Objects[at], Do: func(_ client.Provider, object client.Object) {
			got = object.Value.GetAttr("id").AsString()
		}}
		clear(w.State.Objects)
		_ = w.Load(inRegion(region, ""))
		trace := w.Visit(t.Context(), []engine.Visit{visit})
		if got != want || trace.Diagnostics.HasErrors() != (want == "") || !slices.Contains(*log, "configure 3"+region) {
			t.Errorf("%s: visited %q after %v, with %q", region, got, *log, Describe(trace.Diagnostics))
		}
	}
}

func TestEvaluatedBlockReachesNoProvider(t *testing.T) {
	for keyword, mode := range map[string]addr.Mode{"resource": addr.Managed, "ephemeral": addr.Ephemeral} {
		last := map[eval.Phase]lifecycle.Evaluated{}
		w, _ := start(Options{Options: engine.Options{
			EvaluateOnly: addr.ConfigResource{Resource: addr.Resource{Mode: mode, Type: "x_thing", Name: "b"}},
			Evaluated:    func(block lifecycle.Evaluated) { last[block.Phase] = block },
		}})
		block := keyword + ` "x_thing" "b" {` + "\ncount = 2\n" + `name = "${x_thing.a.id}-${count.index}"` + "\n}\n"
		for _, c := range converge(t, w, inRegion("a", oneThing+block)) {
			if c.TypeName != "" && !c.Config.GetAttr("name").RawEquals(cty.StringVal("a")) {
				t.Errorf("%s: the provider was given %#v", keyword, c.Config)
			}
		}
		early, final := last[eval.Planning], last[eval.Applying]
		if early.Arguments.IsWhollyKnown() || final.Arguments.GetAttr("name").AsString() != "7-1" || final.Provider.GetAttr("region").AsString() != "a" {
			t.Errorf("%s: got %#v and then %#v", keyword, early, final)
		}
		if len(w.Objects()) != 1 || w.Destroy(t.Context(), true).Diagnostics.HasErrors() || len(w.Objects()) > 0 {
			t.Errorf("%s: the state has %v", keyword, w.Objects())
		}
	}
}
