package engine_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/jsonout"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

// thing is the resource and data source test_thing. A change of zone, keys, token or pin replaces it.
var thing = &schema.Resource{Object: schema.NewObject(
	schematest.Attr("id", cty.String, "c"),
	schematest.Attr("revision", cty.String, "c"),
	schematest.Attr("name", cty.String, "o"),
	schematest.Attr("zone", cty.String, "o"),
	schematest.Attr("keys", cty.Map(cty.String), "o"),
	schematest.Attr("token", cty.String, "os"),
	schematest.Attr("pin", cty.String, "ow"),
	schematest.Block("rule", schema.List, schematest.Attr("port", cty.String, "o"), schematest.Attr("peer", cty.String, "o")),
)}

func with(v cty.Value, name string, part cty.Value) cty.Value {
	attributes := v.AsValueMap()
	attributes[name] = part
	return cty.ObjectVal(attributes)
}

// world is a state, and a provider that keeps the contract until a hook edits its answers.
type world struct {
	t           *testing.T
	state       *state.State
	parallelism int

	onPlan    func(client.PlanRequest, *client.Planned)
	onApply   func(client.ApplyRequest, *client.Applied) client.Diagnostics
	onRead    func(*client.Object)
	onUpgrade func(*client.Object)
	onImport  func(*client.Object)
	onData    func(*cty.Value)
	onCall    func(*cty.Value)
	onStop    func()
	onRecord  func() error

	unreadable  client.Diagnostics // what an upgrade or a move reports
	unstartable error

	mu      sync.Mutex
	calls   []string
	journal *state.State // the last plan's prior state, with the recorded edits
}

func newWorld(t *testing.T) *world { return &world{t: t, state: state.New()} }

// splitFiles returns main.tf, and the other files that follow lines of the form "-- name --".
func splitFiles(source string) map[string][]byte {
	files, name := map[string][]byte{}, "main.tf"
	for line := range strings.Lines(source) {
		if header, found := strings.CutPrefix(line, "-- "); found {
			name = strings.TrimSuffix(header, " --\n")
		} else {
			files[name] = append(files[name], line...)
		}
	}
	return files
}

func (w *world) load(source string) *config.Config {
	w.t.Helper()
	c, diags := config.LoadSnapshot(splitFiles(source))
	w.succeed(diags)
	return c
}

func (w *world) engine(source string) *engine.Engine {
	w.t.Helper()
	return engine.New(w.load(source), engine.Options{Dir: w.t.TempDir(), Parallelism: w.parallelism, Providers: func(context.Context, addr.Provider) (client.Factory, error) {
		return func(context.Context, client.StartOptions) (client.Provider, error) {
			return &fake{world: w}, w.unstartable
		}, nil
	}})
}

func (w *world) succeed(diags hcl.Diagnostics) {
	w.t.Helper()
	if diags.HasErrors() {
		w.t.Fatal(describe(diags))
	}
}

func describe(diags hcl.Diagnostics) (text string) {
	for _, d := range diags {
		text += d.Summary + ": " + d.Detail + "\n"
	}
	return text
}

func (w *world) plan(source string) *plan.Plan {
	w.t.Helper()
	p, diags := w.engine(source).Plan(w.t.Context(), w.state, engine.PlanOptions{})
	w.succeed(diags)
	return p
}

// shown plans, and returns what "show -json" prints.
func (w *world) shown(source string) string {
	w.t.Helper()
	var out strings.Builder
	e := w.engine(source)
	schemas := func(provider addr.Provider) (*client.Schema, error) { return e.Schema(w.t.Context(), provider) }
	if err := jsonout.Plan(&out, w.plan(source), w.load(source), schemas); err != nil {
		w.t.Fatal(err)
	}
	return out.String()
}

