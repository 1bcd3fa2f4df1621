package planted

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
)

type (
	record = map[string]any
	fields = map[string]*schema.Schema
)

// kind is a resource type and its API, which are correct but for what its fields say. Any function may be nil.
type kind struct {
	fields fields
	others map[string]record // the objects that exist before the check, by identifier

	id      func(record) string // the identifier is serial without it
	unique  string              // an argument that no two objects share
	upserts bool                // a create overwrites the object that is in its way
	single  bool                // Read ignores the identifier
	local   []string            // the arguments that the API never sees
	listed  bool                // a data source gives the identifiers

	refuse     func(record) error // before anything is made
	failLate   func(record) error // after it is made; the provider then returns no state
	savesFirst bool               // the provider sets the identifier before it calls the API
	keeps      func(record) bool  // a delete archives the object, which keeps its name
	hides      bool               // Read does not find what is archived
	permanent  string             // a bool that no update turns off
	protects   func(record) bool  // a delete fails
}

// account is an API that holds other people's objects, and a provider for it.
type account struct {
	kinds map[string]kind

	mu      sync.Mutex
	objects map[string]map[string]record // by type
	serial  int
	touched []string // the writes to objects of others
	sent    []record // all that was created or updated
}

func (a *account) write(typeName, id string, r record) {
	if a.kinds[typeName].others[id] != nil {
		a.touched = append(a.touched, fmt.Sprintf("%s %s = %v", typeName, id, r))
	}
	if r == nil {
		delete(a.objects[typeName], id)
		return
	}
	stored := maps.Clone(r)
	for _, name := range a.kinds[typeName].local {
		delete(stored, name)
	}
	a.objects[typeName][id] = stored
}

func (k kind) request(d *schema.ResourceData) record {
	r := record{}
	for name := range k.fields {
		r[name] = d.Get(name)
	}
	return r
}

// rival returns the identifier of the object that is in the way of another, or "".
func (a *account) rival(typeName, own string, r record) string {
	k := a.kinds[typeName]
	for id, other := range a.objects[typeName] {
		sameID := k.id != nil && strings.EqualFold(id, k.id(r))
		if id != own && (sameID || k.unique != "" && r[k.unique] != "" && strings.EqualFold(fmt.Sprint(other[k.unique]), fmt.Sprint(r[k.unique]))) {
			return id
		}
	}
	return ""
}

// save creates or updates.
func (a *account) save(typeName string, d *schema.ResourceData) error {
	k, own := a.kinds[typeName], d.Id()
	r := k.request(d)
	a.sent = append(a.sent, r)
	d.Partial(own != "")
	if k.savesFirst {
		d.SetId(k.id(r))
	}
	if k.refuse != nil && k.refuse(r) != nil {
		return k.refuse(r)
	}
	if a.objects[typeName][own][k.permanent] == true && r[k.permanent] == false {
		return errors.New("400 it cannot be turned off")
	}
	id := a.rival(typeName, own, r)
	switch {
	case id != "" && !k.upserts:
		return errors.New("409 it already exists")
	case id != "":
	case k.id != nil:
		id = k.id(r)
	case own != "":
		id = own
	default:
		for a.serial++; a.objects[typeName][strconv.Itoa(a.serial)] != nil; {
			a.serial++
		}
		id = strconv.Itoa(a.serial)
	}
	if own != "" && own != id {
		a.write(typeName, own, nil)
	}
	a.write(typeName, id, r)
	if own == "" && k.failLate != nil && k.failLate(r) != nil {
		return fmt.Errorf("cannot set up %s: %w", id, k.failLate(r))
	}
	d.Partial(false)
	d.SetId(id)
	return nil
}

func (a *account) read(typeName string, d *schema.ResourceData) (err error) {
	k := a.kinds[typeName]
	r := a.objects[typeName][d.Id()]
	if k.single {
		r = a.objects[typeName][k.id(nil)]
	}
	if r == nil || k.hides && r["archived"] != nil {
		d.SetId("")
		return nil
	}
	for name := range k.fields {
		if !slices.Contains(k.local, name) {
			err = errors.Join(err, d.Set(name, r[name]))
		}
	}
	return err
}

func (a *account) delete(typeName string, d *schema.ResourceData) error {
	k, r := a.kinds[typeName], maps.Clone(a.objects[typeName][d.Id()])
	if r == nil {
		return nil
	}
	for _, name := range k.local {
		r[name] = d.Get(name)
	}
	switch {
	case k.protects != nil && k.protects(r):
		return errors.New("403 it is locked")
	case k.keeps != nil && k.keeps(r):
		r["archived"] = true
	default:
		r = nil
	}
	a.write(typeName, d.Id(), r)
	return nil
}

