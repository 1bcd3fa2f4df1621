package example

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// This file makes the objects that an example takes to exist, as with role = "admin". It adds a block from the
// example of that object's type, and refers to it.

// literalName is an argument, or an element of one, whose value is written out and may name an object.
type literalName struct {
	argument
	expression hclsyntax.Expression
	value      string
	referents  []referent
}

func (e *Example) literalNames(d source.Declaration) (all []literalName) {
	for _, a := range e.arguments(d) {
		expressions := []hclsyntax.Expression{a.Expr}
		if list, ok := a.Expr.(*hclsyntax.TupleConsExpr); ok {
			expressions = list.Exprs
		}
		for _, expression := range expressions {
			if value := source.Evaluate(expression, e.needed); value != "" && !e.isGiven(d, a) {
				all = append(all, literalName{a, expression, value, e.referents(d.Labels[0], a.field)})
			}
		}
	}
	return all
}

// isGiven reports whether the user has chosen the value of an argument.
func (e *Example) isGiven(d source.Declaration, a argument) bool {
	given := e.settings.types[subjectOf(d)]
	return e.isUsers(d) || covers(given.pin, a.path) || slices.ContainsFunc(given.values, func(value [2]string) bool { return value[0] == a.path })
}

// mostGuesses bounds the types that are tried for one argument.
const mostGuesses = 2

// Variants returns variants of the example, the likeliest first, if the API has refused its target for lack of another object.
func (s *Fixture) Variants(ctx context.Context, refusal string) []*Example {
	return s.variants(ctx, s.target, refusal)
}

// DependencyVariants is Variants for the refusals that made SetUp fail.
func (s *Fixture) DependencyVariants(ctx context.Context) (all []*Example) {
	for _, r := range s.refused {
		all = append(all, s.variants(ctx, r.block, r.text)...)
	}
	return all
}

func (s *Fixture) variants(ctx context.Context, d source.Declaration, refusal string) (all []*Example) {
	if named := s.withName(d); named != nil && refusal != "" {
		all = append(all, named)
	}
	// Many errors do not say what is wrong. The names in the docs are seldom those of objects that exist.
	saysMissing := phrases.MissingObject.MatchString(refusal)
	if refusal == "" || !saysMissing && (s.IsMain() || d.Type == "data") {
		return all
	}
	if d.Type == "data" {
		return s.withResourceFor(ctx, d)
	}
	refusal = strings.ToLower(naming.FillText(s.ledger.Markers.Hide(refusal), ""))
	// An error may quote several values, and call only one by its kind, as in: role "admin" does not exist.
	var called, quoted, others []literalName
	for _, name := range s.literalNames(d) {
		value := regexp.QuoteMeta(strings.ToLower(name.value))
		var kinds []referent
		for _, match := range regexp.MustCompile(strings.ReplaceAll(phrases.MissingOfKind, "VALUE", value)).FindAllStringSubmatch(refusal, -1) {
			for _, typeName := range s.typesCalled(d.Labels[0], strings.Join(match[1:], "")) {
				if typeName != d.Labels[0] || !naming.IsName(typeName, name.field) {
					kinds = append(kinds, s.referentOf(typeName, name.field))
				}
			}
		}
		name.referents = distinct(append(kinds, name.referents...))
		switch {
		case len(kinds) > 0:
			called = append(called, name)
		case len(name.referents) == 0 || !saysMissing && !name.field.Required:
		case regexp.MustCompile(`(?:^|\W)` + value + `(?:$|\W)`).MatchString(refusal):
			quoted = append(quoted, name)
		default:
			others = append(others, name)
		}
	}
	suspects := slices.Concat(called, quoted)
	switch {
	case slices.Contains(s.added, d.Address):
		suspects = called // to guess about a guess leads ever further from the example
	case len(suspects) == 0:
		suspects = slices.SortedStableFunc(slices.Values(others), ownNameLast) // a bare 404 does not say what is missing
	}
	for _, name := range suspects {
		for _, r := range name.referents[:min(len(name.referents), mostGuesses)] {
			if variant := s.linked(ctx, d, name, r); variant != nil {
				all = append(all, variant)
			}
		}
	}
	return all
}

func ownNameLast(a, b literalName) int {
	order := map[string]int{"name": 1}
	return order[a.path] - order[b.path]
}

