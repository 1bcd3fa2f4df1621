package contract_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/schema"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

// forAll checks a property over generated schemas. It returns a description of any counterexample.
func forAll(t *testing.T, property func(g st.Generator, o *schema.Object) string) {
	t.Helper()
	rapid.Check(t, func(t *rapid.T) {
		g := st.Drawing(t)
		o := g.Object()
		if failure := property(g, o); failure != "" {
			t.Fatalf("%s\n%s", st.Describe(o), failure)
		}
	})
}

func unless(holds bool, values ...cty.Value) (failure string) {
	if !holds {
		for _, v := range values {
			failure += st.Expression(v) + "\n"
		}
	}
	return failure
}

func TestTheProposalIsAValidPlan(t *testing.T) {
	forAll(t, func(g st.Generator, o *schema.Object) string {
		prior, config := g.Computed(o, g.Config(o, false), false), g.Config(o, true)
		proposed := contract.Propose(o, prior, config)
		return unless(len(contract.JudgePlan(o, prior, config, proposed)) == 0, prior, config, proposed)
	})
}

func TestComputedValuesAreTheProvidersToChoose(t *testing.T) {
	forAll(t, func(g st.Generator, o *schema.Object) string {
		prior, config := cty.NullVal(o.Type), g.Config(o, true)
		planned := g.Computed(o, config, true)
		breaches := contract.JudgePlanStrictly(o, prior, config, planned)
		// Filling in values can make two elements of a set one, and that is a breach.
		breaches = slices.DeleteFunc(breaches, func(b contract.Breach) bool {
			return b.Want.Type().IsSetType() && (b.Got.LengthInt() < b.Want.LengthInt() || holdsSet(b.Want.Type().ElementType()))
		})
		return unless(len(breaches) == 0, config, planned)
	})
}

func holdsSet(ty cty.Type) bool {
	if ty.IsObjectType() {
		return slices.ContainsFunc(slices.Collect(maps.Values(ty.AttributeTypes())), holdsSet)
	}
	return ty.IsCollectionType() && ty.ElementType().IsObjectType() && (ty.IsSetType() || holdsSet(ty.ElementType()))
}

func TestStrictnessOnlyAddsBreaches(t *testing.T) {
	forAll(t, func(g st.Generator, o *schema.Object) string {
		config := g.Config(o, true)
		prior, planned := g.Fill(config), g.Edit(g.Computed(o, config, true), true)
		return unless(len(contract.JudgePlan(o, prior, config, planned)) == 0 || len(contract.JudgePlanStrictly(o, prior, config, planned)) > 0, prior, config, planned)
	})
}

func TestACreateProposesTheConfiguration(t *testing.T) {
	forAll(t, func(g st.Generator, o *schema.Object) string {
		config := g.Config(o, false)
		return unless(contract.Same(contract.Propose(o, cty.NullVal(o.Type), config), config), config)
	})
}

func TestAPlanAllowsAnyFillingOfItsUnknowns(t *testing.T) {
	forAll(t, func(g st.Generator, o *schema.Object) string {
		planned := g.Computed(o, g.Config(o, true), true)
		actual := g.Fill(planned)
		breaches := slices.Concat(contract.JudgeResult(o, planned, planned), contract.JudgeResult(o, planned, actual), contract.JudgeKnown(o, actual))
		return unless(len(breaches) == 0, planned, actual)
	})
}

func TestAKnownAttributeAllowsOnlyItself(t *testing.T) {
	forAll(t, func(g st.Generator, o *schema.Object) string {
		o = schema.NewObject(st.Attr("v", o.Type, "o"))
		planned := g.Config(o, false)
		actual := g.Edit(planned, true)
		return unless(contract.Same(planned, actual) == (len(contract.JudgeResult(o, planned, actual)) == 0), planned, actual)
	})
}

func TestSameAgreesWithEquals(t *testing.T) {
	forAll(t, func(g st.Generator, o *schema.Object) string {
		a := g.Value(o.Type, g.OneIn(3))
		b := g.Mutate(a, g.OneIn(3))
		equals := a.IsWhollyKnown() && b.IsWhollyKnown() && a.Equals(b).RawEquals(cty.True)
		return unless(contract.Same(a, b) == equals && contract.Same(a, a) == a.IsWhollyKnown(), a, b)
	})
}

func TestAnyValuesOfTheTypeCanBeJudgedAndDescribed(t *testing.T) {
	forAll(t, func(g st.Generator, o *schema.Object) string {
		a, b, c := g.Value(o.Type, false), g.Value(o.Type, true), g.Value(o.Type, true)
		breaches := slices.Concat(contract.JudgePlanStrictly(o, a, b, c), contract.JudgeResult(o, b, c), contract.JudgeKnown(o, c))
		normal := contract.NormalizeLegacy(o, c)
		return unless(contract.Propose(o, a, b).Type().Equals(o.Type) && normal.Type().Equals(o.Type) &&
			!slices.ContainsFunc(breaches, func(b contract.Breach) bool { return b.Fix == "" || len(b.Describe(nil)) > 1000 }), a, b, c)
	})
}

// BenchmarkSets runs each step on a nested set. Equals is cty's own comparison, for scale.
func BenchmarkSets(b *testing.B) {
	o := schema.NewObject(st.Block("set", schema.Set, element()...))
	for _, n := range []int{1000, 10000} {
		build := func(id func(string) cty.Value) cty.Value {
			elements := make([]cty.Value, n)
			for i := range elements {
				name := fmt.Sprint("n", i)
				elements[i] = cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(name), "port": cty.NullVal(cty.Number), "id": id(name)})
			}
			return cty.ObjectVal(map[string]cty.Value{"set": cty.SetVal(elements)})
		}
		config := build(func(string) cty.Value { return cty.NullVal(cty.String) })
		planned := build(func(string) cty.Value { return cty.UnknownVal(cty.String) })
		state, again := build(cty.StringVal), build(cty.StringVal)
		for _, step := range []struct {
			name string
			run  func() bool
		}{
			{"Equals", func() bool { return state.Equals(again).True() }},
			{"Same", func() bool { return contract.Same(state, again) }},
			{"Propose", func() bool { return !contract.Propose(o, state, config).IsNull() }},
			{"JudgePlan", func() bool { return contract.JudgePlan(o, state, config, planned) == nil }},
			{"JudgePlanStrictly", func() bool { return contract.JudgePlanStrictly(o, state, config, planned) == nil }},
			{"JudgeResult", func() bool { return contract.JudgeResult(o, planned, state) == nil }},
			{"JudgeKnown", func() bool { return contract.JudgeKnown(o, state) == nil }},
		} {
			b.Run(fmt.Sprint(step.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					if !step.run() {
						b.Fatal("wrong result")
					}
				}
			})
		}
	}
}
