package scaffold

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/scaffold/port"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/testsupport/clienttest"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
	"github.com/plumb-tf/plumb/internal/testsupport/schematest"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

var attr, nested, block = schematest.Attr, schematest.Nested, schematest.Block

const hostileText = "A \"quote\", `code`, \\ and %d {{.X}} [[.Y]] */\r\n\")\npanic(1) // naïve 名前 \ufeff\u2028."

func bounded(f *schema.Field, least, most int) *schema.Field {
	f.MinItems, f.MaxItems = least, most
	return f
}

func awkward() clienttest.Schema {
	text := attr("text", cty.String, "o")
	text.Docs = schema.Docs{Description: hostileText, Markdown: true, Deprecated: true, DeprecationMessage: hostileText}
	name := func() *schema.Field { return attr("name", cty.String, "r") }
	pair := cty.Object(map[string]cty.Type{"key": cty.String, "on": cty.Bool, "inner": cty.Set(cty.Object(map[string]cty.Type{"n": cty.Number}))})
	s := clienttest.Schema{
		Provider: []*schema.Field{attr("token", cty.String, "os"), bounded(block("auth", schema.List, name()), 0, 1)},
		Resources: clienttest.Types{
			"x_versioned": clienttest.Type(2, text),
			"x_fields": clienttest.Type(0, attr("describe", cty.Bool, "o"), attr("type", cty.Number, "oc"), attr("a_b", cty.String, "r"),
				attr("a__b", cty.String, "r"), attr("_1", cty.String, "c"), attr("set_", cty.String, "o"), attr("any", cty.DynamicPseudoType, "oc"),
				attr("deep", cty.Map(cty.Set(cty.List(cty.Set(cty.String)))), "o"), attr("secret", cty.Map(cty.String), "ow"),
				attr("headers", cty.Object(map[string]cty.Type{"Content-Type": cty.String, "2": cty.Bool}), "o"), attr("pair", pair, "o"), attr("pairs", cty.Set(pair), "r"), attr("outputs", cty.Map(cty.List(pair)), "cs"), attr("none", cty.List(cty.EmptyObject), "c")),
			"x_blocks": clienttest.Type(0, bounded(block("one", schema.Set, name()), 1, 1), bounded(block("rules", schema.List, name()), 2, 5),
				bounded(block("empty", schema.List), 0, 1), bounded(block("needed", schema.Single, name()), 1, 1), block("group", schema.Group, attr("n", cty.Number, "o")),
				block("by_name", schema.Map, name()), block("timeouts", schema.Single, attr("create", cty.String, "o"), attr("default", cty.String, "o")),
				nested("status", schema.Single, "c", nested("parts", schema.Set, "c", attr("key", cty.String, "cs")))),
		},
		Identities:   clienttest.Types{"x_fields": clienttest.Type(2, attr("type", cty.String, "r"), attr("key", cty.Number, "o"), attr("path", cty.List(cty.String), "o"))},
		Ephemerals:   clienttest.Types{"x_fields": clienttest.Type(0, name(), attr("token", cty.String, "cs"))},
		Lists:        clienttest.Types{"x_fields": clienttest.Type(0, attr("limit", cty.Number, "o"), block("filter", schema.List, name()))},
		Actions:      clienttest.Types{"x_fields": clienttest.Type(0, text, attr("key", cty.String, "ow"), block("timeouts", schema.Single, attr("invoke", cty.String, "o"))), "x_ping": clienttest.Type(0)},
		ProviderMeta: clienttest.Type(0, attr("module", cty.String, "o"), attr("agents", cty.List(cty.String), "o")),
		Functions: map[string]*client.Signature{
			"main":     {Return: cty.DynamicPseudoType, Summary: hostileText, Docs: text.Docs},
			"parseURL": {Return: cty.Bool},
			"parseurl": {Return: cty.EmptyTuple, Params: []function.Parameter{{Name: "all", Type: cty.List(cty.DynamicPseudoType), AllowNull: true}}},
			"fields": {Return: cty.Map(cty.Set(pair)), Variadic: &function.Parameter{Name: "Result", Type: cty.Set(cty.Bool), AllowNull: true}, Params: []function.Parameter{
				{Name: "type", Type: pair}, {Name: "string", Type: cty.String, AllowNull: true}, {Name: "string", Type: cty.List(cty.String), Description: hostileText},
				{Name: "err", Type: cty.ObjectWithOptionalAttrs(map[string]cty.Type{"a": cty.Bool, "b": cty.String}, []string{"a"})},
			}},
		},
		DataSources: clienttest.Types{"x_fields": clienttest.Type(0, name(), nested("timeouts", schema.Single, "o", attr("read", cty.String, "o"), attr("default", cty.String, "o")))},
	}
	for _, name := range []string{"x", "x_config", "x_client", "x_provider", "x_provider_meta", "x_fields_query", "x_ping_action", "x_test", "x_test_declarations", "x_linux", "x_func", "x_main", "x_a_test", "x_a_windows", "x_3d", "x_fields_data", "x_blocks_rule", "x-y_a-b", "x_a_b", "y_a_b"} {
		s.Resources[name] = clienttest.Type(0)
	}
	return s
}

