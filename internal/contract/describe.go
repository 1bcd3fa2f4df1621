package contract

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// maxSpelling is the number of bytes after which a value is cut short.
const maxSpelling = 200

// Describe words the breach for the provider's author: the path, both values and the likely fix.
// It shows no value that is at, under or around a sensitive path, and no key under one.
func (b Breach) Describe(sensitive []cty.Path) string {
	path, hidden := b.Path, false
	for _, secret := range slices.Concat(sensitive, b.secrets) {
		if overlap(secret, path) {
			path, hidden = path[:min(len(path), len(secret))], true
		}
	}
	subject := schema.FormatPath(path)
	if subject == "" {
		subject = "the object"
	}
	if len(path) < len(b.Path) {
		subject = "a value inside " + subject
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s %s.\n", subject, b.Problem)
	want, got := b.Want, b.Got
	if !hidden && want != cty.NilVal && got != cty.NilVal && spell(want) == spell(got) {
		path, want, got = firstDifference(path, want, got)
		fmt.Fprintf(&out, "  from the first difference, in %s:\n", schema.FormatPath(path))
	}
	show := func(label string, v cty.Value) {
		if v == cty.NilVal {
			return
		}
		text := "(sensitive value)"
		if !hidden {
			text = spell(v)
		}
		fmt.Fprintf(&out, "  %-*s %s\n", max(len(b.wantLabel), len(b.gotLabel))+1, label+":", text)
	}
	show(b.wantLabel, want)
	show(b.gotLabel, got)
	return out.String() + b.Fix
}

// overlap reports whether one path starts with the other.
func overlap(a, b cty.Path) bool {
	for i := range min(len(a), len(b)) {
		if !identical(schema.StepKey(a[i]), schema.StepKey(b[i])) {
			return false
		}
	}
	return true
}

// firstDifference narrows two long values that start alike to where they part.
func firstDifference(path cty.Path, a, b cty.Value) (cty.Path, cty.Value, cty.Value) {
	if !ctyvalue.IsPresent(a) || !ctyvalue.IsPresent(b) {
		return path, a, b
	}
	if a.Type() == cty.String && b.Type() == cty.String {
		left, right := []rune(a.AsString()), []rune(b.AsString())
		shared := 0
		for shared < min(len(left), len(right)) && left[shared] == right[shared] {
			shared++
		}
		if skip := shared - 20; skip > 0 {
			return path, cty.StringVal("..." + string(left[skip:])), cty.StringVal("..." + string(right[skip:]))
		}
	}
	if !a.CanIterateElements() || !b.CanIterateElements() {
		return path, a, b
	}
	if a.Type().IsSetType() {
		return path, without(a, b), without(b, a)
	}
	for _, side := range []cty.Value{a, b} {
		for key := range side.Elements() {
			left, inLeft := child(a, key)
			right, inRight := child(b, key)
			if inLeft != inRight || !identical(left, right) {
				return firstDifference(append(slices.Clip(path), stepTo(side, key)), left, right)
			}
		}
	}
	return path, a, b
}

// without returns the elements of a that b lacks.
func without(a, b cty.Value) cty.Value {
	count := map[string]int{}
	for _, element := range b.Elements() {
		count[fingerprint(element)]++
	}
	return cty.TupleVal(slices.DeleteFunc(a.AsValueSlice(), func(element cty.Value) bool {
		key := fingerprint(element)
		count[key]--
		return count[key] >= 0
	}))
}

// spell writes a value in HCL, on one line of bounded length.
func spell(v cty.Value) string {
	out := ctyvalue.Printer{Padded: true, StopAfter: maxSpelling}.Print(v)
	if len(out) <= maxSpelling {
		return out
	}
	end := maxSpelling
	for !utf8.RuneStart(out[end]) {
		end--
	}
	return out[:end] + "..."
}
