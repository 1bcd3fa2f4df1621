package model

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
)

const project = `provider "acme" {
  address  = "example.com/you/acme"
  document = "acme.yaml"
}

resource "acme_project" {
  create "POST /teams/{owner}/projects" {}
  read "GET /projects/{owner}/{name}" {}
  update "PATCH /projects/{owner}/{name}" {}
  %s
}
`

// build merges the project with more lines of its block, and the JSON of its facts.
func build(t testing.TB, lines, facts string) (*Provider, error) {
	d, err := document.Read("../testdata/acme.yaml")
	if err != nil {
		t.Fatal(err)
	}
	known := &learned.Resource{}
	if err := json.Unmarshal([]byte("{"+facts+"}"), known); err != nil {
		return nil, err
	}
	m, diags := mapping.Parse(fmt.Appendf(nil, project, lines), mapping.FileName)
	if diags.HasErrors() {
		return nil, diags
	}
	p, diags := Build(d, m, &learned.File{Resources: map[string]*learned.Resource{"acme_project": known}})
	if diags.HasErrors() {
		return nil, diags
	}
	return p, nil
}

// summary has an attribute's type, its places in create, update and read, and its flags.
func summary(a *Attribute) string {
	if a == nil {
		return "absent"
	}
	text := fmt.Sprintf("%s %s|%s|%s", a.Type.Kind, a.Create, a.Update, a.Read)
	names := strings.Fields("required optional computed volatile noread writeonly sensitive replace refuse unordered")
	for i, isSet := range []bool{a.Required, a.Optional, a.Computed, a.Volatile, a.NoRead, a.WriteOnly, a.Sensitive, a.Replace, a.Refuse, a.Unordered} {
		if isSet {
			text += " " + names[i]
		}
	}
	if a.Default != nil {
		text += fmt.Sprint(" =", a.Default)
	}
	return text
}

func TestAuthorWinsOverFactsAndFactsOverTheDocument(t *testing.T) {
	for _, c := range []struct{ name, authored, facts, want string }{
		{"name", "", "", "string name|name|name required"},
		{"owner", "", "", "string || required replace"},
		{"id", "", "", "integer ||id computed"},
		{"revision", "", "", "integer ||revision computed volatile"},
		{"revision", "", `"volatile": {"value": false}`, "integer ||revision computed"},
		{"maintainers", "", "", "list maintainers|maintainers|maintainers.login optional computed"},
		{"template", "", "", "string template|| optional noread replace"},
		{"template", "replace = false", "", "string template|| optional noread refuse"},
		{"template", "", `"returned": {"value": true}`, "string template||template optional computed replace"},
		{"color", "", `"read_only": {"value": true}`, "string ||color computed volatile"},
		{"color", "omit = false", `"read_only": {"value": true}`, "string color|color|color optional computed"},
		{"password", "", "", "string password|password| optional noread sensitive"},
		{"password", "write_only = true", "", "string password|password| optional writeonly sensitive"},
		{"kind", "", `"immutable": {"value": true}`, "string kind||kind optional computed refuse"},
		{"kind", "replace = true", `"immutable": {"value": true}`, "string kind||kind optional computed replace"},
		{"kind", "immutable = false", `"immutable": {"value": true}`, "string kind|kind|kind optional computed"},
		{"color", "", `"default": {"value": "red"}`, "string color|color|color optional =red"},
		{"color", "", `"default": {"value": ""}`, "string color|color|color optional"},
		{"color", "", `"default": {"value": 5}, "unordered": {"value": true}`, "string color|color|color optional computed"},
		{"color", "sensitive = true", `"default": {"value": "red"}`, "string color|color|color optional computed sensitive"},
		{"color", "chosen = true", `"default": {"value": "red"}`, "string color|color|color optional computed"},
		{"color", `default = "blue"`, `"chosen": {"value": true}`, "string color|color|color optional =blue"},
		{"color", "", `"unsupported": {"value": "dropped"}`, "absent"},
		{"color", "omit = false", `"unsupported": {"value": "dropped"}`, "string color|color|color optional computed"},
		{"color", "", `"read_as": {"value": "style.color"}, "update_only": {"value": true}`, "string |color|style.color optional computed"},
		{"tags", `from = "topics"`, `"unordered": {"value": true}`, "list topics|topics|topics optional computed unordered"},
		{"quota", `type = "integer"`, "", "integer quota|quota|quota optional computed"},
	} {
		block := fmt.Sprintf("attribute %q { %s }", c.name, c.authored)
		p, err := build(t, block, fmt.Sprintf(`"attributes": {%q: {%s}}`, strings.Replace(c.name, "tags", "topics", 1), c.facts))
		if err != nil {
			t.Errorf("%s: %v", block, err)
		} else if got := summary(p.Resources[0].Attributes.Named(c.name)); got != c.want {
			t.Errorf("%s with %s:\n got %s\nwant %s", block, c.facts, got, c.want)
		}
	}
}

