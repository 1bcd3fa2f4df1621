package behaviour

import (
	"fmt"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

type ownerSettings struct {
	Token        string `tf:",sensitive"`
	DefaultOwner string
}

type owned struct {
	ID    string  `tf:",computed"`
	Owner *string `tf:",optional,computed,replace"`
}

// rotatingTheToken calls test with a function that writes a provider block whose token is unknown.
func rotatingTheToken(t *testing.T, plan func(ctx, *plumb.Plan[string]), test func(w *workspace, with func(token, owner string) string)) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		api := &fake[owned]{}
		w.Serve(address, plumb.NewProvider(address, func(_ ctx, s ownerSettings) (ownerSettings, error) { return s, nil },
			plumb.Resource(typeName, func(ownerSettings) *fake[owned] { return api }, plumb.Describe(func(s *plumb.Schema, m *owned) {
				plumb.String(s, m.Owner).ModifyFunc("", func(ctx ctx, p *plumb.Plan[string]) error { plan(ctx, p); return nil })
			}))).Server)
		with := func(token, owner string) string {
			return config(fmt.Sprintf("provider \"test\" {\ntoken = <<%q>>\ndefault_owner = %s\n}\n%s", token, owner, thing("")))
		}
		w.Converge(with("first", `"x"`))
		step(t, w, with("second", `"x"`)).Does("no-op")
		api.wrote(t, "create")
		test(w, with)
	})
}

func TestCLIKnownProviderArgumentsAreSeenBesideAnUnknownOne(t *testing.T) {
	rotatingTheToken(t, func(_ ctx, p *plumb.Plan[string]) {
		if owner, known := plumb.ProviderArgument(p, func(s *ownerSettings) *string { return &s.DefaultOwner }).Get(); known {
			p.Set(owner)
		} else {
			p.SetUnknown()
		}
	}, func(w *workspace, with func(token, owner string) string) {
		w.Write(with("third", `"y"`)).Plan().Get(it).Does("delete,create").Has("owner", `"y"`)
		w.Write(with("third", `<<"y">>`)).Plan().Get(it).Does("delete,create").Has("owner", `"?"`)
	})
}

func TestCLILackOfAClientReplacesNothing(t *testing.T) {
	rotatingTheToken(t, func(ctx ctx, p *plumb.Plan[string]) {
		if client, configured := plumb.Client[ownerSettings](ctx); configured {
			p.Set(client.DefaultOwner)
		} else {
			p.SetUnknown()
		}
	}, func(w *workspace, with func(token, owner string) string) {
		// The change shows in the first plan that has a client.
		w.Write(with("third", `"y"`)).Apply()
		w.Plan().Get(it).Does("delete,create").Has("owner", `"y"`)
	})
}

func TestProviderArgumentNamesAWrongModel(t *testing.T) {
	rigOf(t, &fake[named]{}, plumb.Describe(func(s *plumb.Schema, m *named) {
		plumb.String(s, &m.Name).ModifyFunc("", func(_ ctx, p *plumb.Plan[string]) error {
			plumb.ProviderArgument(p, func(s *ownerSettings) *string { return &s.Token }).Get()
			return nil
		})
	})).stored("null").plan(inJSON(`{"name": "a"}`)).fails("a function for behaviour.ownerSettings, and the provider block is a struct {}")
}
