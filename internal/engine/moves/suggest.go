package moves

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Suggest pairs the objects that a plan destroys with those that it creates just like them.
func Suggest(g *graph.Graph, changes []*plan.Change) []plan.Move {
	s := suggester{doomed: map[string][]*plan.Change{}, indexes: map[string]map[string]*lookalikes{}, taken: map[*plan.Change]bool{}, rekeyed: map[keys]keys{}}
	var created []*plan.Change
	for _, c := range changes {
		if c.Action == plan.Delete && c.Addr.Deposed == "" && !c.Moved() {
			s.doomed[c.Addr.Type] = append(s.doomed[c.Addr.Type], c)
		} else if c.Action == plan.Create {
			created = append(created, c)
		}
	}
	if len(s.doomed) == 0 {
		return nil
	}
	// What an object depends on goes first: its values are known, and so it shows how keys correspond.
	slices.SortStableFunc(created, func(a, b *plan.Change) int {
		return len(g.Resource(a.Addr.Config()).Dependencies) - len(g.Resource(b.Addr.Config()).Dependencies)
	})
	var suggested []plan.Move
	for _, c := range created {
		if old := s.match(g.Resource(c.Addr.Config()).Schema.Object, c); old != nil {
			s.taken[old], s.rekeyed[keysOf(c)] = true, keysOf(old)
			suggested = append(suggested, plan.Move{From: old.Addr.Instance, To: c.Addr.Instance})
		}
	}
	slices.SortFunc(suggested, func(a, b plan.Move) int { return a.From.Compare(b.From) })
	return suggested
}

type suggester struct {
	doomed  map[string][]*plan.Change         // by type
	indexes map[string]map[string]*lookalikes // by type and known attributes, then by their values
	taken   map[*plan.Change]bool
	rekeyed map[keys]keys // from new to old
}

type keys struct{ module, own addr.Key }

func keysOf(c *plan.Change) keys { return keys{c.Addr.Module.Last().Key, c.Addr.Key} }

// lookalikes is the doomed objects that agree in some attributes.
type lookalikes struct {
	rest   []*plan.Change
	byKeys map[keys][]*plan.Change
}

func (s *suggester) match(o *schema.Object, c *plan.Change) *plan.Change {
	var known []*schema.Field
	names := c.Addr.Type
	for _, f := range o.Fields {
		if c.After.GetAttr(f.Name).IsWhollyKnown() {
			known, names = append(known, f), names+" "+f.Name
		}
	}
	if s.indexes[names] == nil {
		s.indexes[names] = index(s.doomed[c.Addr.Type], c, known)
	}
	group := s.indexes[names][fingerprint(c.After, known)]
	if group == nil {
		return nil
	}
	counterpart, found := s.rekeyed[keysOf(c)]
	if !found {
		counterpart = keysOf(c)
	}
	for len(group.rest) > 0 && s.taken[group.rest[0]] {
		group.rest = group.rest[1:]
	}
	for _, candidates := range [][]*plan.Change{group.byKeys[counterpart], group.rest} {
		for _, old := range candidates[:min(len(candidates), mostCandidates)] {
			if !s.taken[old] && len(contract.JudgeResult(o, c.After, old.Before)) == 0 {
				return old
			}
		}
	}
	return nil
}

// Lookalikes can still differ inside a partly unknown attribute. Trying all would be quadratic.
const mostCandidates = 32

func index(doomed []*plan.Change, like *plan.Change, known []*schema.Field) map[string]*lookalikes {
	groups := map[string]*lookalikes{}
	for _, old := range doomed {
		if addr.Canonical(old.Provider.Provider) != addr.Canonical(like.Provider.Provider) {
			continue
		}
		key := fingerprint(old.Before, known)
		if groups[key] == nil {
			groups[key] = &lookalikes{byKeys: map[keys][]*plan.Change{}}
		}
		group := groups[key]
		group.rest, group.byKeys[keysOf(old)] = append(group.rest, old), append(group.byKeys[keysOf(old)], old)
	}
	return groups
}

func fingerprint(v cty.Value, fields []*schema.Field) string {
	var text strings.Builder
	for _, f := range fields {
		encoded, _ := msgpack.Marshal(v.GetAttr(f.Name), f.Type)
		text.Write(encoded)
	}
	return text.String()
}
