package registrydocs

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/testsupport/clienttest"
	"github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

var update = flag.Bool("update", false, "rewrite testdata/pages.txtar")

func sample() clienttest.Schema {
	attr := schematest.Attr
	with := func(f *schema.Field, docs schema.Docs) *schema.Field { f.Docs = docs; return f }
	rules := schematest.Block("rule", schema.List, attr("port", cty.Number, "r"), schematest.Nested("peers", schema.Set, "o", attr("token", cty.String, "os")))
	rules.MinItems, rules.MaxItems = 1, 3
	wall := clienttest.Type(0, rules,
		with(attr("name", cty.String, "r"), schema.Docs{Description: "Plain: <b>not bold</b>, *a_b_*, [x](y)\n# no heading"}),
		with(attr("script", cty.String, "ow"), schema.Docs{Description: "Markdown:\r\n\r\n```sh\r\nls\r\n```", Markdown: true, Deprecated: true, DeprecationMessage: "Use <name>."}),
		with(attr("mode", cty.String, "o"), schema.Docs{Description: "- `a`: {{ .One }}\n- `b`: другой */", Markdown: true}),
		with(attr("note", cty.String, "o"), schema.Docs{Description: "最初の\r\n段落。\r\n \r\n    - `Second`"}),
		attr("id", cty.String, "oc"),
		with(attr("zone", cty.String, "oc"), schema.Docs{Description: "Such as `a_1`"}),
		with(attr("size", cty.Number, "oc"), schema.Docs{Description: "Defaults to `3`.", Markdown: true}),
		attr("status", cty.Map(cty.Object(map[string]cty.Type{"up": cty.Bool})), "c"))
	wall.Docs = schema.Docs{Description: "-> Read this first.\n\n---\n1. A \"wall\": of fire", Deprecated: true}
	return clienttest.Schema{
		Resources:   clienttest.Types{"acme_wall": wall, "acme": clienttest.Type(0), "acme_acme": clienttest.Type(0), "acme_aux": clienttest.Type(0)},
		Identities:  clienttest.Types{"acme_wall": clienttest.Type(0, attr("name", cty.String, "r"))},
		DataSources: clienttest.Types{"other_wall": clienttest.Type(0)},
		Ephemerals:  clienttest.Types{"acme_token": clienttest.Type(0, attr("value", cty.String, "cs"))},
		Lists:       clienttest.Types{"acme_wall": clienttest.Type(0, attr("prefix", cty.String, "o"))},
		Actions:     clienttest.Types{"acme_restart": clienttest.Type(0, attr("key", cty.String, "rw"))},
		Functions: map[string]*client.Signature{"join": {
			Summary: "Joins words.", Return: cty.String, Params: []function.Parameter{{Name: "glue", Type: cty.String, AllowNull: true, Description: "Goes between."}},
			Variadic: &function.Parameter{Name: "words", Type: cty.List(cty.String)},
		}},
	}
}

func write(t *testing.T, dir string, files map[string]string) string {
	for name, text := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func check(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func TestPages(t *testing.T) {
	examples := write(t, filepath.Join(t.TempDir(), "my [examples]"), map[string]string{
		"provider/provider.tf":                               `provider "acme" {}`,
		"resources/acme_wall/resource.tf":                    "\ufeff# ```\r\nresource \"acme_wall\" \"a\" {}\r\n",
		"resources/acme_wall/variables.tf":                   "not shown",
		"resources/acme_wall/import-by-block.tf":             "import {}",
		"resources/acme_wall/import.sh":                      "terraform import acme_wall.a 1",
		"list-resources/acme_wall/list-resource.tfquery.hcl": `list "acme_wall" "all" { provider = acme }`,
		"actions/acme_restart/action.tf":                     `action "acme_restart" "now" {}`,
		"functions/join/function.tf":                         `output "a" { value = provider::acme::join("-") }`,
	})
	pages, err := Render(Name(sample().Build()), sample().Build(), examples)
	check(t, err)
	var archive txtar.Archive
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(pages[name])})
	}
	got := txtar.Format(&archive)
	if *update {
		check(t, os.WriteFile("testdata/pages.txtar", got, 0o600))
	}
	if want, _ := os.ReadFile("testdata/pages.txtar"); clean(string(want)) != strings.TrimSpace(string(got)) {
		t.Errorf("the pages differ from testdata/pages.txtar:\n%s", got)
	}
}

