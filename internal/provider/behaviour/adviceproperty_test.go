package behaviour

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/modelgen"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// tryCreate returns the declarations that the errors of a create advise, and how many errors advise none.
func (c *core) tryCreate(config value.Value) (advice []string, unexplained int) {
	planned, _ := c.plan(c.nothing(), c.toCty(config))
	_, diagnostics := c.provider.Apply(c.t.Context(), typeName, client.ApplyRequest{Prior: c.nothing().Value, Config: c.toCty(config), Planned: planned.Object})
	for _, d := range diagnostics {
		c.t.Log(d.Detail)
		unexplained += strings.Count(d.Detail, nothingFits) + strings.Count(d.Detail, "s.EventuallyConsistent")
		for line := range strings.Lines(d.Detail) {
			if strings.HasPrefix(line, "  plumb.") {
				advice = append(advice, strings.TrimSpace(line))
			}
		}
	}
	return advice, unexplained
}

func TestFollowingTheAdviceMakesTheApplyPassAndHidesNoEdit(t *testing.T) {
	var failed, advised int
	rapid.Check(t, func(t *rapid.T) {
		model, seed := modelgen.Models().Draw(t, "model"), rapid.Uint64().Draw(t, "seed")
		naive, hasQuirk := model.Undeclared(nil)
		if !hasQuirk {
			return
		}
		config := model.Config(t)
		advice, unexplained := coreOf(t, naive, seed).tryCreate(config)
		failed += min(1, len(advice)+unexplained)
		if len(advice) == 0 || unexplained > 0 {
			return
		}
		advised++
		mended, _ := model.Undeclared(advice)
		c := coreOf(t, mended, seed)
		c.apply(config, config)

		root, edited := model.Schema.Root, model.Edit(t, config)
		isReal := !match.Matches(root, cursor.Draft(root, edited), cursor.Draft(root, config), match.Unstored|attrtree.Computed|attrtree.OptionalComputed)
		if _, action := c.plan(c.state, c.toCty(edited)); isReal && action == noOp {
			t.Fatalf("after %q, the edit to %s plans nothing", advice, root.Render(edited))
		}
	})
	if advised < failed*3/4 {
		t.Errorf("only %d of %d failed creates got advice", advised, failed)
	}
	t.Logf("%d of %d failed creates got advice", advised, failed)
}
