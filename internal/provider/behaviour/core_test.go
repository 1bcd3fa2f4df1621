package behaviour

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/provider/modelgen"
	"github.com/plumb-tf/plumb/internal/provider/server"
	"github.com/plumb-tf/plumb/internal/provider/value"
	"github.com/plumb-tf/plumb/internal/schema"
)

// core takes one object of a generated model through Terraform's calls, and holds each answer to the contract.
type core struct {
	t        *rapid.T
	model    *modelgen.Model
	api      *modelgen.API
	provider client.Provider
	schema   *schema.Object
	state    client.Object
}

type action string

const (
	noOp    action = "no-op"
	create  action = "create"
	update  action = "update"
	replace action = "replace"
)

func newCore(t *rapid.T) *core {
	return coreOf(t, modelgen.Models().Draw(t, "model"), rapid.Uint64().Draw(t, "seed"))
}

func coreOf(t *rapid.T, model *modelgen.Model, seed uint64) *core {
	c := &core{t: t, model: model, api: model.NewAPI(seed)}
	declared := modelgen.NewProvider(map[string]*modelgen.API{typeName: c.api})
	c.provider = must(client.InProcess6(func() tfprotov6.ProviderServer { return server.New(declared) })(t.Context(), client.StartOptions{}))
	t.Cleanup(func() { c.provider.Close() })
	schemas, diagnostics := c.provider.Schema(t.Context())
	c.ok("schema", diagnostics)
	c.schema = schemas.Resource(typeName).Object
	c.state = c.nothing()
	c.ok("configure", c.provider.Configure(t.Context(), cty.EmptyObjectVal))
	return c
}

func (c *core) nothing() client.Object { return client.Object{Value: cty.NullVal(c.schema.Type)} }

// The generated API may choose the very value that was removed.
var expectedWarnings = []string{onlyRecorded, "An imported value is reset", stillThere}

func (c *core) ok(call string, diagnostics client.Diagnostics) {
	for _, d := range diagnostics {
		if !slices.Contains(expectedWarnings, d.Summary) {
			c.t.Fatalf("%s: %s: %s", call, d.Summary, d.Detail)
		}
	}
}

func (c *core) judge(call string, breaches []contract.Breach) {
	if len(breaches) > 0 {
		c.t.Fatalf("%s: %s", call, breaches[0].Describe(nil))
	}
}

func (c *core) toCty(v value.Value) cty.Value {
	return must(ctymsgpack.Unmarshal(must(value.EncodeMsgpack(v, c.model.Schema.Type())), c.schema.Type))
}

func (c *core) spell(v cty.Value) string {
	return c.model.Schema.Root.Render(must(value.DecodeMsgpack(must(ctymsgpack.Marshal(v, c.schema.Type)), c.model.Schema.Type())))
}

// refresh takes the state through its stored form and a read, as every run does.
func (c *core) refresh() {
	if c.state.Value.IsNull() {
		return
	}
	opened, diagnostics := c.provider.Upgrade(c.t.Context(), typeName, client.Stored{JSON: must(ctyjson.Marshal(c.state.Value, c.schema.Type)), Private: c.state.Private})
	c.ok("upgrade", diagnostics)
	c.state, diagnostics = c.provider.Read(c.t.Context(), typeName, client.ReadRequest{Prior: opened})
	c.ok("read", diagnostics)
	c.judge("read", contract.JudgeKnown(c.schema, c.state.Value))
}

func (c *core) plan(prior client.Object, config cty.Value) (client.Planned, action) {
	c.ok("validate", c.provider.ValidateResource(c.t.Context(), typeName, config))
	planned, diagnostics := c.provider.Plan(c.t.Context(), typeName, client.PlanRequest{Prior: prior, Config: config, Proposed: contract.Propose(c.schema, prior.Value, config)})
	c.ok("plan", diagnostics)
	c.t.Logf("planned %s", c.spell(planned.Value))
	c.judge("plan", contract.JudgePlan(c.schema, prior.Value, config, planned.Value))
	switch {
	case prior.Value.IsNull():
		return planned, create
	case contract.Same(prior.Value, planned.Value):
		return planned, noOp
	case slices.ContainsFunc(planned.RequiresReplace, func(p cty.Path) bool { return !contract.Same(must(p.Apply(prior.Value)), must(p.Apply(planned.Value))) }):
		return planned, replace
	}
	return planned, update
}

// apply plans with the obscured configuration, and then plans again and applies with the whole one.
func (c *core) apply(config, obscured value.Value) action {
	c.refresh()
	whole, partial := c.toCty(config), c.toCty(obscured)
	c.t.Logf("from %s\nto %s\nfirst seen as %s", c.spell(c.state.Value), c.spell(whole), c.spell(partial))
	first, intended := c.plan(c.state, partial)
	if intended == noOp {
		return noOp
	}
	if intended == replace {
		first, _ = c.plan(c.nothing(), partial)
		_, diagnostics := c.provider.Apply(c.t.Context(), typeName, client.ApplyRequest{Prior: c.state.Value, Config: c.nothing().Value, Planned: c.nothing()})
		c.ok("delete", diagnostics)
		c.state = c.nothing()
	}
	final, actual := c.plan(c.state, whole)
	c.judge("final plan", contract.JudgeResult(c.schema, first.Value, final.Value))
	if actual == replace {
		c.t.Fatalf("the action went from %s to replace", intended)
	}
	if actual != noOp {
		applied, diagnostics := c.provider.Apply(c.t.Context(), typeName, client.ApplyRequest{Prior: c.state.Value, Config: whole, Planned: final.Object})
		c.ok("apply", diagnostics)
		c.judge("apply", append(contract.JudgeResult(c.schema, final.Value, applied.Value), contract.JudgeKnown(c.schema, applied.Value)...))
		c.state = applied.Object
	}
	return intended
}

// settled requires that a refresh change nothing, and that a plan be empty.
func (c *core) settled(config value.Value) {
	applied := c.state.Value
	if c.refresh(); !contract.Same(applied, c.state.Value) {
		c.t.Fatalf("a read changed the state\nfrom %s\nto   %s", c.spell(applied), c.spell(c.state.Value))
	}
	if _, next := c.plan(c.state, c.toCty(config)); next != noOp {
		c.t.Fatalf("the next plan is a %s of %s", next, c.spell(c.state.Value))
	}
}
