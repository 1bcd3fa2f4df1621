package ledger

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/check/identifier"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// This file looks for the object that a create would take over. It only reads, and all that a wrong
// guess can cost is a type or a variation that is not checked.

// objection is a reason to think that a create writes to an object that exists.
type objection struct {
	reason string
	final  bool // the object has been seen, or the API has refused the check's names
}

// typeFacts is what has been found out about a type.
type typeFacts struct {
	surveyed     bool            // the questions that are asked once have been
	echoes       bool            // Read returns the state for a made-up identifier
	callsGone    bool            // Read has said that there is no such object, so it asks an API
	listed       []string        // the identifiers in its data sources before the first create
	absent       []string        // identifiers from arguments, under which there was no object with those
	free         map[string]bool // configurations and identifiers under which nothing was found
	refusesNames bool            // a create failed for a name of the check's own
	adopted      objection       // a create was seen to take an object over
}

func (l *Ledger) factsOf(typeName string) *typeFacts {
	if l.types[typeName] == nil {
		l.types[typeName] = &typeFacts{free: map[string]bool{}}
	}
	return l.types[typeName]
}

// occupied returns the objection to a create. Its reason is empty if there is none.
func (g *Guard) occupied(ctx context.Context, c *candidate) objection {
	known := c.known
	if known.adopted.final {
		return known.adopted
	}
	if fingerprint := g.Markers.Hide(c.config.Value().GoString()); !known.free[fingerprint] {
		if g.findsWithoutIdentifier(ctx, c) {
			return objection{"its Read finds one under an identifier and names that the check made up", true}
		}
		known.free[fingerprint] = true
	}
	if id := g.findsByGuess(ctx, c); id != "" {
		return objection{fmt.Sprintf("its Read finds one under the identifier %q", id), true}
	}
	c.absentByName = c.keptIsName && !c.attached && !c.named && g.isAbsentByName(ctx, c)
	if doubt := g.whyMaybeShared(ctx, c); doubt != "" {
		return objection{doubt, known.refusesNames}
	}
	if !known.surveyed {
		known.surveyed, known.listed = true, g.listIdentifiers(ctx, c)
	}
	return objection{}
}

func stored(state *values.Tree) client.Object { return client.Object{Value: state.Value()} }

// ask reads a stub.
func (g *Guard) ask(ctx context.Context, c *candidate, stub client.Object) rules.Call {
	read := g.probe(ctx, client.Call{Method: client.Read, TypeName: c.typeName, Prior: stub})
	c.known.callsGone = c.known.callsGone || read.SaysGone()
	return read
}

// probe makes a call that only looks for objects. Once one has hung, the others are not sent.
func (g *Guard) probe(ctx context.Context, c client.Call) rules.Call {
	if g.Trouble != "" {
		return rules.Call{Call: client.Call{Diagnostics: client.Diagnostics{{Cause: client.TimedOut}}}}
	}
	return g.direct.call(ctx, c)
}

// find returns the object under a stub, unless it is one of the check's.
func (g *Guard) find(ctx context.Context, c *candidate, stub client.Object) *values.Tree {
	return g.foundBy(g.ask(ctx, c, stub))
}

func (l *Ledger) foundBy(read rules.Call) *values.Tree {
	if read.Diagnostics.HasErrors() || read.Result.Value.IsNull() {
		return nil
	}
	if id := l.id(read.TypeName, read.Result.Value); id != "" && (l.has(read.TypeName, id) || l.outer.has(read.TypeName, id)) {
		return nil
	}
	return values.From(l.root(read.TypeName), cty.UnknownAsNull(read.Result.Value))
}

// madeUpNumber stands in for an identifier, also where that must be a number.
const madeUpNumber = "79197919"

// WithID returns a state with an identifier, or nil if the text cannot be one.
func WithID(state *values.Tree, id string) *values.Tree {
	key := identifier.Attribute(state.Object)
	if key == "" || id == "" {
		return nil
	}
	v, err := convert.Convert(cty.StringVal(id), state.Child(key).Type)
	if err != nil {
		return nil
	}
	return state.Set(values.Path{key}, v)
}

