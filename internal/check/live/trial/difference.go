package trial

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// difference is a place at which two objects part. Unlike a breach, it may be inside a set.
type difference struct {
	path          string
	field         *schema.Field // the nearest one; nil for the root
	before, after cty.Value
	secret        bool
}

// top returns the name that the path starts with.
func (d difference) top() string {
	return d.path[:strings.IndexAny(d.path+".", ".[")]
}

func (d difference) describe(before, after string) string {
	width := max(len(before), len(after)) + 1
	return fmt.Sprintf("%-*s %s\n%-*s %s", width, before+":", d.spell(d.before), width, after+":", d.spell(d.after))
}

func (d difference) spell(v cty.Value) string {
	switch {
	case d.secret:
		return "(sensitive value)"
	case !v.IsWhollyKnown():
		return "(known after apply)"
	}
	text, _ := ctyjson.SimpleJSONValue{Value: v}.MarshalJSON()
	return fmt.Sprintf("%.300s", text)
}

// comparison is a way to tell whether two values differ.
type comparison struct {
	alike     func(before, after cty.Value) bool
	unordered bool // lists are compared as sets are
}

var (
	exactly = comparison{alike: contract.Same}
	// loosely lets an unknown become anything, and takes null for zero, as SDKv2 does.
	loosely = comparison{alike: func(before, after cty.Value) bool {
		return !before.IsKnown() || isBlank(before) && isBlank(after) || contract.Same(before, after)
	}}
	// semantically also overlooks order and spelling.
	semantically = comparison{unordered: true, alike: func(before, after cty.Value) bool {
		return loosely.alike(before, after) || isText(before) && isText(after) && isRespelled(before.AsString(), after.AsString())
	}}
)

func (c comparison) between(s values.Shape, before, after cty.Value) []difference {
	if c.alike(before, after) {
		return nil
	}
	whole := []difference{{field: s.Field, before: before, after: after, secret: s.Field == nil || s.Field.Contains(schema.SensitiveField)}}
	if s.IsScalar() || !ctyvalue.IsPresent(before) || !ctyvalue.IsPresent(after) || before.LengthInt() != after.LengthInt() {
		return whole
	}
	if s.Type.IsObjectType() || s.IsMap() {
		return c.byKey(s, before, after, whole)
	}
	ordered := !c.unordered && !s.Type.IsSetType()
	left, right := before.AsValueSlice(), after.AsValueSlice()
	if !ordered && s.IsCollection() {
		right = c.pair(s.Child("0"), left, right)
	}
	var found []difference
	for i := range left {
		found = append(found, within(s, "[*]", c.between(s.Child(fmt.Sprint(i)), left[i], right[i]))...)
	}
	if ordered && len(found) > 0 && len((comparison{c.alike, true}).between(s, before, after)) == 0 {
		return whole // only reordered
	}
	return found
}

func (c comparison) byKey(s values.Shape, before, after cty.Value, whole []difference) (found []difference) {
	others := after.AsValueMap()
	for key, v := range before.Elements() {
		name := key.AsString()
		other, shared := others[name]
		if !shared {
			return whole
		}
		step := "[*]"
		if s.Type.IsObjectType() {
			step = name
		}
		found = append(found, within(s, step, c.between(s.Child(name), v, other))...)
	}
	return found
}

// within puts a step of a parent before the paths of its parts' differences.
func within(parent values.Shape, step string, found []difference) []difference {
	for i, d := range found {
		if d.path != "" && d.path[0] != '[' {
			d.path = "." + d.path
		}
		found[i].path, found[i].secret = step+d.path, d.secret || parent.Field != nil && parent.Field.Sensitive
	}
	return found
}

// pair orders right so that each element stands by its nearest in left. Exact matches go first.
func (c comparison) pair(element values.Shape, left, right []cty.Value) []cty.Value {
	paired, done := make([]cty.Value, len(left)), make([]bool, len(left))
	for tolerance := 0; len(right) > 0; tolerance = 2*tolerance + 1 {
		for i := range left {
			if done[i] {
				continue
			}
			if j := slices.IndexFunc(right, func(v cty.Value) bool { return len(c.between(element, left[i], v)) <= tolerance }); j >= 0 {
				paired[i], done[i] = right[j], true
				right = slices.Delete(right, j, j+1)
			}
		}
	}
	return paired
}

func isText(v cty.Value) bool { return ctyvalue.IsPresent(v) && v.Type() == cty.String }

// isBlank reports whether a value is null, zero, or made of nothing else.
func isBlank(v cty.Value) bool {
	switch {
	case !v.IsKnown():
		return false
	case v.IsNull():
		return true
	case v.CanIterateElements():
		return !slices.ContainsFunc(v.AsValueSlice(), func(part cty.Value) bool { return !isBlank(part) })
	}
	return slices.ContainsFunc([]cty.Value{cty.StringVal(""), cty.Zero, cty.False}, func(zero cty.Value) bool { return contract.Same(v, zero) })
}

// isRespelled reports whether two strings may well mean the same.
func isRespelled(a, b string) bool {
	decode := func(text string) (v any, err error) {
		err = json.Unmarshal([]byte(text), &v)
		return v, err
	}
	instant := func(text string) (int64, error) {
		t, err := time.Parse(time.RFC3339, text)
		return t.Unix(), err
	}
	letters := func(text string) (string, error) {
		return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), ""), nil
	}
	return parseAlike(a, b, letters) || parseAlike(a, b, decode) || parseAlike(a, b, instant) ||
		parseAlike(a, b, time.ParseDuration) || parseAlike(a, b, netip.ParseAddr) || parseAlike(a, b, netip.ParsePrefix)
}

func parseAlike[T any](a, b string, parse func(string) (T, error)) bool {
	left, leftErr := parse(a)
	right, rightErr := parse(b)
	return leftErr == nil && rightErr == nil && reflect.DeepEqual(left, right)
}
