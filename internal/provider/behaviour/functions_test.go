package behaviour

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

type Endpoint struct {
	Host string
	Port *uint16
}

func parseEndpoint(text string) (Endpoint, error) {
	parsed, err := netip.ParseAddrPort(text)
	if err != nil {
		return Endpoint{}, plumb.ArgumentError(0, err)
	}
	return Endpoint{Host: parsed.Addr().String(), Port: new(parsed.Port())}, nil
}

func joinPath(separator *string, parts ...string) string {
	if separator == nil {
		return strings.Join(parts, "/")
	}
	return strings.Join(parts, *separator)
}

func withFunctions(p *plumb.Provider) *plumb.Provider {
	return p.With(
		plumb.Function("parse_endpoint", parseEndpoint).
			Summary("Splits an address from its port").
			Param("text", "Such as `10.0.0.1:80`."),
		plumb.Function("join_path", joinPath).
			Param("separator", "A slash if null.").
			Param("parts", "What to join."),
	)
}

type weight int

func (w *weight) Describe(s *plumb.Schema) { plumb.Int(s, w).Between(1, 9) }

func functions() *plumb.Provider {
	return withFunctions(provider(new(fake[named]).resource())).With(
		plumb.Function("routes", func(_ context.Context, routes []route) []route { return routes }),
		plumb.Function("name_of", func(n named) string { return n.ID + n.Name }).Deprecated("Read the attribute."),
		plumb.Function("first", func(values ...plumb.Dynamic) plumb.Dynamic { return values[0] }),
		plumb.Function("double", func(w weight, _ ...netip.Addr) int { return 2 * int(w) }),
		plumb.Function("nothing", func() *Endpoint { return nil }),
		plumb.Function("refuse", func() (bool, error) { return false, errRefused }),
	)
}

func TestCLIFunctions(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		w.Serve(address, functions().Server)
		w.Converge(config(`
# docs:begin calls
locals {
  port = provider::test::parse_endpoint("10.0.0.1:80").port
  path = provider::test::join_path(null, "a", "b")
}
# docs:end
resource "test_thing" "it" { name = provider::test::join_path("-", local.path, local.port, <<"late">>) }
resource "terraform_data" "results" {
  input = {
    routes  = provider::test::routes([{ host = "a" }, { host = <<"b">>, weight = 2 }])
    name    = provider::test::name_of(test_thing.it)
    first   = provider::test::first({ a = [1.5, "x"] }, tostring(null), true)
    nothing = provider::test::nothing()
    empty   = provider::test::join_path(null)
  }
}`))
		w.State().Get("terraform_data.results").Has("output", `{"empty": "", "first": {"a": [1.5, "x"]}, "name": "1a/b-80-late", "nothing": null,
			"routes": [{"host": "a", "id": null, "weight": 1}, {"host": "b", "id": null, "weight": 2}]}`)

		w.Write(`
output "a" { value = provider::test::parse_endpoint("nowhere") }
output "b" { value = provider::test::double(10) }
output "c" { value = provider::test::double(1, "::1", "x") }
output "d" { value = provider::test::first() }
output "e" { value = provider::test::refuse() }
output "f" { value = provider::test::routes([null]) }`).TryPlan().Fails(
			`Invalid value for "text" parameter: not an ip:port`, "must be between 1 and 9", `Invalid value for "arg2" parameter`, "must be an IP address",
			"panic: runtime error: index out of range", errRefused.Error(), "arg1[0]: must not be null")
	})
}

func TestFunctionsAreDescribed(t *testing.T) {
	served := must(functions().Server().GetFunctions(t.Context(), &tfprotov6.GetFunctionsRequest{})).Functions
	join := served["join_path"]
	equal(t, "the parameters", []any{len(join.Parameters), join.Parameters[0].AllowNullValue, join.VariadicParameter.Name, join.VariadicParameter.AllowNullValue}, []any{1, true, "parts", false})
	equal(t, "the texts", []string{served["parse_endpoint"].Summary, join.Parameters[0].Description, served["double"].Parameters[0].Description, served["name_of"].DeprecationMessage},
		[]string{"Splits an address from its port", "A slash if null.", "Must be between `1` and `9`.", "Read the attribute."})
}

func TestFunctionSurvivesCallsThatTerraformNeverMakes(t *testing.T) {
	server := functions().Server()
	call := func(name string, arguments ...*wire) *tfprotov6.CallFunctionResponse {
		return must(server.CallFunction(t.Context(), &tfprotov6.CallFunctionRequest{Name: name, Arguments: arguments}))
	}
	for want, resp := range map[string]*tfprotov6.CallFunctionResponse{
		"no function":           call("absent"),
		"was given 0 arguments": call("join_path"),
		"was given 2 arguments": call("parse_endpoint", nil, nil),
		"text: is required":     call("parse_endpoint", nil),
		"text: expected":        call("parse_endpoint", inJSON("[]")),
	} {
		if resp.Error == nil || !strings.Contains(resp.Error.Text, want) || resp.Result != nil {
			t.Errorf("want an error with %q, got %+v", want, resp.Error)
		}
	}
	partly := cty.ListVal([]cty.Value{cty.ObjectVal(map[string]cty.Value{"id": cty.NullVal(cty.String), "host": cty.UnknownVal(cty.String), "weight": cty.NumberIntVal(1)})})
	result := call("routes", &wire{MsgPack: must(ctymsgpack.Marshal(partly, partly.Type()))}).Result
	equal(t, "that the result of an unknown is known", must(ctymsgpack.Unmarshal(result.MsgPack, partly.Type())).IsKnown(), false)
}

func TestWrongFunctionsAreRefused(t *testing.T) {
	check := func(options ...plumb.ProviderOption) error { return provider().With(options...).Validate() }
	refused(t, check(plumb.Function("f", 1)), "function f: ", "pass a Go function")
	refused(t, check(plumb.Function[func() int]("f", nil)), "pass a Go function")
	refused(t, check(plumb.Function("f", func() error { return errors.ErrUnsupported })), "func() error", "return one value")
	refused(t, check(plumb.Function("f", func() (a, b int) { return 0, 0 })), "return one value")
	refused(t, check(plumb.Function("f", func(chan int) int { return 0 })), "parameter arg1: ", "no type for chan int")
	refused(t, check(plumb.Function("f", joinPath).Param("a", "")), "names 1 parameters", "has 2")
	refused(t, check(plumb.Function("f", joinPath).Param("a", "").Param("a", "")), `"a" is repeated`)
	refused(t, check(plumb.Function("a-b", joinPath)), "the name is not valid")
	refused(t, check(plumb.Function("f", joinPath), plumb.Function("f", joinPath)), "declared twice")
}
