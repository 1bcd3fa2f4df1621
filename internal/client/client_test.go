package client

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"google.golang.org/protobuf/reflect/protoreflect"
)

func eachTransport(t *testing.T, test func(*testing.T, Provider)) {
	t.Run("in process", func(t *testing.T) { test(t, start(t, fake{}.factory())) })
	t.Run("binary", func(t *testing.T) { test(t, start(t, self("6", BinaryOptions{}))) })
}

func same(t *testing.T, got, expected Object) {
	t.Helper()
	if !got.Value.RawEquals(expected.Value) || string(got.Private) != string(expected.Private) || !reflect.DeepEqual(got.Identity, expected.Identity) {
		t.Fatalf("got %#v %q %s, want %#v %q %s", got.Value, got.Private, got.Identity.JSON, expected.Value, expected.Private, expected.Identity.JSON)
	}
}

func id(json string) Identity { return Identity{Version: 2, JSON: []byte(`{"id":"` + json + `"}`)} }

func create(t *testing.T, p Provider) Object {
	t.Helper()
	planned, diags := p.Plan(t.Context(), thingType, PlanRequest{Prior: Object{Value: noThing}, Config: thing("a"), Proposed: thing("a")})
	clean(t, diags)
	if !reflect.DeepEqual(planned.RequiresReplace, []cty.Path{cty.GetAttrPath("name")}) || planned.Legacy {
		t.Errorf("planned %+v", planned)
	}
	applied, diags := p.Apply(t.Context(), thingType, ApplyRequest{Prior: noThing, Config: thing("a"), Planned: planned.Object})
	clean(t, diags)
	return applied.Object
}

func TestLifecycle(t *testing.T) {
	eachTransport(t, func(t *testing.T, p Provider) {
		ctx := t.Context()
		clean(t, p.ValidateConfig(ctx, cty.EmptyObjectVal))
		want(t, p.Configure(ctx, cty.EmptyObjectVal), "1.15.5 deferral=false")
		d := wanted(t, p.ValidateResource(ctx, thingType, thing("a")), "write-only=true")
		if !d.Warning || !d.Path.Equals(cty.GetAttrPath("name").IndexInt(0).IndexString("")) {
			t.Errorf("got %#v", d)
		}

		created := create(t, p)
		same(t, created, Object{thing("a"), []byte("+plan+apply"), id(`\u003c1\u003e`)})
		read, diags := p.Read(ctx, thingType, ReadRequest{Prior: created})
		clean(t, diags)
		same(t, read, created)

		failed, diags := p.Apply(ctx, thingType, ApplyRequest{Planned: Object{Value: thing("half")}})
		want(t, diags, "no planned identity")
		same(t, failed.Object, Object{thing("half"), []byte("+apply"), created.Identity})

		stubs, diags := p.Import(ctx, thingType, "b")
		clean(t, diags)
		same(t, stubs[0].Object, Object{thing("b"), []byte("imported"), id("1")})

		moved, diags := p.Move(ctx, thingType, MoveSource{"a/b/c", "c_old", Stored{Version: 3, JSON: []byte("{}"), Private: []byte("p"), Identity: id("m")}})
		clean(t, diags)
		same(t, moved, Object{thing("a/b/c c_old 3 {}"), []byte("p"), id("m")})

		data, diags := p.ReadDataSource(ctx, thingType, DataSourceRequest{Config: thing("d")})
		want(t, diags, "meta=c0")
		same(t, Object{Value: data}, Object{Value: thing("d")})

		if got := len(importName(t, p, "big")); got != 8<<20 {
			t.Errorf("got %d bytes", got)
		}
	})
}

func TestUpgrade(t *testing.T) {
	p := start(t, fake{}.factory())
	state := []byte(`{"name":"a"}`)
	for _, c := range []struct {
		stored   Stored
		expected Identity
	}{
		{Stored{Flat: map[string]string{"name": "a"}}, Identity{}},
		{Stored{JSON: state, Identity: Identity{JSON: []byte("null")}}, Identity{}},
		{Stored{JSON: state, Identity: id("x"), Private: []byte("p")}, id("x")},
		{Stored{JSON: state, Identity: Identity{Version: 1, JSON: []byte("{}")}}, id("{}@1")},
	} {
		got, diags := p.Upgrade(t.Context(), thingType, c.stored)
		clean(t, diags)
		same(t, got, Object{thing("a"), c.stored.Private, c.expected})
	}
	got, diags := p.Upgrade(t.Context(), thingType, Stored{JSON: state, Identity: Identity{Version: 3, JSON: []byte("{}")}})
	want(t, diags, "newer provider version")
	same(t, got, Object{Value: noThing})
}