// findsWithoutIdentifier reads a state in which the identifier, and all that is the check's own, is such
// as nothing has. A Read that brings values back has found something that depends on none of them.
func (g *Guard) findsWithoutIdentifier(ctx context.Context, c *candidate) bool {
	known, marker := c.known, g.Markers.Next()
	full, bare := c.planned, values.Empty(c.planned.Shape)
	for path, place := range naming.Places(c.config) {
		if !g.IsOwn(place) {
			continue
		}
		other, ok := g.madeUp(place, marker)
		if !ok {
			return false // what Read finds may belong to the check's object
		}
		full, bare = full.Set(path, other), bare.Set(path, other)
	}
	// Only a bare state shows an object that has the very values of the example.
	for _, stub := range []*values.Tree{full, bare} {
		stubs := []*values.Tree{stub}
		if key := identifier.Attribute(stub.Object); key != "" && full.Get(values.Path{key}) == nil {
			stubs = slices.DeleteFunc([]*values.Tree{WithID(stub, madeUpNumber), WithID(stub, marker)}, func(t *values.Tree) bool { return t == nil })
		} else if key != "" {
			stubs[0] = stub.With(values.Path{key}, full.Get(values.Path{key}))
		}
		returned := false
		for _, asked := range stubs {
			read := g.ask(ctx, c, stored(asked))
			if read.SaysGone() {
				break // so it goes by the number, although it may take other texts for 0
			}
			found := g.foundBy(read)
			returned = returned || found != nil
			if found != nil && showsObject(c, asked, found, stub == bare) {
				return true
			}
		}
		if !known.surveyed && stub == full {
			known.echoes = returned
		}
		if !returned || known.surveyed {
			break
		}
	}
	return false
}

// madeUp returns a value of the form of one of the check's own, that no object has.
func (l *Ledger) madeUp(place *values.Tree, marker string) (cty.Value, bool) {
	if text := naming.Text(place); l.Markers.In(text) {
		return cty.StringVal(l.Markers.Replace(text, marker)), true
	}
	return values.OtherIdentifier(place.Value())
}

// showsObject reports whether Read has brought back values of arguments, and not just the state that it was given.
func showsObject(c *candidate, asked, found *values.Tree, bare bool) bool {
	id := identifier.Of(asked.Object, asked.Value())
	// A Read that takes the name from the identifier asks for that object. If it comes back blank, there is none.
	goesByID := slices.ContainsFunc(c.own, func(path values.Path) bool {
		return id != "" && naming.Text(found.Get(path)) == id && path[0] != identifier.Attribute(found.Object)
	})
	for _, name := range found.Keys() {
		path := values.Path{name}
		sent, got, wanted := scalarsIn(asked.Get(path)), scalarsIn(found.Get(path)), scalarsIn(c.config.Get(path))
		gained := slices.ContainsFunc(got, func(text string) bool { return text != id && !slices.Contains(sent, text) })
		switch {
		case name == identifier.Attribute(found.Object):
		case bare:
			// Read may fill in a default by itself, but cannot know the example.
			if gained && slices.Equal(got, wanted) {
				return true
			}
		case gained:
			return true
		case len(got) == 0 && len(sent) > 0 && !c.attached && !goesByID && !asked.Child(name).Field.Sensitive:
			// Under a parent that does not exist, an empty answer is a way to say so.
			return true
		}
	}
	return false
}

// scalarsIn returns the values in a tree that are not blank, without their order or letter case.
func scalarsIn(t *values.Tree) (all []string) {
	if t == nil {
		return nil
	}
	for _, v := range cty.DeepValues(t.Value()) {
		if text := strings.ToLower(ctyvalue.Text(v)); text != "" && text != "0" && text != "false" {
			all = append(all, text)
		}
	}
	slices.Sort(all)
	return all
}

// guess is an identifier that an object would have if it were made of some arguments, or of none.
type guess struct {
	id    string
	parts []values.Path
}

const mostIdentifyingArguments = 4

