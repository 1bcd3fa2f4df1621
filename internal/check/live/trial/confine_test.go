package trial

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/schema"
)

func TestNoPauseIsMuchLongerThanTheExamples(t *testing.T) {
	root := values.Root(schema.NewObject(
		&schema.Field{Name: "create_duration", Type: cty.String, Optional: true},
		&schema.Field{Name: "destroy_duration", Type: cty.String, Optional: true},
		&schema.Field{Name: "ttl", Type: cty.String, Optional: true},
	))
	example := values.Empty(root).Set(values.Path{"create_duration"}, cty.StringVal("30s"))
	for _, c := range []struct {
		name, value string
		kept        bool
	}{
		{"create_duration", "31s", true}, {"create_duration", "5m", false},
		{"destroy_duration", "1ms", true}, {"destroy_duration", "60s", false}, {"ttl", "1h", true},
	} {
		varied, want := example.Set(values.Path{c.name}, cty.StringVal(c.value)), example
		if c.kept {
			want = varied
		}
		if got := brief(varied, example).Value(); !got.RawEquals(want.Value()) {
			t.Errorf("%s = %s gives %#v", c.name, c.value, got)
		}
	}
}
