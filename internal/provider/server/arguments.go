package server

import (
	"os"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/validate"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// This file fills the provider's arguments from the environment, and other models from those arguments.

// providerBlock returns the provider's arguments, which are unknown until it is configured.
func (r *request) providerBlock() *cursor.Cursor {
	config := r.session.config
	if config.IsNull() {
		config = value.NewUnknown()
	}
	// A provider whose block does not compile serves no schema, and so gets no other call.
	block, _ := r.server.config()
	return cursor.New(block.Root, config, config, value.Value{}, false)
}

func (r *request) providerArgument(field *attrtree.Node) value.Value {
	return r.providerBlock().Reach(field.Argument).Planned()
}

// supplied returns a configuration with what it takes from the provider block.
func (r *request) supplied(config value.Value) value.Value {
	return cursor.Supply(r.model.Root, config, func(c *cursor.Cursor) value.Value {
		if argument := r.providerArgument(c.Node); !c.Node.Argument.MeansNull(argument) {
			return argument.Clone()
		}
		return value.Value{}
	})
}

// withEnvironment returns the provider block with what it takes from the environment, and validates that.
func (r *request) withEnvironment(config value.Value) value.Value {
	if !r.model.Root.Holds(attrtree.Supplied) {
		return config
	}
	origins := map[*attrtree.Node]string{}
	config = cursor.Supply(r.model.Root, config, func(c *cursor.Cursor) value.Value {
		i := slices.IndexFunc(c.Node.Env, func(name string) bool { return os.Getenv(name) != "" })
		if i < 0 {
			return value.Value{}
		}
		name := c.Node.Env[i]
		origins[c.Node] = name
		v, err := c.Node.ParseEnv(os.Getenv(name))
		if err != nil {
			r.Report.Errorf(c.Path(), "Invalid attribute value", "%v.%s", err, fromVariable(name))
			return value.NewUnknown()
		}
		return v
	})
	r.noteSecrets(config)

	var report diag.Report
	validate.Config(r.model, config, false, &report)
	for _, d := range report.Diagnostics() {
		name := ""
		for n, path := r.model.Root, d.Path; len(path) > 0 && name == ""; path = path[1:] {
			n = n.Follow(path[0])
			name = origins[n]
		}
		if name != "" {
			d.Detail += fromVariable(name)
		}
		// The warnings of the block as it is written have been shown.
		if name != "" || !d.Warning {
			r.Report.Add(d)
		}
	}
	return config
}

func fromVariable(name string) string {
	return "\n\nThe value comes from the environment variable " + name + "."
}

// withoutUnneeded returns the provider block with null for each unknown argument that configure does not wait for.
func (s *Server) withoutUnneeded(root *attrtree.Node, config value.Value) value.Value {
	if !config.HasUnknown() {
		return config
	}
	var merged []*attrtree.Node
	for _, k := range s.resources {
		if c, err := k.compile(); err == nil {
			merged = append(merged, c.model.MergedArguments()...)
		}
	}
	var strip func(*attrtree.Node, value.Value) value.Value
	strip = func(n *attrtree.Node, v value.Value) value.Value {
		switch {
		case !v.HasUnknown():
		case n.Is(attrtree.NoWait) || slices.Contains(merged, n):
			return value.Value{}
		case n.Kind == value.Object:
			return v.Rebuild(func(i int, part value.Value) value.Value { return strip(n.Fields[i], part) })
		}
		return v
	}
	return strip(root, config)
}
