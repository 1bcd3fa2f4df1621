package contract

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// Propose returns what Terraform offers a provider as the start of its plan: the configuration,
// with the prior value for each computed attribute that it leaves null.
func Propose(o *schema.Object, prior, config cty.Value) cty.Value {
	return propose(o, prior, config)
}

// ProposeRead returns the planned value of a data source that is read during apply: the
// configuration, with the computed attributes that it leaves null unknown.
func ProposeRead(o *schema.Object, config cty.Value) cty.Value {
	return propose(o, cty.UnknownVal(o.Type), config)
}

func propose(o *schema.Object, prior, config cty.Value) cty.Value {
	if config.IsNull() {
		return config
	}
	return o.Build(func(f *schema.Field) cty.Value {
		before, configured := f.In(prior), f.In(config)
		switch {
		case f.Computed && configured.IsNull():
			if f.Optional && wasConfigured(f, before) {
				return configured
			}
			return before
		case f.Nesting == schema.Leaf || configured.IsNull() || !configured.IsKnown():
			return configured
		}
		return proposeNested(f, before, configured)
	})
}

// wasConfigured reports whether a nested attribute holds something that only a user could have set.
func wasConfigured(f *schema.Field, v cty.Value) bool {
	for _, object := range f.Objects(v) {
		for _, inner := range f.Object.Fields {
			if part := inner.In(object); !inner.Computed && !part.IsNull() || wasConfigured(inner, part) {
				return true
			}
		}
	}
	return false
}

func proposeNested(f *schema.Field, prior, config cty.Value) cty.Value {
	if !f.IsCollection() {
		return propose(f.Object, prior, config)
	}
	var partners *priorSet
	if f.Nesting == schema.Set {
		partners = newPriorSet(f, prior)
	}
	return f.MapObjects(config, func(key, object cty.Value) cty.Value {
		switch {
		case f.Nesting == schema.Set:
			return propose(f.Object, partners.take(object), object)
		case !prior.IsKnown():
			return propose(f.Object, cty.UnknownVal(f.Object.Type), object)
		}
		before, found := child(prior, key)
		if !found && f.Nesting == schema.List {
			return object
		}
		return propose(f.Object, before, object)
	})
}

// priorSet hands each configured element of a set the first unused prior element that it could have led to.
type priorSet struct {
	object   *schema.Object
	elements []cty.Value
	used     []bool
	families []*family
	tables   map[tableID]map[string][]int
}

type tableID struct {
	family *family
	unset  string // the computed leaves that the configured element leaves null
}

func newPriorSet(f *schema.Field, prior cty.Value) *priorSet {
	s := &priorSet{object: f.Object, tables: map[tableID]map[string][]int{}}
	if !f.Object.Contains(schema.ComputedField) {
		return s // a partner would have nothing to give
	}
	for _, element := range f.Objects(prior) {
		s.elements = append(s.elements, element)
	}
	s.used = make([]bool, len(s.elements))
	s.families = families(s.elements, func(o *outline, element cty.Value) {
		eachPlace(f.Object, nil, element, func(path cty.Path, leaf *schema.Field, _ cty.Value) { o.add(path, leaf == nil) })
	})
	return s
}

// eachPlace visits the leaves of an object, of which a set is one, and with a nil field the nested values around them.
func eachPlace(o *schema.Object, at cty.Path, v cty.Value, visit func(cty.Path, *schema.Field, cty.Value)) {
	if v.IsNull() || !v.IsKnown() {
		return
	}
	for _, f := range o.Fields {
		path, inner := at.GetAttr(f.Name), f.In(v)
		if f.Nesting == schema.Leaf || f.Nesting == schema.Set {
			visit(path, f, inner)
			continue
		}
		visit(path, nil, inner)
		for key, object := range f.Objects(inner) {
			visit(f.ObjectPath(path, key), nil, object)
			eachPlace(f.Object, f.ObjectPath(path, key), object, visit)
		}
	}
}

// take returns the partner of a configured element, or null.
func (s *priorSet) take(config cty.Value) cty.Value {
	first := len(s.elements)
	if first == 0 {
		return cty.NullVal(s.object.Type)
	}
	var unset []byte
	ignored := map[string]bool{}
	eachPlace(s.object, nil, config, func(path cty.Path, leaf *schema.Field, v cty.Value) {
		if leaf != nil && leaf.Computed && v.IsNull() && !leaf.Type.IsSetType() {
			id := pathID(path)
			unset, ignored[id] = appendText(unset, id), true
		}
	})
	for _, f := range s.families {
		key, ok := f.key(config, ignored)
		if !ok {
			continue
		}
		id := tableID{f, string(unset)}
		if s.tables[id] == nil {
			s.tables[id] = f.table(s.elements, ignored)
		}
		candidates := s.tables[id][key]
		for len(candidates) > 0 && s.used[candidates[0]] {
			candidates = candidates[1:]
			s.tables[id][key] = candidates
		}
		if len(candidates) > 0 {
			first = min(first, candidates[0])
		}
	}
	if first == len(s.elements) {
		return cty.NullVal(s.object.Type)
	}
	s.used[first] = true
	return s.elements[first]
}
