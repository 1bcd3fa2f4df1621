package decode_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

func TestCLIDecodesAlike(t *testing.T) {
	var scripts []*st.Script
	for _, c := range bodyCases {
		scripts = append(scripts, &st.Script{Schema: c.schema, Body: c.body, JSON: isJSON(c.body)})
	}
	for seed := range 100 {
		g := st.Seeded(seed)
		o := g.Object()
		scripts = append(scripts, &st.Script{Schema: o, Body: st.Body(o, g.Config(o, true))})
	}
	st.Start(t, scripts).Run("validate", "-json")
	for _, s := range scripts {
		got, diags := prepare(t, s.Schema, s.Body).Value(scope)
		var want []string
		for _, e := range s.Errors {
			want = append(want, located(e.Summary, e.Line))
		}
		if slices.Sort(want); !slices.Equal(summaries(diags), slices.Compact(want)) {
			t.Errorf("%s\nerrors %q, in Terraform %q", s.Body, summaries(diags), want)
		} else if got, _ = got.UnmarkDeep(); len(want) == 0 && !got.RawEquals(s.Config) {
			t.Errorf("%s\ngot       %s\nTerraform %s", s.Body, st.Expression(got), st.Expression(s.Config))
		}
	}
}

func TestCLILocatesPathsAlike(t *testing.T) {
	script := &st.Script{Schema: modern, Body: locatedBody}
	paths := map[string]cty.Path{}
	for source := range locatedLines {
		paths[source] = st.Path(source)
	}
	script.Complaints = slices.Collect(maps.Values(paths))
	st.Start(t, []*st.Script{script}).Run("validate", "-json")
	got := map[string]int{}
	for _, e := range script.Errors {
		got[e.Summary] = e.Line
	}
	for source, want := range locatedLines {
		if got[source] != want {
			t.Errorf("%s: Terraform points at line %d, not %d", source, got[source], want)
		}
	}
}

func TestCLIChecksTraversalsAlike(t *testing.T) {
	sources := slices.Sorted(maps.Keys(traversalErrors))
	var scripts []*st.Script
	for _, source := range sources {
		scripts = append(scripts, &st.Script{Schema: modern, Body: "lifecycle {\nignore_changes = [" + source + "]\n}"})
	}
	st.Start(t, scripts).Run("validate", "-json")
	for i, source := range sources {
		var got string
		for _, e := range scripts[i].Errors {
			got += e.Summary
		}
		if got != traversalErrors[source] {
			t.Errorf("%s: Terraform says %q, not %q", source, got, traversalErrors[source])
		}
	}
}
