package schema_test

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

func TestCLIShowsTheSameSensitivePaths(t *testing.T) {
	var scripts []*st.Script
	for seed := 0; len(scripts) < 200; seed++ {
		g := st.Seeded(seed)
		g.Secrets = true
		o := g.Object()
		config := g.Config(o, true)
		if planned := g.Computed(o, config, true); o.Contains(schema.SensitiveField) && !hasNullElement(planned) {
			scripts = append(scripts, &st.Script{Schema: o, Body: st.Body(o, config), Planned: planned, TrustPlan: true})
		}
	}
	for i, change := range st.Start(t, scripts).Changes() {
		s := scripts[i]
		var got []string
		for _, path := range s.Schema.SensitivePaths(s.Planned) {
			got = append(got, st.Place(path))
		}
		slices.Sort(got)
		if want := st.Flagged(change.Sensitive); !slices.Equal(got, want) {
			t.Errorf("%s\n%s\nsensitive at %v, in Terraform at %v", st.Describe(s.Schema), st.Expression(s.Planned), got, want)
		}
	}
}

// hasNullElement finds what crashes Terraform when the element's schema has a sensitive attribute.
func hasNullElement(v cty.Value) bool {
	for path, part := range cty.DeepValues(v) {
		if part.IsNull() && part.Type().IsObjectType() {
			if _, isElement := path[len(path)-1].(cty.IndexStep); isElement {
				return true
			}
		}
	}
	return false
}
