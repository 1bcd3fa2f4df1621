package planted

import (
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
)

// Whatever a rule may ask for, it has no way past the ledger.
func TestGuardRefusesWhatTheLedgerLacks(t *testing.T) {
	t.Parallel()
	markers := naming.NewMarkers()
	marked := "a" + markers.Next()
	a := &account{
		kinds:   map[string]kind{"x_it": {fields: fields{"name": text()}}},
		objects: map[string]map[string]record{"x_it": {"1": {"name": "theirs"}, "2": {"name": marked}}},
	}
	start := client.InProcess5(a.server)
	provider := must(start(t.Context(), client.StartOptions{}))
	defer provider.Close()
	described, _ := provider.Schema(t.Context())
	objects := ledger.NewRun(job.Job{Start: start, Schema: described, Timeout: time.Minute}, markers).NewLedger()
	guard := objects.NewGuard(t.Context(), client.StartOptions{}, cty.NilVal)
	defer guard.Close()

	state := func(id, name string) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal(id), "name": cty.StringVal(name)})
	}
	refuses := func(prior, planned cty.Value) bool {
		_, diags := guard.Apply(t.Context(), "x_it", client.ApplyRequest{Prior: prior, Config: planned, Planned: client.Object{Value: planned}})
		return diags.Has(client.Withheld)
	}
	theirs, lost := state("1", "theirs"), state("2", marked)
	none, names := cty.NullVal(theirs.Type()), []values.Path{{"name"}}
	if objects.Claim("x_it", theirs, names) || !refuses(theirs, none) || !refuses(theirs, state("1", marked)) || !refuses(lost, none) {
		t.Error("an object that is not in the ledger was written to")
	}
	if !objects.Claim("x_it", lost, names) || refuses(lost, none) || a.inventory() != `{"x_it":{"1":{"name":"theirs"}}}` {
		t.Errorf("after the marked object was deleted, the API has %s", a.inventory())
	}
}
