package values

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func hostList(names []string, spell func(string) string) cty.Value {
	var elements []cty.Value
	for _, name := range names {
		elements = append(elements, cty.StringVal(spell(name)))
	}
	return cty.ObjectVal(map[string]cty.Value{"hosts": cty.ListVal(elements)})
}

func TestRespellUndoesOnlyWhatThePlanKeeps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.StringMatching(`[a-z]{1,5}`), 1, 8).Draw(t, "names")
		applied := hostList(names, strings.ToLower)
		imported := Align(hostList(rapid.Permutation(names).Draw(t, "order"), strings.ToUpper), applied)
		if got := Respell(imported, applied, imported, applied); !got.RawEquals(applied) {
			t.Fatalf("kept by the plan, it is %s", Show(got))
		}
		if got := Respell(imported, applied, applied, applied); !got.RawEquals(imported) {
			t.Fatalf("changed by the plan, it is %s", Show(got))
		}
		if got := Respell(imported, applied, imported, cty.DynamicVal); !got.RawEquals(imported) {
			t.Fatalf("not configured, it is %s", Show(got))
		}
	})
}

func TestAlignPairsByResemblance(t *testing.T) {
	same := func(name string) string { return name }
	got := Align(hostList([]string{"beta.example.", "alpha.example."}, same), hostList([]string{"alpha.example", "beta.example"}, same))
	if want := hostList([]string{"alpha.example.", "beta.example."}, same); !got.RawEquals(want) {
		t.Errorf("got %s", Show(got))
	}
}
