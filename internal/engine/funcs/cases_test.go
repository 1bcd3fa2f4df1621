package funcs

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/marks"
)

var record = flag.Bool("record", false, "make TestCLIRecording rewrite testdata/results.txt from Terraform")

const (
	resultsFile = "testdata/results.txt"
	separator   = "\t=> "
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func lines(path string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(string(must(os.ReadFile(path))), func(r rune) bool { return r == '\n' || r == '\r' }),
		func(line string) bool { return strings.HasPrefix(line, "#") })
}

func parse(src string) hclsyntax.Expression {
	expr, diags := hclsyntax.ParseExpression([]byte(src), "case", hcl.InitialPos)
	if diags.HasErrors() {
		panic(src + ": " + diags.Error())
	}
	return expr
}

// cases reads testdata/cases.txt, whose first lines describe it.
func cases() []string {
	var all []string
	for _, line := range lines("testdata/cases.txt") {
		src, vary := strings.CutPrefix(line, "* ")
		all = append(all, src)
		if !vary {
			continue
		}
		for _, arg := range parse(src).(*hclsyntax.FunctionCallExpr).Args {
			start, end := arg.Range().Start.Byte, arg.Range().End.Byte
			for _, variant := range []string{"null", "local.untyped", "unknown(@)", "sensitive(@)", "sensitive(unknown(@))", "sensitive(local.untyped)"} {
				all = append(all, src[:start]+strings.ReplaceAll(variant, "@", src[start:end])+src[end:])
			}
		}
	}
	return all
}

func recorded() map[string]string {
	results := map[string]string{}
	for _, line := range lines(resultsFile) {
		src, result, _ := strings.Cut(line, separator)
		results[src] = result
	}
	return results
}

