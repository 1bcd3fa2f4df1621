package planted

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/output"
	"github.com/plumb-tf/plumb/internal/client"
)

// shelf is an API of records, and its one type x_it. That is correct, but for the functions that a case replaces.
type shelf struct {
	fields, settings             fields
	objects                      map[string]record
	serial                       int
	create, read, update, remove func(*shelf, *schema.ResourceData) error
	importer                     func(*schema.ResourceData) error
}

func (s *shelf) store(d *schema.ResourceData) error {
	if d.Id() == "" {
		s.serial++
		d.SetId(strconv.Itoa(s.serial))
	} else if s.objects[d.Id()] == nil {
		return errors.New("404 not found")
	}
	s.objects[d.Id()] = kind{fields: s.fields}.request(d)
	return nil
}

// readExcept sets every attribute but some.
func readExcept(unread ...string) func(*shelf, *schema.ResourceData) error {
	return func(s *shelf, d *schema.ResourceData) (err error) {
		if s.objects[d.Id()] == nil {
			d.SetId("")
		}
		for name, v := range s.objects[d.Id()] {
			if !slices.Contains(unread, name) {
				err = errors.Join(err, d.Set(name, v))
			}
		}
		return err
	}
}

// updateIf calls the API only for a change of some attributes.
func updateIf(changed ...string) func(*shelf, *schema.ResourceData) error {
	return func(s *shelf, d *schema.ResourceData) error {
		if !d.HasChanges(changed...) {
			return nil
		}
		return s.store(d)
	}
}

func nothing(*shelf, *schema.ResourceData) error { return nil }

func (s *shelf) server() tfprotov5.ProviderServer {
	or := func(do, usual func(*shelf, *schema.ResourceData) error) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		if do == nil {
			do = usual
		}
		return func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics { return diag.FromErr(do(s, d)) }
	}
	it := &schema.Resource{
		Schema: s.fields, CreateContext: or(s.create, (*shelf).store), ReadContext: or(s.read, readExcept()),
		DeleteContext: or(s.remove, func(s *shelf, d *schema.ResourceData) error { delete(s.objects, d.Id()); return nil }),
		Importer: &schema.ResourceImporter{StateContext: func(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
			if s.importer == nil {
				return []*schema.ResourceData{d}, nil
			}
			return []*schema.ResourceData{d}, s.importer(d)
		}},
	}
	for _, f := range s.fields {
		if !f.ForceNew {
			it.UpdateContext = or(s.update, (*shelf).store)
		}
	}
	return schema.NewGRPCProviderServer(&schema.Provider{Schema: s.settings, ResourcesMap: map[string]*schema.Resource{"x_it": it}})
}

func texts(changes ...func(*schema.Schema)) *schema.Schema {
	s := field(schema.TypeList, changes)
	s.Elem = &schema.Schema{Type: schema.TypeString}
	return s
}

func onByDefault(s *schema.Schema) { s.Default = true }

// extensions has a fixed name, which must not be taken over. Its Read goes by the name, or else by the identifier.
func extensions(installed ...string) *shelf {
	s := &shelf{fields: fields{"name": text(replaces), "version": number(optional)}, objects: map[string]record{}}
	for _, name := range installed {
		s.objects["main."+name] = record{"name": name, "version": 1}
	}
	s.create = func(s *shelf, d *schema.ResourceData) error {
		if d.Get("name") != "fdw" {
			return errors.New("the control file does not exist")
		}
		d.SetId("main.fdw")
		s.objects[d.Id()] = record{}
		return s.store(d)
	}
	s.read = func(s *shelf, d *schema.ResourceData) error {
		if d.Get("name") != "" {
			d.SetId(fmt.Sprint("main.", d.Get("name")))
		} else if !strings.Contains(d.Id(), ".") {
			return fmt.Errorf("the identifier %s has not the form database.extension", d.Id())
		}
		return readExcept()(s, d)
	}
	return s
}

