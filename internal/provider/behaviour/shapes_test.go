package behaviour

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

type header struct {
	Type string `tf:"Content-Type"`
	Size *int
}

type wrapped struct {
	ID      string    `tf:",computed"`
	Main    route     `tf:",block,list,required"`
	Spare   *route    `tf:",block,set"`
	Allow   *struct{} `tf:",block,list"`
	Headers []header  `tf:",optional,object,unordered"`
	Seen    []header  `tf:",computed,object"`
}

func TestCLIListOfAtMostOneBlockAndObjectTypes(t *testing.T) {
	each(t, func(s *plumb.Schema, m *wrapped) { plumb.String(s, &m.Main.Host).MinLength(1) }, func(t *testing.T, w *workspace, api *fake[wrapped]) {
		api.store = func(m *wrapped) {
			if m.Main.ID, m.Seen = "m", []header{{Type: "seen"}}; m.Spare != nil {
				m.Spare.ID = "s"
			}
		}
		w.Converge(thing("main { host = \"a\" }\nallow {}\n" + `headers = [{ Content-Type = <<"text">>, size = null }]`))
		w.State().Get(it).Has("main", `[{"host": "a", "id": "m", "weight": 1}]`).Has("spare", "[]").Has("allow", "[{}]").Has("seen", `[{"Content-Type": "seen", "size": null}]`)
		step(t, w, thing("main { host = \"b\" }\ndynamic \"spare\" {\n for_each = <<[1]>>\n content { host = \"c\" }\n}")).Does("update").Has("spare", `"?"`).Has("allow", "[]")
		w.State().Get(it).Has("spare.0.id", `"s"`)
		w.Write(thing("main {\n host = \"\"\n}")).Validate().Fails("main.host: must have at least 1", `3: host = ""`)
		w.Write(thing("main { host = \"a\" }\nmain { host = \"b\" }")).Validate().Fails("Too many main blocks")
	})
}

func TestShapesReachTheSchema(t *testing.T) {
	block := schemaOf[wrapped](t).Block
	equal(t, "that headers has a type", block.Attributes[0].NestedType == nil && block.Attributes[0].Type != nil, true)
	type limits struct {
		Nesting  tfprotov6.SchemaNestedBlockNestingMode
		Min, Max int64
	}
	type counted struct {
		Routes []route `tf:",block"`
	}
	var served []limits
	for _, b := range append(block.BlockTypes, schemaOf[counted](t, plumb.Describe(func(s *plumb.Schema, m *counted) { plumb.List(s, &m.Routes).Length(2, 6) })).Block.BlockTypes...) {
		served = append(served, limits{b.Nesting, b.MinItems, b.MaxItems})
	}
	const list, set = tfprotov6.SchemaNestedBlockNestingModeList, tfprotov6.SchemaNestedBlockNestingModeSet
	equal(t, "the blocks", served, []limits{{list, 0, 1}, {list, 1, 1}, {set, 0, 1}, {list, 2, 6}})
	rigOf(t, &fake[wrapped]{}).upgrade(0, `{"main": [{}, {}]}`).failsAt("main", "at most one such block")
}

type laxRule struct {
	Match string
	Drop  bool  `tf:",optional"`
	Ports []int `tf:",optional"`
	Limit *float64
}

type lax struct {
	ID     string    `tf:",computed"`
	Set    []laxRule `tf:",block,set"`
	List   []laxRule `tf:",optional"`
	Sealed bool      `tf:",optional,replace"`
}

func TestCLIStoredZerosSurviveUnknowns(t *testing.T) {
	each(t, func(s *plumb.Schema, _ *lax) { s.ZeroIsNull() }, func(t *testing.T, w *workspace, api *fake[lax]) {
		const body = "set {\n match = %s\n %s\n}\nlist = [{ match = %[1]s, %[2]s }, { match = \"b\" }]\n%[3]s"
		w.Converge(thing(body, `"a"`, "drop = false", "sealed = false"))
		w.Write(thing(body, `"a"`, "", "")).Settled()
		w.Converge(thing(body, `<<"a">>`, "", ""))
		api.wrote(t, "create")
		w.Converge(thing(body, `<<"c">>`, "limit = <<0>>", ""))
		w.Converge(thing(body, `"c"`, "ports = [1]", ""))
		w.Converge(thing(body, `"c"`, "", ""))
		api.wrote(t, "update", "update", "update")
		w.State().Get(it).Has("list.0.ports", "[]").Has("sealed", "false")
	})
}

type disk struct {
	ID           string `tf:",computed"`
	ForceDestroy bool   `tf:",local"`
}

func (d *disk) Describe(s *plumb.Schema) { plumb.Bool(s, &d.ForceDestroy).Default(true) }

func TestCLILocalSettingNeverReachesTheAPI(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		var forced journal
		api := &fake[disk]{store: func(d *disk) { d.ForceDestroy = false }}
		api.delete = func(_ ctx, have disk) error { forced.add("%t", have.ForceDestroy); return nil }
		api.post(disk{})
		w.Serve(address, provider(plumb.Resource(typeName, always[plumb.ResourceHandler[disk]](api))).Server)
		w.Converge(thing("") + "\nimport {\n to = test_thing.it\n id = \"1\"\n}").Says("1 imported, 0 added, 0 changed")
		w.Write(thing("force_destroy = false")).Apply().Says("0 added, 1 changed, 0 destroyed")
		w.Write(thing("")).Apply().Says("0 added, 1 changed, 0 destroyed")
		w.Destroy()
		api.wrote(t, "delete")
		equal(t, "what Delete saw", forced.take(), []string{"true"})
	})
}

