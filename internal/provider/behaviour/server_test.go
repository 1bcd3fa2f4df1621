package behaviour

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb"
)

func TestHandlersRunConcurrently(t *testing.T) {
	type model struct {
		ID     string  `tf:",computed"`
		Name   string  `tf:",sensitive"`
		Routes []route `tf:",unordered"`
		Spares *[]route
		Serial int `tf:",private"`
	}
	const objects = 16
	api := &fake[model]{store: func(m *model) { m.Serial++; m.Spares = nil; numberRoutes(m.Routes, 1) }}
	var arrived sync.WaitGroup
	arrived.Add(objects)
	api.create = func(c ctx, want model) (model, error) {
		arrived.Done()
		arrived.Wait()
		var helpers sync.WaitGroup
		for i := range want.Routes {
			helpers.Go(func() {
				plumb.Warn(c, "Busy", fmt.Sprint(plumb.Changed(c, &want, &want.Routes[i].Host)))
				plumb.PrivateKey[int](want.Routes[i].Host).Set(c, i)
				plumb.Checkpoint(c, want)
			})
		}
		helpers.Wait()
		return api.post(want), nil
	}
	var handlers atomic.Int32
	r := newRig(t, provider(plumb.Resource(typeName, func(none) *fake[model] { handlers.Add(1); return api },
		plumb.Describe(func(s *plumb.Schema, m *model) {
			plumb.List(s, m.Spares).Default([]route{{Host: "shared"}})
			plumb.Attr(s, &plumb.Each(s, m.Spares).ID).Tag("-")
			plumb.Int(s, &plumb.Each(s, &m.Routes).Weight).Modify(fallback[int]{3})
		}))), inJSON("{}"))

	var all sync.WaitGroup
	for i := range objects {
		all.Go(func() {
			with := func(host string) *wire {
				return inJSON(`{"name": "name %d", "routes": [{"host": "a"}, {"host": %q}]}`, i, host)
			}
			r.validate(with("b")).ok()
			r.create(with("b")).ok().read().ok().change(with("c")).ok().
				holds(fmt.Sprintf(`"name %d"`, i), `{"host":"a","id":"a1","weight":3},{"host":"c","id":"c1","weight":3}`).destroy().ok()
		})
	}
	all.Wait()
	equal(t, "handlers made, and objects left", []int{int(handlers.Load()), len(api.objects)}, []int{1, 0})
}

func TestStopCancelsRunningHandlersAndTheClientsContext(t *testing.T) {
	var lasting ctx
	started := make(chan struct{})
	api := &fake[named]{create: func(c ctx, want named) (named, error) { close(started); <-c.Done(); return want, c.Err() }}
	r := newRig(t, plumb.NewProvider(address, func(c ctx, _ none) (none, error) { lasting = c; return none{}, nil }, api.resource()), inJSON("{}"))
	equal(t, "the client's context after Configure", lasting.Err(), nil)
	go func() {
		<-started
		must(r.server.StopProvider(r.ctx, &tfprotov6.StopProviderRequest{}))
	}()
	r.create(inJSON(`{"name": "a"}`)).fails("context canceled")
	<-lasting.Done()
}

func TestUnknownProviderConfigurationDefersWhereAllowed(t *testing.T) {
	type settings struct{ Endpoint string }
	api := &fake[named]{}
	unknown := cty.ObjectVal(map[string]cty.Value{"endpoint": cty.UnknownVal(cty.String)})
	r := newRig(t, plumb.NewProvider(address, func(ctx, settings) (none, error) { return none{}, errRefused },
		api.resource(), plumb.DataSource(typeName, always(api))), &wire{MsgPack: must(ctymsgpack.Marshal(unknown, unknown.Type()))})

	state := inJSON(`{"id": "1", "name": "a"}`)
	read := must(r.server.ReadResource(r.ctx, &tfprotov6.ReadResourceRequest{TypeName: typeName, CurrentState: state,
		ClientCapabilities: &tfprotov6.ReadResourceClientCapabilities{DeferralAllowed: true}}))
	plan := must(r.server.PlanResourceChange(r.ctx, &tfprotov6.PlanResourceChangeRequest{TypeName: typeName, Config: inJSON(`{"name": "a"}`),
		ClientCapabilities: &tfprotov6.PlanResourceChangeClientCapabilities{DeferralAllowed: true}}))
	data := must(r.server.ReadDataSource(r.ctx, &tfprotov6.ReadDataSourceRequest{TypeName: typeName, Config: inJSON(`{"id": "1"}`),
		ClientCapabilities: &tfprotov6.ReadDataSourceClientCapabilities{DeferralAllowed: true}}))
	imported := must(r.server.ImportResourceState(r.ctx, &tfprotov6.ImportResourceStateRequest{TypeName: typeName, ID: "1",
		ClientCapabilities: &tfprotov6.ImportResourceStateClientCapabilities{DeferralAllowed: true}}))
	want := &tfprotov6.Deferred{Reason: tfprotov6.DeferredReasonProviderConfigUnknown}
	equal(t, "the deferrals", []*tfprotov6.Deferred{read.Deferred, plan.Deferred, data.Deferred, imported.Deferred}, []*tfprotov6.Deferred{want, want, want, want})
	equal(t, "the number of diagnostics", len(read.Diagnostics)+len(plan.Diagnostics)+len(data.Diagnostics)+len(imported.Diagnostics), 0)
	equal(t, "the state", read.NewState, state)
}

