package engine_test

import (
	"context"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

var identity = &schema.Resource{Object: schema.NewObject(schematest.Attr("id", cty.String, "r"), schematest.Attr("zone", cty.String, "o"))}

func (f *fake) ImportByIdentity(_ context.Context, typeName string, given cty.Value) ([]client.Imported, client.Diagnostics) {
	text, err := ctyjson.Marshal(given, identity.Type)
	if err != nil {
		f.t.Error(err)
	}
	stub := client.Object{Value: with(thing.Empty(), "id", given.GetAttr("id")), Identity: client.Identity{JSON: text}}
	return []client.Imported{{TypeName: typeName, Object: stub}}, nil
}

func importing(identity string) string {
	return block("") + "resource \"terraform_data\" \"later\" {}\nimport {\nto = test_thing.a\nidentity = " + identity + "\n}"
}

func TestImportByIdentity(t *testing.T) {
	const want = `{"id":"7","zone":null}`
	w := newWorld(t)
	if c := w.plan(importing("{ id = 7 }")).Changes[1]; string(c.ImportIdentity) != want {
		t.Errorf("%s is imported by %s", c.Addr, c.ImportIdentity)
	}
	w.apply(importing("{ id = 7 }"))
	w.apply(importing("{ id = 7 }"))
	w.called("validate; upgrade; read read#2 " + want + "; validate; plan read#3 " + want + "; --")

	for given, fault := range map[string]string{
		`{ zone = "z" }`:                   `"id" is required`,
		`"7"`:                              "does not fit",
		"null":                             "is null",
		"{ id = terraform_data.later.id }": "not known until apply",
	} {
		if got := describe(newWorld(t).try(importing(given))); !strings.HasPrefix(got, "Invalid import identity argument") || !strings.Contains(got, fault) {
			t.Errorf("%s: %s", given, got)
		}
	}
}

func TestPlanHasTheIdentitiesThatTheProviderGives(t *testing.T) {
	const found, planned = `{"id":"7","zone":"found"}`, `{"id":"7","zone":"planned"}`
	w := newWorld(t)
	w.onRead = func(o *client.Object) { o.Identity.JSON = []byte(found) }
	w.onPlan = func(_ client.PlanRequest, p *client.Planned) {
		p.Identity = client.Identity{Version: 3, JSON: []byte(planned)}
	}
	contains(t, w.shown(importing("{ id = 7 }")),
		`"importing":{"identity":`+found, `"before_identity":`+found, `"after_identity":`+planned, `"identity_schema_version":3,"identity":`+planned)
	contains(t, w.shown(block("")), `"after_identity":`+planned)
}

func TestImportInACalledModuleCreatesNoSecondObject(t *testing.T) {
	called := "module \"m\" { source = \"./m\" }\n-- m/main.tf --\n" + block("") + "import {\nto = test_thing.a\nid = \"7\"\n}\n"
	w := newWorld(t)
	contains(t, describe(w.try(called)), "would create module.m.test_thing.a")
	w.holds("")
	w.apply("import {\nto = module.m.test_thing.a\nid = \"7\"\n}\n" + called)
	w.apply(called)
}
