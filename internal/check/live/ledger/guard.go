package ledger

import (
	"context"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// Guard is a provider that writes only to what is in a ledger. Its calls end in bounded time. It starts a
// process when it needs one, so it may be used again after a crash or a Close.
type Guard struct {
	client.Provider
	*Ledger
	direct *process // takes the guard's own calls, which no trace shows
}

// NewGuard returns one that configures each of its processes, unless config is cty.NilVal. When interrupt
// ends, the call that is under way is asked to stop.
func (l *Ledger) NewGuard(interrupt context.Context, options client.StartOptions, config cty.Value) *Guard {
	g := &Guard{Ledger: l, direct: &process{run: l.Run, interrupt: interrupt, options: options, config: config}}
	g.direct.Handler = g.direct.send
	g.Provider = client.Intercept(g.direct, g.intercept)
	return g
}

func (g *Guard) intercept(ctx context.Context, c *client.Call, next client.Provider) {
	switch {
	case c.Method == client.Apply && c.Prior.Value.IsNull():
		g.create(ctx, c)
	case c.Method == client.Apply:
		g.change(ctx, c)
	case c.Method == client.Read:
		c.Send(ctx, next)
		// The provider may respell or complete an identifier.
		e, found := g.made[g.objectOf(c.TypeName, c.Prior.Value)], g.objectOf(c.TypeName, c.Result.Value)
		if e != nil && !e.deleted && found.id != "" && g.isSameObject(c.TypeName, c.Prior.Value, c.Result.Value) {
			g.made[found] = e
		}
	default:
		c.Send(ctx, next)
	}
}

// isSameObject reports whether a result of Read has kept the identifier, or else every marker, of what was asked for.
func (l *Ledger) isSameObject(typeName string, asked, found cty.Value) bool {
	marked := false
	for name, v := range asked.AsValueMap() {
		if l.Markers.In(ctyvalue.Text(v)) {
			if other := ctyvalue.Text(found.GetAttr(name)); other != "" && !l.Markers.In(other) {
				return false
			}
			marked = true
		}
	}
	return marked || l.id(typeName, asked) == l.id(typeName, found)
}

// change updates or deletes an object, if that is known to touch no other.
func (g *Guard) change(ctx context.Context, c *client.Call) {
	o := g.objectOf(c.TypeName, c.Prior.Value)
	e, config := g.made[o], values.From(g.root(c.TypeName), c.Config)
	switch {
	case e == nil:
		refuse(c, "%s %q is not an object that this run created.", c.TypeName, o.id)
	case c.Planned.Value.IsNull():
		g.restoreExample(ctx, e, c)
		g.direct.send(ctx, c)
		e.deleted = e.deleted || !c.Diagnostics.HasErrors()
	case g.lostName(config) != "":
		refuse(c, "An update would give %s a %s that another object may have.", c.TypeName, g.lostName(config))
	default:
		g.update(ctx, e, c)
		if c.Diagnostics.HasErrors() {
			config = g.withVariations(config, e.config) // the object may have either
		}
		e.config = config
	}
}

func (g *Guard) update(ctx context.Context, e *entry, c *client.Call) {
	g.direct.send(ctx, c)
	if !c.Result.Value.IsNull() {
		g.made[g.objectOf(c.TypeName, c.Result.Value)] = e // a rename may change it
	}
}

func (g *Guard) create(ctx context.Context, call *client.Call) {
	c := g.newCandidate(call)
	if name := g.lostName(c.config); name != "" {
		refuse(call, "A create would give %s a %s that another object may have.", c.typeName, name)
		return
	}
	g.refusal = objection{}
	takesOver := slices.Contains(g.job.TakeOver, c.typeName)
	if !takesOver {
		found := g.occupied(ctx, c)
		if g.Trouble != "" { // so a read has not shown that nothing is there
			refuse(call, "Before a create, %s", g.Trouble)
			return
		}
		if found.reason != "" {
			g.refuseCreate(call, found)
			return
		}
	}
	g.direct.send(ctx, call)
	c.known.refusesNames = c.known.refusesNames || slices.ContainsFunc(call.Diagnostics, func(d client.Diagnostic) bool { return g.refusesName(c, d) })
	o := g.objectOf(c.typeName, call.Result.Value)
	mayBeOthers := !takesOver && !g.Markers.In(o.id) && g.made[o] == nil
	switch {
	case call.Result.Value.IsNull():
	case mayBeOthers && call.Diagnostics.Matches(phrases.NameTaken) && !g.hasMarkedName(ctx, c, o.id):
		// A provider may save the identifier before it asks, and so return the object that was in its way.
		call.Result = call.Prior
	case mayBeOthers && g.existedBefore(ctx, c, call.Result):
		c.known.adopted = objection{fmt.Sprintf("its create returned %q, and did not make it", o.id), true}
		g.Left = append(g.Left, finding.Leftover{Type: c.typeName, ID: o.id, Reason: "a create took it over, so it was not destroyed; it may have the example's values"})
		g.refuseCreate(call, c.known.adopted)
	default:
		g.made[o] = &entry{config: c.config}
		if g.example != nil && g.example.state == cty.NilVal && !call.Diagnostics.HasErrors() && c.config.Equal(g.example.config) {
			g.example.state = cty.UnknownAsNull(call.Result.Value)
		}
	}
}

func (l *Ledger) refuseCreate(c *client.Call, o objection) {
	l.refusal = o
	l.refusal.reason = fmt.Sprintf("%s may take over an object that exists: %s. To let the check change and destroy that object, give -take-over=%[1]s", c.TypeName, o.reason)
	refuse(c, "%s.", l.refusal.reason)
}

// lostName returns a place that makes the example's object the check's own and that a variation has changed, or "".
func (l *Ledger) lostName(config *values.Tree) string {
	if l.example == nil {
		return ""
	}
	for _, path := range l.example.names {
		if name := config.Get(path); name == nil || !name.Equal(l.example.config.Get(path)) && !l.Markers.In(naming.Text(name)) {
			return config.Pattern(path)
		}
	}
	return ""
}

// refuse answers an apply with the object as it was.
func refuse(c *client.Call, format string, arguments ...any) {
	c.Result = c.Prior
	if !c.Prior.Value.IsNull() {
		c.Result.Private, c.Result.Identity = c.Planned.Private, c.Planned.Identity
	}
	c.Diagnostics = client.Diagnostics{{Summary: "The check touches only what it made", Detail: fmt.Sprintf(format, arguments...), Cause: client.Withheld}}
}

// Deletion returns the call that deletes an object.
func Deletion(typeName string, o client.Object) client.Call {
	prior := client.Object{Value: cty.UnknownAsNull(o.Value)}
	o.Value = cty.NullVal(o.Value.Type())
	return client.Call{Method: client.Apply, TypeName: typeName, Prior: prior, Config: o.Value, Planned: o}
}
