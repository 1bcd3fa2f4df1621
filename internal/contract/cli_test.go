package contract_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/schema"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

var (
	cliCases = flag.Int("cli.cases", 200, "generated cases in each comparison with Terraform")
	cliSeed  = flag.Int("cli.seed", 0, "seed of the first of them")
)

func generated(script func(g st.Generator, o *schema.Object) *st.Script) (scripts []*st.Script) {
	for i := range *cliCases {
		g := st.Seeded(*cliSeed + i)
		o := g.Object()
		s := script(g, o)
		s.Schema = o
		scripts = append(scripts, s)
	}
	return scripts
}

func show(s *st.Script) string {
	text := st.Describe(s.Schema)
	for i, v := range []cty.Value{s.Prior, s.Config, s.Proposed, s.Planned, s.Applied} {
		if v != cty.NilVal {
			text += fmt.Sprintf("\n%-8s %s", []string{"prior", "config", "proposed", "planned", "applied"}[i], st.Expression(v))
		}
	}
	return text
}

// agree checks that a judge rejects exactly what Terraform did, and that both verdicts are common.
func agree(t *testing.T, scripts []*st.Script, judge func(*st.Script) []contract.Breach) {
	t.Helper()
	rejected := 0
	for _, s := range scripts {
		if breaches := judge(s); (len(breaches) > 0) != (len(s.Errors) > 0) {
			t.Errorf("%s\nTerraform: %v\nPlumb: %v", show(s), s.Errors, verdict(breaches))
		}
		rejected += min(len(s.Errors), 1)
	}
	if rejected < len(scripts)/10 || rejected > len(scripts)*9/10 {
		t.Errorf("Terraform rejected %d of %d cases, which tests too little", rejected, len(scripts))
	}
}

func TestCLIConfirmsThePlanningCases(t *testing.T) {
	var scripts []*st.Script
	for _, c := range proposeCases {
		scripts = append(scripts, &st.Script{Schema: everything, Stored: value(c.prior), Body: st.Body(everything, value(c.config))})
	}
	for _, c := range planCases {
		scripts = append(scripts, &st.Script{Schema: everything, Stored: value(c.prior), Body: st.Body(everything, value(c.config)), Planned: value(c.planned)})
	}
	st.Start(t, scripts).Run("plan", "-json")
	for i, c := range proposeCases {
		wantValue(t, c.name, scripts[i].Proposed, value(c.want))
	}
	for i, c := range planCases {
		confirm(t, c.name, scripts[len(proposeCases)+i], c.want)
	}
}

func TestCLIConfirmsTheResultCases(t *testing.T) {
	var scripts []*st.Script
	for _, c := range resultCases {
		scripts = append(scripts, &st.Script{Schema: everything, Planned: value(c.planned), TrustPlan: true, Applied: value(c.actual)})
	}
	for _, c := range knownCases {
		planned := everything.NullWriteOnly(value(c.value))
		scripts = append(scripts, &st.Script{Schema: everything, Planned: planned, TrustPlan: true, Applied: value(c.value)})
	}
	st.Start(t, scripts).Run("apply", "-json", "-auto-approve")
	for i, c := range resultCases {
		confirm(t, c.name, scripts[i], c.want)
	}
	for i, c := range knownCases {
		confirm(t, c.name, scripts[len(resultCases)+i], c.want)
	}
}

func TestCLIConfirmsTheRefinementCases(t *testing.T) {
	var scripts []*st.Script
	for _, c := range refinementCases {
		for _, result := range []string{c.within, c.past} {
			scripts = append(scripts, &st.Script{Schema: everything, TrustPlan: true,
				Planned: with(value(``), c.field, c.refined), Applied: value(c.field + " = " + result)})
		}
	}
	st.Start(t, scripts).Run("apply", "-json", "-auto-approve")
	for i, c := range refinementCases {
		confirm(t, c.within, scripts[2*i], valid)
		confirm(t, c.past, scripts[2*i+1], c.field)
	}
}

func confirm(t *testing.T, name string, s *st.Script, want string) {
	t.Helper()
	blamed := slices.ContainsFunc(s.Errors, func(e st.Error) bool { return strings.HasPrefix(e.Summary, "Provider ") })
	if want == valid && len(s.Errors) > 0 || want != valid && !blamed {
		t.Errorf("%s: want breaches at %q, but Terraform says %v", name, want, s.Errors)
	}
}