func TestPortsAwkwardSchema(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	original := awkward().Build()
	p, program, gaps := ported(t, original)
	if len(gaps) > 0 {
		t.Errorf("gaps: %q", gaps)
	}
	served := describe(t, program)
	requireSameSchema(t, original, served)
	if docs := served.Resource("x_versioned").Field("text").Docs; docs.Description != hostileText || docs.DeprecationMessage != hostileText {
		t.Errorf("the text became %+v", docs)
	}
	for _, file := range must(filepath.Glob(filepath.Join(p.Dir(), "*.go"))) {
		if name := filepath.Base(file); name != strings.ToLower(name) {
			t.Errorf("%s may be another file too, where case is ignored", name)
		}
	}
	if changed := goCommand(t, p, "fmt", "./..."); changed != "" {
		t.Errorf("not formatted: %s", changed)
	}
	goCommand(t, p, "vet", ".") // which compiles its test too
	source := strings.Join(strings.Fields(string(must(os.ReadFile(filepath.Join(p.Dir(), "blocks_resource.go"))))), " ")
	for _, want := range []string{"Rules []BlocksRule2 `tf:\",block,required\"`", "Timeouts plumb.Timeouts", "Parts []BlocksPart `tf:\",set\"`"} {
		if !strings.Contains(source, want) {
			t.Errorf("%s is not in:\n%s", want, source)
		}
	}

	provider := must(client.Binary(program, client.BinaryOptions{})(t.Context(), client.StartOptions{}))
	defer provider.Close()
	stored := client.Stored{Version: 1, JSON: []byte(`{"renamed":"precious"}`)}
	_, upgrade := provider.Upgrade(t.Context(), "x_versioned", stored)
	configure := provider.Configure(t.Context(), served.Config().Empty())
	_, read := provider.Read(t.Context(), "x_versioned", client.ReadRequest{Prior: client.Object{Value: served.Resource("x_versioned").Empty()}})
	if configure.HasErrors() || !strings.Contains(fmt.Sprint(upgrade), "schema version 1 failed: this upgrade is not implemented") ||
		!strings.Contains(fmt.Sprint(read), "Read of x_versioned is not implemented") {
		t.Errorf("configure: %v\nupgrade: %v\nread: %v", configure, upgrade, read)
	}
}

func TestCLIPortedListAndActionAreNotImplemented(t *testing.T) {
	clitest.Only(t, []string{"terraform"}, func(t *testing.T, w *clitest.Workspace) {
		p, program, _ := ported(t, awkward().Build())
		w.Serve(p.Address(), nil)
		w.WriteFile("cli.tfrc", fmt.Sprintf("provider_installation {\ndev_overrides { %q = %q }\n}", p.Address(), filepath.Dir(program)))
		w.Env = []string{"TF_CLI_CONFIG_FILE=" + filepath.Join(w.Dir, "cli.tfrc")}
		w.Write(`action "x_ping" "it" { provider = ported }`).TryApply("-invoke=action.x_ping.it").Fails("Invoke of x_ping is not implemented")
		w.WriteFile("all.tfquery.hcl", `list "x_fields" "all" { provider = ported }`).Run("query", "-no-color").Fails("List of x_fields is not implemented")
	})
}

func TestNumbersKeepEveryDigit(t *testing.T) {
	source := must(port.Generate("", clienttest.Schema{Resources: clienttest.Types{"x_y": clienttest.Type(0, attr("account", cty.Number, "r"))}}.Build()))
	if file := string(source.Files["y_resource.go"]); !strings.Contains(file, "Account json.Number") {
		t.Errorf("a float64 would round an identifier above 2^53:\n%s", file)
	}
}

func TestGapsAreNamed(t *testing.T) {
	source := must(port.Generate("", clienttest.Schema{Resources: clienttest.Types{
		"../x":  clienttest.Type(0),
		"x_old": clienttest.Type(1 << 40),
		"x_y":   clienttest.Type(0, attr("Bad`", cty.String, "o"), block("b", schema.List, attr("pair", cty.Object(map[string]cty.Type{"a,b": cty.Bool}), "o"))),
		"x_z": clienttest.Type(0, nested("all", schema.List, "o", attr("any", cty.DynamicPseudoType, "c")), attr("keys", cty.List(cty.Set(cty.String)), "ow"),
			block("named", schema.Map, attr("any", cty.DynamicPseudoType, "o"), attr("key", cty.String, "ow"))),
	}, Lists: clienttest.Types{"x_y": clienttest.Type(0)}}.Build()))
	want := []string{`resource "../x": it is left out`, "resource x_old: it is left out", `list resource "x_y": it is left out`, "resource x_y: \"Bad`\": it is left out", "resource x_y: b.pair: it is dynamic", "resource x_z: all.any: it is left out", "resource x_z: keys: it is left out", "resource x_z: named.key: it is left out"}
	if !slices.EqualFunc(source.Gaps, want, strings.HasPrefix) {
		t.Errorf("got %q, want %q", source.Gaps, want)
	}
}
