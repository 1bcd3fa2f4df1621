package builtin

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

var p provider

// samples are values by their spelling.
var samples = map[string]cty.Value{
	`null`:                  unset,
	`tostring(null)`:        cty.NullVal(cty.String),
	`"1"`:                   cty.StringVal("1"),
	`1`:                     cty.NumberIntVal(1),
	`["1"]`:                 cty.TupleVal([]cty.Value{cty.StringVal("1")}),
	`tolist(["1"])`:         cty.ListVal([]cty.Value{cty.StringVal("1")}),
	`{ a = null }`:          cty.ObjectVal(map[string]cty.Value{"a": unset}),
	`terraform_data.new.id`: pendingID,
}

func configured(input, triggers cty.Value) cty.Value {
	return data{cty.NullVal(cty.String), input, unset, triggers}.object().Value
}

func plan(t rapid.TB, prior client.Object, config cty.Value) client.Planned {
	t.Helper()
	proposed := contract.Propose(dataSchema.Object, prior.Value, config)
	planned, diags := p.Plan(context.Background(), dataType, client.PlanRequest{Prior: prior, Config: config, Proposed: proposed})
	if breaches := contract.JudgePlan(dataSchema.Object, prior.Value, config, planned.Value); diags != nil || breaches != nil {
		t.Fatalf("%v %v", diags, breaches)
	}
	return planned
}

func apply(t rapid.TB, prior client.Object, config cty.Value) client.Object {
	t.Helper()
	planned := plan(t, prior, config)
	applied, diags := p.Apply(context.Background(), dataType, client.ApplyRequest{Prior: prior.Value, Config: config, Planned: planned.Object})
	if breaches := contract.JudgeResult(dataSchema.Object, planned.Value, applied.Value); diags != nil || breaches != nil || !applied.Value.IsWhollyKnown() {
		t.Fatalf("%#v: %v %v", applied.Value, diags, breaches)
	}
	return applied.Object
}

