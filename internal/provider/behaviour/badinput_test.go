package behaviour

import (
	"fmt"
	"log/slog"
	"math"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb"
)

type picky struct {
	ID     string `tf:",computed"`
	Byte   *uint8
	Whole  *int
	Small  *float32
	When   *time.Time
	Wait   *time.Duration
	Prefix *netip.Prefix
	Level  *slog.Level
	Bytes  []byte             `tf:",optional"`
	Deep   []struct{ N int8 } `tf:",optional"`
	ByAddr map[netip.Addr]int `tf:",optional"`
	Keyed  []struct {
		Name string `tf:",key"`
	} `tf:",optional"`
	Routes []route `tf:",optional,set"`
}

func TestWrongValuesAreRefusedWithTheirPath(t *testing.T) {
	r := rigOf(t, &fake[picky]{})
	for _, c := range []struct{ configuration, path, cause string }{
		{`{"byte": 300}`, "byte", "from 0 to 255, but is 300"},
		{`{"byte": -1}`, "byte", "from 0 to 255"},
		{`{"whole": 1.5}`, "whole", "must be a whole number"},
		{`{"whole": 1e30}`, "whole", "must be a whole number"},
		{`{"small": 1e39}`, "small", "fits a 32-bit float"},
		{`{"small": 1e-60}`, "small", "fits a 32-bit float"},
		{`{"when": "yesterday"}`, "when", "RFC 3339"},
		{`{"wait": "5"}`, "wait", "a duration"},
		{`{"prefix": "10.0.0.0"}`, "prefix", "must be an IP range"},
		{`{"level": "loud"}`, "level", "not a valid Level"},
		{`{"bytes": "*"}`, "bytes", "base64"},
		{`{"deep": [{"n": 1}, {"n": 128}]}`, "deep[1].n", "from -128 to 127"},
		{`{"deep": [null]}`, "deep[0]", "must not be null"},
		{`{"deep": [{}]}`, "deep[0].n", "is required"},
		{`{"by_addr": {"nowhere": 1}}`, `by_addr["nowhere"]`, "must be an IP address"},
		{`{"by_addr": {"::1": 1, "0::1": 2}}`, `by_addr["::1"]`, "another spelling"},
		{`{"keyed": [{"name": "a"}, {"name": "b"}, {"name": "a"}]}`, "keyed[2]", "same key as keyed[0]"},
		{`{"routes": [{"host": "a"}, {"host": "a", "weight": 1}]}`, "routes", "mean the same"},
		{`{"id": "mine"}`, "id", "cannot be configured"},
		{`{"whole": "many"}`, "whole", "does not fit the schema"},
	} {
		r.validate(inJSON("%s", c.configuration)).failsAt(c.path, c.cause)
	}
}

func TestWrongValueThatSkippedValidationNeverReachesTheHandler(t *testing.T) {
	api := &fake[picky]{}
	r := rigOf(t, api)
	r.create(inJSON(`{"byte": 300}`)).failsAt("byte").holds("null")
	api.wrote(t)
}

func TestProblemsAreCapped(t *testing.T) {
	o := rigOf(t, &fake[picky]{}).validate(inJSON(`{"deep": [%snull]}`, strings.Repeat("null,", 999))).fails("950 more are not shown")
	equal(t, "the number of diagnostics", len(o.diagnostics), 51)
}

