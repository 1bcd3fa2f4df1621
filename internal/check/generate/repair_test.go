package generate

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

var disk = values.Root(schema.NewObject(st.Attr("tier", cty.String, "r"), st.Attr("size", cty.Number, "o"), st.Attr("zone", cty.String, "o")))

// serve answers as an API might: with one error at a time, and with no path.
func serve(t *values.Tree) Problems {
	refusal := func(text string) Problems { return Problems{{Severity: Refused, Summary: text}} }
	switch v := t.Value(); {
	case ctyvalue.Text(v.GetAttr("tier")) != "cold":
		return refusal("tier must be one of: hot, cold.")
	case v.GetAttr("size").IsNull():
		return refusal("size is required")
	case v.GetAttr("size").LessThan(cty.NumberIntVal(10)).True():
		return refusal("size must be at least 10")
	case !v.GetAttr("zone").IsNull():
		return refusal("zone is wrong")
	}
	return nil
}

func TestRepairFollowsErrorsAndKeepsWhatItMust(t *testing.T) {
	g, zone := New(disk, serve), []values.Path{{"zone"}}
	start := g.Place(g.Fresh(nil), zone...)
	if _, valid := g.Repair(start, Goal{Keep: zone, MaxEdits: 6}); valid {
		t.Error("a place that must stay was removed")
	}
	got, valid := g.Repair(start, Goal{Prefer: zone, MaxEdits: 6})
	if want := st.Value(disk.Object, `{tier = "cold", size = 10}`); !valid || !got.Value().RawEquals(want) || !g.Abandoned(zone[0]) {
		t.Errorf("got %s, %v", st.Expression(got.Value()), valid)
	}

	later := New(disk, serve)
	later.Earlier = g.Known
	if fresh := later.Place(later.Fresh(nil), values.Path{"size"}); !fresh.Equal(got) {
		t.Errorf("a later generator starts from %s", st.Expression(fresh.Value()))
	}
}
