package values

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// Align returns v with the elements of its lists, at any depth, in the order of those in model that they
// resemble most. Neither has marks.
func Align(v, model cty.Value) cty.Value {
	if !alikeInShape(v, model) {
		return v
	}
	if ctyvalue.IsMapping(v.Type()) {
		members := v.AsValueMap()
		for key, other := range model.AsValueMap() {
			if member, found := members[key]; found {
				members[key] = Align(member, other)
			}
		}
		return rebuild(v, members, nil)
	}
	models := model.AsValueSlice()
	elements := inOrderOf(v.AsValueSlice(), models)
	for i := range elements {
		elements[i] = Align(elements[i], models[i])
	}
	return rebuild(v, nil, elements)
}

// Respell returns an imported value with the applied one's spelling wherever the provider takes the two for
// the same. That is where the configuration decides the value, as fresh shows, the plan of a new object,
// and yet kept, the plan from the imported object, has the imported value. None has marks.
func Respell(imported, applied, kept, fresh cty.Value) cty.Value {
	switch {
	case isBlank(imported) || !kept.IsKnown() || !fresh.IsKnown() || applied.IsNull() || kept.IsNull() || fresh.IsNull():
		return imported
	case imported.Type().IsPrimitiveType():
		if imported.RawEquals(kept) && imported.Type().Equals(applied.Type()) {
			return applied
		}
		return imported
	case !alikeInShape(imported, applied) || !alikeInShape(imported, kept) || !alikeInShape(imported, fresh):
		return imported
	case ctyvalue.IsMapping(imported.Type()):
		members, applieds, kepts, freshes := imported.AsValueMap(), applied.AsValueMap(), kept.AsValueMap(), fresh.AsValueMap()
		for key, member := range members {
			a, isApplied := applieds[key]
			k, isKept := kepts[key]
			if f, isFresh := freshes[key]; isApplied && isKept && isFresh {
				members[key] = Respell(member, a, k, f)
			}
		}
		return rebuild(imported, members, nil)
	}
	applieds := applied.AsValueSlice()
	elements, kepts, freshes := imported.AsValueSlice(), kept.AsValueSlice(), fresh.AsValueSlice()
	if imported.Type().IsSetType() {
		elements, freshes = inOrderOf(elements, applieds), inOrderOf(freshes, applieds)
		kepts = inOrderOf(kepts, elements)
	}
	for i := range elements {
		elements[i] = Respell(elements[i], applieds[i], kepts[i], freshes[i])
	}
	return rebuild(imported, nil, elements)
}

func alikeInShape(a, b cty.Value) bool {
	if !a.IsKnown() || !b.IsKnown() || isBlank(a) || isBlank(b) {
		return false
	}
	return ctyvalue.IsMapping(a.Type()) && ctyvalue.IsMapping(b.Type()) || ctyvalue.IsSequence(a.Type()) && ctyvalue.IsSequence(b.Type()) && a.LengthInt() == b.LengthInt()
}

// rebuild returns like itself if the parts do not fit one collection, as dynamic ones may not.
func rebuild(like cty.Value, members map[string]cty.Value, elements []cty.Value) cty.Value {
	switch ty := like.Type(); {
	case ty.IsObjectType():
		return cty.ObjectVal(members)
	case ty.IsTupleType():
		return cty.TupleVal(elements)
	case ty.IsMapType() && cty.CanMapVal(members):
		return cty.MapVal(members)
	case ty.IsListType() && cty.CanListVal(elements):
		return cty.ListVal(elements)
	case ty.IsSetType() && cty.CanSetVal(elements):
		return cty.SetVal(elements)
	}
	return like
}

// inOrderOf pairs elements with as many models: those that differ only in case and spaces, and then each of
// the rest with the one that shares most of its text. It is a guess, which the provider's plan has to bear out.
func inOrderOf(elements, models []cty.Value) []cty.Value {
	fold := func(v cty.Value) string { return strings.Join(strings.Fields(strings.ToLower(Show(v))), "") }
	waiting := map[string][]int{}
	for i, element := range elements {
		waiting[fold(element)] = append(waiting[fold(element)], i)
	}
	ordered, unpaired := make([]cty.Value, len(models)), []int(nil)
	for i, model := range models {
		if alike := waiting[fold(model)]; len(alike) > 0 {
			ordered[i], waiting[fold(model)] = elements[alike[0]], alike[1:]
		} else {
			unpaired = append(unpaired, i)
		}
	}
	free := map[int]map[string]bool{}
	for text, indexes := range waiting {
		for _, j := range indexes {
			free[j] = trigrams(text)
		}
	}
	for _, i := range unpaired {
		wanted, best, highest := trigrams(fold(models[i])), 0, -1.0
		for j, has := range free {
			if score := resemblance(has, wanted); score > highest || score == highest && j < best {
				best, highest = j, score
			}
		}
		ordered[i] = elements[best]
		delete(free, best)
	}
	return ordered
}

func trigrams(text string) map[string]bool {
	set := map[string]bool{}
	for i := 3; i <= len(text); i++ {
		set[text[i-3:i]] = true
	}
	return set
}

func resemblance(a, b map[string]bool) float64 {
	shared := 0
	for trigram := range a {
		if b[trigram] {
			shared++
		}
	}
	return float64(shared) / float64(len(a)+len(b)-shared+1)
}
