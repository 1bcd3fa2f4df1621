package probe

import (
	"encoding/json"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest"
)

// difference is how an answer differs from a value that it still stands for.
type difference struct {
	spelling  []string // in the words of learned.Attribute
	reordered bool
	added     []string // elements or keys
}

// compare reports whether an answer stands for the value that was sent, and with which differences.
func compare(sent, got any) (d difference, ok bool) { return d, d.add(sent, got) }

func agree(sent, got any) bool {
	_, ok := compare(sent, got)
	return ok
}

// same reports whether two answers are equal, but for their order and the form of "nothing".
func same(a, b any) bool {
	d, ok := compare(a, b)
	return isBlank(a) && isBlank(b) || ok && d.spelling == nil && d.added == nil
}

func (d *difference) add(sent, got any) bool {
	switch sent := sent.(type) {
	case string:
		text, isText := got.(string)
		spelling, ok := respelling(sent, text)
		if ok && isText {
			d.spelling = union(d.spelling, spelling)
		}
		return ok && isText
	case json.Number:
		a, _, errA := big.ParseFloat(string(sent), 10, 256, big.ToNearestEven)
		b, _, errB := big.ParseFloat(wire.Text(got), 10, 256, big.ToNearestEven)
		return errA == nil && errB == nil && a.Cmp(b) == 0
	case []any:
		list, isList := got.([]any)
		return isList && d.addList(sent, list)
	case map[string]any:
		object, isObject := got.(map[string]any)
		for key, member := range sent {
			if !d.add(member, object[key]) {
				return false
			}
		}
		d.added = union(d.added, slices.DeleteFunc(slices.Collect(maps.Keys(object)), func(key string) bool { return sent[key] != nil || object[key] == nil }))
		return isObject
	}
	return sent == nil && got == nil || isScalar(got) && sent == got
}

func (d *difference) addList(sent, got []any) bool {
	paired, last := map[int]bool{}, -1
	for _, element := range sent {
		at := 0
		for at < len(got) && (paired[at] || !agree(element, got[at])) {
			at++
		}
		if at == len(got) {
			return false
		}
		// What the server adds within an element is for the element's own attributes.
		inner, _ := compare(element, got[at])
		d.spelling, d.reordered = union(d.spelling, inner.spelling), d.reordered || at < last
		paired[at], last = true, at
	}
	for i, element := range got {
		text, isText := element.(string)
		switch {
		case paired[i]:
		case !isText:
			return false
		default:
			d.added = union(d.added, []string{text})
		}
	}
	return true
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	if len(all) == 0 {
		return nil
	}
	return slices.Compact(all)
}

// affixes captures the punctuation at either end of a text.
var affixes = regexp.MustCompile(`(?s)^([#/@.:]*).*?([/.;:]*)$`)

// respelling returns the fewest spellings that make two texts the same.
func respelling(sent, got string) (spelling []string, ok bool) {
	forms := []string{"space", "case", "seconds", "time", "json"}
	for _, text := range []string{sent, got} {
		ends := affixes.FindStringSubmatch(strings.TrimSpace(text))
		if ends[1] != "" {
			forms = append(forms, "prefix:"+ends[1])
		}
		if ends[2] != "" {
			forms = append(forms, "suffix:"+ends[2])
		}
	}
	tries := [][]string{nil}
	for _, form := range forms {
		tries = append(tries, []string{form})
	}
	for i, form := range forms {
		for _, other := range forms[i+1:] {
			tries = append(tries, []string{form, other})
		}
	}
	for _, spelling := range tries {
		if spell(sent, spelling) == spell(got, spelling) {
			return spelling, true
		}
	}
	return nil, false
}

// spell returns a text in the form by which a generated provider compares it.
func spell(text string, spelling []string) string {
	for _, form := range spelling {
		switch form, affix, _ := strings.Cut(form, ":"); form {
		case "space":
			text = strings.TrimSpace(text)
		case "case":
			text = strings.ToLower(text)
		case "seconds":
			text = rest.Seconds(text)
		case "prefix":
			text = strings.TrimPrefix(text, affix)
		case "suffix":
			text = strings.TrimSuffix(text, affix)
		case "time":
			if moment, err := time.Parse(time.RFC3339, text); err == nil {
				text = moment.UTC().Format(time.RFC3339Nano)
			}
		case "json":
			if v, err := wire.Decode([]byte(text)); err == nil && v != nil && !isScalar(v) {
				text = wire.JSON(v)
			}
		}
	}
	return text
}

// convert gives an answer the type of its attribute, as far as package rest does.
func convert(t model.Type, v any) any {
	if v == nil || v == "" && t.Kind != model.String {
		return nil
	}
	switch t.Kind {
	case model.String:
		return wire.AsString(v)
	case model.Boolean:
		if truth, err := strconv.ParseBool(wire.Text(v)); err == nil {
			return truth
		}
	case model.Integer, model.Number:
		if number, _ := wire.Decode([]byte(wire.Text(v))); number != nil && isScalar(number) {
			return number
		}
	case model.List:
		list := []any{}
		for _, element := range wire.AsList(v) {
			list = append(list, convert(*t.Element, element))
		}
		return list
	case model.Map:
		if object, isObject := v.(map[string]any); isObject {
			converted := map[string]any{}
			for key, member := range object {
				converted[key] = convert(*t.Element, member)
			}
			return converted
		}
	}
	return v
}

// fits reports whether package rest can read an answer into an attribute of this type.
func fits(t model.Type, v any) bool {
	v = convert(t, v)
	object, isObject := v.(map[string]any)
	switch {
	case v == nil || t.Kind == model.JSON:
		return true
	case t.Kind.IsScalar():
		return model.Type{Kind: t.Kind}.Holds(v)
	case t.Kind == model.List:
		return !slices.ContainsFunc(v.([]any), func(element any) bool { return !fits(*t.Element, element) })
	case t.Kind == model.Map:
		return (isObject || wire.IsEmpty(v)) && !slices.ContainsFunc(slices.Collect(maps.Values(object)), func(member any) bool { return !fits(*t.Element, member) })
	}
	return isObject && !slices.ContainsFunc(t.Attributes, func(a *model.Attribute) bool {
		member, _ := wire.Path(a.Read).Get(object)
		return a.Read != "" && !fits(a.Type, member)
	})
}

// typeName returns the type of a value, in the words of learned.Attribute.
func typeName(v any) string {
	for _, named := range []struct {
		name string
		t    model.Type
	}{
		{"string", model.Type{Kind: model.String}}, {"boolean", model.Type{Kind: model.Boolean}},
		{"integer", model.Type{Kind: model.Integer}}, {"number", model.Type{Kind: model.Number}},
		{"strings", model.Type{Kind: model.List, Element: &model.Type{Kind: model.String}}},
	} {
		if named.t.Holds(v) {
			return named.name
		}
	}
	return "json"
}

func isScalar(v any) bool {
	switch v.(type) {
	case string, bool, json.Number:
		return true
	}
	return false
}

// isBlank reports whether a value is null, or a string, list or object with nothing in it. False and 0 are not.
func isBlank(v any) bool {
	switch v := v.(type) {
	case nil, string, []any:
		return wire.IsEmpty(v)
	case map[string]any:
		return len(v) == 0
	}
	return false
}
