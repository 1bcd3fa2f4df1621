package cursor

import (
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Supply returns a configuration as if the user had also written what comes from the environment or
// the provider block. source returns that value for a place, or null. It is not asked for a field
// that an exclusive field or a condition rules out.
func Supply(n *attrtree.Node, config value.Value, source func(*Cursor) value.Value) value.Value {
	if !n.Holds(attrtree.Supplied) || !config.IsPresent() {
		return config
	}
	return Completed(n, config).supply(source)
}

func (c *Cursor) supply(source func(*Cursor) value.Value) value.Value {
	n, config := c.Node, c.Config
	switch {
	case !n.Holds(attrtree.Supplied):
		return config
	case n.Merges != nil:
		return merged(n, source(c), c.Reach(n.Merges).Planned())
	case config.IsNull() && c.isRuledOut():
		return config
	}
	// The provider block is never planned, so there an empty string can give way too.
	if n.Is(attrtree.Supplied) && (config.IsNull() || len(n.Env) > 0 && n.MeansNull(config)) && !c.isRuledOut() {
		if v := source(c); !n.MeansNull(v) {
			if applies, _ := c.Applies(); !applies || c.MayBeExcluded() {
				v = value.NewUnknown()
			}
			c.Set(n.WithDefaults(v))
			return v
		}
	}
	whole := config
	if config.IsNull() && n.Is(attrtree.FilledFromDefaults) {
		whole = n.Absent()
	}
	supplied := whole.Rebuild(func(i int, _ value.Value) value.Value {
		if n.Elem != nil {
			return c.Element(i).supply(source)
		}
		return c.Field(n.Fields[i]).supply(source)
	})
	if supplied.Identical(whole) {
		return config
	}
	return supplied
}

// isRuledOut reports whether configuring the place would certainly be an error.
func (c *Cursor) isRuledOut() bool {
	for _, exclusive := range c.Node.ExclusiveWith {
		if set, _ := exclusive.IsSet(c.Reach(exclusive).Config); set {
			return true
		}
	}
	_, failed := c.Applies()
	return failed != nil
}

// merged returns the entries of both maps, with those of own over the defaults. A null entry removes a default.
func merged(n *attrtree.Node, defaults, own value.Value) value.Value {
	if defaults.IsUnknown() || own.IsUnknown() {
		return value.NewUnknown()
	}
	var entries []value.Entry
	for _, from := range []value.Value{own, defaults} {
		for i, key := range from.Keys() {
			entries = append(entries, value.Entry{Key: key, Value: from.At(i)})
		}
	}
	all, _ := value.NewMap(entries) // which keeps the first of each key
	if all.HasUnknown() && (n.Merges.Elem.AllowsNullElement() || n.Argument.Elem.AllowsNullElement()) {
		// An unknown entry may turn out null, so not even the keys are known.
		return value.NewUnknown()
	}
	return all.Filter(func(i int) bool { return !all.At(i).IsNull() })
}
