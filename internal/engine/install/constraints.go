package install

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// constraints are version constraints in their normal form, the only one that the CLIs accept in
// a lock file: complete versions, in order, once each.
type constraints []term

type term struct {
	operator string
	bound    *version.Version
	text     string
}

const anyMinor = "~> with two numbers"

var operatorOrder = []string{">", ">=", "", "~>", anyMinor, "<=", "<", "!="}

func newConstraints(given version.Constraints) constraints {
	var terms constraints
	for _, c := range given {
		written := strings.TrimSpace(c.String())
		number := strings.TrimLeft(written, "<>=!~ \t")
		// The number is valid, since go-version parsed it as part of the constraint.
		t := term{operator: strings.TrimSpace(strings.TrimSuffix(written, number)), bound: version.Must(version.NewVersion(number))}
		if t.operator == "=" {
			t.operator = ""
		}
		t.text = strings.TrimSpace(t.operator + " " + t.bound.String())
		if t.operator == "~>" && strings.Count(number, ".") < 2 {
			t.operator, t.text = anyMinor, fmt.Sprintf("~> %d.%d", t.bound.Segments()[0], t.bound.Segments()[1])
		}
		terms = append(terms, t)
	}
	slices.SortFunc(terms, func(a, b term) int {
		return cmp.Or(a.bound.Compare(b.bound), slices.Index(operatorOrder, a.operator)-slices.Index(operatorOrder, b.operator))
	})
	return slices.CompactFunc(terms, func(a, b term) bool { return a.text == b.text })
}

func (c constraints) String() string {
	texts := make([]string, len(c))
	for i, t := range c {
		texts[i] = t.text
	}
	return strings.Join(texts, ", ")
}

// allow admits a prerelease only where it is asked for exactly.
func (c constraints) allow(v *version.Version) bool {
	exact := false
	for _, t := range c {
		if !t.allows(v) {
			return false
		}
		exact = exact || t.operator == ""
	}
	return exact || v.Prerelease() == ""
}

func (t term) allows(v *version.Version) bool {
	order := v.Compare(t.bound)
	switch t.operator {
	case "~>":
		return order >= 0 && slices.Equal(v.Segments()[:2], t.bound.Segments()[:2])
	case anyMinor:
		return order >= 0 && v.Segments()[0] == t.bound.Segments()[0]
	case "!=":
		return order != 0
	case "":
		return order == 0
	}
	return strings.Contains(t.operator, [...]string{"<", "=", ">"}[order+1])
}