func TestMalformedMessagesKeepTheState(t *testing.T) {
	api := &fake[named]{}
	r := rigOf(t, api)
	good := inJSON(`{"name": "b"}`)
	made := r.create(inJSON(`{"name": "a"}`)).ok()
	whole := made.object.MsgPack
	for _, data := range [][]byte{whole[:len(whole)-1], append(whole[:len(whole):len(whole)], 0), {0xc1}, {0xdf, 0xff, 0xff, 0xff, 0xff}, {0x80}} {
		bad := r.outcome(&wire{MsgPack: data}, nil, nil)
		r.validate(bad.object).fails("the configuration does not fit the schema")
		made.plan(bad.object).fails("the configuration does not fit")
		bad.plan(good).fails("the stored state does not fit")
		made.apply(good, bad).fails("the plan does not fit").holds(`"name":"a"`)
		made.apply(bad.object, made.plan(good)).fails("the configuration does not fit").holds(`"name":"a"`)
		equal(t, "the state after a failed read", bad.read().fails("does not fit").object, bad.object)
		equal(t, "the state after a failed delete", bad.destroy().fails("does not fit").object, bad.object)
	}

	unknown := &wire{MsgPack: must(ctymsgpack.Marshal(cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal("1"), "name": cty.UnknownVal(cty.String)}), r.typ))}
	r.outcome(unknown, nil, nil).read().failsAt("name", "holds an unknown value")
	made.change(unknown).failsAt("name", "still unknown at apply").holds(`"name":"a"`)
	made.apply(good, made.plan(unknown)).failsAt("name", "still unknown at apply").holds(`"name":"a"`)
	r.outcome(made.object, []byte("not JSON"), nil).read().fails("the private state is not a JSON object").holds(`"id":"1"`)
	api.wrote(t, "create")

	resp := must(r.server.ReadResource(r.ctx, &tfprotov6.ReadResourceRequest{TypeName: "test_other", CurrentState: made.object}))
	r.outcome(resp.NewState, nil, resp.Diagnostics).fails(`no type "test_other"`).holds(`"id":"1"`)
}

func TestMalformedStoredState(t *testing.T) {
	r := rigOf(t, &fake[picky]{})
	r.upgrade(0, `{"id": "1", "deep": [{"n": true}]}`).failsAt("deep[0].n", "Restore it from a backup")
	r.upgrade(0, `{"id": "1", "deep": {}}`).failsAt("deep")
	r.upgrade(0, `{"id": `).fails("JSON")
	r.upgrade(0, `null`).fails("forget the object")
	r.upgrade(0, ``).fails("it is empty")
	r.upgrade(1, `{}`).fails("schema version 1", "newer provider")
	r.upgrade(0, `{"id": "1", "removed": [1]}`).ok().holds(`"id":"1"`, `"byte":null`)
	r.upgrade(0, `{"id": "1", "byte": 300}`).ok().read().failsAt("byte", "the stored state does not fit").holds(`"id":"1"`)
}

func TestAnswerThatTerraformCannotHoldKeepsTheObject(t *testing.T) {
	type model struct {
		ID     string        `tf:",computed"`
		Ratio  float64       `tf:",computed"`
		Text   []string      `tf:",computed"`
		Routes []*route      `tf:",computed"`
		Any    plumb.Dynamic `tf:",computed"`
	}
	nest := func(depth int) (deep any) {
		for range depth {
			deep = []any{deep}
		}
		return deep
	}
	for i, c := range []struct {
		path  string
		spoil func(*model)
	}{
		{"ratio", func(m *model) { m.Ratio = math.NaN() }},
		{"text[1]", func(m *model) { m.Text = []string{"a", "\xff"} }},
		{"routes[0]", func(m *model) { m.Routes = []*route{nil} }},
		{"any", func(m *model) { m.Any = make(chan int) }},
		{"any", func(m *model) { m.Any = nest(199) }},
		{"any", func(m *model) { m.Any = nest(1000) }},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			made := rigOf(t, &fake[model]{store: c.spoil}).create(inJSON("{}")).failsAt(c.path, "Terraform cannot hold").holds(`"id":"1"`)
			made.read().fails(c.path).holds(`"id":"1"`)
			made.destroy().ok()
		})
	}
}

func TestIdentifierIsNeverLost(t *testing.T) {
	api := &fake[named]{}
	r := rigOf(t, api)
	made := r.create(inJSON(`{"name": "a"}`)).ok()
	api.read = func(ctx, named) (named, error) { return named{Name: "read"}, nil }
	api.update = func(_ ctx, _, want named) (named, error) { return named{Name: want.Name}, nil }
	made.read().ok().holds(`"id":"1"`).change(inJSON(`{"name": "b"}`)).ok().holds(`"id":"1"`)

	api.create = func(_ ctx, want named) (named, error) { return want, nil }
	r.create(inJSON(`{"name": "a"}`)).failsAt("id", "returned no identifier")
}

