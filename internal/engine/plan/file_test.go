package plan

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/calls"
	"github.com/plumb-tf/plumb/internal/engine/state"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func differences(want, got Saved) string {
	return cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateComparable(addr.ModuleInstance{}), cmp.Comparer(func(a, b cty.Value) bool {
		return a.Type() == cty.NilType && b.Type() == cty.NilType || a.Type() != cty.NilType && b.Type() != cty.NilType && a.RawEquals(b)
	}), cmpopts.IgnoreUnexported(cty.GetAttrStep{}, cty.IndexStep{}))
}

// example sets every field of format 1.
func example() Saved {
	instance := must(addr.ParseInstance(`module.m["ключ"].x_y.z[0]`))
	provider := addr.ProviderConfig{Module: "module.m", Provider: addr.ImpliedProvider("x"), Alias: "west"}
	before := cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal("1"), "any": cty.NullVal(cty.DynamicPseudoType)})
	after := cty.ObjectVal(map[string]cty.Value{
		"id": cty.UnknownVal(cty.String).Refine().NotNull().StringPrefixFull("id-").NewValue(), "any": cty.SetVal([]cty.Value{cty.MustParseNumberVal("0.1")}),
	})
	paths := []cty.Path{cty.GetAttrPath("any").IndexInt(0), {}}
	change := &Change{
		Addr: addr.Object{Instance: instance, Deposed: "0badcafe"}, Previous: must(addr.ParseInstance(`data.x_y.old["k"]`)), Provider: provider,
		Diff: Diff{CreateThenDelete, before, after, paths[:1], paths}, Reason: ReplaceTainted, ReplacePaths: paths[:1], Private: []byte{0, 255}, ImportID: "i", FromImportID: paths[:1], ImportIdentity: []byte(`{"name":"i"}`),
		AfterIdentity: []byte(`{"name":"j"}`), IdentityVersion: 2,
	}
	prior := state.New()
	prior.Lineage, prior.Serial = "lineage", 7
	prior.Objects[instance.Current()] = &state.Object{Provider: provider, Attributes: []byte(`{"id":"1"}`)}
	return Saved{
		Files: map[string][]byte{"main.tf": []byte("\ufeff# é\r\n"), "m/main.tf": {}},
		Plan: &Plan{
			Mode: RefreshOnly, Time: time.Date(2020, 1, 2, 3, 4, 5, 6, time.UTC), Workspace: "prod", Errored: true, Prior: prior,
			Variables: map[string]cty.Value{"v": cty.ListValEmpty(cty.Bool)},
			Calls: calls.Record{
				Salt: []byte("salt"), Answers: []calls.Answer{{Call: calls.Digest{1}, Result: calls.Digest{2}}},
				Files: []calls.File{{Function: "file", Args: []string{"a"}, Result: calls.Digest{3}, Needed: true, Fixed: true, Sensitive: true}},
			},
			UpdatesMetadata: true, Withheld: []string{"token"}, FromImportIDs: []string{"i-1"},
			Targets: []addr.Target{must(addr.ParseTargetText(`module.m["a b"]`)), addr.TargetOf(instance)},
			Changes: []*Change{change}, Drift: []*Change{change},
			Outputs:  []*OutputChange{{"o", Diff{NoOp, before, before, paths[1:], paths[1:]}}},
			Checks:   []state.Check{{Kind: "check", Block: "check.c", Status: state.Fail, Instances: []state.CheckInstance{{Address: "check.c", Status: state.Fail, Failures: []string{"no"}}}}},
			Relevant: []Attribute{{instance, paths[0]}}, Moves: []Move{{change.Previous, instance}},
		},
	}
}

// Every later release must open this file. Add others; never change it.
func TestFormat1(t *testing.T) {
	want := example()
	// These are optional, and absent from the file.
	want.Plan.Withheld, want.Plan.Changes[0].AfterIdentity, want.Plan.Changes[0].IdentityVersion = nil, nil, 0
	want.Plan.Calls, want.Plan.UpdatesMetadata = calls.Record{}, false
	want.Plan.Changes[0].FromImportID, want.Plan.FromImportIDs = nil, nil
	if diff := differences(want, must(ReadFile("testdata/format-1.plan"))); diff != "" {
		t.Fatal(diff)
	}
}

func TestEveryFieldIsSaved(t *testing.T) {
	want := example()
	for _, part := range []any{*want.Plan, *want.Plan.Changes[0], want.Plan.Changes[0].Diff} {
		for field, value := range reflect.ValueOf(part).Fields() {
			if value.IsZero() {
				t.Errorf("the example leaves %s unset, so nothing shows that it is saved", field.Name)
			}
		}
	}
	path := filepath.Join(t.TempDir(), "my plan")
	if err := os.WriteFile(path, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := WriteFile(path, want); err != nil {
		t.Fatal(err)
	}
	if diff := differences(want, must(ReadFile(path))); diff != "" {
		t.Error(diff)
	}
	if mode := must(os.Stat(path)).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the mode is %s", mode)
	}
}

