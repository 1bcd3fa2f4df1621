package behaviour

import (
	"context"
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

var (
	withIdentity  = []string{"terraform", "plumb"}
	onlyTerraform = []string{"terraform"}
)

type Bucket struct {
	ID      string `tf:",computed"`
	Name    string `tf:",identity,replace"`
	Account string `tf:",identity,private"` // in the identity, but no attribute
	Class   string `tf:",optional"`
}

// bucketAPI finds buckets by account and name.
func bucketAPI() *fake[Bucket] {
	api := &fake[Bucket]{store: func(b *Bucket) { b.Account = "main" }}
	api.read = func(_ ctx, have Bucket) (Bucket, error) {
		for _, b := range api.all() {
			if have.ID == b.ID || have.Name == b.Name && have.Account == b.Account {
				return b, nil
			}
		}
		return have, plumb.ErrNotFound
	}
	return api
}

func (f *fake[M]) all() (objects []M) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(f.objects)) {
		objects = append(objects, f.objects[id])
	}
	return objects
}

func storedIdentity(w *workspace) string {
	var state struct {
		Resources []struct {
			Instances []struct {
				Identity map[string]any
				Version  int `json:"identity_schema_version"`
			}
		}
	}
	w.Run("state", "pull").Decode(&state)
	return string(must(json.Marshal(state.Resources[0].Instances[0])))
}

func TestCLIImportByIdentity(t *testing.T) {
	clitest.Only(t, withIdentity, func(t *testing.T, w *workspace) {
		api := bucketAPI()
		api.post(Bucket{Name: "logs", Class: "cold"})
		w.Serve(address, provider(api.resource()).Server)
		w.Converge(thing(`name = "logs"`+"\n"+`class = "cold"`) + `
# docs:begin import
import {
  to       = test_thing.it
  identity = { account = "main", name = "logs" }
}
# docs:end
`).Says("1 imported, 0 added, 0 changed")
		w.Write(thing(`name = "logs"`)).Apply().Says("1 changed")
		equal(t, "the identity", storedIdentity(w), `{"Identity":{"account":"main","name":"logs"},"identity_schema_version":0}`)
		w.Write(thing(`name = "audit"`)).Apply().Says("1 added, 0 changed, 1 destroyed")
		equal(t, "the replacement's identity", storedIdentity(w), `{"Identity":{"account":"main","name":"audit"},"identity_schema_version":0}`)

		api.drift("2", func(b *Bucket) { b.Name = "other" })
		w.TryPlan().Fails("The object's identity has changed", `name: was "audit", and the API now says "other"`)
	})
}

type renamable struct {
	ID   string `tf:",computed"`
	Name string `tf:",identity"`
}

func (r *renamable) Describe(s *plumb.Schema) { s.MutableIdentity() }

func TestCLIIdentityIsGainedUpgradedAndRenamed(t *testing.T) {
	clitest.Only(t, withIdentity, func(t *testing.T, w *workspace) {
		w.Serve(address, provider(new(fake[named]).resource()).Server)
		w.Write(thing(`name = "a"`)).Apply()

		type byID struct {
			ID   string `tf:",computed,identity"`
			Name string
		}
		first := &fake[byID]{}
		first.post(byID{Name: "a"})
		w.Serve(address, provider(first.resource()).Server)
		w.Apply().Says("0 added, 0 changed")
		equal(t, "the gained identity", storedIdentity(w), `{"Identity":{"id":"1"},"identity_schema_version":0}`)

		var upgraded journal
		second := &fake[renamable]{}
		second.post(renamable{Name: "a"})
		w.Serve(address, provider(second.resource(plumb.UpgradeIdentity(0, func(_ ctx, old struct{ ID string }) (renamable, error) {
			upgraded.add("%s", old.ID)
			return renamable{Name: "a"}, nil
		}))).Server)
		w.Converge(thing(`name = <<"b">>`)).Says("1 changed")
		equal(t, "the upgrades", upgraded.take(), []string{"1"})
		w.Write(thing(`name = "c"`)).Apply()
		equal(t, "the new identity", storedIdentity(w), `{"Identity":{"name":"c"},"identity_schema_version":1}`)
	})
}