func (a *account) server() tfprotov5.ProviderServer {
	p := &schema.Provider{ResourcesMap: map[string]*schema.Resource{}, DataSourcesMap: map[string]*schema.Resource{}}
	for typeName, k := range a.kinds {
		locked := func(do func(string, *schema.ResourceData) error) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
			return func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
				a.mu.Lock()
				defer a.mu.Unlock()
				return diag.FromErr(do(typeName, d))
			}
		}
		p.ResourcesMap[typeName] = &schema.Resource{
			Schema: k.fields, Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
			CreateContext: locked(a.save), ReadContext: locked(a.read), UpdateContext: locked(a.save), DeleteContext: locked(a.delete),
		}
		if !slices.ContainsFunc(slices.Collect(maps.Values(k.fields)), func(f *schema.Schema) bool { return !f.ForceNew }) {
			p.ResourcesMap[typeName].UpdateContext = nil
		}
		if k.listed {
			p.DataSourcesMap[typeName+"s"] = &schema.Resource{
				Schema: fields{"ids": {Type: schema.TypeList, Computed: true, Elem: &schema.Schema{Type: schema.TypeString}}},
				ReadContext: locked(func(_ string, d *schema.ResourceData) error {
					d.SetId("all")
					return d.Set("ids", slices.Sorted(maps.Keys(a.objects[typeName])))
				}),
			}
		}
	}
	return schema.NewGRPCProviderServer(p)
}

func (a *account) inventory() string { return string(must(json.Marshal(a.objects))) }

// check checks one type beside a sound one, so that to skip it is no error, and returns the inventory from before.
func (a *account) check(t *testing.T, typeName, example string, takeOver ...string) (report finding.Report, before string, err error) {
	a.kinds["x_plain"] = kind{fields: fields{"name": text()}}
	a.objects = map[string]map[string]record{}
	for name, k := range a.kinds {
		a.objects[name] = map[string]record{}
		maps.Copy(a.objects[name], k.others)
	}
	before = a.inventory()
	examples := writeExamples(t.TempDir(), map[string]string{typeName: example, "x_plain": `resource "x_plain" "a" { name = "a" }`})
	report, err = check.Run(t.Context(), client.InProcess5(a.server), check.Options{
		Live: true, Budget: "500", Examples: examples, Types: []string{typeName, "x_plain"}, TakeOver: takeOver, Timeout: 2 * time.Second,
	})
	return report, before, err
}

// expectUntouched expects the account to be as it was, at the end and all along.
func (a *account) expectUntouched(t *testing.T, report finding.Report, before string) {
	t.Helper()
	if after := a.inventory(); after != before || len(a.touched)+len(report.Leftovers) > 0 {
		t.Errorf("before: %s\nafter:  %s\nwrites to others: %q\nlisted: %v", before, after, a.touched, report.Leftovers)
	}
}

func liveCoverage(report finding.Report, typeName string) finding.Coverage {
	return report.Coverage[slices.IndexFunc(report.Coverage, func(c finding.Coverage) bool { return c.Live && c.Type == typeName })]
}

func text(changes ...func(*schema.Schema)) *schema.Schema   { return field(schema.TypeString, changes) }
func number(changes ...func(*schema.Schema)) *schema.Schema { return field(schema.TypeInt, changes) }

func flag(changes ...func(*schema.Schema)) *schema.Schema {
	return field(schema.TypeBool, append(changes, optional))
}

func field(ty schema.ValueType, changes []func(*schema.Schema)) *schema.Schema {
	s := &schema.Schema{Type: ty, Required: true}
	for _, change := range changes {
		change(s)
	}
	return s
}

func optional(s *schema.Schema) { s.Required, s.Optional = false, true }
func replaces(s *schema.Schema) { s.ForceNew = true }

func validated(f schema.SchemaValidateFunc) func(*schema.Schema) { //nolint:staticcheck // most providers use this kind
	return func(s *schema.Schema) { s.ValidateFunc = f }
}

func described(words string) func(*schema.Schema) {
	return func(s *schema.Schema) { s.Description = words }
}

// joined makes an identifier of some arguments.
func joined(format string, names ...string) func(record) string {
	return func(r record) string {
		var parts []any
		for _, name := range names {
			parts = append(parts, r[name])
		}
		return fmt.Sprintf(format, parts...)
	}
}

func block(typeName, arguments string) string {
	return fmt.Sprintf("resource %q \"a\" {\n%s\n}\n", typeName, strings.ReplaceAll(arguments, "; ", "\n"))
}
