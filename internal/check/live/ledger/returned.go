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
func (g *Guard) hasMarkedName(ctx context.Context, c *candidate, id string) bool {
	stub := WithID(values.Empty(g.root(c.typeName)), id)
	if stub == nil {
		return false
	}
	for path, place := range naming.Places(c.config) {
		if g.refersToDependency(place) {
			stub = stub.With(path, place)
		}
	}
	for path, place := range naming.Places(g.find(ctx, c, stored(stub))) {
		if !stub.Sets(path) && g.Markers.In(naming.Text(place)) {
			return true
		}
	}
	return false
}

// existedBefore reports whether a data source listed an object before the first create, or whether a
// second create, with other names, gives it again. That is tried once for each type.
func (g *Guard) existedBefore(ctx context.Context, c *candidate, first client.Object) bool {
	id, known := g.id(c.typeName, first.Value), c.known
	switch {
	case id == "":
		return false
	case slices.Contains(known.listed, id):
		return true
	case g.distinct[c.typeName] || c.absentByName || slices.Contains(known.absent, id):
		return false
	case !known.callsGone && (known.echoes || !c.marked): // there may be nothing remote
		return false
	case g.isFoundByOwnValues(ctx, c, first):
		return false
	}
	g.distinct[c.typeName] = true
	marker := g.Markers.Next()
	config := c.config
	for _, path := range c.own {
		if place := config.Get(path); g.Markers.In(naming.Text(place)) && !g.refersToDependency(place) {
			config = config.Set(path, cty.StringVal(g.Markers.Replace(naming.Text(place), marker)))
		}
	}
	second, made := g.createAgain(ctx, c.typeName, config.Value())
	if !made {
		return false
	}
	// Two objects may share an identifier, as files do that have one checksum. Then each keeps its name.
	first.Value = cty.UnknownAsNull(first.Value)
	isMarked := func(text string) bool { return strings.Contains(text, marker) }
	if g.id(c.typeName, second.Value) == id && (config.Equal(c.config) || slices.ContainsFunc(scalarsIn(g.find(ctx, c, first)), isMarked)) {
		g.distinct[c.typeName] = false
		return true
	}
	g.deleteSecond(ctx, c, second)
	return false
}

// isFoundByOwnValues reports whether an object's identifier is made of a value of the check's own, or
// whether Read needs those values to find it. Then it cannot be older than they are.
func (g *Guard) isFoundByOwnValues(ctx context.Context, c *candidate, created client.Object) bool {
	id := g.id(c.typeName, created.Value)
	for _, path := range c.own {
		// The settings 1 may refer to the team 1 by chance.
		text := naming.Text(c.config.Get(path))
		if identifier.HasWord(id, text) && (len(text) >= shortestEmbedded || g.ownValuesIdentify(ctx, c)) {
			return true
		}
	}
	return g.needsOwnValues(ctx, c, created)
}

// needsOwnValues reports whether Read no longer finds an object once the check's names and parents in its state
// are made up. What it found was then inside an object of the check, such as a hook that every new repository has.
func (g *Guard) needsOwnValues(ctx context.Context, c *candidate, found client.Object) bool {
	marker := g.Markers.Next()
	state := values.From(c.config.Shape, cty.UnknownAsNull(found.Value))
	for _, path := range c.own {
		if other, ok := g.madeUp(c.config.Get(path), marker); ok && state.Get(path) != nil && path[0] != identifier.Attribute(state.Object) {
			state = state.Set(path, other)
		}
	}
	found.Value = state.Value()
	return g.find(ctx, c, found) == nil
}

func (g *Guard) createAgain(ctx context.Context, typeName string, config cty.Value) (_ client.Object, made bool) {
	none := client.Object{Value: cty.NullVal(config.Type())}
	planned, ok := g.plan(ctx, typeName, none, config)
	if !ok {
		return none, false
	}
	applied, diags := g.direct.Apply(ctx, typeName, client.ApplyRequest{Prior: none.Value, Config: config, Planned: planned.Object})
	if diags.Has(client.Crashed, client.TimedOut) {
		g.Left = append(g.Left, finding.Leftover{Type: typeName, Reason: Unanswered})
	}
	applied.Value = cty.UnknownAsNull(applied.Value)
	return applied.Object, g.id(typeName, applied.Value) != "" && !diags.Matches(phrases.NameTaken)
}

// deleteSecond deletes what createAgain made, and lists it if it stays as it was.
func (g *Guard) deleteSecond(ctx context.Context, c *candidate, second client.Object) {
	before := scalarsIn(g.find(ctx, c, second))
	left := finding.Leftover{Type: c.typeName, ID: g.id(c.typeName, second.Value), Reason: StillFound}
	if diags := g.direct.call(ctx, Deletion(c.typeName, second)).Diagnostics; diags.HasErrors() {
		left.Reason = "it could not be destroyed: " + diags[0].Summary
		g.Left = append(g.Left, left)
		return
	}
	hasGone := func() bool {
		if len(before) == 0 || !slices.Equal(scalarsIn(g.find(ctx, c, second)), before) {
			return true
		}
		_ = g.Close() // it may have a cache
		return false
	}
	if !rules.Await(ctx, g.job.Timeout/2, hasGone) {
		g.Left = append(g.Left, left)
	}
}

func (g *Guard) plan(ctx context.Context, typeName string, prior client.Object, config cty.Value) (client.Planned, bool) {
	if g.ValidateResource(ctx, typeName, config).HasErrors() {
		return client.Planned{}, false
	}
	proposed := contract.Propose(g.root(typeName).Object, prior.Value, config)
	planned, diags := g.Plan(ctx, typeName, client.PlanRequest{Prior: prior, Config: config, Proposed: proposed})
	return planned, !diags.HasErrors()
}

// listIdentifiers returns those of the objects that the type's data sources give.
func (g *Guard) listIdentifiers(ctx context.Context, c *candidate) (ids []string) {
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
		source := g.job.Schema.DataSource(name)
		if source == nil {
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
		if !complete || g.ValidateDataSource(ctx, name, query).HasErrors() {
			continue
		}
		if read := g.probe(ctx, client.Call{Method: client.ReadDataSource, TypeName: name, Config: query}); !read.Diagnostics.HasErrors() {
			results[name] = read.Result.Value
		}
	}
	return results
}
