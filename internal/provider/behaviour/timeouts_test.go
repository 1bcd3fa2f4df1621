package behaviour

import (
	"testing"
	"time"

	"github.com/plumb-tf/plumb"
)

type limited struct {
	ID       string         `tf:",computed"`
	Timeouts plumb.Timeouts `tf:",block"`
}

func TestCLIDefaultTimeoutLimitsOperationsWithNoneOfTheirOwn(t *testing.T) {
	fallbacks := func(s *plumb.Schema, m *limited) {
		plumb.Attr(s, &m.Timeouts).Default(plumb.Timeouts{Delete: 2 * time.Hour, Default: time.Hour})
	}
	each(t, fallbacks, func(t *testing.T, w *workspace, api *fake[limited]) {
		var limits journal
		note := func(c ctx, operation string) {
			deadline, _ := c.Deadline()
			limits.add("%s %s", operation, time.Until(deadline).Round(time.Hour))
		}
		api.create = func(c ctx, want limited) (limited, error) { note(c, "create"); return api.post(want), nil }
		api.read = func(c ctx, have limited) (limited, error) { note(c, "read"); return have, nil }
		api.delete = func(c ctx, _ limited) error { note(c, "delete"); return nil }
		w.Write(thing("")).Apply()
		w.Write(thing("timeouts {\n default = \"3h\"\n}")).Apply()
		w.Destroy()
		equal(t, "the limits", limits.take(), []string{"create 1h0m0s", "read 1h0m0s", "read 3h0m0s", "delete 2h0m0s"})
		api.create = func(c ctx, want limited) (limited, error) { <-c.Done(); return want, c.Err() }
		w.Write(thing("timeouts {\n default = \"1ms\"\n}")).TryApply().Fails("raise timeouts.default")
	})
}

func TestDefaultTimeoutIsOfferedOnlyWithAFallback(t *testing.T) {
	var names []string
	for _, attribute := range schemaOf[limited](t).Block.BlockTypes[0].Block.Attributes {
		names = append(names, attribute.Name)
	}
	equal(t, "the timeouts", names, []string{"create", "delete", "read", "update"})
}
