package jsonout_test

import (
	"bytes"
	"encoding/json"
	"io"
	"regexp"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/jsonout"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/testsupport/rendertest"
)

func TestDocuments(t *testing.T) {
	stored := state.New()
	stored.Outputs["a"] = state.Output{Value: cty.SetVal([]cty.Value{cty.True}), Sensitive: true}
	deep := rendertest.Address("a", addr.IntKey(0))
	deep.Module = addr.Root.Child("outer", addr.StringKey("a.b")).Child("inner", addr.NoKey)
	stored.Objects[deep] = &state.Object{Provider: rendertest.Provider, Attributes: []byte(`{"id":"x"}`), Identity: []byte(`{"id":"x"}`), Tainted: true}
	stored.Checks = []state.Check{{Kind: "output", Block: "module.outer.output.o", Status: state.Fail, Instances: []state.CheckInstance{
		{Address: `module.outer["a.b"].output.o`, Status: state.Fail, Failures: []string{"No."}},
	}}}
	at := &hcl.Range{Filename: "main.tf", Start: hcl.InitialPos, End: hcl.InitialPos}
	diags := hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Bad", Subject: at}, {Severity: hcl.DiagWarning, Summary: "Odd"}}
	files := map[string]*hcl.File{"main.tf": {Bytes: []byte("a = 1\r\n")}}
	for name, document := range map[string]struct {
		write func(io.Writer) error
		into  any
	}{
		"plan":     {func(w io.Writer) error { return jsonout.Plan(w, rendertest.Plan(), nil, rendertest.Schemas) }, new(tfjson.Plan)},
		"state":    {func(w io.Writer) error { return jsonout.State(w, stored, rendertest.Schemas) }, new(tfjson.State)},
		"validate": {func(w io.Writer) error { return jsonout.Validation(w, diags, files) }, new(tfjson.ValidateOutput)},
	} {
		var out, indented bytes.Buffer
		if err := document.write(&out); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(out.Bytes(), document.into); err != nil {
			t.Errorf("terraform-json refuses the %s: %v", name, err)
		}
		_ = json.Indent(&indented, out.Bytes(), "", " ")
		rendertest.Golden(t, name+".json", indented.String())
	}
}

func TestLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		log, p, at := jsonout.NewLog(&out, "1.2.3"), rendertest.Plan(), rendertest.Address("a", addr.NoKey)
		if err := log.Plan(p, rendertest.Schemas); err != nil {
			t.Fatal(err)
		}
		log.Event(plan.Event{Addr: at, Action: plan.Create})
		time.Sleep(11 * time.Second)
		log.Event(plan.Event{Addr: at, Action: plan.Create, Status: plan.Finished, Elapsed: 11 * time.Second})
		log.Applied(p, map[string]state.Output{"token": {Value: cty.StringVal("hunter2"), Sensitive: true}}, false)
		if err := log.Close(); err != nil {
			t.Fatal(err)
		}
		rendertest.Golden(t, "log.jsonl", regexp.MustCompile(`"@timestamp":"[^"]+",`).ReplaceAllString(out.String(), ""))
	})
}

func BenchmarkPlan(b *testing.B) {
	rendertest.Sizes(b, func(p *plan.Plan) error { return jsonout.Plan(io.Discard, p, nil, rendertest.Schemas) })
}
