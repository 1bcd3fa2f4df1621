package ledger

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/identifier"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// This file judges from a schema and a configuration whether a create would make a new object.

// candidate is a create that has not been sent, and how far its configuration is tied to this run.
type candidate struct {
	typeName string
	config   *values.Tree
	planned  *values.Tree // without what is unknown
	known    *typeFacts

	own      []values.Path // the places that have a value of the check's own
	named    bool          // one of them is a name
	attached bool          // one refers to an object of the check
	marked   bool          // one has a marker
	// An argument that keeps the example's value, and that may say which object is meant. A name comes first.
	kept       string
	keptIsName bool
	// absentByName is set once Read has said that no object has that name.
	absentByName bool
}

func (l *Ledger) newCandidate(create *client.Call) *candidate {
	root := l.root(create.TypeName)
	c := &candidate{
		typeName: create.TypeName, known: l.factsOf(create.TypeName),
		config: values.From(root, create.Config), planned: values.From(root, cty.UnknownAsNull(create.Planned.Value)),
	}
	for path, place := range naming.Places(c.config) {
		text, isName := naming.Text(place), naming.IsName(c.typeName, place.Field)
		c.marked = c.marked || l.Markers.In(text)
		switch {
		case l.refersToDependency(place):
			c.own, c.attached = append(c.own, path), true
		case l.Markers.In(text) || l.chosen[object{c.typeName, text}]:
			c.own, c.named = append(c.own, path), c.named || isName
		case isName && !c.keptIsName:
			c.kept, c.keptIsName = place.Field.Name, true
		case c.kept == "" && place.Field.Required && place.Type == cty.String && !place.Field.Sensitive:
			c.kept = place.Field.Name
		}
	}
	return c
}

// Ordinary types with a name are called so too, such as x_launch_configuration and x_global_address.
var maybeSingletonName = regexp.MustCompile(`_config(?:uration)?$|_(?:default|global)_`)

// whyMaybeShared says why a create may write to an object that no read has shown, or returns "".
func (g *Guard) whyMaybeShared(ctx context.Context, c *candidate) string {
	hasName := c.named && c.config.Get(values.Path{"name"}) != nil
	single := phrases.SingletonName.MatchString(c.typeName) || phrases.SingletonText.MatchString(c.config.Object.Description) ||
		!hasName && (maybeSingletonName.MatchString(c.typeName) || g.isLookedUpWithoutArguments(c.typeName))
	switch remote := c.known.callsGone; {
	case single && (!c.attached && !hasName || !g.ownValuesIdentify(ctx, c)):
		return "its name, description or data source is that of something which always exists"
	case c.attached || c.named || c.absentByName:
	case c.keptIsName, !c.marked && c.kept != "" && remote:
		return fmt.Sprintf("its %s takes no value of the check's own, and may say which object is meant", c.kept)
	case !c.marked && remote && !g.isListed(c.typeName) && !slices.ContainsFunc(c.config.Object.Fields, isContent):
		return "like settings, it needs nothing but numbers and switches, and no data source lists several"
	}
	return ""
}

// isAbsentByName reports whether Read says that no object has a name which must keep the example's value, such
// as that of a database's extension. That counts only if Read goes by the name, as an identifier that nobody
// has is "not found" anyway. It does if the name is the identifier, or if without the name it complains of the identifier.
func (g *Guard) isAbsentByName(ctx context.Context, c *candidate) bool {
	state, path := c.planned, values.Path{c.kept}
	if identifier.Attribute(state.Object) == c.kept {
		return g.ask(ctx, c, stored(state)).SaysGone()
	}
	state = WithID(state, madeUpNumber)
	if state == nil || state.Get(path) == nil || state.Get(path).Type != cty.String || !g.ask(ctx, c, stored(state)).SaysGone() {
		return false
	}
	nameless := g.ask(ctx, c, stored(state.Set(path, cty.StringVal(""))))
	return nameless.Refused() && !nameless.SaysGone() && nameless.Diagnostics.Matches(madeUpPattern)
}

var madeUpPattern = regexp.MustCompile(madeUpNumber)

func isContent(f *schema.Field) bool {
	return (f.Required || f.MinItems > 0) && f.Type != cty.Number && f.Type != cty.Bool
}

func (l *Ledger) isLookedUpWithoutArguments(typeName string) bool {
	source := l.job.Schema.DataSource(typeName)
	return source != nil && !slices.ContainsFunc(source.Fields, func(f *schema.Field) bool { return !f.IsReadOnly() })
}

func (l *Ledger) isListed(typeName string) bool {
	return slices.ContainsFunc(plurals(typeName), func(name string) bool { return l.job.Schema.DataSource(name) != nil })
}

func plurals(typeName string) []string {
	return []string{typeName + "s", typeName + "es", strings.TrimSuffix(typeName, "y") + "ies"}
}

// ownValuesIdentify reports whether a change of the check's own values would replace the object. A name or
// a reference that an update can change may be a mere setting.
func (g *Guard) ownValuesIdentify(ctx context.Context, c *candidate) bool {
	prior, config := c.planned, c.config
	if !prior.Sets(values.Path{identifier.Attribute(prior.Object)}) {
		prior = cmp.Or(WithID(prior, madeUpNumber), prior)
	}
	for _, path := range c.own {
		config = config.Set(path, cty.UnknownVal(config.Get(path).Type))
	}
	planned, ok := g.plan(ctx, c.typeName, stored(prior), config.Value())
	return ok && slices.ContainsFunc(c.own, func(own values.Path) bool { return requiresReplace(planned, own[0]) })
}

func requiresReplace(planned client.Planned, argument string) bool {
	return slices.ContainsFunc(planned.RequiresReplace, func(path cty.Path) bool { return path.HasPrefix(cty.GetAttrPath(argument)) })
}

var wrongValue = regexp.MustCompile(`(?i)unknown|invalid|unsupported|n[o']t (?:an? )?(?:allowed|valid|known|find)|one of|must be`)

// refusesName reports whether an error of a create is about a name that the check gave it.
func (l *Ledger) refusesName(c *candidate, d client.Diagnostic) bool {
	text := ctyvalue.Pattern(d.Path) + " " + d.Summary + " " + d.Detail
	return !d.Warning && d.Cause != client.Crashed && slices.ContainsFunc(c.own, func(path values.Path) bool {
		name := c.config.Get(path)
		mentioned := identifier.HasWord(text, name.Field.Name) || identifier.HasWord(text, naming.Text(name))
		return !l.refersToDependency(name) && (phrases.NoSuchObject.MatchString(text) || mentioned && wrongValue.MatchString(text))
	})
}
