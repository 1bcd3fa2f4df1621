// Package probe finds out what a server does that its document does not say. It sends the operations of
// the mapping over HTTP, to objects that it has made itself, and compares each answer with that of a control.
package probe

import (
	"context"
	"maps"
	"strconv"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/oneline"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest"
)

// Prober probes the resource types of one provider, one at a time.
type Prober struct {
	server    *server
	markers   *naming.Markers
	resources map[string]*resource
	lists     []*model.DataSource
	leftovers []finding.Leftover
}

// New returns a prober. The provider's model must have been merged without earlier facts.
// When ctx ends, it makes nothing more, and deletes what it has made.
func New(ctx context.Context, client *rest.Client, provider *model.Provider, markers *naming.Markers) *Prober {
	p := &Prober{server: &server{ctx: ctx, client: client}, markers: markers, lists: provider.DataSources, resources: map[string]*resource{}}
	for _, r := range provider.Resources {
		p.resources[r.Type] = newResource(r)
	}
	return p
}

// Result is what was found about one type.
type Result struct {
	// Facts has a Reason if no object of the type could be taken through its lifecycle.
	Facts *learned.Resource
	// Example has the values of a typical object, and Change those of an update of it, if one is known.
	Example, Change Values
	// Least has the values of the simplest object.
	Least Values
	// Settings has the arguments whose values came back.
	Settings []Setting
}

// Needs reports whether the server accepted no object without an attribute.
func (r Result) Needs(attribute string) bool {
	for name := range r.Least {
		if name == attribute || strings.HasPrefix(name, attribute+".") {
			return true
		}
	}
	return false
}

// Study probes one type, and leaves none of its objects but for the [Prober.Leftovers]. An error means that
// nothing more can be learned: the server has gone, or ctx has ended.
func (p *Prober) Study(typeName string) (Result, error) {
	r := p.resources[typeName]
	result := Result{Facts: r.facts}
	err := p.findLeast(r)
	if err == nil {
		s := newStudy(r, p.newLedger())
		defer s.ledger.close()
		if err = s.run(); err == nil {
			result.Example, result.Change = s.example()
			result.Least, result.Settings = r.least, s.settings()
			maps.DeleteFunc(r.facts.Attributes, func(_ string, a *learned.Attribute) bool { return *a == learned.Attribute{} })
		}
	}
	if err != nil {
		result.Facts = &learned.Resource{Reason: p.describe(err)}
	}
	return result, p.server.halted()
}

// Refused returns the server's first refusal if it has accepted no write, and has only refused the caller or the path.
// That is likelier a fault of the settings than of every type.
func (p *Prober) Refused() error {
	if p.server.understood {
		return nil
	}
	return p.server.firstRefusal
}

// Ping repeats the last read, and returns an error if the server no longer answers.
func (p *Prober) Ping() error {
	if p.server.lastRead != nil {
		p.server.lastRead()
	}
	return p.server.halted()
}

// Leftovers returns the objects that could not be deleted.
func (p *Prober) Leftovers() []finding.Leftover { return p.leftovers }

// ValuesOf returns the values with which a parent is made.
func (p *Prober) ValuesOf(parent Parent) Values {
	r := p.resources[parent.Type]
	values := r.least
	if parent.Filled {
		values = r.switches().and(values)
	}
	// Parents of one type need names that differ, also in an example, which has no markers.
	suffix := ""
	if parent.Number > 0 {
		suffix = strconv.Itoa(parent.Number + 1)
	}
	// A membership has no name of its own, so a second one needs a second member.
	if params := wire.Route(r.api.Create.Route).Params(); len(params) > 0 && !isMadeUp(values) {
		if member, isRef := values[params[len(params)-1]].(Ref); isRef {
			member.Number += parent.Number
			values = values.with(params[len(params)-1], member)
		}
	}
	return Values(Rewrite(map[string]any(values), func(leaf any) any {
		if text, isText := leaf.(string); isText {
			return strings.ReplaceAll(text, naming.Placeholder, suffix+naming.Placeholder)
		}
		return leaf
	}).(map[string]any))
}

// example returns the least values with a few plain ones more, and a change that an update made.
func (s *study) example() (example, change Values) {
	const maxOptional = 2
	example = s.least.and(nil)
	for _, t := range s.trials {
		a, facts := t.argument, t.facts()
		isPlain := t.updated != nil && len(t.kept) > 1 && t.given == nil && facts.OnlyIf == nil && facts.Unsupported == nil && !a.isNested() && !a.Deprecated && !a.InRoute
		if !isPlain || a.Type.Kind != model.String || refsIn([]any{t.updated, t.kept[0].template}) != nil {
			continue
		}
		if !t.isRequired() {
			if len(example) == len(s.least)+maxOptional {
				continue
			}
			o, err := s.make(example.with(a.name, t.kept[0].template))
			if s.ledger.discard(o); err != nil {
				continue
			}
			example = example.with(a.name, t.kept[0].template)
		}
		if change == nil || a.name == "description" {
			change = Values{a.name: t.updated}
		}
	}
	for name, v := range example {
		if ref, isRef := v.(Ref); isRef && s.argument(name).Parent == "" {
			s.facts.Parents[name] = learned.Known(ref.Type+"."+ref.Attribute, "A create succeeds with the value of such an object.")
		}
	}
	return example, change
}

// describe returns an error as it would be in any run.
func (p *Prober) describe(err error) string {
	return oneline.Cut(p.markers.Hide(err.Error()), 400)
}

// quote returns a value as it would be in any run.
func (p *Prober) quote(v any) string {
	return oneline.Cut(p.markers.Hide(p.server.client.Hide(wire.JSON(v))), 120)
}