func TestWriteOnlyNeedsAClientThatKnowsIt(t *testing.T) {
	r := rigOf(t, &fake[secretive]{})
	resp := must(r.server.ValidateResourceConfig(r.ctx, &tfprotov6.ValidateResourceConfigRequest{TypeName: typeName, Config: inJSON(`{"key": "k"}`)}))
	r.outcome(nil, nil, resp.Diagnostics).failsAt("key", "needs Terraform 1.11")
	r.upgrade(0, `{"id": "1", "key": "stored by an older version"}`).ok().holds(`"key":null`)
}

func TestWaitGivesUpWithoutSayingGone(t *testing.T) {
	c, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	last, err := plumb.Wait(c, func(ctx) (int, error) { return 7, plumb.ErrNotFound })
	equal(t, "the last value, timed out, gone", []any{last, errors.Is(err, context.DeadlineExceeded), errors.Is(err, plumb.ErrNotFound)}, []any{7, true, false})
	equal(t, "the error of a poll that fails", plumb.WaitGone(t.Context(), func(ctx) (int, error) { return 0, errRefused }), errRefused)
}

func TestWaitCanTakeGoneForFinal(t *testing.T) {
	answers := []error{plumb.ErrNotReady, plumb.ErrNotFound, nil}
	_, err := plumb.Wait(t.Context(), func(ctx) (int, error) {
		defer func() { answers = answers[1:] }()
		return 0, answers[0]
	}, plumb.StopIfGone(), plumb.Backoff(0, 0))
	equal(t, "the error", err, plumb.ErrNotFound)
}

// The files under testdata/private were written by the first release. Never change them: every
// later release must open them.
func TestStoredPrivateStateOpens(t *testing.T) {
	type lease struct {
		Holder string
		Until  time.Time
	}
	type model struct {
		ID       string `tf:",computed"`
		Password string `tf:",noread,replace"`
		Name     string
		Lease    lease `tf:",private"`
	}
	const serial = plumb.PrivateKey[int64]("serial")
	var saw journal
	note := func(c ctx, call string, m model) {
		n, _ := serial.Get(c)
		saw.add("%s %s %d %d", call, m.Lease.Holder, m.Lease.Until.Year(), n)
	}
	api := &fake[model]{
		read:   func(c ctx, have model) (model, error) { note(c, "read", have); return have, nil },
		update: func(c ctx, _, want model) (model, error) { note(c, "update", want); return want, nil },
		delete: func(c ctx, have model) error { note(c, "delete", have); return nil },
	}
	r := rigOf(t, api, plumb.Describe(func(s *plumb.Schema, m *model) {
		plumb.Object(s, m).ModifyFunc("", func(c ctx, _ *plumb.Plan[model]) error { n, _ := serial.Get(c); serial.Set(c, n+1); return nil })
	}))
	stored, planned := must(os.ReadFile("testdata/private/stored.json")), must(os.ReadFile("testdata/private/planned.json"))
	object := r.outcome(inJSON(`{"id": "1", "name": "a", "password": null}`), stored, nil)
	equal(t, "the private state after a read", string(object.read().ok().private), string(stored))

	// The marker of an import lets the first password be adopted.
	object.change(inJSON(`{"name": "a", "password": "p"}`)).ok()
	api.wrote(t)

	renamed := inJSON(`{"name": "b", "password": "p"}`)
	plan := object.plan(renamed).ok()
	equal(t, "the planned private state", string(plan.private), string(planned))
	object.apply(renamed, plan).ok()
	r.outcome(object.object, planned, nil).destroy().ok()
	equal(t, "what the handlers saw", saw.take(), []string{"read me 2030 9007199254740993", "update me 2030 9007199254740994", "delete me 2030 9007199254740993"})
}