// guarded has a switch, by default in the position in which it forbids a delete.
func guarded(name string, forbids bool) *shelf {
	return &shelf{
		fields: fields{"name": text(), name: flag(func(s *schema.Schema) { s.Default = forbids })},
		remove: func(s *shelf, d *schema.ResourceData) error {
			if d.Get(name) == forbids {
				return errors.New("400 it may not be deleted")
			}
			delete(s.objects, d.Id())
			return nil
		},
	}
}

func TestOneMistakeInSeveralAttributesIsShownOnce(t *testing.T) {
	t.Parallel()
	computed := func() *schema.Schema { return &schema.Schema{Type: schema.TypeInt, Computed: true} }
	s := &shelf{
		fields:  fields{"name": text(replaces), "size": number(), "licence": text(), "template": text(), "bytes": computed(), "lines": computed()},
		objects: map[string]record{},
		read: func(s *shelf, d *schema.ResourceData) error {
			return errors.Join(readExcept("licence", "template")(s, d), d.Set("bytes", d.Get("size")), d.Set("lines", d.Get("size")))
		},
	}
	s.create = func(s *shelf, d *schema.ResourceData) error { return errors.Join(s.store(d), s.read(s, d)) }
	s.update = s.create
	example := block("x_it", `name = "web"; size = 1; licence = "MIT"; template = "Go"`)
	report, err := check.Run(t.Context(), client.InProcess5(s.server), check.Options{Live: true, Budget: "40", Examples: writeExamples(t.TempDir(), map[string]string{"x_it": example})})
	var shown []string
	for _, f := range output.ByCause(report).Findings {
		shown = append(shown, fmt.Sprint(f.Key, " and ", len(f.Also)))
	}
	if want := []string{"inconsistent-result x_it.bytes and 1", "import-mismatch x_it.licence and 1"}; err != nil || !slices.Equal(shown, want) {
		t.Errorf("got %v and %q, want %q", err, shown, want)
	}
}

func TestDependencyThatIsNotReturnedIsListed(t *testing.T) {
	t.Parallel()
	s := &shelf{fields: fields{"name": text(), "parent": text(optional)}, objects: map[string]record{}, create: nothing}
	example := `resource "x_it" "child" {
  name   = "child"
  parent = x_it.parent.id
}
resource "x_it" "parent" { name = "parent" }`
	report, _ := check.Run(t.Context(), client.InProcess5(s.server), check.Options{Live: true, Budget: "1", Examples: writeExamples(t.TempDir(), map[string]string{"x_it": example})})
	if len(report.Leftovers) == 0 || !strings.Contains(report.Leftovers[0].Reason, "no error and no object") {
		t.Errorf("it lists %v", report.Leftovers)
	}
}

// An update of such a type writes over whatever has the name, and no read comes before it.
func TestNameInABlockIsMarkedWhereTheObjectHasNone(t *testing.T) {
	t.Parallel()
	runs := map[string]int{}
	for range 2 {
		written := map[string]bool{}
		write := func(s *shelf, d *schema.ResourceData) error {
			for _, entry := range d.Get("entry").([]any) {
				path, _ := entry.(map[string]any)["path"].(string)
				written[path] = true
			}
			return s.store(d)
		}
		entry := &schema.Resource{Schema: fields{"path": text(), "size": number(optional, func(s *schema.Schema) { s.Default = 1 })}}
		s := &shelf{fields: fields{"entry": {Type: schema.TypeList, Required: true, Elem: entry}}, objects: map[string]record{}, create: write, update: write}
		example := block("x_it", `entry { path = "app/port" }`)
		if _, err := check.Run(t.Context(), client.InProcess5(s.server), check.Options{Live: true, Budget: "60", Examples: writeExamples(t.TempDir(), map[string]string{"x_it": example})}); err != nil {
			t.Fatal(err)
		}
		for path := range written {
			runs[path]++
		}
	}
	for path, n := range runs {
		if n > 1 && path != "app/port" && path != "" {
			t.Errorf("both runs wrote %q, so it has no marker", path)
		}
	}
	if len(runs) < 4 {
		t.Errorf("the path was hardly varied: %v", runs)
	}
}

