package ledger

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/identifier"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// This file judges from a schema and a configuration whether a create would make a new object.

// standing is how far a configuration is tied to this run.
type standing struct {
	own      []values.Path // the places that have a value of the check's own
	named    bool          // one of them is a name
	attached bool          // one refers to an object of the check
	marked   bool          // one has a marker
	// An argument that keeps the example's value, and that may say which object is meant. A name comes first.
	kept       string
	keptIsName bool
}

func (l *Ledger) standingOf(c candidate) (s standing) {
	for _, path := range naming.Places(c.config) {
		place := c.config.Get(path)
		text, isName := ctyvalue.Text(place.Value()), naming.IsName(c.typeName, place.Field)
		s.marked = s.marked || l.Markers.In(text)
		switch {
		case l.refersToDependency(place):
			s.own, s.attached = append(s.own, path), true
		case l.Markers.In(text) || l.chosen[object{c.typeName, text}]:
			s.own, s.named = append(s.own, path), s.named || isName
		case isName && !s.keptIsName:
			s.kept, s.keptIsName = place.Field.Name, true
		case s.kept == "" && place.Field.Required && place.Type == cty.String && !place.Field.Sensitive:
			s.kept = place.Field.Name
		}
	}
	return s
}

// Ordinary types with a name are called so too, such as x_launch_configuration and x_global_address.
var maybeSingletonName = regexp.MustCompile(`_config(?:uration)?$|_(?:default|global)_`)

// doubt says why a create may write to an object that no read has shown, or returns "".
func (g *Guard) doubt(ctx context.Context, c candidate, s standing) string {
	l := g.ledger
	hasName := s.named && c.config.Get(values.Path{"name"}) != nil
	single := phrases.SingletonName.MatchString(c.typeName) || phrases.SingletonText.MatchString(c.config.Object.Description) ||
		!hasName && (maybeSingletonName.MatchString(c.typeName) || l.isLookedUpWithoutArguments(c.typeName))
	switch remote := l.know(c.typeName).callsGone; {
	case single && (!s.attached && !hasName || !g.ownValuesIdentify(ctx, c, s)):
		return "its name, description or data source is that of something which always exists"
	case s.attached || s.named || l.know(c.typeName).absentByName:
	case s.keptIsName, !s.marked && s.kept != "" && remote:
		return fmt.Sprintf("its %s takes no value of the check's own, and may say which object is meant", s.kept)
	case !s.marked && remote && !l.isListed(c.typeName) && !slices.ContainsFunc(c.config.Object.Fields, isContent):
		return "like settings, it needs nothing but numbers and switches, and no data source lists several"
	}
	return ""
}

// isAbsentByName reports whether Read says that no object has a name which must keep the example's value, such
// as that of a database's extension. That counts only if Read goes by the name, as an identifier that nobody
// has is "not found" anyway. It does if the name is the identifier, or if without the name it complains of the identifier.
func (g *Guard) isAbsentByName(ctx context.Context, c candidate, name string) bool {
	read := func(state *values.Tree) rules.Call {
		return g.ask(ctx, c.typeName, client.Object{Value: state.Value()})
	}
	state, path := values.From(c.config.Shape, cty.UnknownAsNull(c.planned.Value)), values.Path{name}
	if identifier.Attribute(state.Object) == name {
		return read(state).SaysGone()
	}
	state = withID(state, madeUpNumber)
	if state == nil || state.Get(path) == nil || state.Get(path).Type != cty.String || !read(state).SaysGone() {
		return false
	}
	nameless := read(state.Set(path, cty.StringVal("")))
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
func (g *Guard) ownValuesIdentify(ctx context.Context, c candidate, s standing) bool {
	prior, config := values.From(c.config.Shape, cty.UnknownAsNull(c.planned.Value)), c.config
	if stored := withID(prior, madeUpNumber); stored != nil && prior.Get(values.Path{identifier.Attribute(prior.Object)}) == nil {
		prior = stored
	}
	for _, path := range s.own {
		config = config.Set(path, cty.UnknownVal(config.Get(path).Type))
	}
	planned, ok := g.plan(ctx, c.typeName, client.Object{Value: prior.Value()}, config.Value())
	return ok && slices.ContainsFunc(s.own, func(own values.Path) bool {
		return slices.ContainsFunc(planned.RequiresReplace, func(path cty.Path) bool { return path.HasPrefix(cty.GetAttrPath(own[0])) })
	})
}

var wrongValue = regexp.MustCompile(`(?i)unknown|invalid|unsupported|n[o']t (?:an? )?(?:allowed|valid|known|find)|one of|must be`)

// refusesName reports whether an error of a create is about a name that the check gave it.
func (l *Ledger) refusesName(c candidate, d client.Diagnostic) bool {
	text := ctyvalue.Pattern(d.Path) + " " + d.Summary + " " + d.Detail
	return !d.Warning && d.Cause != client.Crashed && slices.ContainsFunc(l.standingOf(c).own, func(path values.Path) bool {
		name := c.config.Get(path)
		mentioned := identifier.HasWord(text, name.Field.Name) || identifier.HasWord(text, ctyvalue.Text(name.Value()))
		return !l.refersToDependency(name) && (phrases.NoSuchObject.MatchString(text) || mentioned && wrongValue.MatchString(text))
	})
}