// run plans and, if that succeeds, applies.
func (w *world) run(ctx context.Context, source string, mode plan.Mode) hcl.Diagnostics {
	w.t.Helper()
	w.calls = nil
	e := w.engine(source)
	p, diags := e.Plan(ctx, w.state, engine.PlanOptions{Mode: mode})
	if diags.HasErrors() {
		return diags
	}
	w.calls, w.journal = append(w.calls, "--"), p.Prior.Clone()
	w.state, diags = e.Apply(ctx, p, nil, func(edits ...state.Edit) error {
		if w.onRecord != nil {
			return w.onRecord()
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.journal.Apply(edits...)
		return nil
	})
	return diags
}

func (w *world) try(source string) hcl.Diagnostics {
	w.t.Helper()
	return w.run(w.t.Context(), source, plan.Normal)
}

func (w *world) apply(source string) {
	w.t.Helper()
	w.succeed(w.try(source))
}

// fake is one instance of the provider. It logs each call with the private state that came in.
type fake struct {
	client.Provider // for the calls that no test makes
	*world
	endpoint string
}

func fakeSchema() *client.Schema {
	things := client.Types{}
	for _, name := range []string{"test_thing", "test_other"} {
		things[name] = func() *schema.Resource { return thing }
	}
	return &client.Schema{
		Provider:     &schema.Resource{Object: schema.NewObject(schematest.Attr("endpoint", cty.String, "o"))},
		Resources:    things,
		DataSources:  things,
		Actions:      things,
		Ephemerals:   client.TypesOf(map[string]*schema.Resource{"test_token": token}),
		Identities:   client.TypesOf(map[string]*schema.Resource{"test_thing": identity}),
		Functions:    map[string]*client.Signature{"refuse": {}},
		PlansDestroy: true,
	}
}

// log returns the private state to answer with, which names the call.
func (f *fake) log(call string, in client.Object) []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.calls = append(f.calls, strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s", call, in.Private, in.Identity.JSON, f.endpoint)), " "))
	return fmt.Appendf(nil, "%s#%d", call, len(f.calls))
}

func (*fake) Schema(context.Context) (*client.Schema, client.Diagnostics)              { return fakeSchema(), nil }
func (*fake) ValidateConfig(context.Context, cty.Value) client.Diagnostics             { return nil }
func (*fake) ValidateDataSource(context.Context, string, cty.Value) client.Diagnostics { return nil }
func (*fake) Close() error                                                             { return nil }

func (f *fake) ValidateResource(context.Context, string, cty.Value) client.Diagnostics {
	f.log("validate", client.Object{})
	return nil
}

func (f *fake) Configure(_ context.Context, config cty.Value) client.Diagnostics {
	if endpoint := config.GetAttr("endpoint"); !endpoint.IsKnown() {
		f.endpoint = "@unknown"
	} else if !endpoint.IsNull() {
		f.endpoint = "@" + endpoint.AsString()
	}
	return nil
}

func (f *fake) Stop(context.Context) error {
	if f.onStop != nil {
		f.onStop()
	}
	return nil
}

func edit[T any](hook func(*T), answer T) T {
	if hook != nil {
		hook(&answer)
	}
	return answer
}

func (f *fake) Upgrade(_ context.Context, _ string, stored client.Stored) (client.Object, client.Diagnostics) {
	f.log("upgrade", client.Object{})
	v, err := ctyjson.Unmarshal(stored.JSON, thing.Type)
	if err != nil {
		f.t.Error(err)
	}
	return edit(f.onUpgrade, client.Object{Value: v, Identity: stored.Identity}), f.unreadable
}

func (f *fake) Move(ctx context.Context, typeName string, from client.MoveSource) (client.Object, client.Diagnostics) {
	return f.Upgrade(ctx, typeName, from.Stored)
}

func (f *fake) Read(_ context.Context, _ string, request client.ReadRequest) (client.Object, client.Diagnostics) {
	request.Prior.Private = f.log("read", request.Prior)
	return edit(f.onRead, request.Prior), nil
}

func (f *fake) Import(_ context.Context, typeName, id string) ([]client.Imported, client.Diagnostics) {
	stub := edit(f.onImport, client.Object{Value: with(thing.Empty(), "id", cty.StringVal(id)), Private: f.log("import", client.Object{})})
	return []client.Imported{{TypeName: typeName, Object: stub}}, nil
}

func (f *fake) ReadDataSource(_ context.Context, _ string, request client.DataSourceRequest) (cty.Value, client.Diagnostics) {
	return edit(f.onData, with(request.Config, "id", cty.StringVal("found"))), nil
}

func (f *fake) Plan(_ context.Context, _ string, r client.PlanRequest) (client.Planned, client.Diagnostics) {
	planned := client.Planned{Object: client.Object{Value: thing.NullWriteOnly(r.Proposed), Private: f.log("plan", r.Prior), Identity: r.Prior.Identity}}
	switch unknown := cty.UnknownVal(cty.String); {
	case r.Proposed.IsNull():
	case r.Prior.Value.IsNull():
		planned.Value = with(with(planned.Value, "id", unknown), "revision", unknown)
	case !planned.Value.RawEquals(r.Prior.Value):
		planned.Value = with(planned.Value, "revision", unknown)
		planned.RequiresReplace = []cty.Path{cty.GetAttrPath("zone"), cty.GetAttrPath("keys"), cty.GetAttrPath("token")}
		if !r.Config.GetAttr("pin").IsNull() {
			planned.RequiresReplace = append(planned.RequiresReplace, cty.GetAttrPath("pin"))
		}
	}
	if f.onPlan != nil {
		f.onPlan(r, &planned)
	}
	return planned, nil
}

func (f *fake) Apply(_ context.Context, _ string, r client.ApplyRequest) (applied client.Applied, diags client.Diagnostics) {
	applied.Object = r.Planned
	if r.Planned.Value.IsNull() {
		applied.Private = f.log("delete", r.Planned)
	} else {
		applied.Private = f.log("apply", r.Planned)
		applied.Value = with(applied.Value, "revision", cty.StringVal("r"))
		if r.Prior.IsNull() {
			id := "id"
			if name := applied.Value.GetAttr("name"); !name.IsNull() {
				id += "-" + name.AsString()
			}
			applied.Value = with(applied.Value, "id", cty.StringVal(id))
		}
	}
	if f.onApply != nil {
		diags = f.onApply(r, &applied)
	}
	return applied, diags
}
