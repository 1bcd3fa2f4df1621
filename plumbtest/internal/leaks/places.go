package leaks

import (
	"strings"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/redact"
	"github.com/plumb-tf/plumb/plumbtest/internal/values"
)

// place is a string that a plan or a state keeps.
type place struct {
	at       addr.Object
	provider addr.Provider
	names    string // the attribute's path without indexes; empty for the identity and the private state
	shown    string
	text     redact.Text
}

func (p place) holds(value string) bool { return p.text.Find(value) != "" }

func (p place) inside(path string) bool { return strings.HasPrefix(p.names+".", path+".") }

func inState(s *state.State) (places []place) {
	for _, at := range s.Addresses() {
		places = append(places, inObject(at, s.Objects[at])...)
	}
	return places
}

func inPlan(p *plan.Plan) []place {
	places := inState(p.Prior)
	for _, c := range p.Changes {
		places = append(places, inObject(c.Addr, &state.Object{Provider: c.Provider, Attributes: values.ToJSON(c.After), Private: c.Private})...)
	}
	return places
}

func inObject(at addr.Object, o *state.Object) (places []place) {
	add := func(names, shown, text string) {
		places = append(places, place{at, o.Provider.Provider, names, shown, redact.Read(text)})
	}
	for names, text := range stringsIn(o.Attributes) {
		add(names, at.String()+"."+names, text)
	}
	for _, text := range stringsIn(o.Identity) {
		add("", "the identity of "+at.String(), text)
	}
	add("", "the private state of "+at.String(), string(o.Private))
	return places
}
