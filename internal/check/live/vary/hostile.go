package vary

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Invalid is a string that no list of choices has.
const Invalid = "plumb invalid!"

// Hostile returns values for a scalar that a validator may pass and an API refuse.
func Hostile(t *values.Tree) []cty.Value {
	switch t.Value().Type() {
	case cty.Number:
		if phrases.EffortName.MatchString(t.Field.Name) {
			return []cty.Value{cty.NumberIntVal(-1)}
		}
		// A size that is absurd is refused, where one that is merely large would be billed.
		return append([]cty.Value{cty.NumberIntVal(-1), cty.NumberIntVal(1_000_001)}, numbers(figure.FindAllString(t.Field.Description, 2), 1)...)
	case cty.String:
		return Texts(append([]string{Invalid, strings.Repeat("plumb", 220)}, quotedIn(t.Field)...))
	}
	return nil
}

const longestString = 4096

// Limits returns a scalar at each of the sizes that a validator's error mentions, the largest first.
func Limits(t *values.Tree, complaint string) (limits []cty.Value) {
	var sizes []int
	for _, text := range figure.FindAllString(complaint, 6) {
		n, _ := strconv.Atoi(text)
		sizes = append(sizes, n)
	}
	slices.Sort(sizes)
	for _, n := range slices.Backward(sizes) {
		switch {
		case t.Type == cty.Number && !phrases.EffortName.MatchString(t.Field.Name):
			limits = append(limits, cty.NumberIntVal(int64(n)))
		case t.Type == cty.String && n > 0 && n <= longestString:
			limits = append(limits, cty.StringVal(strings.Repeat("plumb", n)[:n]))
		}
	}
	return limits
}

// quotedIn returns the values that a description singles out.
func quotedIn(f *schema.Field) []string {
	quoted := slices.DeleteFunc(phrases.Quoted(f.Description), func(text string) bool {
		return strings.ContainsAny(text, `/\`) || slices.Contains(phrases.Choices(f.Description), text)
	})
	return quoted[:min(len(quoted), 3)]
}