func TestRefusals(t *testing.T) {
	examples := write(t, t.TempDir(), map[string]string{"resources/acme_wall/resource.tf": "\xff\xfea\x00"})
	for want, provider := range map[string]clienttest.Schema{
		"resource.tf is not in UTF-8":         sample(),
		"acme_A and acme_a would be one file": {Actions: clienttest.Types{"acme_a": clienttest.Type(0), "acme_A": clienttest.Type(0)}},
		`resource "../../x", which no `:       {Resources: clienttest.Types{"../../x": clienttest.Type(0)}},
	} {
		if _, err := Render("acme", provider.Build(), examples); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestUpdateTouchesOnlyGeneratedPages(t *testing.T) {
	pages := Pages{}
	for _, name := range []string{"index.md", "resources/missing.md", "resources/stale.md", "resources/crlf.md", "resources/mine.md", "resources/kept.md"} {
		pages[name] = generated + name + "\n"
	}
	pages["resources/quotes.md"] = generated + Keep // in a description
	written := map[string]string{"resources/quotes.md": generated + Keep + Keep, "guides/start.md": "a", "resources/mine.md": "b", "resources/kept.md": generated + Keep, "functions/extra.md": "", "resources/logo.png": "c"}
	dir := write(t, write(t, t.TempDir(), written), map[string]string{
		"index.md":               pages["index.md"],
		"resources/stale.md":     generated + "old",
		"resources/crlf.md":      "\ufeff" + strings.ReplaceAll(pages["resources/crlf.md"], "\n", "\r\n"),
		"data-sources/gone.md":   generated + "old",
		"actions/gone.md":        generated + "old",
		"list-resources/gone.md": generated + "old",
	})
	for _, want := range []string{
		"[{actions/gone.md left over} {data-sources/gone.md left over} {list-resources/gone.md left over} {functions/extra.md not generated} " +
			"{resources/mine.md not generated} {resources/missing.md missing} {resources/stale.md stale}]",
		"[{functions/extra.md not generated} {resources/mine.md not generated}]",
	} {
		differences, err := pages.Compare(dir)
		if got := fmt.Sprint(differences); got != want || err != nil {
			t.Fatalf("got %s, %v; want %s", got, err, want)
		}
		for _, d := range differences {
			check(t, pages.Update(dir, d))
		}
	}
	for name, want := range written {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want || err != nil {
			t.Errorf("%s became %q, %v", name, got, err)
		}
	}
}

func TestLinksAndOlderPagesAreAPersons(t *testing.T) {
	dir := write(t, t.TempDir(), map[string]string{"shared.md": generated + "old", "resources/a.html.markdown": "Mine."})
	for link, target := range map[string]string{"index.md": "shared.md", "resources/a.md": "absent.md"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err) // Windows may not allow it
		}
	}
	differences, err := Pages{"index.md": generated, "resources/a.md": generated}.Compare(dir)
	want := []Difference{{"index.md", Foreign}, {"resources/a.html.markdown", Foreign}, {"resources/a.md", Foreign}}
	if !slices.Equal(differences, want) || err != nil {
		t.Errorf("got %v, %v; want %v", differences, err, want)
	}
}

func TestSubcategoryIsKept(t *testing.T) {
	page := func(subcategory, text string) string {
		return generated + "subcategory: " + subcategory + "\n---\n\n" + text + "\n"
	}
	pages := Pages{"resources/current.md": page(`""`, "new"), "resources/stale.md": page(`""`, "new"), "resources/cut.md": page(`""`, "new")}
	dir := write(t, t.TempDir(), map[string]string{
		"resources/current.md": page(">-\n  Sites", "new"),
		"resources/stale.md":   strings.ReplaceAll(page(`"$1 Sites"`, "old"), "\n", "\r\n"),
		"resources/cut.md":     generated + "---\nsubcategory: in the text\n",
	})
	differences, err := pages.Compare(dir)
	if want := []Difference{{"resources/cut.md", Stale}, {"resources/stale.md", Stale}}; !slices.Equal(differences, want) || err != nil {
		t.Fatalf("got %v, %v; want %v", differences, err, want)
	}
	for i, want := range []string{page(`""`, "new"), page(`"$1 Sites"`, "new")} {
		check(t, pages.Update(dir, differences[i]))
		if got, _ := os.ReadFile(filepath.Join(dir, differences[i].Path)); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARepeatedSchemaIsDescribedOnce(t *testing.T) {
	var statement func(name string, depth int) *schema.Field
	statement = func(name string, depth int) *schema.Field {
		fields := []*schema.Field{schematest.Block("match", schema.Single, schematest.Attr("text", cty.String, "r"))}
		if depth > 0 {
			fields = append(fields, statement("and", depth-1), statement("or", depth-1))
		}
		return schematest.Block(name, schema.List, fields...)
	}
	secret := schematest.Block("secret", schema.Single, schematest.Attr("text", cty.String, "rs"))
	pages, err := Render("acme", clienttest.Schema{Resources: clienttest.Types{"acme_rule": clienttest.Type(0, statement("if", 10), secret)}}.Build(), t.TempDir())
	check(t, err)
	page := pages["resources/rule.md"]
	for text, want := range map[string]int{
		"### Nested Schema for ": 11 + 2, "- `text` (string)": 1, "- `text` (string, sensitive)": 1,
		"- `match` (block) Its schema is that of [`if.match`](#nested--if--match).": 10,
	} {
		if got := strings.Count(page, text); got != want {
			t.Errorf("%q is there %d times, want %d:\n%s", text, got, want, page)
		}
	}
	for _, link := range regexp.MustCompile(`\]\(#(.*?)\)`).FindAllStringSubmatch(page, -1) {
		if strings.Count(page, `<a id="`+link[1]+`">`) != 1 {
			t.Errorf("%s does not lead to one section", link[1])
		}
	}
}

func TestAPageThatTheRegistryWouldCutIsRefused(t *testing.T) {
	page := func(size int) string { return generated + strings.Repeat("x", size-len(generated)) }
	pages := Pages{"resources/fits.md": page(maxPageSize - 1), "resources/long.md": page(maxPageSize)}
	for present, refused := range map[string]bool{page(maxPageSize): true, page(100): true, Keep: false} {
		_, err := pages.Compare(write(t, t.TempDir(), map[string]string{"resources/long.md": present}))
		if got := err != nil && strings.Contains(err.Error(), "longer: resources/long.md (500000 bytes)."); got != refused {
			t.Errorf("%.20q: got %v", present, err)
		}
	}
}

func TestTheIndexHasNoSubcategory(t *testing.T) {
	pages, err := Render("acme", clienttest.Schema{}.Build(), t.TempDir())
	check(t, err)
	dir := write(t, t.TempDir(), map[string]string{"index.md": generated + "subcategory: \"Sites\"\n---\n"})
	check(t, pages.Update(dir, Difference{"index.md", Stale}))
	if got, _ := os.ReadFile(filepath.Join(dir, "index.md")); strings.Contains(string(got), "subcategory") || !strings.Contains(string(got), "# acme Provider") {
		t.Errorf("got %s", got)
	}
}