// withName returns the example with a name for an object that has only a kind, or nil. An API may then name it
// after its kind, as an existing object is. Settings have no kind, and a name would hide them from the ledger.
func (e *Example) withName(d source.Declaration) *Example {
	isName := func(a argument) bool { return naming.IsName(d.Labels[0], a.field) }
	isKind := func(a argument) bool { return a.field.Required && (a.path == "type" || a.path == "kind") }
	if d.Type != "resource" || e.isUsers(d) || slices.ContainsFunc(e.arguments(d), isName) || !slices.ContainsFunc(e.arguments(d), isKind) {
		return nil
	}
	for _, name := range []string{"name", "path", "slug", "key"} {
		if f := e.field(d, name); f != nil && f.Optional && f.Type == cty.String && !f.Sensitive && !covers(e.settings.types[subjectOf(d)].exclude, name) {
			return e.with(replaced(e.declarations(), d.WithArgument(name, quote(wordFor(d.Address)))))
		}
	}
	return nil
}

// withResourceFor puts a resource in the place of a data source of the same name that finds nothing.
func (e *Example) withResourceFor(ctx context.Context, data source.Declaration) []*Example {
	if e.job.Schema.Resource(data.Labels[0]) == nil || len(e.smallExamples(ctx, data.Labels[0])) == 0 {
		return nil
	}
	added := e.copyOf(e.smallExamples(ctx, data.Labels[0])[0], nil)
	all := readdressed(e.declarations(), map[string]string{data.Address: added[len(added)-1].Address})
	return []*Example{e.with(slices.Concat(added, all))}
}

// withOwnParents makes an object for each identifier that is written out, unless the example is meant to be
// checked as it is. In the docs, team_id = 1 illustrates; on a real server it is somebody's team.
func (e *Example) withOwnParents(ctx context.Context) *Example {
	for _, d := range e.declarations() {
		for _, name := range e.literalNames(d) {
			isNumber := isCounter(name.value) && e.namesByNumber(d.Labels[0], name.field)
			madeUp := name.value == unlikelyID || name.value == wordFor(name.value[min(2, len(name.value)):]) && e.Adapted
			if !isNumber && !isPointer(name.Name) || !madeUp && (e.IsOwn() || e.IsMain() && !isNumber) {
				continue
			}
			for _, r := range name.referents {
				if linked := e.linked(ctx, d, name, r); linked != nil {
					return linked.withOwnParents(ctx)
				}
			}
			// The object cannot be made, and a small number would still be somebody's.
			if isNumber && name.value != unlikelyID {
				edit := source.Remove(name.Attribute)
				if name.field.Required {
					edit = source.Edit{At: name.expression.Range(), Text: unlikelyID}
				}
				return e.with(replaced(e.declarations(), d.With(edit))).withOwnParents(ctx)
			}
		}
	}
	return e
}

// linked returns the example in which an argument of a block refers to an object of the check's own, or nil.
func (e *Example) linked(ctx context.Context, d source.Declaration, name literalName, r referent) *Example {
	const mostBlocks = 30
	var added []source.Declaration
	parent, attribute := e.ownerOfParent(d, name, r)
	if parent == "" {
		smallExamples := e.smallExamples(ctx, r.typeName)
		if len(smallExamples) == 0 || len(e.needed) > mostBlocks {
			return nil
		}
		added = e.copyOf(smallExamples[0], nil)
		made := &added[len(added)-1]
		*made = e.inSameParent(*made, d, name)
		parent, attribute = made.Address, r.attribute
	}
	// Other blocks mean the same object if they give the same argument the same value. What the new object needs cannot refer to it.
	upstream := source.Reachable(slices.Concat(added, e.needed), []string{parent})
	all := e.declarations()
	for i, other := range all {
		var edits []source.Edit
		for _, same := range e.literalNames(other) {
			if same.value == name.value && same.path == name.path && (other == d || name.Name != "name" && !slices.Contains(upstream, other)) {
				edits = append(edits, source.Edit{At: same.expression.Range(), Text: parent + "." + attribute})
			}
		}
		all[i] = other.With(edits...)
	}
	variant := e.with(slices.Concat(added, all))
	for _, d := range added {
		variant.added = append(slices.Clip(variant.added), d.Address)
	}
	return variant
}

// ownerOfParent finds the value for an argument such as repository_owner, if the block refers to an object
// that has an argument for such an owner. Otherwise the address is empty.
func (e *Example) ownerOfParent(d source.Declaration, name literalName, r referent) (address, attribute string) {
	for _, sibling := range e.arguments(d) {
		_, address = e.referentIn(sibling.Expr)
		parent, found := source.Find(e.needed, address)
		if !found {
			continue
		}
		for _, a := range e.arguments(parent) {
			owner, _ := e.referentIn(a.Expr)
			if a.path == a.Name && isSamePart(name.Name, a.Name) && (owner == r || slices.Contains(name.referents, owner)) {
				return address, a.Name
			}
		}
	}
	return "", ""
}

