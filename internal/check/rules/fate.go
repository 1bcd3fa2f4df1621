package rules

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/identifier"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Fate is what became of an object whose Delete has succeeded. That Read still returns it proves little. Many types
// have nothing remote, and others are the settings of something else, which Delete only forgets or resets.
type Fate uint8

// The fates.
const (
	Gone       Fate = iota + 1 // Read says so
	GoneLate                   // Read said so after a while
	Unreadable                 // Read fails
	Unseen                     // Read would return it whether it exists or not
	Changed                    // Delete has reset it, or marked it as deleted
	Adopted                    // it stays, and the next create takes it again
	Kept                       // it stays, and the provider seems to mean it to
	Left                       // it stays, and should not
)

// Fate reads the object of a Deleted pass, once for all rules.
func (p *Pass) Fate() Fate {
	if p.fate == 0 {
		p.fate = p.findFate()
	}
	return p.fate
}

func (p *Pass) findFate() Fate {
	found := p.read(p.Object.Value)
	switch {
	case found.Diagnostics.HasErrors():
		p.Calls = append(p.Calls, found)
		return Unreadable
	case found.Result.Value.IsNull():
		return Gone
	case p.Required && p.goesInTime():
		return GoneLate
	case p.Required:
		return Left
	}
	name, asksAPI := p.attributeThatFinds()
	switch {
	case !asksAPI && (p.Experiments == nil || !p.Experiments.ReadsByIdentifier(p.Context, p.Object)):
		return Unseen
	case p.InUse != nil && p.InUse(ctyvalue.Text(p.Object.Value.GetAttr(name))):
		return Unseen // Read has found its replacement, or what it was a part of
	case p.hasChanged(found.Result.Value):
		return Changed
	case p.Experiments == nil && (p.isMeantToStay() || p.looksLikeSettings(name)):
		return Kept
	case p.goesInTime():
		return GoneLate
	case p.Experiments != nil && !p.isOneOfMany(asksAPI):
		return Adopted
	case p.isMeantToStay():
		return Kept
	}
	return Left
}

// leastReadTime is how long a Read may take, however short the patience. Some retry what they do not find.
const leastReadTime = 10 * time.Second

// read asks the provider about the pass's object, with another state.
func (p *Pass) read(state cty.Value) Call {
	ctx, cancel := context.WithTimeout(p.Context, max(p.Patience, leastReadTime))
	defer cancel()
	c := Call{client.Call{Method: client.Read, TypeName: p.Type, Prior: p.Object}}
	c.Prior.Value = state
	c.Send(ctx, p.Provider)
	return c
}

// SaysGone reports whether a Read has said, by its result or by its error, that there is no such object.
func (c Call) SaysGone() bool {
	if c.Diagnostics.HasErrors() {
		return c.Refused() && c.Diagnostics.Matches(phrases.NoSuchObject)
	}
	return c.Result.Value.IsNull()
}

func (p *Pass) goesInTime() bool {
	return Await(p.Context, p.Patience-time.Since(p.DeletedAt), func() bool { return p.read(p.Object.Value).SaysGone() })
}

// Await asks, with growing pauses, until the answer is yes. It reports whether that came in time.
func Await(ctx context.Context, patience time.Duration, done func() bool) bool {
	deadline := time.Now().Add(patience)
	for pause := 10 * time.Millisecond; !done(); pause = min(2*pause, time.Second) {
		if time.Now().After(deadline) || ctx.Err() != nil {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

// ownNames are the arguments by which a user usually names an object of the type, and not its owner.
func (p *Pass) ownNames() []string {
	noun := p.Type[strings.LastIndexByte(p.Type, '_')+1:]
	return []string{"name", noun, noun + "_name", noun + "name", "slug", "key", "path", "filename"}
}

// attributeThatFinds is the control for a Read that returns a deleted object. It makes up one likely identifier
// after another, and returns the first for which Read finds nothing. Only then is Read known to ask an API.
func (p *Pass) attributeThatFinds() (string, bool) {
	names := p.ownNames()
	for _, name := range slices.Concat([]string{"id", names[1] + "_id", "uuid", identifier.Attribute(p.Schema)}, names) {
		if f := p.Schema.Field(name); f == nil || f.Sensitive {
			continue
		}
		attributes := p.Object.Value.AsValueMap()
		other, safe := values.OtherIdentifier(attributes[name])
		attributes[name] = other
		if safe && p.read(cty.ObjectVal(attributes)).SaysGone() {
			return name, true
		}
	}
	return "", false
}

// hasChanged reports whether Read gives something else than was deleted, apart from timestamps.
func (p *Pass) hasChanged(found cty.Value) bool {
	return slices.ContainsFunc(compare.Loose.Differences(p.Object.Value, found), func(d compare.Difference) bool {
		return !compare.IsInstant(ctyvalue.Text(d.A)) || !compare.IsInstant(ctyvalue.Text(d.B))
	})
}

// isMeantToStay knows a warning, a description that says so, skip_destroy = true and deletion_policy = "ABANDON".
func (p *Pass) isMeantToStay() bool {
	for name, v := range p.Object.Value.AsValueMap() {
		if v.RawEquals(cty.True) && phrases.RetentionName.MatchString(name) {
			return true
		}
		if phrases.DestroyName.MatchString(name) && phrases.RetentionName.MatchString(ctyvalue.Text(v)) {
			return true
		}
	}
	return p.Warned || phrases.RetentionText.MatchString(p.Schema.Description)
}

var settingsType = regexp.MustCompile(`_(?:defaults?|settings?)(?:_|$)`)

// looksLikeSettings knows types such as aws_default_vpc, and an identifier that is made of other arguments than
// the object's own name, as when the id of a project's quota is the project.
func (p *Pass) looksLikeSettings(attribute string) bool {
	id := ctyvalue.Text(p.Object.Value.GetAttr(attribute))
	isPartOfID := func(f *schema.Field) bool {
		mayIdentify := f.Type != cty.Bool && (f.Type != cty.Number || strings.HasSuffix(f.Name, "id"))
		return !f.IsReadOnly() && mayIdentify && identifier.HasWord(id, ctyvalue.Text(f.In(p.Object.Value)))
	}
	isOwnName := func(f *schema.Field) bool { return slices.Contains(p.ownNames(), f.Name) && isPartOfID(f) }
	isOther := func(f *schema.Field) bool { return f.Name != attribute && isPartOfID(f) }
	return settingsType.MatchString(p.Type) || slices.ContainsFunc(p.Schema.Fields, isOther) && !slices.ContainsFunc(p.Schema.Fields, isOwnName)
}

// isOneOfMany tells an ordinary object from settings, which a create takes again. If Read goes by identifiers, a
// create with new names makes a second object, which must stay too. Otherwise one with the same names collides.
func (p *Pass) isOneOfMany(asksAPI bool) bool {
	refusal, id := p.Experiments.CreateAgain(p.Context, asksAPI)
	return phrases.NameTaken.MatchString(refusal) || asksAPI && id != "" && id != identifier.Of(p.Schema, p.Object.Value)
}
