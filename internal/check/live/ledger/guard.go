package ledger

import (
	"context"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// Guard is a provider that writes only to what is in a ledger.
type Guard struct {
	client.Provider
	ledger    *Ledger
	interrupt context.Context
	options   client.StartOptions
	config    cty.Value
	hung      client.Diagnostics // of a call of the guard's own that was given up
}

// Start starts a provider whose calls end in bounded time. See [withTimeouts] for what interrupt does.
func (l *Ledger) Start(interrupt context.Context, options client.StartOptions) (*Guard, error) {
	g := &Guard{ledger: l, interrupt: interrupt, options: options}
	if err := g.start(); err != nil {
		return nil, err
	}
	return g, nil
}

func (g *Guard) start() error {
	started, err := g.ledger.job.Start(context.WithoutCancel(g.interrupt), g.options)
	if err == nil {
		g.Provider = client.Intercept(started, withTimeouts(g.interrupt, g.ledger.job.Timeout))
	}
	return err
}

// Stop does nothing: the timeouts decide when to ask.
func (*Guard) Stop(context.Context) error { return nil }

// Configure keeps the configuration, to start the provider again.
func (g *Guard) Configure(ctx context.Context, config cty.Value) client.Diagnostics {
	g.config = config
	return g.Provider.Configure(ctx, config)
}

// succeeded judges a call of the guard's own. Terraform would not make it, so a crash is no finding, and
// must not spoil the call that is waiting.
func (g *Guard) succeeded(ctx context.Context, diags client.Diagnostics) bool {
	if diags.Has(client.TimedOut) {
		g.hung = diags
	}
	if diags.Has(client.Crashed) {
		g.restart(ctx)
	}
	return !diags.HasErrors()
}

func (g *Guard) restart(ctx context.Context) {
	_ = g.Close()
	if err := g.start(); err != nil {
		return // the next call fails, and says why
	}
	_ = g.Provider.Configure(ctx, g.config)
}

// Read follows an object whose identifier the provider respells or completes.
func (g *Guard) Read(ctx context.Context, typeName string, request client.ReadRequest) (client.Object, client.Diagnostics) {
	result, diags := g.Provider.Read(ctx, typeName, request)
	l := g.ledger
	e, id := l.made[object{typeName, l.id(typeName, request.Prior.Value)}], l.id(typeName, result.Value)
	if e != nil && !e.deleted && id != "" && l.isSameObject(typeName, request.Prior.Value, result.Value) {
		l.made[object{typeName, id}] = e
	}
	return result, diags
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

// Apply creates, updates or deletes an object, if that is known to touch no other.
func (g *Guard) Apply(ctx context.Context, typeName string, request client.ApplyRequest) (client.Applied, client.Diagnostics) {
	l := g.ledger
	if request.Prior.IsNull() {
		return g.create(ctx, typeName, request)
	}
	id := l.id(typeName, request.Prior)
	e := l.made[object{typeName, id}]
	if e == nil {
		return refuse(request, "%s %q is not an object that this run created.", typeName, id)
	}
	if request.Planned.Value.IsNull() {
		applied, diags := g.Provider.Apply(ctx, typeName, g.asExample(ctx, typeName, e, request))
		e.deleted = e.deleted || !diags.HasErrors()
		return applied, diags
	}
	config := values.From(l.root(typeName), request.Config)
	if path, lost := l.lostName(config); lost {
		return refuse(request, "An update would give %s a %s that another object may have.", typeName, config.Pattern(path))
	}
	applied, diags := g.update(ctx, typeName, e, request)
	if diags.HasErrors() {
		config = l.withVariations(config, e.config) // the object may have either
	}
	e.config = config
	return applied, diags
}

func (g *Guard) update(ctx context.Context, typeName string, e *entry, request client.ApplyRequest) (client.Applied, client.Diagnostics) {
	applied, diags := g.Provider.Apply(ctx, typeName, request)
	if !applied.Value.IsNull() {
		g.ledger.made[object{typeName, g.ledger.id(typeName, applied.Value)}] = e // a rename may change it
	}
	return applied, diags
}

func (g *Guard) create(ctx context.Context, typeName string, request client.ApplyRequest) (client.Applied, client.Diagnostics) {
	l := g.ledger
	c := candidate{typeName: typeName, config: values.From(l.root(typeName), request.Config), planned: request.Planned}
	if path, lost := l.lostName(c.config); lost {
		return refuse(request, "A create would give %s a %s that another object may have.", typeName, c.config.Pattern(path))
	}
	takesOver := slices.Contains(l.job.TakeOver, typeName)
	l.refusal = objection{}
	if !takesOver {
		found := g.occupied(ctx, c)
		if g.hung != nil {
			return client.Applied{Object: client.Object{Value: request.Prior}}, g.hung
		}
		if found.reason != "" {
			return l.refuseCreate(typeName, request, found)
		}
	}
	applied, diags := g.Provider.Apply(ctx, typeName, request)
	if slices.ContainsFunc(diags, func(d client.Diagnostic) bool { return l.refusesName(c, d) }) {
		l.know(typeName).refusesNames = true
	}
	if applied.Value.IsNull() {
		return applied, diags
	}
	id := l.id(typeName, applied.Value)
	if !takesOver && !l.Markers.In(id) && !l.has(typeName, id) {
		// A provider may save the identifier before it asks, and so return the object that was in its way.
		if diags.Matches(phrases.NameTaken) && !g.hasMarkedName(ctx, c, id) {
			return client.Applied{Object: client.Object{Value: request.Prior}}, diags
		}
		if g.existedBefore(ctx, c, applied.Object) {
			l.know(typeName).adopted = objection{fmt.Sprintf("its create returned %q, and did not make it", id), true}
			l.Left = append(l.Left, finding.Leftover{Type: typeName, ID: id, Reason: "a create took it over, so it was not destroyed; it may have the example's values"})
			return l.refuseCreate(typeName, request, l.know(typeName).adopted)
		}
	}
	l.made[object{typeName, id}] = &entry{config: c.config}
	if l.example != nil && l.example.state == cty.NilVal && !diags.HasErrors() && request.Config.RawEquals(l.example.config.Value()) {
		l.example.state = cty.UnknownAsNull(applied.Value)
	}
	return applied, diags
}

func (l *Ledger) refuseCreate(typeName string, request client.ApplyRequest, o objection) (client.Applied, client.Diagnostics) {
	l.refusal = o
	l.refusal.reason = fmt.Sprintf("%s may take over an object that exists: %s. To let the check change and destroy that object, give -take-over=%[1]s", typeName, o.reason)
	return refuse(request, "%s.", l.refusal.reason)
}

// lostName returns a place that makes the example's object the check's own, and that a variation has changed.
func (l *Ledger) lostName(config *values.Tree) (values.Path, bool) {
	if l.example == nil {
		return nil, false
	}
	for _, path := range l.example.names {
		name := config.Get(path)
		if name == nil || !name.Value().RawEquals(l.example.config.Get(path).Value()) && !l.Markers.In(ctyvalue.Text(name.Value())) {
			return path, true
		}
	}
	return nil, false
}

func refuse(request client.ApplyRequest, format string, arguments ...any) (client.Applied, client.Diagnostics) {
	unchanged := client.Object{Value: request.Prior}
	if !request.Prior.IsNull() {
		unchanged.Private, unchanged.Identity = request.Planned.Private, request.Planned.Identity
	}
	return client.Applied{Object: unchanged}, client.Diagnostics{{
		Summary: "The check touches only what it made", Detail: fmt.Sprintf(format, arguments...), Cause: client.Withheld,
	}}
}
