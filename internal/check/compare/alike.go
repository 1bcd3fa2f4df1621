package compare

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// The comparisons that the rules use. In all but Exact, an unknown on the first side may become anything.
var (
	// Exact overlooks nothing.
	Exact = Comparison{}
	// AsPlanned is how Terraform holds a result to its plan.
	AsPlanned = Comparison{Alike: func(a, _ cty.Value) bool { return !a.IsKnown() }}
	// Lenient overlooks what an import cannot know: the order of a list, and empty against null.
	Lenient = Comparison{Unordered: true, Alike: func(a, b cty.Value) bool { return !a.IsKnown() || IsEmpty(a) && IsEmpty(b) }}
	// Loose takes null for any zero value, as SDKv2 does.
	Loose = Comparison{Alike: func(a, b cty.Value) bool { return !a.IsKnown() || IsZero(a) && IsZero(b) }}
	// Semantic is Loose, and also overlooks order and what is probably only another spelling.
	Semantic = Comparison{Unordered: true, Alike: func(a, b cty.Value) bool { return Loose.Alike(a, b) || isRespelled(a, b) }}
)

// IsEmpty reports whether a value is null, an empty string or an empty collection.
func IsEmpty(v cty.Value) bool {
	v, _ = v.Unmark()
	return v.IsNull() || v.RawEquals(cty.StringVal("")) || v.IsKnown() && v.CanIterateElements() && v.LengthInt() == 0
}

// IsZero reports whether a value is empty, 0 or false, or is made of nothing else. It has no marks.
func IsZero(v cty.Value) bool {
	if ctyvalue.IsPresent(v) && v.CanIterateElements() {
		return !slices.ContainsFunc(v.AsValueSlice(), func(part cty.Value) bool { return !IsZero(part) })
	}
	return IsEmpty(v) || v.RawEquals(cty.Zero) || v.RawEquals(cty.False)
}

// isRespelled reports whether two strings have the same letters and digits in any case, or are the same
// JSON document, instant, duration or address.
func isRespelled(left, right cty.Value) bool {
	if !ctyvalue.IsPlain(left, cty.String) || !ctyvalue.IsPlain(right, cty.String) {
		return false
	}
	a, b := left.AsString(), right.AsString()
	return alphanumerics(a) == alphanumerics(b) || parseAlike(a, b, parseJSON) || parseAlike(a, b, parseInstant) ||
		parseAlike(a, b, time.ParseDuration) || parseAlike(a, b, netip.ParseAddr) || parseAlike(a, b, netip.ParsePrefix)
}

func alphanumerics(text string) string {
	isOther := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), isOther), "")
}

func parseAlike[T any](a, b string, parse func(string) (T, error)) bool {
	left, leftErr := parse(a)
	right, rightErr := parse(b)
	return leftErr == nil && rightErr == nil && reflect.DeepEqual(left, right)
}

func parseJSON(text string) (v any, err error) {
	err = json.Unmarshal([]byte(text), &v)
	return v, err
}

func parseInstant(text string) (int64, error) {
	t, err := time.Parse(time.RFC3339, text)
	return t.Unix(), err
}

// IsInstant reports whether a text is a timestamp.
func IsInstant(text string) bool {
	_, err := parseInstant(text)
	return err == nil
}
