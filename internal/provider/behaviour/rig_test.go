package behaviour

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb"
)

const typeName = "test_thing"

type wire = tfprotov6.DynamicValue

// rig calls a provider's test_thing as Terraform would, and also as it never would.
type rig struct {
	t      *testing.T
	ctx    ctx
	server tfprotov6.ProviderServer
	typ    cty.Type
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// inJSON returns an object for a request. Attributes that it leaves out are null.
func inJSON(text string, args ...any) *wire { return &wire{JSON: fmt.Appendf(nil, text, args...)} }

func rigOf[M any](t *testing.T, api *fake[M], options ...plumb.Option) *rig {
	t.Helper()
	return newRig(t, provider(api.resource(options...)), inJSON("{}"))
}

func newRig(t *testing.T, p *plumb.Provider, configuration *wire) *rig {
	t.Helper()
	r := &rig{t: t, ctx: t.Context(), server: p.Server()}
	schemas := must(r.server.GetProviderSchema(r.ctx, &tfprotov6.GetProviderSchemaRequest{}))
	r.outcome(nil, nil, schemas.Diagnostics).ok()
	r.typ = must(ctyjson.UnmarshalType(must(json.Marshal(schemas.ResourceSchemas[typeName].ValueType()))))
	r.outcome(nil, nil, must(r.server.ConfigureProvider(r.ctx, &tfprotov6.ConfigureProviderRequest{Config: configuration})).Diagnostics).ok()
	return r
}

// outcome is the response to any call.
type outcome struct {
	*rig
	object      *wire
	private     []byte
	diagnostics []*tfprotov6.Diagnostic
}

func (r *rig) outcome(object *wire, private []byte, diagnostics []*tfprotov6.Diagnostic) outcome {
	return outcome{r, object, private, diagnostics}
}

// stored returns the outcome of an earlier run, which left this state.
func (r *rig) stored(state string) outcome { return r.outcome(inJSON("%s", state), nil, nil) }

func (r *rig) validate(configuration *wire) outcome {
	return r.outcome(nil, nil, must(r.server.ValidateResourceConfig(r.ctx, &tfprotov6.ValidateResourceConfigRequest{
		TypeName: typeName, Config: configuration, ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
	})).Diagnostics)
}

func (r *rig) upgrade(version int64, state string) outcome {
	resp := must(r.server.UpgradeResourceState(r.ctx, &tfprotov6.UpgradeResourceStateRequest{TypeName: typeName, Version: version, RawState: &tfprotov6.RawState{JSON: []byte(state)}}))
	return r.outcome(resp.UpgradedState, nil, resp.Diagnostics)
}

// imported imports the first object of a fake, and reads it.
func (r *rig) imported() outcome {
	r.t.Helper()
	resp := must(r.server.ImportResourceState(r.ctx, &tfprotov6.ImportResourceStateRequest{TypeName: typeName, ID: "1"}))
	r.outcome(nil, nil, resp.Diagnostics).ok()
	return r.outcome(resp.ImportedResources[0].State, resp.ImportedResources[0].Private, nil).read().ok()
}

func (r *rig) create(configuration *wire) outcome { return r.stored("null").change(configuration) }

func (o outcome) plan(configuration *wire) outcome {
	resp := must(o.server.PlanResourceChange(o.ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: typeName, Config: configuration, ProposedNewState: configuration, PriorState: o.object, PriorPrivate: o.private}))
	return o.outcome(resp.PlannedState, resp.PlannedPrivate, resp.Diagnostics)
}

func (o outcome) apply(configuration *wire, planned outcome) outcome {
	resp := must(o.server.ApplyResourceChange(o.ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: typeName, Config: configuration, PriorState: o.object, PlannedState: planned.object, PlannedPrivate: planned.private}))
	return o.outcome(resp.NewState, resp.Private, resp.Diagnostics)
}

// change plans, which must succeed, and applies.
func (o outcome) change(configuration *wire) outcome {
	o.t.Helper()
	return o.apply(configuration, o.plan(configuration).ok())
}

func (o outcome) destroy() outcome { return o.apply(nil, o.outcome(inJSON("null"), o.private, nil)) }

func (o outcome) read() outcome {
	resp := must(o.server.ReadResource(o.ctx, &tfprotov6.ReadResourceRequest{TypeName: typeName, CurrentState: o.object, Private: o.private}))
	return o.outcome(resp.NewState, resp.Private, resp.Diagnostics)
}

func (o outcome) text() string {
	var b strings.Builder
	for _, d := range o.diagnostics {
		fmt.Fprintf(&b, "%s %s: %s %s\n", d.Severity, d.Summary, d.Detail, d.Attribute)
	}
	return b.String()
}

func (o outcome) ok() outcome {
	o.t.Helper()
	if strings.Contains(o.text(), "ERROR") {
		o.t.Fatalf("the call failed:\n%s", o.text())
	}
	return o
}

func (o outcome) fails(texts ...string) outcome {
	o.t.Helper()
	for _, text := range append(texts, "ERROR") {
		if !strings.Contains(o.text(), text) {
			o.t.Errorf("the diagnostics lack %q:\n%s", text, o.text())
		}
	}
	return o
}

// warns requires success, with each of the texts in a warning.
func (o outcome) warns(texts ...string) {
	o.t.Helper()
	for _, text := range texts {
		if !strings.Contains(o.ok().text(), text) {
			o.t.Errorf("the warnings lack %q:\n%s", text, o.text())
		}
	}
}

// replaces reports whether the plan of a configuration, which must succeed, asks for replacement.
func (o outcome) replaces(configuration *wire) bool {
	o.t.Helper()
	resp := must(o.server.PlanResourceChange(o.ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: typeName, Config: configuration, ProposedNewState: configuration, PriorState: o.object, PriorPrivate: o.private}))
	o.outcome(nil, nil, resp.Diagnostics).ok()
	return len(resp.RequiresReplace) > 0
}

func panics(t *testing.T, text string, f func()) {
	t.Helper()
	defer func() {
		if recovered := fmt.Sprint(recover()); !strings.Contains(recovered, text) {
			t.Errorf("the panic is %s, want %q in it", recovered, text)
		}
	}()
	f()
}

// failsAt requires an error that both names a top-level attribute's path and points at it.
func (o outcome) failsAt(path string, texts ...string) outcome {
	o.t.Helper()
	top, _, _ := strings.Cut(strings.ReplaceAll(path, "[", "."), ".")
	return o.fails(append(texts, path+": ", fmt.Sprintf("AttributeName(%q)", top))...)
}

func (o outcome) value() cty.Value {
	if len(o.object.MsgPack) == 0 {
		return must(ctyjson.Unmarshal(o.object.JSON, o.typ))
	}
	return must(ctymsgpack.Unmarshal(o.object.MsgPack, o.typ))
}

// holds requires that the JSON of the object, in which attributes are sorted, contain each text.
func (o outcome) holds(texts ...string) outcome {
	o.t.Helper()
	object := string(must(ctyjson.Marshal(o.value(), o.typ)))
	for _, text := range texts {
		if !strings.Contains(object, text) {
			o.t.Errorf("the object lacks %s: %s", text, object)
		}
	}
	return o
}
