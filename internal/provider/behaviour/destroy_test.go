package behaviour

import (
	"errors"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb"
)

type precious struct {
	ID        string `tf:",computed,identity"`
	Zone      string `tf:",optional,replace"`
	Protected *bool
	Routes    []route `tf:",optional"`
}

const owner = plumb.PrivateKey[string]("owner")

func (g *precious) Describe(s *plumb.Schema) {
	plumb.GuardDestroy(s, g.Protected, "While it is true, the object cannot be destroyed.", func(_ ctx, protected bool) error {
		if protected {
			return errors.New("is true; apply false first")
		}
		return nil
	})
	plumb.GuardDestroy(s, g, "", func(c ctx, stored precious) error {
		name, _ := owner.Get(c)
		owner.Set(c, "nobody")
		plumb.Warn(c, "Data will be lost", "Tell "+name+" about "+stored.ID+".")
		return nil
	})
}

func TestCLIDestroyChecksWarnAndRefuse(t *testing.T) {
	each(t, nil, func(t *testing.T, w *workspace, api *fake[precious]) {
		var owners journal
		api.create = func(c ctx, want precious) (precious, error) { owner.Set(c, "Ops"); return api.post(want), nil }
		api.delete = func(c ctx, _ precious) error { name, _ := owner.Get(c); owners.add("%s", name); return nil }
		w.Write(thing("protected = true")).Apply().Omits("Data will be lost")
		const refusal = "protected: is true; apply false first"
		w.TryPlan("-destroy").Fails("Cannot destroy this object", refusal)
		w.Write("").TryPlan().Fails(refusal)
		w.Write(thing("zone = \"b\"")).TryPlan().Fails(refusal)
		w.Write(thing("protected = true")).TryApply("-replace="+it).Fails(refusal, "nothing was sent")
		w.Write(thing("")).Apply().Omits("Data will be lost")
		w.Write(thing("zone = \"b\"")).Apply().Says("Tell Ops about 1.")
		w.Destroy().Says("Tell Ops about 2.")
		api.wrote(t, "create", "update", "delete", "create", "delete")
		equal(t, "the private state that Delete saw", owners.take(), []string{"Ops"})
	})
}

func TestDestroyCheckOfAnElementNamesIt(t *testing.T) {
	r := rigOf(t, &fake[precious]{}, plumb.Describe(func(s *plumb.Schema, m *precious) {
		plumb.GuardDestroy(s, &plumb.Each(s, &m.Routes).Weight, "", func(_ ctx, weight int) error { _ = 1 / weight; return nil })
	}))
	r.stored(`{"id": "1", "routes": [{"weight": 1}, {"weight": 0}]}`).plan(nil).failsAt("routes[1].weight", "divide by zero")
}

func TestDestroyPlansAreAskedForOnlyWithACheck(t *testing.T) {
	asks := func(r *rig) bool {
		return must(r.server.GetProviderSchema(r.ctx, &tfprotov6.GetProviderSchemaRequest{})).ServerCapabilities.PlanDestroy
	}
	equal(t, "PlanDestroy with a check, and without", []bool{asks(rigOf(t, &fake[precious]{})), asks(rigOf(t, &fake[named]{}))}, []bool{true, false})
}
