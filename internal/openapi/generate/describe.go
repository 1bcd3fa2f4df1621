package generate

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/plumb-tf/plumb/internal/oneline"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
)

const deprecated = `.Deprecated("The API has deprecated it.")`

func (s *structure) describeModel(description string, isDeprecated bool) {
	if calls := documentation(description, isDeprecated); calls != "" {
		s.Describe = slices.Insert(s.Describe, 0, "s.Untyped(m)"+calls)
	}
}

func documentation(description string, isDeprecated bool) (calls string) {
	if description != "" {
		calls = ".Doc(" + strconv.Quote(description) + ")"
	}
	if isDeprecated {
		calls += deprecated
	}
	return calls
}

// declarations returns the statements of Describe for one field.
func (g *generator) declarations(s *structure, f *field) (statements []string) {
	a := f.attribute
	add := func(t model.Type, address, calls string) {
		if calls != "" {
			statements = append(statements, builder(t, address)+calls)
		}
	}
	// A deprecated result would warn at each reference to the whole object.
	calls := documentation(withFacts(a), a.Deprecated && a.Optional) + g.valueCalls(a, a.Type)
	if a.Default != nil {
		calls += ".Default(" + typedLiteral(a.Type, a.Default) + ")"
	}
	if a.Additions {
		calls += ".IgnoreExtra()"
	}
	if len(a.Added) > 0 && a.Type.Kind != model.List {
		calls += g.ignoreAdded("IgnoreExtraKeys", a.Added)
	}
	if len(a.Implies) > 0 {
		g.helpers["implied"] = true
		calls += fmt.Sprintf(".Equivalent(%s.%s)", implications(a.Implies), map[bool]string{false: "inOrder", true: "inAnyOrder"}[a.Unordered])
	}
	for _, c := range a.OnlyIf {
		calls += fmt.Sprintf(".OnlyIf(plumb.Is(s, %s, %s))", s.field(c.Attribute).address(), joinLiterals(c.Values))
	}
	if a.Refuse {
		// An import cannot read such a value, and must still take the configured one.
		test := map[bool]string{false: "always", true: "wasSet"}[a.NoRead]
		g.helpers[test] = true
		calls += ".RefuseChangeIf(unchangeable, " + test + ")"
	}
	add(a.Type, f.address(), calls)
	address := f.address()
	for t := a.Type; t.Element != nil && t.Innermost().Kind != model.Object; t = *t.Element {
		address = fmt.Sprintf("plumb.%s(s, %s)", map[model.Kind]string{model.List: "Each", model.Map: "EachValue"}[t.Kind], address)
		add(*t.Element, address, g.valueCalls(a, *t.Element))
	}
	if len(a.Added) > 0 && a.Type.Kind == model.List {
		add(*a.Type.Element, address, g.ignoreAdded("IgnoreExtraIf", a.Added))
	}
	return statements
}

// withFacts returns an attribute's description, and what its users should know of the server.
func withFacts(a *model.Attribute) string {
	var facts string
	if a.NoRead && a.IsArgument() {
		facts += " The API does not return it, so an import leaves it out."
	}
	if len(a.Keeps) > 0 {
		var words []string
		for _, word := range a.Keeps {
			words = append(words, attrtree.Code(oneline.Of(word)))
		}
		facts += " The API drops a value that it does not know, and the apply then fails. Among those that it knows: " + strings.Join(words, ", ") + "."
	}
	if facts != "" && a.Description != "" && !strings.HasSuffix(a.Description, ".") {
		facts = "." + facts
	}
	return strings.TrimSpace(a.Description + facts)
}

func implications(implies map[string][]string) string {
	var parts []string
	for _, element := range slices.Sorted(maps.Keys(implies)) {
		parts = append(parts, strconv.Quote(element)+": {"+joinLiterals(implies[element])+"}")
	}
	return composite("implied", parts)
}

func (g *generator) ignoreAdded(method string, added []string) string {
	g.helpers["among"] = true
	return fmt.Sprintf(".%s(among(%s))", method, joinLiterals(added))
}

var builders = map[model.Kind]string{
	model.String: "String", model.Integer: "Int", model.Number: "Float", model.Boolean: "Bool", model.List: "List", model.Map: "Map", model.JSON: "Attr",
}

// builder starts a statement. Go would compile a typed builder anew for each struct.
func builder(t model.Type, address string) string {
	if t.Innermost().Kind == model.Object {
		return "s.Untyped(" + address + ")"
	}
	return fmt.Sprintf("plumb.%s(s, %s)", builders[t.Kind], address)
}

// valueCalls returns the validators and the spelling of an attribute, or of its elements.
func (g *generator) valueCalls(a *model.Attribute, t model.Type) string {
	if t.Kind != model.String {
		return validators(t)
	}
	calls := validators(t)
	for _, spelling := range a.Spelling {
		word, text, _ := strings.Cut(spelling, ":")
		g.helpers[word] = true
		calls += map[string]string{
			"case": ".IgnoreCase()", "time": ".Time()", "json": ".JSON()",
			"space": ".Canonical(strings.TrimSpace)", "seconds": ".Canonical(rest.Seconds)",
			"prefix": fmt.Sprintf(".Canonical(withoutPrefix(%q))", text), "suffix": fmt.Sprintf(".Canonical(withoutSuffix(%q))", text),
		}[word]
	}
	return calls
}

func validators(t model.Type) (calls string) {
	if len(t.Enum) > 0 {
		return ".OneOf(" + joinLiterals(t.Enum) + ")"
	}
	switch {
	case t.MinLength > 0 && t.MaxLength > 0:
		calls = fmt.Sprintf(".Length(%d, %d)", t.MinLength, t.MaxLength)
	case t.MinLength > 0:
		calls = fmt.Sprintf(".MinLength(%d)", t.MinLength)
	case t.MaxLength > 0:
		calls = fmt.Sprintf(".MaxLength(%d)", t.MaxLength)
	}
	// An integer's bounds may be written as fractions.
	bound := func(f float64, round func(float64) float64) string {
		if t.Kind == model.Integer {
			f = round(f)
		}
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	switch {
	case t.Minimum != nil && t.Maximum != nil:
		calls += fmt.Sprintf(".Between(%s, %s)", bound(*t.Minimum, math.Floor), bound(*t.Maximum, math.Ceil))
	case t.Minimum != nil:
		calls += fmt.Sprintf(".AtLeast(%s)", bound(*t.Minimum, math.Floor))
	case t.Maximum != nil:
		calls += fmt.Sprintf(".AtMost(%s)", bound(*t.Maximum, math.Ceil))
	}
	if t.Pattern != "" && strconv.CanBackquote(t.Pattern) {
		calls += ".Matches(`" + t.Pattern + "`)"
	} else if t.Pattern != "" {
		calls += ".Matches(" + strconv.Quote(t.Pattern) + ")"
	}
	return calls
}
