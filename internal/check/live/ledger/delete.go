package ledger

import (
	"context"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// restoreExample prepares the delete of a variation. Any argument may make a delete archive, keep or protect
// the object, and nothing need say so. So the object first gets the example's arguments back.
func (g *Guard) restoreExample(ctx context.Context, e *entry, c *client.Call) {
	if g.example == nil || e.config == nil {
		return
	}
	varied := slices.DeleteFunc(e.config.Keys(), func(name string) bool {
		f := e.config.Child(name).Field
		isName := slices.ContainsFunc(g.example.names, values.Path{name}.Contains)
		return isName && f.Object == nil || f.WriteOnly || f.In(e.config.Value()).RawEquals(f.In(g.example.config.Value()))
	})
	current := client.Object{Value: c.Prior.Value, Private: c.Planned.Private, Identity: c.Planned.Identity}
	current, varied = g.updateBack(ctx, c.TypeName, e, current, varied)
	if len(varied) > 0 {
		current = g.readBack(ctx, c.TypeName, current, varied)
	}
	*c = Deletion(c.TypeName, current)
}

// withVariations returns a configuration with the arguments of an earlier one where it has the example's.
func (l *Ledger) withVariations(config, earlier *values.Tree) *values.Tree {
	if l.example == nil || earlier == nil {
		return config
	}
	for _, name := range config.Keys() {
		if f := config.Child(name).Field; f.In(config.Value()).RawEquals(f.In(l.example.config.Value())) {
			config = config.With(values.Path{name}, earlier.Get(values.Path{name}))
		}
	}
	return config
}

// updateBack gives the arguments the example's values, as far as an update can. It returns those that are left.
func (g *Guard) updateBack(ctx context.Context, typeName string, e *entry, current client.Object, varied []string) (client.Object, []string) {
	var fixed []string // by a replacement only
	for len(varied) > 0 {
		config := e.config
		for _, name := range config.Keys() {
			// No reproducer has this update, so it must not send a secret that the check is looking for.
			if slices.Contains(varied, name) || config.Child(name).Field.WriteOnly {
				config = config.With(values.Path{name}, g.example.argument(name))
			}
		}
		planned, ok := g.plan(ctx, typeName, current, config.Value())
		if !ok {
			break
		}
		replaces := func(name string) bool {
			f := config.Child(name).Field
			return !f.In(planned.Value).RawEquals(f.In(current.Value)) && requiresReplace(planned, name)
		}
		if i := slices.IndexFunc(varied, replaces); i >= 0 {
			fixed = append(fixed, varied[i])
			varied = slices.Delete(varied, i, i+1)
			continue
		}
		if planned.Value.RawEquals(current.Value) || slices.ContainsFunc(config.Keys(), func(name string) bool { return name != "id" && replaces(name) }) {
			break
		}
		update := client.Call{Method: client.Apply, TypeName: typeName, Prior: current, Config: config.Value(), Planned: planned.Object}
		g.update(ctx, e, &update)
		done := !update.Diagnostics.HasErrors()
		if g.id(typeName, update.Result.Value) != "" || done && !update.Result.Value.IsNull() {
			current = update.Result
			current.Value = cty.UnknownAsNull(current.Value)
		}
		if done {
			return current, fixed
		}
		break
	}
	g.unrestored = g.unrestored || len(varied) > 0
	return current, append(fixed, varied...)
}

// DeletedUnrestored reports whether the lifecycle has deleted a variation that an update should have undone, and did not.
func (l *Ledger) DeletedUnrestored() bool { return l.unrestored }

// argument returns what to configure to get the example's value. To leave a computed one out would keep the variation's.
func (e *example) argument(name string) *values.Tree {
	path, shape := values.Path{name}, e.config.Child(name)
	switch {
	case e.config.Get(path) != nil || !shape.Field.Computed || e.state == cty.NilVal:
	case shape.IsScalar() && !e.state.GetAttr(name).IsNull():
		return values.From(shape, e.state.GetAttr(name))
	case shape.Type == cty.Bool:
		return values.From(shape, cty.False) // SDKv2 may store that as null
	}
	return e.config.Get(path)
}

// readBack resets the arguments that only the provider acts on. It puts the example's values in the state
// and reads it, which corrects those that the API holds and leaves the others.
func (g *Guard) readBack(ctx context.Context, typeName string, current client.Object, varied []string) client.Object {
	if g.example.state == cty.NilVal {
		return current
	}
	id, attributes := g.id(typeName, current.Value), current.Value.AsValueMap()
	// A string may say where the object is. Only a marker shows that Read has not found another.
	verifiable := g.factsOf(typeName).callsGone && slices.ContainsFunc(current.Value.AsValueSlice(), func(v cty.Value) bool { return g.Markers.In(ctyvalue.Text(v)) })
	for _, name := range varied {
		f := g.root(typeName).Object.Field(name)
		text := ctyvalue.Text(attributes[name])
		inID := text != "" && strings.Contains(id, text)
		if f.Type == cty.Bool || verifiable && !inID && !f.Required && !f.Contains(schema.SensitiveField) {
			attributes[name] = g.example.state.GetAttr(name)
		}
	}
	stub := client.Object{Value: cty.ObjectVal(attributes), Private: current.Private, Identity: current.Identity}
	if stub.Value.RawEquals(current.Value) {
		return current
	}
	read, diags := g.direct.Read(ctx, typeName, client.ReadRequest{Prior: stub})
	if diags.HasErrors() || read.Value.IsNull() || g.id(typeName, read.Value) != id || !g.isSameObject(typeName, current.Value, read.Value) {
		return current
	}
	return read
}
