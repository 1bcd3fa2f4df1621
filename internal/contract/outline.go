package contract

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// outline lists the places in which two set elements must agree in order to pair. Elements with
// one outline are paired through a hash table, where Terraform tries all pairs.
type outline struct {
	id     []byte // equal for equal outlines
	places []place
}

type place struct {
	path     cty.Path
	id       string
	presence bool // the place must exist, but may hold anything
}

func (o *outline) add(path cty.Path, presence bool) {
	p := place{path, pathID(path), presence}
	o.places = append(o.places, p)
	o.id = appendText(o.id, p.id)
}

func pathID(path cty.Path) string {
	var id []byte
	for _, step := range path {
		id = appendFingerprint(id, schema.StepKey(step))
	}
	return string(id)
}

// key returns what v holds in the places, but for the ignored ones, and false if it lacks one.
func (o *outline) key(v cty.Value, ignored map[string]bool) (string, bool) {
	var key []byte
	for _, p := range o.places {
		part := v
		for _, step := range p.path {
			var found bool
			if part, found = child(part, schema.StepKey(step)); !found {
				return "", false
			}
		}
		if !p.presence && !ignored[p.id] {
			key = appendFingerprint(key, part)
		}
	}
	return string(key), true
}

// child returns the attribute or element with this key, if v is known to have one.
func child(v, key cty.Value) (cty.Value, bool) {
	switch ty := v.Type(); {
	case v.IsNull() || !v.IsKnown() || !v.CanIterateElements() || ty.IsSetType():
	case ty.IsObjectType():
		if key.Type() == cty.String && ty.HasAttribute(key.AsString()) {
			return v.GetAttr(key.AsString()), true
		}
	case v.HasIndex(key).True():
		return v.Index(key), true
	}
	return cty.NullVal(cty.DynamicPseudoType), false
}

// family is the elements of a set that share an outline, by their positions.
type family struct {
	outline
	members []int
}

func families(elements []cty.Value, trace func(*outline, cty.Value)) []*family {
	var all []*family
	byID := map[string]*family{}
	for i, element := range elements {
		var o outline
		trace(&o, element)
		f := byID[string(o.id)]
		if f == nil {
			f = &family{outline: o}
			all, byID[string(o.id)] = append(all, f), f
		}
		f.members = append(f.members, i)
	}
	return all
}

// table returns the members by their keys, in order.
func (f *family) table(elements []cty.Value, ignored map[string]bool) map[string][]int {
	table := make(map[string][]int, len(f.members))
	for _, i := range f.members {
		key, _ := f.key(elements[i], ignored)
		table[key] = append(table[key], i)
	}
	return table
}
