package engine_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

// token is the ephemeral resource test_token. Its lease is due every minute.
var token = &schema.Resource{Object: schema.NewObject(schematest.Attr("value", cty.String, "c"), schematest.Attr("role", cty.String, "o"))}

func (f *fake) lease(call string, held client.Lease) client.Lease {
	return client.Lease{Private: f.log(call, client.Object{Private: held.Private}), RenewAt: time.Now().Add(time.Minute)}
}

func (*fake) ValidateEphemeral(context.Context, string, cty.Value) client.Diagnostics { return nil }

func (f *fake) OpenEphemeral(_ context.Context, _ string, config cty.Value) (cty.Value, client.Lease, client.Diagnostics) {
	return with(config, "value", cty.StringVal("hunter2")), f.lease("open", client.Lease{}), nil
}

func (f *fake) RenewEphemeral(_ context.Context, _ string, held client.Lease) (client.Lease, client.Diagnostics) {
	return f.lease("renew", held), nil
}

func (f *fake) CloseEphemeral(_ context.Context, _ string, held client.Lease) client.Diagnostics {
	f.lease("close", held)
	return nil
}

func TestEphemeralIsRenewedWhileInUseAndNeverStored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		w.onApply = func(r client.ApplyRequest, _ *client.Applied) client.Diagnostics {
			if pin := r.Config.GetAttr("pin"); !pin.RawEquals(cty.StringVal("hunter2")) {
				t.Errorf("the provider got %#v", pin)
			}
			time.Sleep(150 * time.Second)
			return nil
		}
		w.apply(block("pin = ephemeral.test_token.t.value") + `ephemeral "test_token" "t" {}`)
		w.called("validate; open; validate; plan; close open#2; --; open; validate; plan; apply plan#9; renew open#7; renew renew#11; close renew#12")
		for at, object := range w.state.Objects {
			if strings.Contains(string(object.Attributes), "hunter2") {
				t.Errorf("%s holds the token: %s", at, object.Attributes)
			}
		}
	})
}

func TestDestroyOpensOnlyWhatAProviderNeeds(t *testing.T) {
	const head = `
ephemeral "test_token" "login" { provider = test.vault }
ephemeral "test_token" "pin" { provider = test.vault }
provider "test" { alias = "vault" }
provider "test" { endpoint = ephemeral.test_token.login.value }
provider "test" {
  alias    = "idle"
  endpoint = ephemeral.test_token.pin.value
}
resource "test_thing" "none" {
  provider = test.idle
  count    = 0
}
`
	source := head + block("pin = ephemeral.test_token.pin.value")
	w := newWorld(t)
	opens := func(source string) int {
		w.calls = nil
		_, diags := w.engine(source).Plan(t.Context(), w.state, engine.PlanOptions{Mode: plan.Destroy, SkipRefresh: true})
		w.succeed(diags)
		return strings.Count(strings.Join(w.calls, "\n"), "close")
	}
	if n := opens(source); n != 0 {
		t.Errorf("with nothing to destroy, it opens %d", n)
	}
	w.apply(source)
	for _, source := range []string{source, head} {
		if n := opens(source); n != 1 || !strings.Contains(strings.Join(w.calls, " "), "@hunter2") {
			t.Errorf("it opens %d: %q", n, w.calls)
		}
	}
}

func TestShownPlanHasNothingEphemeral(t *testing.T) {
	shown := newWorld(t).shown(`
ephemeral "test_token" "t" {}
output "o" { value = ephemeralasnull({ (ephemeral.test_token.t.value) = 1 }) }`)
	contains(t, shown, `"o":{`)
	for _, unwanted := range []string{"hunter2", `"mode":"ephemeral"`} {
		if strings.Contains(shown, unwanted) {
			t.Errorf("it has %s: %s", unwanted, shown)
		}
	}
}

func TestTargetOpensOnlyTheEphemeralsOfItsModuleInstance(t *testing.T) {
	w := newWorld(t)
	e := w.engine("module \"m\" {\nsource = \"./m\"\ncount = 3\n}\n-- m/main.tf --\n" + block("pin = ephemeral.test_token.t.value") + `ephemeral "test_token" "t" {}`)
	target, err := addr.ParseTargetText("module.m[1]")
	if err != nil {
		t.Fatal(err)
	}
	p, diags := e.Plan(t.Context(), w.state, engine.PlanOptions{Targets: []addr.Target{target}})
	w.succeed(diags)
	_, diags = e.Apply(t.Context(), p, nil, func(...state.Edit) error { return nil })
	w.succeed(diags)
	if calls := strings.Join(w.calls, "; "); strings.Count(calls, "; open") != 2 {
		t.Errorf("want one opening in the plan and one in the apply: %s", calls)
	}
}
