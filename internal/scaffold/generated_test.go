package scaffold

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/testsupport/clienttest"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

var seed = flag.Uint64("port.seed", 1, "of the generated provider")

// shapes draws from what the protocol can carry. One compilation serves all of a seed's schemas, which
// rules out shrinking; they are small instead.
type shapes struct{ *rand.Rand }

// room is what a place allows.
type room struct{ blocks, computed, writeOnly, dynamic, uniform bool }

func pick[T any](g shapes, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g shapes) ctyType(depth int, dynamic bool) cty.Type {
	inner := func() cty.Type { return g.ctyType(depth-1, dynamic) }
	switch choice := g.IntN(7); {
	case depth == 0 || choice < 3:
		if dynamic && g.IntN(3) == 0 {
			return cty.DynamicPseudoType
		}
		return pick(g, cty.String, cty.Number, cty.Bool)
	case choice < 5:
		return pick(g, cty.List, cty.Set, cty.Map)(inner())
	case choice == 5:
		return cty.Tuple([]cty.Type{inner(), inner(), inner()}[:g.IntN(4)])
	}
	attributes := map[string]cty.Type{}
	for range g.IntN(4) {
		attributes[pick(g, "a", "A", "items", "set", "describe", "ipAddress", "k8s.io/name", `"two" words`, "名前", "*/")] = inner()
	}
	return cty.Object(attributes)
}

func (g shapes) fields(depth int, at room) (fields []*schema.Field) {
	for _, name := range []string{"a", "group", "tuples"}[:pick(g, 0, 1, 1, 2, 2, 3, 3)] {
		f := g.field(name, depth, at)
		if g.IntN(3) == 0 {
			f.Docs = schema.Docs{Description: "Text.", Deprecated: g.IntN(2) == 0}
		}
		fields = append(fields, f)
	}
	return fields
}

func (g shapes) field(name string, depth int, at room) *schema.Field {
	if depth > 0 && at.blocks && g.IntN(3) == 0 {
		return g.block(name, depth, at)
	}
	flags := pick(g, "r", "o", "os")
	if at.computed && g.IntN(3) == 0 {
		flags = pick(g, "c", "oc", "cs")
	} else if at.writeOnly && g.IntN(6) == 0 {
		flags = pick(g, "ow", "rw")
	}
	f := attr(name, cty.NilType, flags)
	at.dynamic = at.dynamic && (!at.uniform || !f.Computed && !f.WriteOnly)
	if depth == 0 || f.WriteOnly || g.IntN(3) > 0 {
		f.Type = g.ctyType(3, at.dynamic)
		f.WriteOnly = f.WriteOnly && !strings.Contains(schema.TypeName(f.Type), "set(")
		return f
	}
	nesting := pick(g, schema.Single, schema.List, schema.Set, schema.Map)
	return nested(name, nesting, flags, g.fields(depth-1, room{
		computed: at.computed, writeOnly: at.writeOnly && !f.Computed && nesting != schema.Set && nesting != schema.Map,
		dynamic: at.dynamic && nesting != schema.Set, uniform: at.uniform || nesting != schema.Single,
	})...)
}

func (g shapes) block(name string, depth int, at room) *schema.Field {
	nesting := pick(g, schema.Single, schema.Group, schema.Group, schema.List, schema.Set, schema.Map)
	at.dynamic, at.writeOnly = at.dynamic && nesting != schema.Set, at.writeOnly && nesting != schema.Set && nesting != schema.Map
	f := block(name, nesting, g.fields(depth-1, at)...)
	switch least := g.IntN(2); nesting {
	case schema.Single:
		return bounded(f, least, least)
	case schema.List, schema.Set:
		return bounded(f, least, pick(g, 0, 1, 4))
	}
	return f
}

func (g shapes) provider(each int) clienttest.Schema {
	draw := func(computed, writeOnly bool) *schema.Resource {
		return clienttest.Type(0, g.fields(2, room{blocks: true, dynamic: true, computed: computed, writeOnly: writeOnly})...)
	}
	s := clienttest.Schema{
		Provider: draw(false, false).Fields, ProviderMeta: draw(false, false), Functions: map[string]*client.Signature{},
		Resources: clienttest.Types{}, Identities: clienttest.Types{}, DataSources: clienttest.Types{},
		Ephemerals: clienttest.Types{}, Lists: clienttest.Types{}, Actions: clienttest.Types{},
	}
	for i := range each {
		name := fmt.Sprint("x_n", i)
		s.Resources[name], s.Resources[name+"_more"], s.DataSources[name] = draw(true, true), draw(true, true), draw(true, false)
		s.Ephemerals[name], s.Lists[name], s.Actions[name] = draw(true, false), draw(false, false), draw(false, true)
		s.Identities[name] = clienttest.Type(0, attr("a", pick(g, cty.String, cty.Bool, cty.List(cty.Number)), pick(g, "r", "o")))
		s.Functions[name] = &client.Signature{Return: g.ctyType(3, true), Params: []function.Parameter{{Name: "p", Type: g.ctyType(3, true), AllowNull: g.IntN(2) == 0}}}
	}
	return s
}

func TestPortsGeneratedSchemas(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	original := shapes{rand.New(rand.NewPCG(*seed, 0))}.provider(10).Build()
	_, program, gaps := ported(t, original)
	if len(gaps) > 0 {
		t.Errorf("gaps: %q", gaps)
	}
	requireSameSchema(t, original, describe(t, program))
}
