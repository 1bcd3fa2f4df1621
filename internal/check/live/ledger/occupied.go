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

// candidate is a create that has not been sent.
type candidate struct {
	typeName string
	config   *values.Tree
	planned  client.Object
}

// objection is a reason to think that a create writes to an object that exists.
type objection struct {
	reason string
	final  bool // the object has been seen, or the API has refused the check's names
}

// knowledge is what has been found out about a type.
type knowledge struct {
	surveyed     bool            // the questions that are asked once have been
	echoes       bool            // Read returns the state for a made-up identifier
	callsGone    bool            // Read has said that there is no such object, so it asks an API
	listed       []string        // the identifiers in its data sources before the first create
	absent       []string        // identifiers from arguments, under which there was no object with those
	free         map[string]bool // configurations and identifiers under which nothing was found
	absentByName bool            // Read has said that no object has the fixed name of the create that is under way
	refusesNames bool            // a create failed for a name of the check's own
	adopted      objection       // a create was seen to take an object over
}

func (l *Ledger) know(typeName string) *knowledge {
	if l.types[typeName] == nil {
		l.types[typeName] = &knowledge{free: map[string]bool{}}
	}
	return l.types[typeName]
}

// occupied returns the objection to a create. Its reason is empty if there is none.
func (g *Guard) occupied(ctx context.Context, c candidate) objection {
	l, known := g.ledger, g.ledger.know(c.typeName)
	if known.adopted.final {
		return known.adopted
	}
	s := l.standingOf(c)
	if fingerprint := l.Markers.Hide(c.config.Value().GoString()); !known.free[fingerprint] {
		if g.findsWithoutIdentifier(ctx, c, s) {
			return objection{"its Read finds one under an identifier and names that the check made up", true}
		}
		known.free[fingerprint] = true
	}
	if id := g.findsByGuess(ctx, c, s); id != "" {
		return objection{fmt.Sprintf("its Read finds one under the identifier %q", id), true}
	}
	known.absentByName = s.keptIsName && !s.attached && !s.named && g.isAbsentByName(ctx, c, s.kept)
	if doubt := g.doubt(ctx, c, s); doubt != "" {
		return objection{doubt, known.refusesNames}
	}
	if !known.surveyed {
		known.surveyed, known.listed = true, g.listIdentifiers(ctx, c)
	}
	return objection{}
}

// ask reads a stub.
func (g *Guard) ask(ctx context.Context, typeName string, stub client.Object) rules.Call {
	c := rules.Call{Call: client.Call{Method: client.Read, TypeName: typeName, Prior: stub, Diagnostics: g.hung}}
	if g.hung == nil {
		c.Send(ctx, g.Provider)
		g.succeeded(ctx, c.Diagnostics)
	}
	known := g.ledger.know(typeName)
	known.callsGone = known.callsGone || c.SaysGone()
	return c
}

