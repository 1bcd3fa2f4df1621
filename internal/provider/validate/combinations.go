package validate

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// presence sorts a rule's fields by what the configuration says of them. An unknown may yet be null.
type presence struct{ set, unset, undecided []*attrtree.Node }

type combinationError struct {
	blamed  *attrtree.Node
	message string
}

func (e *combinationError) Error() string { return e.message }

// combination adds a rule on which fields are set. breach returns the field to point at and what is
// the case, or nil while the rule may still hold.
func combination(s *attrtree.Scope, fields []*attrtree.Node, exclusive bool, rule phrase, breach func(presence) (*attrtree.Node, string)) {
	if len(fields) == 1 {
		s.Failf(fields[0], "a rule between fields names only this one; name the others")
	}
	s.AddCheck(&attrtree.Check{
		Inputs:    fields,
		Needs:     attrtree.Presence,
		Exclusive: exclusive,
		Doc:       func() string { return attrtree.Sentence(rule(attrtree.Code)) },
		Run: func(inputs []value.Value) error {
			var p presence
			for i, field := range fields {
				switch set, decided := field.IsSet(inputs[i]); {
				case set:
					p.set = append(p.set, field)
				case decided:
					p.unset = append(p.unset, field)
				default:
					p.undecided = append(p.undecided, field)
				}
			}
			if blamed, fact := breach(p); blamed != nil {
				return &combinationError{blamed, rule(plain) + ", but " + fact + "."}
			}
			return nil
		},
	})
}

func are(fields []*attrtree.Node, state string) string {
	if len(fields) == 1 {
		return attrtree.Names(fields, plain) + " is " + state
	}
	return attrtree.Names(fields, plain) + " are " + state
}

// Count requires that at least one of the fields be set, or at most one, or both.
func Count(s *attrtree.Scope, fields []*attrtree.Node, atLeastOne, atMostOne bool) {
	count(s, fields, func() bool { return atLeastOne }, atMostOne)
}

// Variants are fields of which one is set, or at most one.
type Variants struct {
	Fields   []*attrtree.Node
	Optional bool
}

// DeclareVariants returns the declaration, which can be changed until Describe returns.
func DeclareVariants(s *attrtree.Scope, fields []*attrtree.Node) *Variants {
	v := &Variants{Fields: fields}
	for _, field := range fields {
		if field.Parent != fields[0].Parent || field.Name == "" {
			s.Failf(field, "variants are fields of one struct; name only those, or use ExactlyOneOf")
		}
		s.Mark(field, attrtree.Variant)
	}
	count(s, fields, func() bool { return !v.Optional }, true)
	return v
}

func count(s *attrtree.Scope, fields []*attrtree.Node, atLeastOne func() bool, atMostOne bool) {
	for i := 0; atMostOne && i < len(fields); i++ {
		s.AddExclusiveWith(fields[i], fields[i+1:])
	}
	combination(s, fields, atMostOne, func(code func(string) string) string {
		quantity, verb := "exactly", "must"
		if !atMostOne {
			quantity = "at least"
		} else if !atLeastOne() {
			quantity, verb = "at most", "may"
		}
		return quantity + " one of " + attrtree.Names(fields, code) + " " + verb + " be set"
	}, func(p presence) (*attrtree.Node, string) {
		switch {
		case atMostOne && len(p.set) > 1:
			return p.set[1], are(p.set, "set")
		case atLeastOne() && len(p.set)+len(p.undecided) == 0:
			return p.unset[0], "none is"
		}
		return nil, ""
	})
}

// Together requires that all of the fields be set, or none.
func Together(s *attrtree.Scope, fields []*attrtree.Node) {
	combination(s, fields, false, func(code func(string) string) string {
		return attrtree.Names(fields, code) + " must be set together"
	}, func(p presence) (*attrtree.Node, string) {
		if len(p.set) > 0 && len(p.unset) > 0 {
			return p.set[0], are(p.unset, "not set")
		}
		return nil, ""
	})
}

// Conflicts requires that none of the others be set when n is.
func Conflicts(s *attrtree.Scope, n *attrtree.Node, others []*attrtree.Node) {
	s.AddExclusiveWith(n, others)
	combination(s, append([]*attrtree.Node{n}, others...), true, func(code func(string) string) string {
		return code(n.Path().String()) + " cannot be set together with " + attrtree.Names(others, code)
	}, func(p presence) (*attrtree.Node, string) {
		if len(p.set) > 1 && p.set[0] == n {
			return n, are(p.set, "set")
		}
		return nil, ""
	})
}

// Requires requires that all the others be set when n is.
func Requires(s *attrtree.Scope, n *attrtree.Node, others []*attrtree.Node) {
	combination(s, append([]*attrtree.Node{n}, others...), false, func(code func(string) string) string {
		return code(n.Path().String()) + " needs " + attrtree.Names(others, code) + " to be set too"
	}, func(p presence) (*attrtree.Node, string) {
		if slices.Contains(p.set, n) && len(p.unset) > 0 {
			return n, are(p.unset, "not set")
		}
		return nil, ""
	})
}