func TestIdentityMaySettleOnlyAtTheFirstRead(t *testing.T) {
	type model struct {
		ID string `tf:",computed,identity"`
	}
	r := rigOf(t, &fake[model]{read: func(_ ctx, have model) (model, error) { return model{have.ID + "x"}, nil }})
	importing := func(identity string) *tfprotov6.ImportResourceStateResponse {
		return must(r.server.ImportResourceState(r.ctx, &tfprotov6.ImportResourceStateRequest{TypeName: typeName, Identity: &tfprotov6.ResourceIdentityData{IdentityData: inJSON("%s", identity)}}))
	}
	r.outcome(nil, nil, importing(`{}`).Diagnostics).failsAt("id", "give it in the import block")
	r.outcome(nil, nil, importing(`{"id": []}`).Diagnostics).fails("the identity does not fit")
	stub := importing(`{"id": "alias"}`).ImportedResources[0]
	first := must(r.server.ReadResource(r.ctx, &tfprotov6.ReadResourceRequest{TypeName: typeName, CurrentState: stub.State, Private: stub.Private, CurrentIdentity: stub.Identity}))
	r.outcome(first.NewState, nil, first.Diagnostics).ok().holds(`"aliasx"`)
	second := must(r.server.ReadResource(r.ctx, &tfprotov6.ReadResourceRequest{TypeName: typeName, CurrentState: first.NewState, Private: first.Private, CurrentIdentity: first.NewIdentity}))
	r.outcome(second.NewState, nil, second.Diagnostics).failsAt("id", "identity has changed").holds(`"aliasx"`)
}

func TestIdentifierPartsMayBeQuotedOrLeftOut(t *testing.T) {
	type grant struct {
		Role, Database string
		Schema         *string
	}
	r := rigOf(t, &fake[grant]{}, plumb.Describe(func(s *plumb.Schema, g *grant) {
		s.ImportBy(plumb.Attr(s, &g.Role), plumb.Attr(s, &g.Database), plumb.Attr(s, &g.Schema))
	}))
	for id, want := range map[string]string{
		`a/b`:             `{"database":"b","role":"a","schema":null}`,
		`"a/""x"/"b"/c/d`: `{"database":"b","role":"a/\"x","schema":"c/d"}`,
		`a"/"b/"c"/d`:     `{"database":"\"b","role":"a\"","schema":"\"c\"/d"}`,
		`a`:               "", `"a/b"`: "", `a/b/`: "", `""/b`: "",
	} {
		resp := must(r.server.ImportResourceState(r.ctx, &tfprotov6.ImportResourceStateRequest{TypeName: typeName, ID: id}))
		if o := r.outcome(nil, nil, resp.Diagnostics); want == "" {
			o.fails("must have the form role/database/schema")
		} else {
			o.ok().outcome(resp.ImportedResources[0].State, nil, nil).holds(want)
		}
	}
}

type BucketQuery struct {
	Prefix string `tf:",optional"`
}

type buckets struct{ api *fake[Bucket] }

func (h buckets) List(_ context.Context, query BucketQuery) iter.Seq2[Bucket, error] {
	return func(yield func(Bucket, error) bool) {
		for _, b := range h.api.all() {
			if strings.HasPrefix(b.Name, query.Prefix) && !yield(Bucket{Account: b.Account, Name: b.Name}, nil) {
				return
			}
		}
	}
}

type failingList struct{}

func (failingList) List(ctx ctx, _ none) iter.Seq2[Bucket, error] {
	return func(yield func(Bucket, error) bool) {
		_ = yield(Bucket{Account: "main", Name: "found"}, nil) && yield(Bucket{}, errRefused)
	}
}

