package example

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/schema"
)

// This file guesses which type of the provider an argument names an object of. No schema says so. A wrong
// guess costs one attempt, with objects of the check's own.

// referent is an attribute of a resource type, such as the name of a role.
type referent struct{ typeName, attribute string }

func isPointer(argument string) bool {
	return strings.HasSuffix(argument, "_id") || strings.HasSuffix(argument, "_ids")
}

// namesByNumber reports whether a number in an argument of a type seems to say which other object is meant.
func (c *Catalog) namesByNumber(typeName string, f *schema.Field) bool {
	if isPointer(f.Name) {
		return true
	}
	isHinted := phrases.PointingNumber.MatchString(f.Name) || phrases.PointingText.MatchString(f.Description)
	return !phrases.AmountName.MatchString(f.Name) && (isHinted || len(c.referents(typeName, f)) > 0)
}

// MayBeOthers reports whether a scalar is a number that may be the identifier of somebody else's object.
func (s *Fixture) MayBeOthers(place *values.Tree) bool {
	return isCounter(naming.Text(place)) && s.namesByNumber(s.Type, place.Field)
}

// isCounter reports whether a text is a whole number above zero, as the identifiers that an API counts up are.
var isCounter = regexp.MustCompile(`^[1-9]\d*$`).MatchString

var (
	nameSuffix = regexp.MustCompile(`(?:^|_)(id|name|slug|uuid|arn)s?$`)
	// A description such as "Repository name" or "The ID of the team".
	describedName = regexp.MustCompile(`(?i)(?:name|id) of (?:the |an? )?(\w+)|(\w+) (?:name|id)\b`)
	// People and groups go by many words.
	principalWords = []string{"owner", "member", "grantee", "principal"}
	principalTypes = []string{"user", "role", "org", "account", "group"}
)

// referents returns what an argument of a type may name, the likeliest first.
func (c *Catalog) referents(typeName string, f *schema.Field) (all []referent) {
	element := f.Type
	if element.IsListType() || element.IsSetType() {
		element = element.ElementType()
	}
	if f.Sensitive || f.WriteOnly || phrases.ChoiceName.MatchString(f.Name) || element != cty.String && element != cty.Number {
		return nil
	}
	usages := c.usagesOf(f.Name)
	for _, u := range usages {
		if u.by == typeName {
			all = append(all, u.referent)
		}
	}
	add := func(nouns ...string) {
		for _, other := range c.typesCalled(typeName, nouns...) {
			if other != typeName {
				all = append(all, c.referentOf(other, f))
			}
		}
	}
	// The last words count: repository_owner is an owner, and grant_role a role.
	words := strings.Split(strings.TrimSuffix(nameSuffix.ReplaceAllString(f.Name, ""), "s"), "_")
	for i := range words {
		add(strings.Join(words[i:], "_"))
	}
	if last := words[len(words)-1]; slices.Contains(principalWords, last) {
		add(principalTypes...)
	}
	// A child is often called after its parent, as x_entity_alias is.
	if parent := typeName[:max(strings.LastIndex(typeName, "_"), 0)]; isPointer(f.Name) && f.Required && c.job.Schema.Resource(parent) != nil {
		all = append(all, c.referentOf(parent, f))
	}
	// An argument such as backend means the same in types whose names start alike. One such as path is mostly the object's own.
	if !naming.IsName(typeName, f) {
		usages = slices.Clone(usages)
		slices.SortStableFunc(usages, func(a, b usage) int { return commonStart(b.by, typeName) - commonStart(a.by, typeName) })
		for _, u := range usages {
			if u.typeName != typeName {
				all = append(all, u.referent)
			}
		}
	}
	for _, match := range describedName.FindAllStringSubmatch(f.Description, 1) {
		if noun := strings.ToLower(cmp.Or(match[1], match[2])); !strings.HasSuffix(typeName, "_"+noun) {
			add(noun)
		}
	}
	return distinct(all)
}

