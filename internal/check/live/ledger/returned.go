package ledger

import (
	"context"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/identifier"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// This file tells whether a create made the object that it returned.

// hasMarkedName reports whether Read gives a marker for an identifier, with no other help.
func (g *Guard) hasMarkedName(ctx context.Context, c candidate, id string) bool {
	l := g.ledger
	stub := withID(values.Empty(l.root(c.typeName)), id)
	if stub == nil {
		return false
	}
	for _, path := range naming.Places(c.config) {
		if place := c.config.Get(path); l.refersToDependency(place) {
			stub = stub.With(path, place)
		}
	}
	found := g.read(ctx, c.typeName, client.Object{Value: stub.Value()})
	return found != nil && slices.ContainsFunc(naming.Places(found), func(path values.Path) bool {
		return stub.Get(path) == nil && l.Markers.In(ctyvalue.Text(found.Get(path).Value()))
	})
}

// existedBefore reports whether a data source listed an object before the first create, or whether a
// second create, with other names, gives it again. That is tried once for each type.
func (g *Guard) existedBefore(ctx context.Context, c candidate, first client.Object) bool {
	l, known := g.ledger, g.ledger.know(c.typeName)
	id, s := l.id(c.typeName, first.Value), l.standingOf(c)
	switch {
	case id == "":
		return false
	case slices.Contains(known.listed, id):
		return true
	case l.distinct[c.typeName] || known.absentByName || slices.Contains(known.absent, id):
		return false
	case !known.callsGone && (known.echoes || !s.marked): // there may be nothing remote
		return false
	case g.isFoundByOwnValues(ctx, c, s, first):
		return false
	}
	l.distinct[c.typeName] = true
	marker := l.Markers.Next()
	config := l.withOtherNames(c.config, s, marker)
	second, diags := g.createAgain(ctx, c.typeName, config)
	secondID := l.id(c.typeName, second.Value)
	if secondID == "" || diags.Matches(phrases.NameTaken) {
		return false
	}
	second.Value = cty.UnknownAsNull(second.Value)
	// Two objects may share an identifier, as files do that have one checksum. Then each keeps its name.
	if secondID == id && (config.RawEquals(c.config.Value()) || g.readsMarker(ctx, c.typeName, first, marker)) {
		l.distinct[c.typeName] = false
		return true
	}
	g.deleteSecond(ctx, c.typeName, second)
	return false
}

// isFoundByOwnValues reports whether an object's identifier is made of a value of the check's own, or
// whether Read needs those values to find it. Then it cannot be older than they are.
func (g *Guard) isFoundByOwnValues(ctx context.Context, c candidate, s standing, created client.Object) bool {
	id := g.ledger.id(c.typeName, created.Value)
	for _, path := range s.own {
		// The settings 1 may refer to the team 1 by chance.
		text := ctyvalue.Text(c.config.Get(path).Value())
		if identifier.HasWord(id, text) && (len(text) >= shortestEmbedded || g.ownValuesIdentify(ctx, c, s)) {
			return true
		}
	}
	return g.needsOwnValues(ctx, c, s, created)
}

// needsOwnValues reports whether Read no longer finds an object once the check's names and parents in its state
// are made up. What it found was then inside an object of the check, such as a hook that every new repository has.
func (g *Guard) needsOwnValues(ctx context.Context, c candidate, s standing, found client.Object) bool {
	marker := g.ledger.Markers.Next()
	state := values.From(c.config.Shape, cty.UnknownAsNull(found.Value))
	for _, path := range s.own {
		if other, ok := g.ledger.madeUp(c.config.Get(path), marker); ok && state.Get(path) != nil && path[0] != identifier.Attribute(state.Object) {
			state = state.Set(path, other)
		}
	}
	found.Value = state.Value()
	return g.read(ctx, c.typeName, found) == nil
}

// withOtherNames returns a configuration with another marker in its names, and the same parents.
func (l *Ledger) withOtherNames(config *values.Tree, s standing, marker string) cty.Value {
	for _, path := range s.own {
		place := config.Get(path)
		if text := ctyvalue.Text(place.Value()); l.Markers.In(text) && !l.refersToDependency(place) {
			config = config.Set(path, cty.StringVal(l.Markers.Replace(text, marker)))
		}
	}
	return config.Value()
}

func (g *Guard) createAgain(ctx context.Context, typeName string, config cty.Value) (client.Object, client.Diagnostics) {
	l := g.ledger
	none := client.Object{Value: cty.NullVal(config.Type())}
	planned, ok := g.plan(ctx, typeName, none, config)
	if !ok {
		return none, nil
	}
	applied, diags := g.Provider.Apply(ctx, typeName, client.ApplyRequest{Prior: none.Value, Config: config, Planned: planned.Object})
	g.succeeded(ctx, diags)
	if g.hung != nil || diags.Has(client.Crashed) {
		l.Left = append(l.Left, finding.Leftover{Type: typeName, Reason: Unanswered})
	}
	return applied.Object, diags
}

func (g *Guard) readsMarker(ctx context.Context, typeName string, stored client.Object, marker string) bool {
	stored.Value = cty.UnknownAsNull(stored.Value)
	found := g.read(ctx, typeName, stored)
	return slices.ContainsFunc(scalarsIn(found), func(text string) bool { return strings.Contains(text, marker) })
}

// deleteSecond deletes what createAgain made, and lists it if it stays as it was.
func (g *Guard) deleteSecond(ctx context.Context, typeName string, second client.Object) {
	l, none := g.ledger, cty.NullVal(second.Value.Type())
	before := scalarsIn(g.read(ctx, typeName, second))
	_, diags := g.Provider.Apply(ctx, typeName, client.ApplyRequest{
		Prior: second.Value, Config: none, Planned: client.Object{Value: none, Private: second.Private, Identity: second.Identity},
	})
	left := finding.Leftover{Type: typeName, ID: l.id(typeName, second.Value), Reason: StillFound}
	if !g.succeeded(ctx, diags) {
		left.Reason = "it could not be destroyed: " + diags[0].Summary
		l.Left = append(l.Left, left)
		return
	}
	hasGone := func() bool {
		if len(before) == 0 || !slices.Equal(scalarsIn(g.read(ctx, typeName, second)), before) {
			return true
		}
		g.restart(ctx) // it may have a cache
		return false
	}
	if !rules.Await(ctx, l.job.Timeout/2, hasGone) {
		l.Left = append(l.Left, left)
	}
}

func (g *Guard) plan(ctx context.Context, typeName string, prior client.Object, config cty.Value) (client.Planned, bool) {
	if !g.succeeded(ctx, g.ValidateResource(ctx, typeName, config)) {
		return client.Planned{}, false
	}
	proposed := contract.Propose(g.ledger.root(typeName).Object, prior.Value, config)
	planned, diags := g.Plan(ctx, typeName, client.PlanRequest{Prior: prior, Config: config, Proposed: proposed})
	return planned, g.succeeded(ctx, diags)
}

// listIdentifiers returns those of the objects that the type's data sources give.
func (g *Guard) listIdentifiers(ctx context.Context, c candidate) (ids []string) {
	const deepest = 3 // as in widgets[0].id; a deeper one is that of a part or an owner
	for name, result := range g.ReadDataSources(ctx, c.typeName, c.config) {
		for path, v := range cty.DeepValues(result) {
			pattern := ctyvalue.Pattern(path)
			own := pattern == "id" && name == c.typeName
			listed := pattern == "ids[*]" || len(path) == deepest && strings.HasSuffix(pattern, "[*].id") && name != c.typeName
			if own || listed {
				ids = append(ids, ctyvalue.Text(v))
			}
		}
	}
	return ids
}

// ReadDataSources returns what the data sources of a type give, such as x_widget and x_widgets for
// x_widget, by their names. Arguments are taken from the configuration, by name.
func (g *Guard) ReadDataSources(ctx context.Context, typeName string, config *values.Tree) map[string]cty.Value {
	results := map[string]cty.Value{}
	for _, name := range append(plurals(typeName), typeName) {
		source := g.ledger.job.Schema.DataSource(name)
		if source == nil || g.hung != nil {
			continue
		}
		complete := true
		query := source.Build(func(f *schema.Field) cty.Value {
			if given := config.Get(values.Path{f.Name}); given != nil && given.Type.Equals(f.Type) && (f.Required || f.Optional && f.Name == "name") {
				return given.Value()
			}
			complete = complete && !f.Required && f.MinItems == 0
			return f.Empty()
		})
		if !complete || !g.succeeded(ctx, g.ValidateDataSource(ctx, name, query)) {
			continue
		}
		result, diags := g.ReadDataSource(ctx, name, client.DataSourceRequest{Config: query})
		if g.succeeded(ctx, diags) {
			results[name] = result
		}
	}
	return results
}