func TestProtocol5(t *testing.T) {
	for _, factory := range []Factory{InProcess5(func() tfprotov5.ProviderServer { return fake5{} }), self("5", BinaryOptions{})} {
		p, ctx := start(t, factory), t.Context()
		want(t, p.ValidateConfig(ctx, cty.EmptyObjectVal), "prepare")
		want(t, p.Configure(ctx, cty.EmptyObjectVal), "configure")
		want(t, p.ValidateResource(ctx, thingType, thing("")), "resource")
		want(t, p.ValidateDataSource(ctx, thingType, thing("")), "data")
		_, diags := p.Move(ctx, thingType, MoveSource{})
		want(t, diags, "Unsupported `moved` across resource types")
		if planned, diags := p.Plan(ctx, thingType, PlanRequest{}); !planned.Legacy {
			t.Errorf("the legacy flag is lost: %v", diags)
		}
		if s, _ := p.Schema(ctx); !s.Resource(thingType).Field("name").WriteOnly {
			t.Error("write-only is lost")
		}
		if err := p.Stop(ctx); err == nil || err.Error() != "will not stop" {
			t.Errorf("Stop gave %v", err)
		}
	}
}

func TestProtobufNames(t *testing.T) {
	for call, name5 := range map[rpc]string{
		getSchema: "GetSchema", validateConfig: "PrepareProviderConfig", validateResource: "ValidateResourceTypeConfig",
		validateDataSource: "ValidateDataSourceConfig", configure: "Configure", stopProvider: "Stop",
		getIdentitySchemas: "GetResourceIdentitySchemas", upgradeState: "UpgradeResourceState", upgradeIdentity: "UpgradeResourceIdentity",
		moveState: "MoveResourceState", readResource: "ReadResource", planChange: "PlanResourceChange", applyChange: "ApplyResourceChange",
		importState: "ImportResourceState", readDataSource: "ReadDataSource", callFunction: "CallFunction",
	} {
		m5, m6 := protocols[5]()[call], protocols[6]()[call]
		if m5.path != "/tfplugin5.Provider/"+name5 || m6.path != "/tfplugin6.Provider/"+string(call) {
			t.Fatalf("%s is at %q and %q", call, m5.path, m6.path)
		}
		sameFields(t, m6.request.Descriptor(), m5.request.Descriptor(), map[protoreflect.FullName]bool{})
		sameFields(t, m6.response.Descriptor(), m5.response.Descriptor(), map[protoreflect.FullName]bool{})
	}
}

// sameFields shows that code tested on protocol 6 finds its fields in protocol 5.
func sameFields(t *testing.T, six, five protoreflect.MessageDescriptor, seen map[protoreflect.FullName]bool) {
	if six == nil || seen[six.FullName()] {
		return
	}
	seen[six.FullName()] = true
	for i := range six.Fields().Len() {
		field := six.Fields().Get(i)
		switch twin := five.Fields().ByName(field.Name()); {
		case field.Name() == "nested_type" || field.Name() == "state_store_schemas":
		case twin == nil || twin.Kind() != field.Kind() || twin.Cardinality() != field.Cardinality():
			t.Errorf("protocol 5 has no %s", field.FullName())
		default:
			sameFields(t, field.Message(), twin.Message(), seen)
		}
	}
}

func TestFunction(t *testing.T) {
	p := start(t, fake{}.factory())
	if _, ok := p.Function(t.Context(), "absent"); ok {
		t.Error("found a function that is not there")
	}
	last, _ := p.Function(t.Context(), "last")
	list := cty.ListVal([]cty.Value{cty.StringVal("a")})
	for _, c := range [][3]cty.Value{
		{list, cty.True, cty.True},
		{list, thing("x").Mark("secret"), thing("x").Mark("secret")},
		{cty.ListVal([]cty.Value{cty.UnknownVal(cty.String)}), cty.True, cty.DynamicVal},
	} {
		if got, err := last.Call(c[:2]); err != nil || !got.RawEquals(c[2]) {
			t.Errorf("last(%#v) = %#v, %v", c[:2], got, err)
		}
	}
	_, err := last.Call([]cty.Value{list})
	if refusal, ok := errors.AsType[function.ArgError](err); !ok || refusal.Error() != "too few" {
		t.Errorf("got %#v", err)
	}
}