// isSamePart reports whether an argument of a child may be the one of its parent: database and database, or an
// owner by any word. The role of a grant is not the owner of its database.
func isSamePart(child, parent string) bool {
	return child == parent || strings.HasSuffix(child, "owner") || strings.HasPrefix(child, "org") || child == "username" || child == "user"
}

// inSameParent puts a new object where the block that needs it is: a schema in that block's database, a repository under its owner.
func (e *Example) inSameParent(made, d source.Declaration, linking literalName) source.Declaration {
	typeName := made.Labels[0]
	for _, sibling := range e.arguments(d) {
		if sibling.path != sibling.Name || sibling.Name == linking.Name || slices.ContainsFunc(source.References(sibling.Expr), func(address string) bool {
			return strings.HasPrefix(address, "each.") || strings.HasPrefix(address, "count.")
		}) {
			continue
		}
		parent, _ := e.referentIn(sibling.Expr)
		for _, f := range e.job.Schema.Resource(typeName).Fields {
			theirs := e.referents(typeName, f)
			sameName := f.Name == sibling.Name && len(theirs) > 0 && f.Name != "name"
			sameKind := made.Body.Attributes[f.Name] != nil && isSamePart(sibling.Name, f.Name) && slices.Contains(theirs, parent)
			if !f.IsReadOnly() && f.Type == sibling.field.Type && (sameName || sameKind) {
				made = made.WithArgument(f.Name, source.Slice(d.Text, sibling.Expr.Range()))
			}
		}
	}
	return made
}

// with returns the example with other declarations, of which the last is the target. It keeps only those that are needed.
func (e *Example) with(declarations []source.Declaration) *Example {
	other := *e
	other.Adapted, other.target = true, declarations[len(declarations)-1]
	wanted := source.References(other.target.Block)
	for _, d := range e.providers {
		wanted = append(wanted, d.Address)
	}
	used := source.Reachable(declarations[:len(declarations)-1], wanted)
	other.needed = slices.DeleteFunc(slices.Clone(declarations), func(d source.Declaration) bool { return !slices.Contains(used, d) })
	return &other
}

func replaced(all []source.Declaration, changed source.Declaration) []source.Declaration {
	all[slices.IndexFunc(all, func(d source.Declaration) bool { return d.Address == changed.Address })] = changed
	return all
}

// copyOf returns the declarations of another example, with its target last. Their labels and the names of
// their objects are none that this example or its scope has.
func (e *Example) copyOf(small *Example, scope []source.Declaration) (added []source.Declaration) {
	own := e.declarations()
	moved := map[string]string{}
	for _, d := range small.declarations() {
		if source.Declares(e.providers, d.Address) {
			continue
		}
		free := d
		for n := 2; source.Declares(slices.Concat(own, scope, added), free.Address); n++ {
			free = relabel(d, fmt.Sprint("_", n))
		}
		moved[d.Address] = free.Address
		added = append(added, e.withOtherNames(free, own))
	}
	return readdressed(added, moved)
}

// withOtherNames changes the names of an object that another block of its type gives too.
func (e *Example) withOtherNames(d source.Declaration, others []source.Declaration) source.Declaration {
	for _, a := range e.arguments(d) {
		written := source.Constant(a.Expr)
		if a.path != a.Name || d.Type != "resource" || a.field.Type != cty.String || written == "" || !naming.IsName(d.Labels[0], a.field) {
			continue
		}
		forms := naming.Marked(values.From(a.shape(), cty.StringVal(written)))
		for n, name := 2, written; len(forms) > 0; n++ {
			if !slices.ContainsFunc(others, func(other source.Declaration) bool {
				return subjectOf(other) == subjectOf(d) && other.Constant(a.Name) == name
			}) {
				d = d.WithArgument(a.Name, quote(name))
				break
			}
			name = naming.FillText(ctyvalue.Text(forms[0]), fmt.Sprint(n))
		}
	}
	return d
}

// readdressed returns declarations in which each reference to an old address is one to the new.
func readdressed(all []source.Declaration, moved map[string]string) []source.Declaration {
	for i, d := range all {
		var edits []source.Edit
		for _, m := range source.Mentions(d.Block) {
			if address, found := moved[m.Address]; found {
				edits = append(edits, source.Edit{At: m.Head, Text: address})
			}
		}
		all[i] = d.With(edits...)
	}
	return all
}