func TestFailuresKeepThePriorState(t *testing.T) {
	for name, fail := range map[string]func() error{"error": func() error { return errRefused }, "panic": func() error { panic(errRefused) }} {
		t.Run(name, func(t *testing.T) {
			api := &fake[named]{}
			made := rigOf(t, api).create(inJSON(`{"name": "a"}`)).ok()
			api.read = func(ctx, named) (named, error) { return named{}, fail() }
			api.update = func(_ ctx, _, want named) (named, error) { return want, fail() }
			api.delete = func(ctx, named) error { return fail() }
			for _, o := range []outcome{made.read(), made.change(inJSON(`{"name": "b"}`)), made.destroy()} {
				o.fails(errRefused.Error()).holds(`{"id":"1","name":"a"}`)
			}
		})
	}
}

type statusError struct{ status int }

func (e *statusError) Error() string { return fmt.Sprint("status ", e.status) }

func TestErrorThatPanicsWhenPrintedKeepsTheObject(t *testing.T) {
	var typedNil *statusError
	api := &fake[named]{}
	api.create = func(_ ctx, want named) (named, error) { return api.post(want), plumb.Partial(typedNil) }
	api.update = func(_ ctx, _, want named) (named, error) { return want, typedNil }
	made := rigOf(t, api).create(inJSON(`{"name": "a"}`))
	for _, o := range []outcome{made, made.change(inJSON(`{"name": "b"}`))} {
		o.fails("The provider panicked", "(*statusError).Error").holds(`{"id":"1","name":"a"}`)
	}
}

// explosive is a type whose methods panic on the text "boom".
type explosive struct{ text string }

func explode[T comparable](v, fuse T) T {
	if v == fuse {
		panic("exploded")
	}
	return v
}

func (e explosive) MarshalText() ([]byte, error) { return []byte(explode(e.text, "late boom")), nil }
func (e *explosive) UnmarshalText(text []byte) error {
	e.text = explode(string(text), "boom")
	return nil
}

func TestPanicsInTheAuthorsCodeHaveAPath(t *testing.T) {
	type element struct {
		Checked, Modified, Canonical, Replacing string `tf:",optional"`
		Text                                    *explosive
		Key                                     int `tf:",key"`
	}
	type model struct {
		ID   string `tf:",computed"`
		List []element
	}
	api := &fake[model]{}
	r := rigOf(t, api, plumb.Describe(func(s *plumb.Schema, m *model) {
		e := plumb.Each(s, &m.List)
		plumb.String(s, &e.Checked).Advise("", func(v string) error { explode(v, "boom"); return nil })
		plumb.String(s, &e.Modified).ModifyFunc("", func(_ ctx, p *plumb.Plan[string]) error { explode(p.Planned().String(), `"boom"`); return nil })
		plumb.String(s, &e.Canonical).Canonical(func(v string) string { return explode(v, "boom") })
		plumb.String(s, &e.Replacing).RequiresReplaceIf("", func(_, v string) bool { return explode(v, "boom") == "" })
	}), plumb.Upgrade(0, func(ctx, model) (model, error) { panic("exploded") }))
	with := func(field, text string) *wire { return inJSON(`{"list": [{"key": 1, %q: %q}]}`, field, text) }
	const panicked = "The provider panicked"

	r.validate(with("checked", "boom")).failsAt("list[0].checked", panicked, "badinput_test.go")
	r.validate(with("text", "boom")).failsAt("list[0].text", panicked)
	made := r.create(with("canonical", "a")).ok()
	made.plan(with("modified", "boom")).failsAt("list[0].modified", panicked)
	made.plan(with("canonical", "boom")).failsAt("list[*].canonical", panicked)
	made.plan(with("replacing", "boom")).failsAt("list[0].replacing", panicked)
	r.upgrade(0, "{}").fails(panicked)

	api.store = func(m *model) { m.List[0].Canonical = "boom" }
	r.create(with("canonical", "a")).failsAt("list[*].canonical", panicked).holds(`"id":"2"`)
	api.store = func(m *model) { m.List[0].Text = &explosive{"late boom"} }
	r.create(with("text", "a")).failsAt("list[0].text", panicked).holds(`"id":"3"`)
}