func TestBadAnswers(t *testing.T) {
	raw := func(packed string) v6.ReadResourceResponse {
		return v6.ReadResourceResponse{NewState: &v6.DynamicValue{MsgPack: []byte(packed)}}
	}
	const invalid = "Provider produced invalid object"
	for name, c := range map[string]struct {
		answer v6.ReadResourceResponse
		words  string
	}{
		"truncated":        {raw("\x81\xa4na"), invalid},
		"wrong type":       {raw("\x81\xa4name\x90"), invalid},
		"no attributes":    {raw("\x80"), invalid},
		"bad JSON":         {v6.ReadResourceResponse{NewState: &v6.DynamicValue{JSON: []byte("{")}}, invalid},
		"deferred":         {v6.ReadResourceResponse{NewState: pack(thing("")), Deferred: &v6.Deferred{}}, "Deferred"},
		"unknown identity": {v6.ReadResourceResponse{NewState: pack(thing("")), NewIdentity: identityOf(cty.UnknownVal(cty.String))}, "unknown values"},
		"wrong identity":   {v6.ReadResourceResponse{NewState: pack(thing("")), NewIdentity: identityOf(thing(""))}, invalidIdentity},
		"no severity":      {v6.ReadResourceResponse{NewState: pack(thing("")), Diagnostics: []*v6.Diagnostic{{Summary: "odd"}}}, "odd"},
	} {
		t.Run(name, func(t *testing.T) {
			got, diags := start(t, fake{read: &c.answer}.factory()).Read(t.Context(), thingType, ReadRequest{Prior: Object{Value: thing("a")}})
			if d := wanted(t, diags, c.words); d.Warning || d.Cause == Crashed {
				t.Errorf("got %+v", d)
			}
			same(t, got, Object{Value: noThing})
		})
	}
}

func TestSilentDeferralIsAnError(t *testing.T) {
	response := message{protocols[6]()[planChange].response.New()}
	response.fill(fields{"deferred": fields{}})
	x := &exchange{}
	x.hear(planChange, response, nil)
	want(t, x.diags, "did not allow deferrals")
}

func TestBadRequests(t *testing.T) {
	p := start(t, fake{}.factory())
	want(t, p.ValidateResource(t.Context(), "fake_other", thing("")), "Invalid resource type", "fake_other")
	want(t, p.ValidateResource(t.Context(), thingType, cty.True), "Invalid value for provider")
	_, diags := p.Read(t.Context(), thingType, ReadRequest{Prior: Object{Value: thing(""), Identity: Identity{JSON: []byte(`{"other":1}`)}}})
	want(t, diags, "Invalid resource identity")
}

func TestCrashes(t *testing.T) {
	eachTransport(t, func(t *testing.T, p Provider) {
		_, diags := p.Import(t.Context(), thingType, "error")
		if wanted(t, diags, "plain error").Cause == Crashed {
			t.Error("an error is not a crash")
		}
		_, diags = p.Import(t.Context(), thingType, "panic")
		if wanted(t, diags, "panic: boom", "fake_test.go").Cause != Crashed {
			t.Error("a panic is a crash")
		}
	})
	_, diags := start(t, fake{}.factory()).Import(t.Context(), thingType, "goexit")
	want(t, diags, "ended its goroutine")
	_, err := InProcess6(func() v6.ProviderServer { panic("bad start") })(t.Context(), StartOptions{})
	if err == nil || !strings.Contains(err.Error(), "panic: bad start") {
		t.Errorf("got %v", err)
	}
}

func TestCancelStopClose(t *testing.T) {
	eachTransport(t, func(t *testing.T, p Provider) {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, diags := p.Import(ctx, thingType, "hang")
		want(t, diags, "Request cancelled")

		answered := make(chan Diagnostics)
		go func() {
			_, diags := p.Import(t.Context(), thingType, "wait")
			answered <- diags
		}()
		for waiting := true; waiting; {
			if err := p.Stop(t.Context()); err != nil {
				t.Fatal(err)
			}
			select {
			case diags = <-answered:
				waiting = false
			case <-time.After(10 * time.Millisecond):
			}
		}
		clean(t, diags)

		if err := p.Close(); err != nil {
			t.Fatal(err)
		}
		want(t, p.ValidateConfig(t.Context(), cty.EmptyObjectVal), "closed")
	})
}

func BenchmarkRead(b *testing.B) {
	for name, factory := range map[string]Factory{"in-process": fake{}.factory(), "binary": self("6", BinaryOptions{})} {
		b.Run(name, func(b *testing.B) {
			p := start(b, factory)
			for b.Loop() {
				_, diags := p.Read(b.Context(), thingType, ReadRequest{Prior: Object{Value: thing("a")}})
				clean(b, diags)
			}
		})
	}
}