func commonStart(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func distinct[T comparable](all []T) (kept []T) {
	for _, one := range all {
		if !slices.Contains(kept, one) {
			kept = append(kept, one)
		}
	}
	return kept
}

// typesCalled returns the resource types that are called by one of some nouns. A noun may be cut short, as
// repo and org are, or be the end of a longer name, as vpc is of compute_vpc. Of many such, the names that
// start most like that of the asking type count.
func (c *Catalog) typesCalled(asking string, nouns ...string) (found []string) {
	const shortest = 3
	for _, noun := range nouns {
		var exact, near, ending []string
		for _, name := range c.resourceNames {
			switch _, own, _ := strings.Cut(name, "_"); {
			case min(len(own), len(noun)) < shortest:
			case own == noun || own == noun+"s":
				exact = append(exact, name)
			case !strings.Contains(own+noun, "_") && (strings.HasPrefix(own, noun) || strings.HasPrefix(noun, own)):
				near = append(near, name)
			case strings.HasSuffix(own, "_"+noun):
				ending = append(ending, name)
			}
		}
		slices.SortStableFunc(ending, func(a, b string) int { return commonStart(b, asking) - commonStart(a, asking) })
		if len(ending) > mostGuesses {
			ending = slices.DeleteFunc(ending[:mostGuesses], func(name string) bool { return commonStart(name, asking) < len(implied(asking))+shortest })
		}
		if len(exact) == 0 {
			exact = slices.Concat(near, ending)
		}
		found = append(found, exact...)
	}
	return found
}

// referentOf returns the attribute of a type that an argument would take: its identifier or its name.
func (c *Catalog) referentOf(typeName string, argument *schema.Field) referent {
	o := c.job.Schema.Resource(typeName).Object
	noun := typeName[strings.LastIndex(typeName, "_")+1:]
	names := []string{"name", noun + "_name", noun + "name"}
	if suffix := nameSuffix.FindStringSubmatch(argument.Name); suffix != nil && suffix[1] != "name" {
		names = []string{argument.Name, suffix[1]}
	} else if argument.Type == cty.Number {
		names = nil
	} else if at := slices.IndexFunc(o.Fields, func(f *schema.Field) bool { return f.Required && naming.IsName(typeName, f) }); at >= 0 {
		names = append(names, o.Fields[at].Name)
	}
	for _, name := range names {
		if o.Field(name) != nil {
			return referent{typeName, name}
		}
	}
	return referent{typeName, "id"}
}

// usage is a reference that a block of one type has.
type usage struct {
	referent
	by string
}

// usagesOf returns the identifiers and names that the examples and the docs assign to an argument, in any type.
func (c *Catalog) usagesOf(argument string) []usage {
	if c.usages != nil {
		return c.usages[argument]
	}
	c.usages = map[string][]usage{}
	for d := range c.job.Examples.All(source.OtherExample, source.Docs) {
		for _, attribute := range source.Attributes(d.Body) {
			r, _ := c.referentIn(attribute.Expr)
			if r.typeName == "" || d.Type != "resource" || len(d.Labels) == 0 {
				continue
			}
			if f := c.job.Schema.Resource(r.typeName).Field(r.attribute); f.IsReadOnly() || f.Name == "id" || naming.IsName(r.typeName, f) {
				c.usages[attribute.Name] = append(c.usages[attribute.Name], usage{r, d.Labels[0]})
			}
		}
	}
	return c.usages[argument]
}

// referentIn returns what an expression such as x_role.a.name or [x_role.a.name] refers to, and that resource's address.
func (c *Catalog) referentIn(expression hclsyntax.Expression) (referent, string) {
	switch outer := expression.(type) {
	case *hclsyntax.TemplateWrapExpr:
		return c.referentIn(outer.Wrapped)
	case *hclsyntax.TupleConsExpr:
		if len(outer.Exprs) > 0 {
			return c.referentIn(outer.Exprs[0])
		}
	case *hclsyntax.ScopeTraversalExpr:
		last, isAttribute := outer.Traversal[len(outer.Traversal)-1].(hcl.TraverseAttr)
		if o := c.job.Schema.Resource(outer.Traversal.RootName()); o != nil && isAttribute && len(outer.Traversal) == 3 && o.Field(last.Name) != nil {
			return referent{outer.Traversal.RootName(), last.Name}, source.References(outer)[0]
		}
	}
	return referent{}, ""
}