// read returns the object under a stub, unless it is one of the check's.
func (g *Guard) read(ctx context.Context, typeName string, stub client.Object) *values.Tree {
	return g.ledger.foundBy(g.ask(ctx, typeName, stub))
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

// withID returns a state with an identifier, or nil if the text cannot be one.
func withID(state *values.Tree, id string) *values.Tree {
	key := identifier.Attribute(state.Object)
	if key == "" {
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
func (g *Guard) findsWithoutIdentifier(ctx context.Context, c candidate, s standing) bool {
	l, known := g.ledger, g.ledger.know(c.typeName)
	marker := l.Markers.Next()
	full := values.From(l.root(c.typeName), cty.UnknownAsNull(c.planned.Value))
	bare := values.Empty(full.Shape)
	for _, path := range naming.Places(c.config) {
		place := c.config.Get(path)
		if !l.IsOwn(place) {
			continue
		}
		other, ok := l.madeUp(place, marker)
		if !ok {
			return false // what Read finds may belong to the check's object
		}
		full, bare = full.Set(path, other), bare.Set(path, other)
	}
	// Only a bare state shows an object that has the very values of the example.
	for _, stub := range []*values.Tree{full, bare} {
		stubs := []*values.Tree{stub}
		if key := identifier.Attribute(stub.Object); key != "" && full.Get(values.Path{key}) == nil {
			stubs = slices.DeleteFunc([]*values.Tree{withID(stub, madeUpNumber), withID(stub, marker)}, func(t *values.Tree) bool { return t == nil })
		} else if key != "" {
			stubs[0] = stub.With(values.Path{key}, full.Get(values.Path{key}))
		}
		returned := false
		for _, asked := range stubs {
			read := g.ask(ctx, c.typeName, client.Object{Value: asked.Value()})
			if read.SaysGone() {
				break // so it goes by the number, although it may take other texts for 0
			}
			found := l.foundBy(read)
			returned = returned || found != nil
			if found != nil && showsObject(c.config, asked, found, stub == bare, s) {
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
	if text := ctyvalue.Text(place.Value()); l.Markers.In(text) {
		return cty.StringVal(l.Markers.Replace(text, marker)), true
	}
	return values.OtherIdentifier(place.Value())
}

// showsObject reports whether Read has brought back values of arguments, and not just the state that it was given.
func showsObject(config, asked, found *values.Tree, bare bool, s standing) bool {
	for _, name := range found.Keys() {
		path := values.Path{name}
		sent, got, wanted := scalarsIn(asked.Get(path)), scalarsIn(found.Get(path)), scalarsIn(config.Get(path))
		gained := slices.ContainsFunc(got, func(text string) bool { return !slices.Contains(sent, text) })
		switch {
		case name == identifier.Attribute(found.Object):
		case bare:
			// Read may fill in a default by itself, but cannot know the example.
			if gained && slices.Equal(got, wanted) {
				return true
			}
		case gained:
			return true
		case len(got) == 0 && len(sent) > 0 && !s.attached && !asked.Child(name).Field.Sensitive:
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
func (g *Guard) guesses(c candidate, s standing, thorough bool) (all []guess) {
	l := g.ledger
	var identifying []guess
	for _, path := range naming.Places(c.config) {
		place := c.config.Get(path)
		if l.IsOwn(place) || place.Field.Sensitive || place.Field.WriteOnly {
			continue
		}
		single := guess{ctyvalue.Text(place.Value()), []values.Path{path}}
		if place.Field.Required || naming.IsName(c.typeName, place.Field) {
			identifying = append(identifying, single)
		}
		all = append(all, single)
	}
	if !thorough {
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
	if !s.attached {
		fixed := []string{noun, lastWord, c.typeName, "singleton", "settings"}
		if !s.named {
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
	if g.config == cty.NilVal || g.config.IsNull() {
		return nil
	}
	for _, f := range g.ledger.job.Schema.Config().Fields {
		if text := ctyvalue.Text(f.In(g.config)); text != "" && !f.Sensitive && accountName.MatchString(f.Name) {
			names = append(names, text)
		}
	}
	return names
}

// findsByGuess returns the identifier of an object that has some of the configuration's values for it.
func (g *Guard) findsByGuess(ctx context.Context, c candidate, s standing) string {
	l, known := g.ledger, g.ledger.know(c.typeName)
	if known.echoes {
		return "" // it would return whatever it is asked for
	}
	planned := values.From(l.root(c.typeName), cty.UnknownAsNull(c.planned.Value))
	for _, guessed := range g.guesses(c, s, !known.surveyed) {
		question := fmt.Sprint(guessed)
		if known.free[question] {
			continue
		}
		for _, stub := range g.stubs(ctx, c.typeName, planned, guessed.id) {
			found := g.read(ctx, c.typeName, stub)
			// A type with nothing remote may refuse a made-up identifier for its form, and pass any other back.
			isFound := found != nil && l.isMeant(c, guessed, found) && (known.callsGone || !found.Value().RawEquals(stub.Value))
			if isFound && !g.isFoundByAnyText(ctx, c.typeName, found) && (!s.attached || !g.needsOwnValues(ctx, c, s, stub)) {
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
func (g *Guard) isFoundByAnyText(ctx context.Context, typeName string, found *values.Tree) bool {
	l := g.ledger
	stub := withID(values.Empty(found.Shape), l.Markers.Next())
	if stub == nil || !l.know(typeName).callsGone {
		return false
	}
	other := g.read(ctx, typeName, client.Object{Value: stub.Value()})
	return other != nil && l.id(typeName, other.Value()) == l.id(typeName, found.Value())
}

// stubs returns the states from which Read may find the object with an identifier.
func (g *Guard) stubs(ctx context.Context, typeName string, planned *values.Tree, id string) (stubs []client.Object) {
	if state := withID(planned, id); state != nil {
		stubs = append(stubs, client.Object{Value: state.Value()})
	}
	if g.hung != nil {
		return nil
	}
	imported, diags := g.Import(ctx, typeName, id)
	if g.succeeded(ctx, diags) && len(imported) > 0 && imported[0].TypeName == typeName && !imported[0].Value.IsNull() {
		stubs = append(stubs, imported[0].Object)
	}
	return stubs
}

// isMeant reports whether an object has its identifier for the reason that was guessed. The object 5 is
// not meant by a size of 5, nor is one that somebody named "settings" by a type that has names.
func (l *Ledger) isMeant(c candidate, guessed guess, found *values.Tree) bool {
	for _, path := range guessed.parts {
		if !slices.Equal(scalarsIn(found.Get(path)), scalarsIn(c.config.Get(path))) {
			return false
		}
	}
	// If the identifier is the value of an argument that the check has renamed, its own object gets another.
	return !slices.ContainsFunc(naming.Places(c.config), func(path values.Path) bool {
		return l.IsOwn(c.config.Get(path)) && slices.Equal(scalarsIn(found.Get(path)), []string{strings.ToLower(guessed.id)})
	})
}