// workDir makes the files that the cases read. They are written here so that git keeps their bytes.
func workDir(t testing.TB) string {
	dir := filepath.Join(t.TempDir(), "a [dir] é")
	for name, content := range map[string]string{
		"data/a.txt": "alpha\n", "data/.hidden": "", "data/b.json": `{"a":1}`, "data/sub/c.txt": "gamma",
		"data/sub/deep/d.txt": "", "data/with space.txt": "x", "data/日本.txt": "語", "data/!.md": "",
		"crlf.txt": "a\r\nb\r\n", "bom.txt": "\ufeffa\n", "bom.json": "\ufeff{}", "bom.yaml": "\ufeffa: 1\r\nb: |\r\n  x\r\n",
		"bom.csv": "\ufeffa,b\r\n1,2\r\n", "bom.tfvars": "\ufeffa = 1\r\n", "latin1.txt": "caf\xe9", "utf16.txt": "\xff\xfea\x00",
		"nfd.txt": "e\u0301", "empty.txt": "",
		"hello.tpl": "Hello, ${name}!", "only.tpl": "${v}", "bom.tpl": "\ufeff${v}!", "broken.tpl": "${",
		"crlf.tpl": "%{ for x in xs ~}\r\n- ${x}\r\n%{ endfor ~}\r\n", "upper.tpl": "${upper(v)}${core::lower(v)}",
		"self.tpl": `${templatefile("self.tpl", {})}`, "outer.tpl": `${templatefile("only.tpl", {v = 1})}`,
		"core.tpl": `${core::templatefile("only.tpl", {v = 1})}`, "string.tpl": `${templatestring(v, {})}`,
		"file.tpl": `${file("data/a.txt")}`, "local.tpl": "${local.hello}", "probe.tpl": "${issensitive(v)}",
		"provider.tpl": "${provider::terraform::encode_expr(v)}", "try.tpl": `${try(v.x, "none")}`,
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"data/sub/link.txt": "../a.txt", "linked": "data/sub", "data/sub/deep/up": "../../../more", "dangling": "nowhere"} {
		if err := errors.Join(os.MkdirAll(filepath.Join(dir, "more"), 0o700), os.WriteFile(filepath.Join(dir, "more/e.txt"), nil, 0o600), os.Symlink(target, filepath.Join(dir, link))); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// newScope has the functions, and what testdata/locals.tf declares.
func newScope(options Options) *hcl.EvalContext {
	scope := &hcl.EvalContext{Functions: maps.Clone(Table(options))}
	for name, f := range TerraformProvider() {
		scope.Functions["provider::terraform::"+name] = f
	}
	scope.Functions["unknown"] = function.New(&function.Spec{
		Params: []function.Parameter{dynamic("example", anything)},
		Type:   typeOfFirst,
		Impl:   func(_ []cty.Value, ty cty.Type) (cty.Value, error) { return cty.UnknownVal(ty), nil },
	})
	locals := map[string]cty.Value{"untyped": cty.DynamicVal}
	file, _ := hclsyntax.ParseConfig(must(os.ReadFile("testdata/locals.tf")), "locals.tf", hcl.InitialPos)
	for name, attribute := range file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes {
		locals[name], _ = attribute.Expr.Value(scope)
	}
	locals["pending"] = cty.UnknownVal(cty.String)
	scope.Variables = map[string]cty.Value{
		"local": cty.ObjectVal(locals),
		"var":   cty.ObjectVal(map[string]cty.Value{"ephemeral": cty.StringVal("e").Mark(marks.Ephemeral)}),
	}
	return scope
}

func evaluate(scope *hcl.EvalContext, src string) string {
	v, diags := parse(src).Value(scope)
	if diags.HasErrors() {
		var errs []string
		for _, diag := range diags {
			errs = append(errs, showError(src, diag.Summary, diag.Subject.Start.Byte))
		}
		return joinErrors(errs)
	}
	v, sensitive := marks.Split(v, marks.Sensitive)
	// A plan file holds the value in this form.
	v = must(msgpack.Unmarshal(must(msgpack.Marshal(v, cty.DynamicPseudoType)), cty.DynamicPseudoType))
	return showResult(marks.Apply(v, marks.Sensitive, sensitive))
}

// showError names the argument of the outermost call that an error at offset falls in.
func showError(src, summary string, offset int) string {
	if call, ok := parse(src).(*hclsyntax.FunctionCallExpr); ok {
		for i, arg := range call.Args {
			if arg.Range().ContainsOffset(offset) {
				return fmt.Sprintf("%s (argument %d)", summary, i+1)
			}
		}
	}
	return summary
}

func joinErrors(errs []string) string {
	slices.Sort(errs)
	return "error: " + strings.Join(slices.Compact(errs), ", ")
}

func showResult(v cty.Value) string {
	return show(v) + " " + strings.ReplaceAll(string(must(ctyjson.MarshalType(v.Type()))), `"`, "")
}

func show(v cty.Value) string {
	switch bare, _ := v.Unmark(); {
	case v.IsMarked():
		return "sensitive(" + show(bare) + ")"
	case !v.IsKnown():
		_, refinements, _ := strings.Cut(v.GoString(), ".Refine")
		refinements = strings.NewReplacer("cty.", "", ".NewValue()", "").Replace(strings.TrimPrefix(refinements, "()."))
		return "unknown(" + refinements + ")"
	case v.IsNull():
		return "null"
	case v.Type() == cty.String:
		return strconv.Quote(v.AsString())
	case v.Type() == cty.Number:
		return v.AsBigFloat().Text('g', 40)
	case v.Type() == cty.Bool:
		return strconv.FormatBool(v.True())
	}
	var parts []string
	for key, element := range v.Elements() {
		if ctyvalue.IsMapping(v.Type()) {
			parts = append(parts, show(key)+": "+show(element))
		} else {
			parts = append(parts, show(element))
		}
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func TestResultsAreTerraforms(t *testing.T) {
	scope := newScope(Options{BaseDir: workDir(t), Pure: true, PlanTime: time.Now()})
	want := recorded()
	for _, src := range cases() {
		if got := evaluate(scope, src); got != want[src] {
			t.Errorf("%s\n got %s\nwant %s", src, got, want[src])
		}
	}
}

func TestEveryFunctionHasCases(t *testing.T) {
	called := map[string]bool{}
	for _, src := range cases() {
		_ = hclsyntax.VisitAll(parse(src), func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
				called[call.Name] = true
			}
			return nil
		})
	}
	for name := range maps.Keys(newScope(Options{}).Functions) {
		if !called[strings.TrimPrefix(name, "core::")] {
			t.Errorf("no case calls %s", name)
		}
	}
}