// guesses returns identifiers from the arguments that are not the check's own. Any other is new.
func (g *Guard) guesses(c *candidate) (all []guess) {
	var identifying []guess
	for path, place := range naming.Places(c.config) {
		if g.IsOwn(place) || place.Field.Sensitive || place.Field.WriteOnly {
			continue
		}
		single := guess{naming.Text(place), []values.Path{path}}
		if place.Field.Required || naming.IsName(c.typeName, place.Field) {
			identifying = append(identifying, single)
		}
		all = append(all, single)
	}
	if c.known.surveyed {
		return all
	}
	identifying = identifying[:min(len(identifying), mostIdentifyingArguments)]
	for _, first := range identifying {
		for _, second := range identifying {
			for _, separator := range []string{"/", ":", ",", "_", "-", ".", "|"} {
				if !slices.Equal(first.parts[0], second.parts[0]) {
					all = append(all, guess{first.id + separator + second.id, slices.Concat(first.parts, second.parts)})
				}
			}
		}
	}
	_, noun, _ := strings.Cut(c.typeName, "_")
	lastWord := noun[strings.LastIndex(noun, "_")+1:]
	for _, single := range identifying {
		for _, prefix := range []string{"/", "s/", "-", ":"} {
			all = append(all, guess{lastWord + prefix + single.id, single.parts})
		}
	}
	if !c.attached {
		fixed := []string{noun, lastWord, c.typeName, "singleton", "settings"}
		if !c.named {
			// Where objects have names, these are just some of them.
			fixed = append(fixed, strings.ReplaceAll(noun, "_", "-"), "default", "global", "main", "current", "config", "account", "org", "organization", "instance", "site", "system")
			fixed = append(fixed, g.accounts()...)
		}
		for _, id := range fixed {
			all = append(all, guess{id: id})
		}
	}
	return all
}

var accountName = regexp.MustCompile(`^(?:org|organi[sz]ation|account|tenant|owner|workspace|project|team|site|realm|region)(?:_id|_name|_slug)?$`)

// accounts returns the provider's arguments that say whose objects it manages. Settings often have one for their identifier.
func (g *Guard) accounts() (names []string) {
	if g.direct.config == cty.NilVal {
		return nil
	}
	for _, f := range g.job.Schema.Config().Fields {
		if text := ctyvalue.Text(f.In(g.direct.config)); text != "" && !f.Sensitive && accountName.MatchString(f.Name) {
			names = append(names, text)
		}
	}
	return names
}

// findsByGuess returns the identifier of an object that has some of the configuration's values for it.
func (g *Guard) findsByGuess(ctx context.Context, c *candidate) string {
	known := c.known
	if known.echoes {
		return "" // it would return whatever it is asked for
	}
	for _, guessed := range g.guesses(c) {
		question := fmt.Sprint(guessed)
		if known.free[question] {
			continue
		}
		for _, stub := range g.stubs(ctx, c, guessed.id) {
			found := g.find(ctx, c, stub)
			// A type with nothing remote may refuse a made-up identifier for its form, and pass any other back.
			isFound := found != nil && g.isMeant(c, guessed, found) && (known.callsGone || !found.Value().RawEquals(stub.Value))
			if isFound && !g.isFoundByAnyText(ctx, c, found) && (!c.attached || !g.needsOwnValues(ctx, c, stub)) {
				return guessed.id
			}
		}
		known.free[question] = true
		if len(guessed.parts) > 0 {
			known.absent = append(known.absent, guessed.id)
		}
	}
	return ""
}

// isFoundByAnyText is the control for a guess: Read may take each text that is no number for the identifier 0.
func (g *Guard) isFoundByAnyText(ctx context.Context, c *candidate, found *values.Tree) bool {
	stub := WithID(values.Empty(found.Shape), g.Markers.Next())
	if stub == nil || !c.known.callsGone {
		return false
	}
	other := g.find(ctx, c, stored(stub))
	return other != nil && g.id(c.typeName, other.Value()) == g.id(c.typeName, found.Value())
}

// stubs returns the states from which Read may find the object with an identifier.
func (g *Guard) stubs(ctx context.Context, c *candidate, id string) (stubs []client.Object) {
	if state := WithID(c.planned, id); state != nil {
		stubs = append(stubs, stored(state))
	}
	answer := g.probe(ctx, client.Call{Method: client.Import, TypeName: c.typeName, ImportID: id})
	if all := answer.Imported; !answer.Diagnostics.HasErrors() && len(all) > 0 && all[0].TypeName == c.typeName && !all[0].Value.IsNull() {
		stubs = append(stubs, all[0].Object)
	}
	return stubs
}

// isMeant reports whether an object has its identifier for the reason that was guessed. The object 5 is
// not meant by a size of 5, nor is one that somebody named "settings" by a type that has names.
func (l *Ledger) isMeant(c *candidate, guessed guess, found *values.Tree) bool {
	for _, path := range guessed.parts {
		if !slices.Equal(scalarsIn(found.Get(path)), scalarsIn(c.config.Get(path))) {
			return false
		}
	}
	// If the identifier is the value of an argument that the check has renamed, its own object gets another.
	return !slices.ContainsFunc(c.own, func(path values.Path) bool {
		return slices.Equal(scalarsIn(found.Get(path)), []string{strings.ToLower(guessed.id)})
	})
}