func stored(t rapid.TB, v cty.Value) []byte {
	t.Helper()
	encoded, err := ctyjson.Marshal(v, dataSchema.Type)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// outcome says what a plan does, and whether it knows the id and the output.
func outcome(prior client.Object, planned client.Planned) string {
	action := "update"
	switch {
	case prior.Value.IsNull():
		action = "create"
	case contract.Same(prior.Value, planned.Value):
		action = "no-op"
	case len(planned.RequiresReplace) > 0 && !contract.Same(dataOf(prior.Value).triggers, dataOf(planned.Value).triggers):
		action = "delete,create"
	}
	return fmt.Sprint(action, " ", dataOf(planned.Value).id.IsKnown(), dataOf(planned.Value).output.IsKnown())
}

func TestPlan(t *testing.T) {
	prior := apply(t, noData, configured(samples[`"1"`], samples[`["1"]`]))
	for _, c := range []struct {
		prior                 client.Object
		input, triggers, want string
	}{
		{noData, `1`, `null`, "create false false"},
		{noData, `tostring(null)`, `null`, "create false true"},
		{prior, `"1"`, `["1"]`, "no-op true true"},
		{prior, `1`, `["1"]`, "update true false"},
		{prior, `null`, `["1"]`, "update true false"},
		{prior, `terraform_data.new.id`, `["1"]`, "update true false"},
		{prior, `"1"`, `tolist(["1"])`, "delete,create false false"},
		{prior, `null`, `terraform_data.new.id`, "delete,create false true"},
	} {
		planned := plan(t, c.prior, configured(samples[c.input], samples[c.triggers]))
		if got := outcome(c.prior, planned); got != c.want || !dataOf(planned.Value).output.Type().Equals(samples[c.input].Type()) {
			t.Errorf("input %s, triggers %s: %s, want %s; planned %#v", c.input, c.triggers, got, c.want, planned.Value)
		}
	}
	if gone := apply(t, prior, noData.Value); !gone.Value.IsNull() {
		t.Errorf("a destroy left %#v", gone.Value)
	}
}

func TestCLIPlansEveryChangeAlike(t *testing.T) {
	terraform, dir := testenv.Program(t, "terraform"), t.TempDir()
	config := `resource "terraform_data" "new" {}` + "\n"
	var resources []string
	want := map[string]string{}
	for before, old := range samples {
		for after, changed := range samples {
			for argument, build := range map[string]func(cty.Value) cty.Value{
				"input":            func(v cty.Value) cty.Value { return configured(v, unset) },
				"triggers_replace": func(v cty.Value) cty.Value { return configured(unset, v) },
			} {
				name, prior := fmt.Sprint("r", len(want)), noData
				if old.IsKnown() {
					prior = apply(t, noData, build(old))
					resources = append(resources, fmt.Sprintf(`{"mode": "managed", "type": "terraform_data", "name": %q, "provider": %q, "instances": [{"attributes": %s}]}`,
						name, `provider["terraform.io/builtin/terraform"]`, stored(t, prior.Value)))
				}
				config += fmt.Sprintf("resource \"terraform_data\" %q { %s = %s }\n", name, argument, after)
				want[name] = fmt.Sprintf("%s from %s to %s: %s", argument, before, after, outcome(prior, plan(t, prior, build(changed))))
			}
		}
	}
	write(t, dir, "main.tf", config)
	write(t, dir, stateFile, `{"version": 4, "serial": 1, "lineage": "l", "resources": [`+strings.Join(resources, ",")+`]}`)
	if output, err := exec.Command(terraform, "-chdir="+dir, "plan", "-out=plan").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	output, _ := exec.Command(terraform, "-chdir="+dir, "show", "-json", "plan").Output()
	var shown struct {
		Changes []struct {
			Name   string
			Change struct {
				Actions []string
				Unknown map[string]any `json:"after_unknown"`
			}
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal(output, &shown); err != nil || len(shown.Changes) != len(want)+1 {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, r := range shown.Changes {
		got := fmt.Sprint(": ", strings.Join(r.Change.Actions, ","), " ", r.Change.Unknown["id"] != true, r.Change.Unknown["output"] != true)
		if r.Name != "new" && !strings.HasSuffix(want[r.Name], got) {
			t.Errorf("%s; in Terraform%s", want[r.Name], got)
		}
	}
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAnyInputSurvivesApplyAndState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := st.Drawing(t)
		sample := func() cty.Value { return g.Value(g.Object().Fields[0].Type, false) }
		config := configured(sample(), sample())
		first := apply(t, noData, configured(sample(), dataOf(config).triggers))
		second := apply(t, first, config)
		d := dataOf(second.Value)
		if uuid.Validate(d.id.AsString()) != nil || !d.id.RawEquals(dataOf(first.Value).id) || !d.output.RawEquals(dataOf(config).input) {
			t.Fatalf("%#v became %#v", first.Value, second.Value)
		}
		upgraded, diags := p.Upgrade(t.Context(), dataType, client.Stored{JSON: stored(t, second.Value)})
		if diags != nil || !contract.Same(upgraded.Value, second.Value) || !contract.Same(plan(t, upgraded, config).Value, second.Value) {
			t.Fatalf("%#v was read back as %#v: %v", second.Value, upgraded.Value, diags)
		}
	})
}

func summary(diags client.Diagnostics) (all string) {
	for _, d := range diags {
		all += d.Summary
	}
	return all
}

func TestMalformedStateIsRefusedWithoutQuotingIt(t *testing.T) {
	for _, text := range []string{
		``, `[]`, `{"id": 1}`, `{"input": "hunter2"}`, `{"input": {"value": "hunter2"}}`, `{"output": {"value": "hunter2", "type": "number"}}`,
		`{"input": {"value": [{"value": 1, "type": "number"}, {"value": "hunter2", "type": "string"}], "type": ["list", "dynamic"]}}`,
	} {
		got, diags := p.Upgrade(t.Context(), dataType, client.Stored{JSON: []byte(text)})
		if summary(diags) != "Invalid resource state" || !got.Value.IsNull() || strings.Contains(diags[0].Detail, "hunter2") {
			t.Errorf("%s gives %#v, %v", text, got.Value, diags)
		}
	}
}

func TestImportAndMoveNeedNoChange(t *testing.T) {
	settled := func(o client.Object, triggers cty.Value) bool {
		return dataOf(o.Value).id.AsString() == "7" && outcome(o, plan(t, o, configured(unset, triggers))) == "no-op true true"
	}
	if imported, diags := p.Import(t.Context(), dataType, "7"); diags != nil || !settled(imported[0].Object, unset) {
		t.Errorf("imported %#v: %v", imported, diags)
	}
	const null = "registry.opentofu.org/hashicorp/null"
	move := func(provider, typeName, text string) (client.Object, client.Diagnostics) {
		return p.Move(t.Context(), dataType, client.MoveSource{Provider: provider, TypeName: typeName, Stored: client.Stored{JSON: []byte(text)}})
	}
	for text, triggers := range map[string]cty.Value{`null`: unset, `{}`: cty.EmptyObjectVal, `{"a": "1"}`: cty.ObjectVal(map[string]cty.Value{"a": cty.StringVal("1")})} {
		if moved, diags := move(null, "null_resource", `{"id": "7", "triggers": `+text+`}`); diags != nil || !settled(moved, triggers) {
			t.Errorf("triggers %s moved to %#v: %v", text, moved.Value, diags)
		}
	}
	for want, from := range map[string][3]string{
		"Unsupported source provider for move operation":      {"registry.opentofu.org/hashicorp/random", "null_resource", `{}`},
		"Unsupported source resource type for move operation": {null, "other", `{}`},
		"Invalid resource state":                              {null, "null_resource", `null`},
	} {
		if _, diags := move(from[0], from[1], from[2]); summary(diags) != want {
			t.Errorf("%v gives %v", from, diags)
		}
	}
}

func TestComputedAttributesCannotBeSet(t *testing.T) {
	for source, want := range map[string]string{`{input = 1}`: "", `{id = "x"}`: `"id" attribute is read-only`, `{output = unknown}`: `"output" attribute is read-only`} {
		if got := summary(p.ValidateResource(t.Context(), dataType, st.Value(dataSchema.Object, source))); got != want {
			t.Errorf("%s gives %q", source, got)
		}
	}
}

func TestSchemaAndFunctions(t *testing.T) {
	started, _ := Factory(".")(t.Context(), client.StartOptions{})
	s, _ := started.Schema(t.Context())
	if s.Resource(s.ResourceNames()[0]) == nil || s.DataSource(s.DataSourceNames()[0]) == nil || s.Resource(remoteStateType) != nil || s.DataSource(dataType) != nil {
		t.Error("the schema's names and types disagree")
	}
	if names := strings.Join(s.FunctionNames(), " "); names != "decode_tfvars encode_expr encode_tfvars" {
		t.Fatal(names)
	}
	encode, _ := started.Function(t.Context(), "encode_expr")
	call, _ := hclsyntax.ParseExpression([]byte("encode(true)"), "", hcl.InitialPos)
	if got, err := call.Value(&hcl.EvalContext{Functions: map[string]function.Function{"encode": encode}}); err != nil || got.AsString() != "true" {
		t.Errorf("%#v, %v", got, err)
	}
}

// BenchmarkUnchangedInstance is the work that the provider and the contract do for a no-op.
func BenchmarkUnchangedInstance(b *testing.B) {
	config := configured(cty.StringVal("x"), unset)
	text := stored(b, apply(b, noData, config).Value)
	for b.Loop() {
		prior, _ := p.Upgrade(b.Context(), dataType, client.Stored{JSON: text})
		if !contract.Same(plan(b, prior, config).Value, prior.Value) {
			b.Fatal("changed")
		}
	}
}