func TestWrongUseOfTheContextFunctionsIsReported(t *testing.T) {
	for want, misuse := range map[string]func(ctx, *named){
		"does not point to an attribute":       func(c ctx, want *named) { plumb.Changed(c, want, new(string)) },
		"it was given nil":                     func(c ctx, want *named) { plumb.Configured(c, (*named)(nil), &want.Name) },
		"the handler's model is":               func(c ctx, want *named) { plumb.Checkpoint(c, want) },
		"the provider's client is a struct {}": func(c ctx, _ *named) { plumb.Client[int](c) },
		"starts with a full stop":              func(c ctx, _ *named) { plumb.PrivateKey[int](".mine").Set(c, 1) },
		"does not fit the Go type string": func(c ctx, _ *named) {
			plumb.PrivateKey[int]("key").Set(c, 1)
			plumb.PrivateKey[string]("key").Get(c)
		},
		"Wrong use of plumb.Checkpoint": func(c ctx, _ *named) { plumb.Checkpoint[any](c, nil) },
	} {
		api := &fake[named]{}
		api.create = func(c ctx, want named) (named, error) { misuse(c, &want); return api.post(want), nil }
		rigOf(t, api).create(inJSON(`{"name": "a"}`)).fails(want).holds(`"id":"1"`)
	}
}

func TestWrongUseOfAPlanIsReported(t *testing.T) {
	type model struct {
		ID     string `tf:",computed"`
		Name   string
		Note   string `tf:",optional"`
		Key    string `tf:",optional,writeonly"`
		Routes []route
	}
	for want, misuse := range map[string]func(*plumb.Plan[model]){
		`found no attribute "title"`:          func(p *plumb.Plan[model]) { plumb.Named[string](p, "title").Set("x") },
		"name as a int, and it is a string":   func(p *plumb.Plan[model]) { plumb.Named[int](p, "name").RequireReplace() },
		"found no behaviour.route":            func(p *plumb.Plan[model]) { plumb.Field(p, func(r *route) *int { return &r.Weight }) },
		"does not return the address":         func(p *plumb.Plan[model]) { plumb.Field(p, func(*model) *int { return new(int) }) },
		"neither configured nor computed":     func(p *plumb.Plan[model]) { plumb.Named[string](p, "note").Set("x") },
		"which must stay null":                func(p *plumb.Plan[model]) { plumb.Named[string](p, "key").SetUnknown() },
		"where the configuration has":         func(p *plumb.Plan[model]) { plumb.Named[[]route](p, "routes").Set(nil) },
		"Set needs the Go type of model.Name": func(p *plumb.Plan[model]) { plumb.Named[plumb.Dynamic](p, "name").Set(1) },
		"it planned null where":               func(p *plumb.Plan[model]) { p.SetNull() },
		"routes[0].host: the modifier": func(p *plumb.Plan[model]) {
			plumb.Named[string](plumb.Elements(plumb.Named[[]route](p, "routes"))[0], "host").SetUnknown()
		},
	} {
		rigOf(t, &fake[model]{}, plumb.Describe(func(s *plumb.Schema, m *model) {
			plumb.Object(s, m).ModifyFunc("misbehaves", func(_ ctx, p *plumb.Plan[model]) error { misuse(p); return nil })
		})).stored("null").plan(inJSON(`{"name": "a", "routes": [{"host": "h"}]}`)).fails(want, `"misbehaves"`)
	}
}
