package verdicts

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/schemadiff"
)

// place is the kind of block whose schema changes.
type place string

const (
	inResource   place = "resource"
	inDataSource place = "data"
	inProvider   place = "provider"
)

// declaration is the schema of a type or of the provider block, as Plumb takes it and as it serves it.
type declaration struct {
	name   string
	at     place
	model  model
	object *schema.Object
}

var plainBlock = declaration{model: modelOf[struct{}]{}, object: schema.NewObject()}

type newServer = func() tfprotov6.ProviderServer

type library struct {
	name  string
	fits  func(*schema.Field) bool
	serve func(name string, config declaration, types []declaration) newServer
}

var libraries = []library{
	{"plumb", func(*schema.Field) bool { return true }, onPlumb},
	{"framework", fitsFramework, onFramework},
	{"sdk", fitsSDK, onSDK},
}

func (l library) canDeclare(o *schema.Object) bool {
	return !slices.ContainsFunc(o.Fields, func(f *schema.Field) bool { return !l.fits(f) || f.Object != nil && !l.canDeclare(f.Object) })
}

// trial is a change in one place, on one library.
type trial struct {
	change
	library       library
	id            string // is in every diagnostic about it
	before, after declaration
	verdict       []schemadiff.Change
}

func (tr trial) title() string { return fmt.Sprintf("%s: %s", tr.before.at, tr.name) }

func newTrials(t *testing.T) (trials []trial) {
	for _, c := range changes() {
		for _, at := range []place{inResource, inDataSource, inProvider} {
			// Only a resource has write-only attributes, and nothing is computed in the provider block.
			if at != inResource && strings.Contains(c.name, "write-only") || at == inProvider && strings.Contains(c.name, "computed") {
				continue
			}
			before, old := describe(t, c.before, at)
			after, current := describe(t, c.after, at)
			for _, l := range libraries {
				if l.canDeclare(before.object) && l.canDeclare(after.object) {
					trials = append(trials, trial{c, l, fmt.Sprintf("trial%d", len(trials)), before, after, schemadiff.Compare(old, current)})
				}
			}
		}
	}
	return trials
}

// describe serves a model with Plumb, and asks for the schema as plumb diff does.
func describe(t *testing.T, m model, at place) (declaration, *client.Schema) {
	d := declaration{name: "demo_thing", at: at, model: m}
	serve := onPlumb("demo", d, nil)
	if at != inProvider {
		serve = onPlumb("demo", plainBlock, []declaration{d})
	}
	provider := must(client.InProcess6(serve)(t.Context(), client.StartOptions{}))
	defer provider.Close()
	served, diags := provider.Schema(t.Context())
	if diags.HasErrors() {
		t.Fatalf("%T: %v", m, diags)
	}
	switch at {
	case inResource:
		d.object = served.Resource(d.name).Object
	case inDataSource:
		d.object = served.DataSource(d.name).Object
	default:
		d.object = served.Config()
	}
	return d, served
}

// provider names the trial's provider. The types of one library and kind share one, as each slows the CLI.
// Resources and data sources do not, since Plumb would take a data source's arguments from the resource of its model.
func (tr trial) provider() string {
	if tr.before.at == inProvider {
		return tr.id
	}
	return tr.library.name + string(tr.before.at)
}

func (tr trial) typeName() string { return tr.provider() + "_" + tr.id }

func (tr trial) configuration() string {
	if tr.before.at == inProvider {
		return fmt.Sprintf("provider %q {\n%s\n}\ndata %q \"it\" {}\n", tr.provider(), tr.body, tr.typeName())
	}
	config := fmt.Sprintf("%s %q \"it\" {\n%s\n}\n", tr.before.at, tr.typeName(), tr.body)
	for i, read := range tr.reads {
		config += fmt.Sprintf("output \"%s_%d\" { value = %s.%s.it%s }\n", tr.id, i, tr.before.at, tr.typeName(), read)
	}
	return config
}

// serve returns the one provider of some trials, with the schema that choose picks for each.
func serve(trials []trial, choose func(trial) declaration) newServer {
	config := plainBlock
	var types []declaration
	for _, tr := range trials {
		d := choose(tr)
		if d.at == inProvider {
			config, d = d, plainBlock
			d.at = inDataSource
		}
		d.name = tr.typeName()
		types = append(types, d)
	}
	return trials[0].library.serve(trials[0].provider(), config, types)
}

func address(name string) string { return "example.com/plumb/" + name }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
