package example

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/schema"
)

// reference is an argument that came from an object which the example depends on. Its value holds
// for this run only, so a reproducer needs an expression in its place.
type reference struct{ pattern, value string }

func referenceAt(config *values.Tree, path values.Path) reference {
	return reference{config.Pattern(path), naming.Text(config.Get(path))}
}

// IsReference reports whether a scalar has the value that it got from another object.
func (s *Fixture) IsReference(config *values.Tree, path values.Path) bool {
	return config.Get(path) != nil && s.references[referenceAt(config, path)] != ""
}

// Extend returns a configuration with a suffix after a string that is a reference, which stays one.
func (s *Fixture) Extend(config *values.Tree, path values.Path, suffix string) *values.Tree {
	at := referenceAt(config, path)
	template, quoted := strings.CutSuffix(s.references[at], `"`)
	if !quoted || !strings.HasPrefix(template, `"`) {
		template = `"${` + s.references[at] + "}"
	}
	extended := config.Set(path, cty.StringVal(at.value+suffix))
	s.references[referenceAt(extended, path)] = template + suffix + `"`
	return extended
}

// origin is a value that the provider chose for a dependency.
type origin struct{ expression, value string }

// findReferences traces the arguments that were unknown at the first plan to their origins. It goes
// by value, which sees through locals, for_each and dynamic blocks.
func (s *Fixture) findReferences(planned *plan.Plan) {
	var origins []origin
	for _, change := range planned.Changes {
		if block := change.Addr.Resource.String(); change.Addr.Mode == addr.Managed && !slices.Contains(s.depends, block) {
			s.depends = append(s.depends, block)
		}
		for path, v := range cty.DeepValues(s.workspace.Value(change.Addr, change.After.Type())) {
			early, err := path.Apply(change.After)
			if text := ctyvalue.Text(v); text != "" && (err != nil || !early.IsKnown()) && !strings.Contains(schema.FormatPath(path), "[...]") {
				origins = append(origins, origin{change.Addr.String() + "." + schema.FormatPath(path), text})
			}
		}
	}
	slices.SortStableFunc(origins, func(a, b origin) int { return cmp.Compare(len(b.value), len(a.value)) })
	s.references = map[reference]string{}
	for path, place := range s.Config.All() {
		at := referenceAt(s.Config, path)
		if at.value == "" || place.Type == cty.Bool || !slices.ContainsFunc(s.unknown, func(outer string) bool { return rules.Within(at.pattern, outer) }) {
			continue
		}
		s.references[at] = cmp.Or(s.written(path), template(at.value, origins))
	}
}

// written returns the expression of a top-level argument, if it means the same in a plain block.
func (s *Fixture) written(path values.Path) string {
	arguments := s.target.Body.Attributes
	if len(path) > 1 || arguments[path[0]] == nil || arguments["count"] != nil || arguments["for_each"] != nil {
		return ""
	}
	return source.Slice(s.target.Text, arguments[path[0]].Expr.Range())
}

// shortestEmbedded keeps an identifier such as 1 from being found in every text.
const shortestEmbedded = 3

// template returns an expression that makes a text from origins, or nothing if it holds none.
func template(text string, origins []origin) string {
	var pairs []string
	for _, o := range origins {
		if o.value == text {
			return o.expression
		}
		if len(o.value) >= shortestEmbedded {
			pairs = append(pairs, strings.Trim(ctyvalue.Literal(cty.StringVal(o.value)), `"`), "${"+o.expression+"}")
		}
	}
	quoted := ctyvalue.Literal(cty.StringVal(text))
	if replaced := strings.NewReplacer(pairs...).Replace(quoted); replaced != quoted {
		return replaced
	}
	return ""
}

// Label is the name of the resource in what Block and Standalone return. It is none that the example has.
func (s *Fixture) Label() string {
	label := repro.Name
	for slices.ContainsFunc(s.needed, func(d source.Declaration) bool { return strings.HasSuffix(d.Address, "."+label) }) {
		label += "_"
	}
	return label
}

// Block returns the resource block for a variation, with the place late unknown until apply.
func (s *Fixture) Block(config *values.Tree, late values.Path) string {
	return s.block(config, late, repro.Block{})
}

func (s *Fixture) block(config *values.Tree, late values.Path, b repro.Block) string {
	b.Subject, b.Name, b.Schema, b.Value = s.Subject, s.Label(), config.Object, config.Value()
	if len(late) > 0 && config.Get(late) != nil {
		b.Value = withLate(config, late)
	}
	return repro.HCL(s.job.Source.Type, b)
}

// withLate marks a place. It makes tuples of the sets above it, which would take the mark for themselves.
func withLate(t *values.Tree, path values.Path) cty.Value {
	switch {
	case len(path) == 0:
		return t.Value().Mark(repro.Late)
	case t.IsMap():
		return t.Set(path, t.Get(path).Value().Mark(repro.Late)).Value()
	case t.Type.IsObjectType():
		attributes := t.Value().AsValueMap()
		attributes[path[0]] = withLate(t.Get(path[:1]), path[1:])
		return cty.ObjectVal(attributes)
	}
	var elements []cty.Value
	for key, element := range t.Parts() {
		if key == path[0] {
			elements = append(elements, withLate(element, path[1:]))
		} else {
			elements = append(elements, element.Value())
		}
	}
	return cty.TupleVal(elements)
}

// Standalone is Block together with the provider's blocks and all that the example depends on.
func (s *Fixture) Standalone(config *values.Tree, late values.Path) string {
	var pairs []string
	marked := config
	for path, place := range config.All() {
		if expression := s.references[referenceAt(config, path)]; expression != "" {
			placeholder := cty.NumberIntVal(7_391_046_285_000 + int64(len(pairs)))
			if place.Type != cty.Number {
				placeholder = cty.StringVal("reference " + ctyvalue.Literal(placeholder))
			}
			marked, pairs = marked.Set(path, placeholder), append(pairs, ctyvalue.Literal(placeholder), expression)
		}
	}
	block := s.block(marked, late, repro.Block{Alias: aliasOf(s.target), DependsOn: s.depends})
	return s.Surrounded(strings.NewReplacer(pairs...).Replace(block))
}

// Dependencies returns the addresses of the resources that the example depends on.
func (s *Fixture) Dependencies() []string { return s.depends }