func TestProofBeforeBlame(t *testing.T) {
	t.Parallel()
	named := func(name string, f *schema.Schema) fields {
		return fields{"name": text(), "size": number(optional), name: f}
	}
	for name, c := range map[string]struct {
		*shelf
		arguments        string
		findings         []string
		warning, skipped string
		left             int // objects that are listed
		stay             bool
		bare             bool // the arguments get no name
	}{
		"not found is about a value of the update": {
			shelf: &shelf{fields: fields{"name": text(replaces), "acl": text(optional)}, read: nothing, remove: nothing, importer: func(*schema.ResourceData) error { return errors.New("not supported") },
				update: func(_ *shelf, d *schema.ResourceData) error {
					if d.Get("acl") != "" {
						return errors.New("403 (ACL not found)")
					}
					return nil
				}},
			stay: true,
		},
		"Read succeeds for anything that is empty": {
			shelf: &shelf{fields: named("privileges", texts(optional, replaces)), read: func(s *shelf, d *schema.ResourceData) error {
				if s.objects[d.Id()] == nil && d.Get("name") != "" && d.Get("privileges.#") == 0 && len(d.Id()) < 4 {
					return nil
				}
				return readExcept()(s, d)
			}},
			arguments: `privileges = ["SELECT"]`,
		},
		"a switch keeps Read from asking": {
			shelf: &shelf{fields: named("blind", flag()), update: updateIf("name", "size"), read: func(s *shelf, d *schema.ResourceData) error {
				if d.Get("blind") == true {
					return nil
				}
				return readExcept("blind")(s, d)
			}},
			warning: "x_it.blind: Read does not set it",
		},
		"an argument that overrides the provider's": {
			shelf: &shelf{fields: named("realm", text(optional, replaces)), settings: fields{"realm": text(optional)}, read: readExcept("realm")},
		},
		"an argument that overrides nothing": {
			shelf: &shelf{fields: named("realm", text(optional, replaces)), read: readExcept("realm")}, findings: []string{"import-mismatch x_it.realm"},
		},
		"an import takes the name, and a create gives another id": {
			shelf: &shelf{fields: fields{"name": text(replaces), "site": text(replaces)},
				create: func(s *shelf, d *schema.ResourceData) error {
					d.SetId(fmt.Sprint(d.Get("name"), "@", d.Get("site")))
					s.objects[d.Get("name").(string)] = record{"site": d.Get("site")}
					return nil
				},
				read: func(s *shelf, d *schema.ResourceData) error {
					r := s.objects[d.Get("name").(string)]
					if r == nil {
						d.SetId("")
					}
					return d.Set("site", r["site"])
				},
				remove:   func(s *shelf, d *schema.ResourceData) error { delete(s.objects, d.Get("name").(string)); return nil },
				importer: func(d *schema.ResourceData) error { return d.Set("name", d.Id()) }},
			arguments: `site = "north"`,
		},
		"a protection that is on by default": {shelf: guarded("deletion_protection", true)},
		"a delete that must be allowed":      {shelf: guarded("deletion_allowed", false)},
		"a refusal that is not about the kind or the name": {
			shelf: &shelf{fields: named("kind", text()), create: func(_ *shelf, d *schema.ResourceData) error {
				if d.Get("kind") != "disk" {
					return errors.New("400 wrong kind")
				}
				return errors.New("404 not found in this edition")
			}},
			arguments: `kind = "disk"`, skipped: "this edition\nThe example's name was not tried",
		},
		"a switch of the provider": {shelf: &shelf{fields: named("sweep", flag(onByDefault)), read: readExcept("sweep"), update: updateIf("name", "size")}},
		"a text of the provider":   {shelf: &shelf{fields: named("manner", text(optional)), read: readExcept("manner"), update: updateIf("name", "size")}},
		"an update makes a deleted object anew": {
			shelf: &shelf{fields: named("sweep", flag(onByDefault)), read: readExcept("sweep"), update: func(s *shelf, d *schema.ResourceData) error {
				if s.objects[d.Id()] == nil {
					d.SetId("")
				}
				return s.store(d)
			}},
			warning: "Read does not set it",
		},
		"an import takes the secret, and not the id": {
			shelf: &shelf{fields: named("result", &schema.Schema{Type: schema.TypeString, Computed: true, Sensitive: true}), read: nothing, update: nothing, remove: nothing,
				create: func(_ *shelf, d *schema.ResourceData) error {
					d.SetId("none")
					return d.Set("result", "generated")
				},
				importer: func(d *schema.ResourceData) error {
					return errors.Join(d.Set("result", d.Id()), d.Set("name", "guessed"))
				}},
			stay: true,
		},
		"a deprecated argument": {
			shelf: &shelf{fields: named("old", text(optional, func(s *schema.Schema) { s.Deprecated = "Use size." })), read: readExcept("old"), update: updateIf("name", "size", "old")},
		},
		"a switch of the API, with the name of one of the provider": {
			shelf:    &shelf{fields: named("force", flag(onByDefault)), read: readExcept("force"), update: updateIf("name", "size", "force")},
			findings: []string{"import-mismatch x_it.force"},
		},
		"a switch that may be either": {shelf: &shelf{fields: named("sweep", flag(onByDefault)), read: readExcept("sweep")}, warning: "x_it.sweep: Read does not set it"},
		"a fault that shows once": {
			shelf: &shelf{fields: named("note", text(optional)), read: func(s *shelf, d *schema.ResourceData) error {
				err := readExcept()(s, d)
				if d.Id() == "1" {
					return d.Set("size", 9)
				}
				return err
			}},
			warning: "showed once and not again",
		},
		"an orphan does not end its type": {
			shelf: &shelf{fields: named("note", text(optional)), create: func(s *shelf, d *schema.ResourceData) error {
				for _, other := range s.objects {
					if other["name"] == d.Get("name") {
						return errors.New("409 it already exists")
					}
				}
				if d.Get("size").(int) < 0 {
					s.objects[rand.Text()] = record{"name": d.Get("name")}
					return errors.New("422 the size is wrong")
				}
				d.SetId(rand.Text())
				s.objects[d.Id()] = record{}
				return s.store(d)
			}},
			findings: []string{"lost-on-failure x_it"}, left: 2,
		},
		"the last child is removed elsewhere": {
			shelf: &shelf{fields: named("members", texts(optional)), read: func(s *shelf, d *schema.ResourceData) error {
				if members, _ := s.objects[d.Id()]["members"].([]any); len(members) == 0 {
					return readExcept("members")(s, d)
				}
				return readExcept()(s, d)
			}},
			arguments: `members = ["ada"]`, findings: []string{"drift-not-detected x_it.members"},
		},
		"an import of nothing remote guesses": {
			shelf: &shelf{fields: fields{"name": text(replaces), "special": flag(replaces, onByDefault)}, read: nothing, remove: nothing,
				create:   func(_ *shelf, d *schema.ResourceData) error { d.SetId(d.Get("name").(string)); return nil },
				importer: func(d *schema.ResourceData) error { return errors.Join(d.Set("name", d.Id()), d.Set("special", true)) }},
			findings: []string{"import-mismatch x_it"},
		},
		"a text is taken for the identifier 0": {
			shelf: &shelf{fields: named("note", text(optional)), objects: map[string]record{"0": {"name": "admin"}}, read: func(s *shelf, d *schema.ResourceData) error {
				id, _ := strconv.Atoi(d.Id())
				d.SetId(strconv.Itoa(id))
				return readExcept()(s, d)
			}},
		},
		"Read gives a blank object for any name": {
			shelf: &shelf{fields: fields{"name": text(replaces), "policy": text()}, objects: map[string]record{"web": {"policy": "theirs"}},
				create: func(s *shelf, d *schema.ResourceData) error {
					d.SetId(d.Get("name").(string))
					s.objects[d.Id()] = record{}
					return s.store(d)
				},
				read: func(s *shelf, d *schema.ResourceData) error {
					return errors.Join(d.Set("name", d.Id()), d.Set("policy", s.objects[d.Id()]["policy"]))
				}},
			arguments: `policy = "mine"`, findings: []string{"gone-not-detected x_it"},
		},
		"an example that never settles hides no other fault": {
			shelf: &shelf{fields: named("note", text(optional)), read: func(s *shelf, d *schema.ResourceData) error {
				return errors.Join(readExcept()(s, d), d.Set("note", "the server's"), d.Set("size", min(d.Get("size").(int), 1)))
			}},
			findings: []string{"perpetual-diff x_it.note", "perpetual-diff x_it.size"},
		},
		"a fault that shows once, and may leave an object with no name": {
			shelf: &shelf{fields: fields{"sizes": {Type: schema.TypeList, Required: true, Elem: &schema.Schema{Type: schema.TypeInt}}, "tags": texts(optional)},
				create: func(s *shelf, d *schema.ResourceData) error {
					if s.serial++; s.serial == 1 {
						panic("by chance")
					}
					return s.store(d)
				}},
			arguments: "sizes = [1]", bare: true, warning: "showed once and not again", left: 1, stay: true, skipped: "fault keeps",
		},
		"an empty string means the default": {
			shelf: &shelf{fields: named("language", text(optional, func(s *schema.Schema) { s.Default = "sql" })), read: func(s *shelf, d *schema.ResourceData) error {
				if r := s.objects[d.Id()]; r["language"] == "" {
					r["language"] = "sql"
				}
				return readExcept()(s, d)
			}},
			warning: "x_it.language: ",
		},
		"a create loses a name in upper case": {
			shelf: &shelf{fields: fields{"name": text(replaces)}, create: func(s *shelf, d *schema.ResourceData) error {
				name := d.Get("name").(string)
				s.objects["db."+strings.ToLower(name)] = record{"name": strings.ToLower(name)}
				d.SetId("db." + name)
				return readExcept()(s, d)
			}},
			findings: []string{"inconsistent-result x_it"},
		},
		"a deprecated block is removed elsewhere": {
			shelf: &shelf{
				fields: named("policy", &schema.Schema{Type: schema.TypeList, Optional: true, Deprecated: "Use x_grant.", Elem: &schema.Resource{Schema: fields{"role": text()}}}),
				read:   readExcept("policy"), update: updateIf("name", "size", "policy"),
			},
			arguments: `policy { role = "ada" }`, findings: []string{"import-mismatch x_it.policy", "drift-not-detected x_it.policy[*].role"},
		},
		"a fixed name that is free":  {shelf: extensions("other"), arguments: `name = "fdw"`, bare: true},
		"a fixed name that is taken": {shelf: extensions("fdw"), arguments: `name = "fdw"`, bare: true, skipped: "-take-over=x_it"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before := maps.Clone(c.objects)
			c.objects = map[string]record{}
			maps.Copy(c.objects, before)
			arguments := `name = "web"; ` + c.arguments
			if c.bare {
				arguments = c.arguments
			}
			report, err := check.Run(t.Context(), client.InProcess5(c.server), check.Options{
				Live: true, Budget: "500", Examples: writeExamples(t.TempDir(), map[string]string{"x_it": block("x_it", arguments)}), Timeout: 2 * time.Second,
			})
			expectFindings(t, report, c.findings...)
			if got := liveCoverage(report, "x_it"); !strings.Contains(got.Uncovered, c.skipped) || c.skipped == "" && (err != nil || got.Uncovered != "") {
				t.Errorf("%v; the coverage is %#v", err, got)
			}
			if warnings := strings.Join(report.Warnings, "\n"); !strings.Contains(warnings, c.warning) || c.warning == "" && !c.stay && warnings != "" {
				t.Errorf("the warnings are %q, want %q", warnings, c.warning)
			}
			if len(report.Leftovers) != c.left || !c.stay && len(c.objects) != len(before)+c.left {
				t.Errorf("the API has %v, and the report lists %v", c.objects, report.Leftovers)
			}
			for id, r := range before {
				if !maps.Equal(c.objects[id], r) {
					t.Errorf("%s has become %v", id, c.objects[id])
				}
			}
		})
	}
}