// The manual quotes this mapping.
func TestEachSettingOfTheManual(t *testing.T) {
	content, _ := os.ReadFile("../testdata/manual.hcl")
	m, diags := mapping.Parse(content, mapping.FileName)
	d, err := document.Read("../testdata/acme.yaml")
	if diags.HasErrors() || err != nil {
		t.Fatal(diags, err)
	}
	p, diags := Build(d, m, &learned.File{})
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	attributes := p.Resource("acme_project").Attributes
	if got := summary(attributes.Named("ttl")) + "; " + summary(attributes.Named("labels")); got != "string timeToLive|timeToLive|timeToLive optional =1h; absent" {
		t.Errorf("got %s", got)
	}
}

func TestAResourceThatFailedIsServedOnlyOnRequest(t *testing.T) {
	for lines, want := range map[string]bool{"": false, "serve = true": true} {
		if p, err := build(t, lines, `"reason": "it was refused"`); err != nil || p.Resources[0].Served != want {
			t.Errorf("%q: served is not %v (%v)", lines, want, err)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for lines, want := range map[string]string{
		`attribute "colour" { sensitive = true }`:     `Did you mean "color"?`,
		`attribute "color" { sensitve = true }`:       `Did you mean "sensitive"?`,
		`attribute "color" { unordered = true }`:      "unordered is for a list",
		`attribute "color" { default = 1 }`:           "not of its type",
		`attribute "color" { type = "text" }`:         "Use string,",
		`attribute "color" { spelling = ["upper"] }`:  "Use case,",
		`attribute "color" { read_as = "a,b" }`:       "%20",
		`attribute "color" { only_if = { x = 1 } }`:   "another argument",
		`attribute "count" { from = "color" }`:        "cannot name an attribute",
		`attribute "kind" { from = "color" }`:         "two attributes",
		`delete "DELETE /project/{owner}/{name}" {}`:  `Did you mean "DELETE /projects/{}/{}"?`,
		`delete "/projects" {}`:                       "is not a route",
		`delete "DELETE /projects/{owner}/{Name}" {}`: "a-z, 0-9",
	} {
		if _, err := build(t, lines, ""); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "plumb.hcl:10,") {
			t.Errorf("%s: got %v, want %s", lines, err, want)
		}
	}
}

func TestLikelySecrets(t *testing.T) {
	text := Type{Kind: String}
	for names, want := range map[string]bool{
		"password client_secret auth_token private_key_pem api_key secret_id password_hash authorization_header connection_uri": true,
		"token_type password_policy public_key key next_page_token secret_name access_key_id value":                             false,
	} {
		for name := range strings.FieldsSeq(names) {
			if isSecret(name, "team", text, nil) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
	for description, want := range map[string]bool{"The Base64 encoded secret key": true, "A label's key. It is no secret": false} {
		if isSecret("key", "team", text, []*document.Schema{{Description: description}}) != want {
			t.Errorf("a key that is described as %q: want %t", description, want)
		}
	}
	if !isSecret("value", "actions_secret", text, nil) || isSecret("has_password", "", Type{Kind: Boolean}, nil) {
		t.Error("the object's name or the type was not heeded")
	}
}

func TestDescriptionsStayText(t *testing.T) {
	for text, want := range map[string]string{
		"See [it](https://a.example/x_(y)) and `<b>`.":       "See [it](https://a.example/x_(y)) and `<b>`.",
		"<script>x</script>\x1b[0m\u202e":                    `\<script>x\</script>[0m`,
		"![i](https://a.example/i.png) [j](javascript:f(1))": "[i](https://a.example/i.png) j",
		"# Title\n```\nopen":                                 "\\# Title\n\\`\\`\\`\nopen",
		"First.\n\n" + strings.Repeat("é", 2000):             "First.",
	} {
		if got := description(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzMappingAndFacts(f *testing.F) {
	f.Add(`attribute "color" { only_if = { public = true } }`, `"attributes": {"kind": {"default": {"value": "app"}}, "name": null}`)
	f.Add("omit = [\"settings\"]\n"+`delete "DELETE /projects/{owner}/{id}?a={b}" { fixed = { a = [1] } }`, `"outputs": {"a.b": {"value": "map"}, "c": null}`)
	f.Fuzz(func(t *testing.T, lines, facts string) {
		if p, err := build(t, lines, facts); err == nil && len(p.Resources) == 0 {
			t.Error("there is neither a resource nor an error")
		}
	})
}
