package behaviour

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

func (r *rig) move(provider, name string, version int64, state string, private []byte) outcome {
	resp := must(r.server.MoveResourceState(r.ctx, &tfprotov6.MoveResourceStateRequest{
		TargetTypeName: typeName, SourceProviderAddress: provider, SourceTypeName: name, SourceSchemaVersion: version,
		SourceState: &tfprotov6.RawState{JSON: []byte(state)}, SourcePrivate: private,
	}))
	return r.outcome(resp.TargetState, resp.TargetPrivate, resp.Diagnostics)
}

// docs:begin move
type oldBucket struct {
	ID    string
	Title string
}

var fromOldBucket = plumb.MoveFrom(plumb.Source{Type: "test_old"},
	func(_ context.Context, old oldBucket) (Bucket, error) {
		return Bucket{ID: old.ID, Name: old.Title}, nil
	})

// docs:end

func TestCLIMoveBetweenTypes(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		type old struct {
			ID     string `tf:",computed"`
			Title  string
			Unused bool
		}
		api := bucketAPI()
		w.Serve(address, provider(api.resource(fromOldBucket), plumb.Resource("test_old", always(&fake[old]{}))).Server)
		w.Write("resource \"test_old\" \"it\" {\n title = \"logs\"\n unused = true\n}").Apply()
		api.post(Bucket{Name: "logs"})
		w.Converge(thing(`name = "logs"`) + `
# docs:begin moved
moved {
  from = test_old.it
  to   = test_thing.it
}
# docs:end
`).Says("0 added, 0 changed, 0 destroyed")
		w.State().Get(it).Has("id", `"1"`)
		api.wrote(t)
	})
}

func TestCLIMoveFromAnotherProvider(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		const other = "example.com/acme/old"
		old := plumb.NewProvider(other, func(ctx, none) (none, error) { return none{}, nil }, plumb.Resource("old_thing", always(&fake[named]{})))
		w.Serve(other, old.Server)
		w.Write(`resource "old_thing" "it" { name = "A" }`).Apply()

		api := &fake[named]{read: func(_ ctx, have named) (named, error) { return have, nil }}
		w.Serve(address, provider(api.resource(plumb.MoveFrom(plumb.Source{Provider: "acme/old", Type: "old_thing"},
			func(_ ctx, raw json.RawMessage) (moved named, err error) {
				err = json.Unmarshal(raw, &moved)
				moved.Name = strings.ToLower(moved.Name)
				return moved, err
			}))).Server)
		w.Beside(other, old.Server)
		w.Converge(thing(`name = "a"`) + "\nmoved {\n from = old_thing.it\n to = test_thing.it\n}").Says("0 added, 0 changed, 0 destroyed")
		w.State().Get(it).Has("id", `"1"`).Has("name", `"a"`)
	})
}

func TestMoveTakesOnlyItsSourcesAndLeavesTheirPrivateState(t *testing.T) {
	const etag, kept = plumb.PrivateKey[string]("etag"), plumb.PrivateKey[string]("kept")
	r := rigOf(t, &fake[named]{}, plumb.MoveFrom(plumb.Source{Provider: "acme/old", Type: "old_thing", Version: 2}, func(ctx ctx, old named) (named, error) {
		if tag, found := etag.Get(ctx); found {
			kept.Set(ctx, tag)
		}
		return old, nil
	}))
	moved := r.move("registry.example/acme/old", "old_thing", 2, `{"id": "1", "name": "a", "gone": 1}`, []byte(`{"etag": "InYxIg=="}`)).ok().holds(`{"id":"1","name":"a"}`)
	if private := string(moved.private); !strings.Contains(private, `"kept":"InYxIg=="`) || strings.Contains(private, "etag") {
		t.Errorf("the private state is %s", private)
	}
	r.move("acme/old", "old_thing", 2, `{"id": "1"}`, []byte("\x00opaque")).ok()
	r.move("acme/old", "old_thing", 1, `{}`, nil).fails("schema version 1), and this type takes objects from old_thing (provider acme/old, schema version 2)")
	r.move("other/old", "old_thing", 2, `{}`, nil).fails("provider other/old")
	r.move("acme/old", "old_thing", 2, `{"name": []}`, nil).failsAt("name", "does not fit old_thing")
	r.move("acme/old", "old_thing", 2, ``, nil).fails("it is empty")
}

func TestMoveFromItselfUnderAnotherNamespace(t *testing.T) {
	r := rigOf(t, &fake[named]{}, plumb.MoveFrom(plumb.Source{Type: "test_old"}, func(_ ctx, old named) (named, error) { return old, nil }))
	r.move("private.example/mirrored/test", "test_old", 0, `{"id": "1", "name": "a"}`, nil).ok()
	r.move("example.com/plumb/other", "test_old", 0, `{"id": "1", "name": "a"}`, nil).fails("provider plumb/other")
}

func TestWrongMovesAreRefused(t *testing.T) {
	check := func(options ...plumb.Option) error { return provider(bucketAPI().resource(options...)).Validate() }
	same := func(_ ctx, old Bucket) (Bucket, error) { return old, nil }
	refused(t, check(fromOldBucket, fromOldBucket), "plumb.MoveFrom test_old", "declared twice")
	refused(t, check(plumb.MoveFrom(plumb.Source{Provider: "old", Type: "a"}, same)), "namespace/name")
	refused(t, check(plumb.MoveFrom(plumb.Source{}, same)), "needs a Type")
	refused(t, check(plumb.MoveFrom[Bucket, Bucket](plumb.Source{Type: "a"}, nil)), "is nil")
	refused(t, provider(new(fake[named]).resource(fromOldBucket)).Validate(), "returns behaviour.Bucket; return behaviour.named")
}