func TestCLIProposesAndJudgesPlansAlike(t *testing.T) {
	scripts := generated(func(g st.Generator, o *schema.Object) *st.Script {
		config := g.Config(o, false)
		prior := g.Computed(o, config, false)
		switch {
		case g.OneIn(5):
			config, prior = g.Config(o, true), cty.NullVal(o.Type)
		case g.OneIn(3):
			config = g.Config(o, true)
		case g.OneIn(2):
			prior = g.Edit(prior, false)
		}
		planned := g.Computed(o, config, true)
		if !prior.IsNull() && g.OneIn(4) {
			planned = prior
		}
		if g.OneIn(2) {
			planned = g.Edit(planned, true)
		}
		return &st.Script{Body: st.Body(o, config), Stored: prior, Planned: planned}
	})
	st.Start(t, scripts).Run("plan", "-json")
	for _, s := range scripts {
		if s.Proposed == cty.NilVal {
			t.Fatalf("%s\nwas not planned: %v", s.Body, s.Errors)
		}
		if got := contract.Propose(s.Schema, s.Prior, s.Config); !got.RawEquals(s.Proposed) {
			t.Errorf("%s\nPropose  %s", show(s), st.Expression(got))
		}
		if s.Stored.IsNull() {
			continue
		}
		if got := contract.NormalizeLegacy(s.Schema, s.Stored); !got.RawEquals(s.Prior) {
			t.Errorf("%s\nstored   %s\nNormalizeLegacy %s", show(s), st.Expression(s.Stored), st.Expression(got))
		}
	}
	agree(t, scripts, func(s *st.Script) []contract.Breach {
		return contract.JudgePlan(s.Schema, s.Prior, s.Config, s.Planned)
	})
}

func TestCLIJudgesResultsAlike(t *testing.T) {
	scripts := generated(func(g st.Generator, o *schema.Object) *st.Script {
		planned := g.Computed(o, g.Config(o, !hasMapBlock(o)), true)
		applied := g.Fill(planned)
		if !g.OneIn(3) {
			applied = g.Edit(applied, g.OneIn(4) && !hasMapBlock(o))
		}
		return &st.Script{Body: st.Body(o, g.Config(o, false)), Planned: planned, TrustPlan: true, Applied: applied}
	})
	st.Start(t, scripts).Run("apply", "-json", "-auto-approve")
	agree(t, scripts, func(s *st.Script) []contract.Breach {
		return append(contract.JudgeKnown(s.Schema, s.Applied), contract.JudgeResult(s.Schema, s.Planned, s.Applied)...)
	})
}

// hasMapBlock finds what crashes Terraform when it is unknown in a result.
func hasMapBlock(o *schema.Object) bool {
	return slices.ContainsFunc(o.Fields, func(f *schema.Field) bool { return f.Block && (f.Nesting == schema.Map || hasMapBlock(f.Object)) })
}

func TestCLIDefersReadsAlike(t *testing.T) {
	scripts := generated(func(g st.Generator, o *schema.Object) *st.Script {
		config := g.Config(o, true)
		return &st.Script{Body: st.Body(o, config), Data: true, Config: config}
	})
	for i, change := range st.Start(t, scripts).Changes() {
		s := scripts[i]
		got := unknownPlaces(nil, contract.ProposeRead(s.Schema, s.Config))
		slices.Sort(got)
		if want := st.Flagged(change.Unknown); !slices.Equal(got, want) {
			t.Errorf("%s\nunknown at %v, in Terraform at %v", show(s), got, want)
		}
	}
}

func unknownPlaces(at cty.Path, v cty.Value) (places []string) {
	if !v.IsKnown() {
		return []string{st.Place(at)}
	}
	if v.IsNull() || !v.CanIterateElements() {
		return nil
	}
	position := 0
	for key, element := range v.Elements() {
		switch {
		case v.Type().IsObjectType() || v.Type().IsMapType():
			places = append(places, unknownPlaces(at.GetAttr(key.AsString()), element)...)
		default:
			places = append(places, unknownPlaces(at.IndexInt(position), element)...)
		}
		position++
	}
	return places
}