type generated struct {
	ID       string `tf:",computed"`
	Name     string
	Note     string  `tf:",optional"`
	Zone     *string `tf:",optional,computed"`
	Region   *string `tf:",optional,computed"`
	Size     *int    `tf:",optional,computed"`
	Low      int
	High     int
	Routes   []route `tf:",set"`
	Main     *route  `tf:",block,list"`
	Options  struct{ Level int }
	Password string         `tf:",optional,writeonly"`
	Timeouts plumb.Timeouts `tf:",block"`
}

func (g *generated) Describe(s *plumb.Schema) {
	s.ExactlyOneOf(plumb.String(s, g.Zone), plumb.String(s, g.Region))
	s.RequiredTogether(plumb.Int(s, &g.Low).Default(1), plumb.Int(s, &g.High).Default(9))
	plumb.Int(s, g.Size).AtLeast(1)
	plumb.Object(s, &g.Options).Tag(",optional")
	plumb.Int(s, &g.Options.Level).Default(3)
}

func TestCLIGeneratedConfigurationValidatesAndPlansClean(t *testing.T) {
	clitest.Only(t, onlyTerraform, func(t *testing.T, w *workspace) {
		api := &fake[generated]{}
		object := generated{Name: "${a} \"b\"", Zone: new("north-1"), Region: new("north"), Size: new(0), Low: 1, High: 5,
			Routes: []route{{"r1", "a", 1}, {"r2", "b", 2}}, Main: &route{"r3", "c", 1}}
		object.Options.Level = 3
		api.post(object)
		w.Serve(address, provider(api.resource()).Server)
		w.Write("provider \"test\" {}\nimport {\n to = test_thing.it\n id = \"1\"\n}").TryPlan("-generate-config-out=generated.tf").OK()
		w.Validate().OK()
		w.Apply().Says("1 imported, 0 added, 0 changed")
		text := strings.Join(strings.Fields(w.ReadFile("generated.tf")), " ")
		for part, wanted := range map[string]bool{`zone = "north-1"`: true, "low = 1": true, "weight = 2": true, `"north"`: false, "weight = 1": false, "level = 3": false, "r1": false} {
			if strings.Contains(text, part) != wanted {
				t.Errorf("holding %s should be %t: %s", part, wanted, text)
			}
		}
	})
}

func TestWrongShapesAreRefused(t *testing.T) {
	tagged := func(tag string) error {
		return declared(func(s *plumb.Schema, m *one[header]) {
			plumb.Attr(s, &m.F).Tag(tag)
			plumb.String(s, &m.F.Type).Tag("type,optional")
		})
	}
	refused(t, tagged(",list"), "one[", "add the block option")
	refused(t, tagged(",block,list"), "make the field a pointer, or tag it required")
	refused(t, tagged(",block,list,set"), "does not go with set")
	refused(t, tagged(",block,object"), "that is no block")
	refused(t, tagged(",local,replace"), "the API never sees a local setting")
	refused(t, declared(func(s *plumb.Schema, m *one[route]) { plumb.Attr(s, &m.F).Tag(",object") }), "F.ID: ", "remove the object option")
	refused(t, declared[one[disk]](), "F.ForceDestroy: ", "move the field to the top level")
}

func TestNilFunctionsAreRefused(t *testing.T) {
	for _, describe := range []func(*plumb.Schema, *named){
		nil,
		func(s *plumb.Schema, m *named) { plumb.String(s, &m.Name).Canonical(nil) },
		func(s *plumb.Schema, m *named) { plumb.String(s, &m.Name).Default("a").Check("", nil) },
		func(s *plumb.Schema, m *named) { plumb.String(s, &m.Name).Advise("", nil) },
		func(s *plumb.Schema, m *named) { plumb.String(s, &m.Name).RequiresReplaceIf("", nil) },
		func(s *plumb.Schema, m *named) { plumb.String(s, &m.Name).Modify(nil) },
		func(s *plumb.Schema, m *named) { plumb.String(s, &m.Name).ModifyFunc("", nil) },
		func(s *plumb.Schema, m *named) { plumb.GuardDestroy(s, m, "", nil) },
		func(s *plumb.Schema, m *named) { plumb.Check2(s, &m.Name, &m.Name, "", nil) },
		func(s *plumb.Schema, m *named) { plumb.Check3(s, &m.Name, &m.Name, &m.Name, "", nil) },
	} {
		refused(t, declared(describe), "was given nil; pass a function")
	}
	refused(t, provider(new(fake[named]).resource(plumb.Upgrade[route, named](0, nil))).Validate(), "plumb.Upgrade(0, ...) was given nil")
	refused(t, provider().With(plumb.ProviderBlockOf(nil)).Validate(), "was given nil")
}