func TestCLIQuery(t *testing.T) {
	clitest.Only(t, onlyTerraform, func(t *testing.T, w *workspace) {
		api := bucketAPI()
		for _, name := range []string{"logs-a", "other", "logs-b", "logs-c"} {
			api.post(Bucket{Name: name, Class: "cold"})
		}
		w.Serve(address, provider(api.resource(), plumb.ListResource(typeName, always(buckets{api}))).Server)
		w.Write(`provider "test" {}`).WriteFile("main.tfquery.hcl", `
# docs:begin query
list "test_thing" "logs" {
  provider = test
  limit    = 2

  config {
    prefix = "logs-"
  }
}
# docs:end
`)
		w.Run("query", "-no-color").OK().Says("account=main,name=logs-a logs-a", "name=logs-b").Omits("other", "logs-c")
		w.Run("query", "-no-color", "-generate-config-out=found.tf").OK()
		w.Apply().Says("2 imported, 0 added, 0 changed")
		w.State().Get("test_thing.logs_1").Has("class", `"cold"`).Has("id", `"3"`)

		w.Serve(address, provider(api.resource(), plumb.ListResource(typeName, always(failingList{}))).Server)
		w.WriteFile("main.tfquery.hcl", `list "test_thing" "all" { provider = test }`).Run("query", "-no-color").Fails("Cannot list test_thing", errRefused.Error())
	})
}

// Terraform stops listening at an event that has no identity.
func TestWarningOfAnObjectThatHasGoneDoesNotEndTheListing(t *testing.T) {
	api := bucketAPI()
	for _, name := range []string{"gone-a", "kept", "gone-b"} {
		api.post(Bucket{Name: name})
	}
	read := api.read
	api.read = func(ctx ctx, have Bucket) (Bucket, error) {
		if have.Name == "kept" {
			return read(ctx, have)
		}
		plumb.Warn(ctx, have.Name, "")
		return have, plumb.ErrNotFound
	}
	r := newRig(t, provider(api.resource(), plumb.ListResource(typeName, always(buckets{api}))), inJSON("{}"))
	var events []string
	request := &tfprotov6.ListResourceRequest{TypeName: typeName, IncludeResource: true}
	for result := range must(r.server.(tfprotov6.ListResourceServer).ListResource(r.ctx, request)).Results {
		event := result.DisplayName + ":"
		for _, d := range result.Diagnostics {
			event += " " + d.Summary
		}
		events = append(events, event)
	}
	equal(t, "the events", events, []string{"kept: gone-a", ": gone-b"})
}

func TestWrongIdentitiesAndListsAreRefused(t *testing.T) {
	tagged := func(tag string) error {
		return declared(func(s *plumb.Schema, m *named) { plumb.String(s, &m.Name).Tag(tag) })
	}
	refused(t, tagged(",identity"), "named.Name: an update could change", "Schema.MutableIdentity")
	refused(t, tagged(",identity,volatile"), "an update could change")
	refused(t, tagged(",identity,replace,sensitive"), "cannot be sensitive")
	refused(t, declared(func(s *plumb.Schema, m *one[route]) { plumb.Attr(s, &m.F).Tag(",identity,replace") }), "strings, numbers, bools and lists")
	refused(t, declared(func(s *plumb.Schema, _ *named) { s.MutableIdentity() }), "no top-level field is tagged identity")
	same := func(_ ctx, old json.RawMessage) (json.RawMessage, error) { return old, nil }
	refused(t, provider(new(fake[named]).resource(plumb.UpgradeIdentity(0, same))).Validate(), "no identity to upgrade")
	refused(t, provider(bucketAPI().resource(plumb.UpgradeIdentity(1, same))).Validate(), "add plumb.UpgradeIdentity(0, ...)")

	list := plumb.ListResource(typeName, always(buckets{}))
	refused(t, provider(list).Validate(), "list resource test_thing: ", "name of no resource type")
	refused(t, provider(new(fake[named]).resource(), list).Validate(), "yields behaviour.Bucket", "behaviour.named")
}
