package explain

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// turn is one element of a collection that is looped over.
type turn struct {
	key, value       cty.Value
	ofKey, ofElement symbol
}

func turns(f *frame, collection hcl.Expression) (all []turn) {
	v, own := f.value(collection).Unmark()
	if !isOpen(v) {
		return nil
	}
	for key, value := range v.Elements() {
		step := keyStep(key.WithMarks(own))
		t := turn{key: key.WithMarks(own), value: value.WithMarks(own)}
		t.ofElement = func(w *walker, path cty.Path) bool { return w.walk(f, collection, prepend(step, path)) }
		t.ofKey = func(w *walker, _ cty.Path) bool { return w.walk(f, collection, cty.Path{outline}) }
		if v.Type().IsSetType() {
			step, t.ofKey = every, t.ofElement
		}
		all = append(all, t)
	}
	return all
}

// loop is the turns of a for expression that its condition does not drop.
type loop struct {
	all   []*frame
	byKey map[string][]*frame // nil if a key or a condition is unknown or sensitive
}

func (f *frame) loop(e *hclsyntax.ForExpr) *loop {
	if f.loops[e] != nil {
		return f.loops[e]
	}
	l, plain := &loop{byKey: map[string][]*frame{}}, true
	for _, t := range turns(f, e.CollExpr) {
		inner := f.within(map[string]cty.Value{e.KeyVar: t.key, e.ValVar: t.value}, map[string]symbol{e.KeyVar: t.ofKey, e.ValVar: t.ofElement})
		if e.CondExpr != nil {
			condition := inner.value(e.CondExpr)
			if condition.RawEquals(cty.False) {
				continue
			}
			plain = plain && condition.RawEquals(cty.True)
		}
		key := keyStep(cty.NumberIntVal(int64(len(l.all))))
		if e.KeyExpr != nil {
			key = keyStep(inner.value(e.KeyExpr))
		}
		plain = plain && !isEvery(key)
		l.all, l.byKey[keyText(key)] = append(l.all, inner), append(l.byKey[keyText(key)], inner)
	}
	if !plain {
		l.byKey = nil
	}
	if f.loops == nil {
		f.loops = map[hcl.Expression]*loop{}
	}
	f.loops[e] = l
	return l
}

func (w *walker) loop(f *frame, e *hclsyntax.ForExpr, path cty.Path) (found bool) {
	step, rest := split(path)
	l := f.loop(e)
	chosen := l.all
	if l.byKey != nil && !isEvery(step) && !isOutline(step) {
		chosen = l.byKey[keyText(step)]
	}
	if e.Group && !onlyOutline(rest) {
		var member cty.PathStep
		member, rest = split(rest)
		if i, ok := schema.StepIndex(member); ok && i < len(chosen) && l.byKey != nil && !isEvery(step) {
			chosen = chosen[i : i+1]
		}
	}
	for _, inner := range chosen {
		found = w.operands(inner, nil, e.CondExpr, e.KeyExpr) || found
		found = !isOutline(step) && w.walk(inner, e.ValExpr, rest) || found
	}
	return found || w.operands(f, cty.Path{outline}, e.CollExpr)
}
