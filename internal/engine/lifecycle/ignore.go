package lifecycle

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// ignoring returns v with the prior value wherever ignore_changes says. Both may have marks.
func (i *Instance) ignoring(prior, v cty.Value) cty.Value {
	for _, traversal := range i.Node.Resource.IgnoreChanges {
		path := ctyvalue.PathOf(traversal)
		// Like Terraform, take a last string key as a map's: one that either side may lack.
		key, keyed := path[len(path)-1].(cty.IndexStep)
		if keyed = keyed && key.Key.Type() == cty.String; keyed {
			path = path[:len(path)-1]
		}
		kept, errPrior := path.Apply(prior)
		current, errCurrent := path.Apply(v)
		if errPrior != nil || errCurrent != nil {
			continue
		}
		if keyed && current.Type().IsMapType() && kept.Type().Equals(current.Type()) {
			kept = withEntry(current, kept, key.Key.AsString())
		}
		v = replaceAt(v, path, kept)
	}
	return v
}

// withEntry returns the map current, with the entry or the lack of one that prior has at key.
func withEntry(current, prior cty.Value, key string) cty.Value {
	if !current.IsKnown() {
		return current
	}
	current, currentMarks := current.Unmark()
	prior, priorMarks := prior.Unmark()
	entries := map[string]cty.Value{}
	if !current.IsNull() && current.LengthInt() > 0 {
		entries = current.AsValueMap()
	}
	delete(entries, key)
	if !prior.IsNull() && prior.HasIndex(cty.StringVal(key)).True() {
		entries[key] = prior.Index(cty.StringVal(key))
		if !priorMarks.Equal(currentMarks) {
			entries[key] = entries[key].WithMarks(priorMarks)
		}
	}
	switch {
	case len(entries) > 0:
		return cty.MapVal(entries).WithMarks(currentMarks)
	case current.IsNull():
		return current.WithMarks(currentMarks)
	}
	return cty.MapValEmpty(current.Type().ElementType()).WithMarks(currentMarks)
}

// replaceAt returns v with part at a path that it has, unless that lies within an unknown or part does not fit there.
func replaceAt(v cty.Value, path cty.Path, part cty.Value) cty.Value {
	if len(path) == 0 {
		return part
	}
	if !v.IsKnown() {
		return v
	}
	bare, own := v.Unmark()
	ty := bare.Type()
	if ty.IsListType() || ty.IsTupleType() {
		elements := bare.AsValueSlice()
		index, _ := path[0].(cty.IndexStep).Key.AsBigFloat().Int64()
		elements[index] = replaceAt(elements[index], path[1:], part)
		if ty.IsTupleType() {
			return cty.TupleVal(elements).WithMarks(own)
		} else if cty.CanListVal(elements) {
			return cty.ListVal(elements).WithMarks(own)
		}
		return v
	}
	if ty.IsSetType() {
		return v
	}
	entries := bare.AsValueMap()
	if step, named := path[0].(cty.GetAttrStep); named {
		entries[step.Name] = replaceAt(entries[step.Name], path[1:], part)
		return cty.ObjectVal(entries).WithMarks(own)
	}
	key := path[0].(cty.IndexStep).Key.AsString()
	if entries[key] = replaceAt(entries[key], path[1:], part); cty.CanMapVal(entries) {
		return cty.MapVal(entries).WithMarks(own)
	}
	return v
}

// configurable returns a prior object as the configuration that would have made it, for
// ignore_changes = all: without the attributes that only the provider sets.
func configurable(o *schema.Object, prior cty.Value) cty.Value {
	config, _ := cty.Transform(prior, func(path cty.Path, v cty.Value) (cty.Value, error) {
		if field := o.FieldAt(path); field != nil && field.Computed && !field.Optional {
			return cty.NullVal(v.Type()), nil
		}
		return v, nil
	})
	return config
}