func genValue(t *rapid.T, depth int) cty.Value {
	kinds := 11
	if depth == 0 {
		kinds = 4
	}
	kind := rapid.IntRange(0, kinds).Draw(t, "kind")
	switch kind {
	case 0:
		return cty.StringVal(rapid.String().Draw(t, "string"))
	case 1:
		return cty.MustParseNumberVal(rapid.StringMatching(`-?[1-9][0-9]{0,30}(\.[0-9]{1,20})?`).Draw(t, "number"))
	case 2:
		return rapid.SampledFrom([]cty.Value{cty.True, cty.DynamicVal, cty.NullVal(cty.DynamicPseudoType), cty.PositiveInfinity, cty.EmptyObjectVal}).Draw(t, "constant")
	case 3:
		return cty.UnknownVal(cty.String).Refine().StringPrefixFull(rapid.StringMatching(`[a-z]{1,9}-`).Draw(t, "prefix")).NewValue()
	case 4:
		return cty.UnknownVal(cty.Number).Refine().NotNull().NumberRangeLowerBound(cty.NumberIntVal(rapid.Int64().Draw(t, "bound")), false).NewValue()
	}
	inner := genValue(t, depth-1)
	switch kind {
	case 5:
		return cty.ListVal([]cty.Value{inner, inner})
	case 6:
		return cty.SetVal([]cty.Value{inner})
	case 7:
		return cty.MapVal(map[string]cty.Value{rapid.String().Draw(t, "key"): inner})
	case 8:
		return cty.TupleVal([]cty.Value{inner, genValue(t, depth-1)})
	case 9:
		return cty.ObjectVal(map[string]cty.Value{"a": inner, "b": genValue(t, depth-1)})
	case 10:
		return cty.UnknownVal(cty.List(inner.Type())).Refine().CollectionLengthLowerBound(2).NewValue()
	}
	return cty.NullVal(inner.Type())
}

func TestValuesSurviveTheFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := example()
		want.Plan.Mode = Mode(rapid.IntRange(0, int(RefreshOnly)).Draw(t, "mode"))
		for range rapid.IntRange(1, 2*recentTypes).Draw(t, "changes") {
			c := *want.Plan.Changes[0]
			c.Action, c.Before, c.After = Action(rapid.IntRange(0, int(Forget)).Draw(t, "action")), genValue(t, 3), genValue(t, 3)
			c.Addr.Key, c.ReplacePaths = addr.StringKey(rapid.String().Draw(t, "key")), []cty.Path{cty.IndexPath(genValue(t, 1))}
			want.Plan.Changes = append(want.Plan.Changes, &c)
		}
		got, err := Decode(bytes.NewReader(must(Encode(want))))
		if err != nil {
			t.Fatal(err)
		}
		if diff := differences(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestOtherFilesAreRefused(t *testing.T) {
	whole := must(Encode(example()))
	cases := map[string]string{
		"":                       "not a saved plan",
		`{"version":4}`:          "not a saved plan",
		"PK\x03\x04\x14\x00":     "as Terraform and OpenTofu save their plans",
		"plumb plan 2\nwhatever": "format 2, and this Plumb reads format 1",
	}
	for length := len("plumb plan 1"); length < len(whole); length++ {
		cases[string(whole[:length])] = "damaged or cut short"
	}
	for content, want := range cases {
		if _, err := Decode(strings.NewReader(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q, %d bytes: got %v, want %s", content, len(content), err, want)
		}
	}
}

func TestDamageUnderAGoodChecksumNeverPanics(t *testing.T) {
	header, packed, _ := bytes.Cut(must(Encode(example())), []byte("\n"))
	plain := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed)))))
	refused := 0
	packer := gzip.NewWriter(nil)
	for i := range plain {
		damaged, file := bytes.Clone(plain), bytes.NewBufferString(string(header)+"\n")
		damaged[i] ^= 1
		packer.Reset(file)
		must(packer.Write(damaged))
		packer.Close()
		if _, err := Decode(file); err != nil {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no damage was refused")
	}
}

func TestApplicable(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Plan, *state.State)
		want   string
	}{
		"fresh":           {func(*Plan, *state.State) {}, ""},
		"errored":         {func(p *Plan, _ *state.State) { p.Errored = true }, "Cannot apply incomplete plan"},
		"other workspace": {func(p *Plan, _ *state.State) { p.Workspace = "test" }, "Saved plan does not match the given state"},
		"other lineage":   {func(_ *Plan, s *state.State) { s.Lineage = "x" }, "Saved plan does not match the given state"},
		"later serial":    {func(_ *Plan, s *state.State) { s.Serial++ }, "Saved plan is stale"},
		"first state":     {func(p *Plan, s *state.State) { p.Prior, s.Serial = state.New(), 0 }, "Saved plan is stale"},
	} {
		p := example().Plan
		p.Errored = false
		stored, got := p.Prior.Clone(), ""
		c.change(p, stored)
		for _, d := range p.Applicable("prod", stored) {
			got += d.Summary
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func large() Saved {
	saved := example()
	for i := range 20_000 {
		instance := saved.Plan.Changes[0].Addr.Instance
		instance.Key = addr.IntKey(i)
		after := cty.ObjectVal(map[string]cty.Value{"id": cty.UnknownVal(cty.String), "input": cty.StringVal(fmt.Sprint(i)), "output": cty.DynamicVal})
		saved.Plan.Changes = append(saved.Plan.Changes, &Change{
			Addr: instance.Current(), Previous: instance, Provider: addr.ProviderConfig{Provider: addr.Builtin},
			Diff: Diff{Action: Create, Before: cty.NullVal(after.Type()), After: after},
		})
	}
	return saved
}

func BenchmarkEncode20000(b *testing.B) {
	for saved := large(); b.Loop(); {
		b.ReportMetric(float64(len(must(Encode(saved)))), "file-bytes")
	}
}

func BenchmarkDecode20000(b *testing.B) {
	for data := must(Encode(large())); b.Loop(); {
		must(Decode(bytes.NewReader(data)))
	}
}
