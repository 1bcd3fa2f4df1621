package validate

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// NoLimit is the upper bound of a length that has none.
const NoLimit = math.MaxInt

// phrase words a requirement, with each literal passed through code: as it is for an error, as Markdown for the docs.
type phrase func(code func(string) string) string

func plain(text string) string { return text }

func rule(n *attrtree.Node, must phrase, holds func(value.Value) bool) *attrtree.Check {
	return &attrtree.Check{
		Inputs: []*attrtree.Node{n},
		Doc:    func() string { return "Must " + must(attrtree.Code) + "." },
		Run: func(inputs []value.Value) error {
			if holds(inputs[0]) {
				return nil
			}
			return fmt.Errorf("must %s%s", must(plain), n.ActualValueClause(inputs[0]))
		},
	}
}

// literals encodes a slice of the author's Go values, or fails the declaration.
func literals(s *attrtree.Scope, n *attrtree.Node, slice any) (values []value.Value) {
	for _, each := range reflect.ValueOf(slice).Seq2() {
		encoded, err := n.Encode(each)
		if err != nil {
			s.Failf(n, "a validator's value cannot be sent to Terraform: %v", err)
		}
		values = append(values, encoded)
	}
	return values
}

// OneOf requires a value equivalent to one of those in a slice.
func OneOf(s *attrtree.Scope, n *attrtree.Node, allowed any) {
	values := literals(s, n, allowed)
	if len(values) == 0 {
		s.Failf(n, "OneOf has no values, so nothing would be valid; list them")
	}
	s.AddCheck(rule(n, func(code func(string) string) string {
		spelled := make([]string, len(values))
		for i, v := range values {
			spelled[i] = code(attrtree.Literal(v))
		}
		return "be one of " + strings.Join(spelled, ", ")
	}, func(v value.Value) bool {
		return slices.ContainsFunc(values, func(each value.Value) bool { return match.Matches(n, each, v, 0) })
	}))
}

// Range requires a number within the bounds, of which one may be nil.
func Range[T cmp.Ordered](s *attrtree.Scope, n *attrtree.Node, low, high *T) {
	bound := func(b *T) string { return attrtree.Literal(literals(s, n, []T{*b})[0]) }
	var must phrase
	switch {
	case low == nil:
		most := bound(high)
		must = func(code func(string) string) string { return "be at most " + code(most) }
	case high == nil:
		least := bound(low)
		must = func(code func(string) string) string { return "be at least " + code(least) }
	default:
		least, most := bound(low), bound(high)
		if *low > *high {
			s.Failf(n, "no value is between %s and %s; swap the bounds", least, most)
		}
		must = func(code func(string) string) string { return "be between " + code(least) + " and " + code(most) }
	}
	s.AddCheck(rule(n, must, func(v value.Value) bool {
		number, _ := attrtree.As[T](n, v)
		return (low == nil || number >= *low) && (high == nil || number <= *high)
	}))
}

// Pattern requires text in which the regular expression finds a match.
func Pattern(s *attrtree.Scope, n *attrtree.Node, pattern string) {
	compiled, err := compile(pattern)
	if err != nil {
		s.Failf(n, "the pattern does not compile: %v; see the syntax of package regexp", err)
		return
	}
	s.AddCheck(rule(n,
		func(code func(string) string) string { return "match " + code(pattern) },
		func(v value.Value) bool { return compiled.MatchString(v.Text()) }))
}

// patterns lets a thousand resource types share the few patterns that they have in common.
var patterns sync.Map

func compile(pattern string) (*regexp.Regexp, error) {
	known, _ := patterns.LoadOrStore(pattern, sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(pattern) }))
	once, _ := known.(func() (*regexp.Regexp, error))
	return once()
}

// Form requires text of a form, and compares it by meaning.
func Form(s *attrtree.Scope, n *attrtree.Node, form attrtree.Form) {
	s.AddCanonical(n, form.Canonical)
	s.MarkJSON(n, form.Format == attrtree.JSONForm.Format)
	s.AddCheck(rule(n,
		func(func(string) string) string { return "be " + form.Format },
		func(v value.Value) bool {
			_, err := form.Parse(v.Text())
			return err == nil || n.Is(attrtree.ZeroIsNull) && v.IsBlank()
		}))
}

// Length bounds the characters of a string, or the elements of a collection.
func Length(s *attrtree.Scope, n *attrtree.Node, least, most int) {
	if n.Kind == value.Object || n.Kind == value.Number || n.Kind == value.Bool {
		s.Failf(n, "a Terraform %s has no length; remove the limit", n.Kind)
	}
	if least < 0 || least > most {
		s.Failf(n, "no length is between %d and %d; give the smaller bound first, and neither below zero", least, most)
	}
	n.MinItems = max(n.MinItems, least)
	if most != NoLimit {
		n.MaxItems = most
	}
	unit := "element"
	if n.Kind == value.String {
		unit = "character"
	}
	count := func(number int) string {
		if number == 1 {
			return "1 " + unit
		}
		return fmt.Sprintf("%d %ss", number, unit)
	}
	must := fmt.Sprintf("have %d to %s", least, count(most))
	switch {
	case least == most:
		must = "have exactly " + count(most)
	case most == NoLimit:
		must = "have at least " + count(least)
	case least == 0:
		must = "have at most " + count(most)
	}
	s.AddCheck(&attrtree.Check{
		Inputs: []*attrtree.Node{n},
		Needs:  attrtree.Shape,
		Doc:    func() string { return "Must " + must + "." },
		Run: func(inputs []value.Value) error {
			v := n.WithoutNullElements(inputs[0])
			length := v.Len() + utf8.RuneCountInString(v.Text())
			mayShrink := (v.Kind() == value.Set || n.Is(attrtree.DropsNulls)) && v.HasUnknown()
			switch {
			case length >= least && (length <= most || mayShrink):
				return nil
			case n.Is(attrtree.Secret):
				return fmt.Errorf("must %s", must)
			}
			return fmt.Errorf("must %s, but has %d", must, length)
		},
	})
}
