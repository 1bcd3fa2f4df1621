package probe

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gertd/go-pluralize"

	"github.com/plumb-tf/plumb/internal/learn/sample"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

var (
	plurals = pluralize.NewClient()
	// roles are what APIs call a user, or an organisation, in the place of its type's name.
	roles = map[string][]string{
		"username": {"user"}, "assignee": {"user"}, "collaborator": {"user"}, "member": {"user"}, "reviewer": {"user"}, "author": {"user"},
		"owner": {"org", "organization", "user"}, "org": {"organization"}, "organization": {"org"}, "repo": {"repository"}, "repository": {"repo"},
	}
	referenceSuffix = regexp.MustCompile(`_(?:ids?|names?|refs?|uuids?)$`)
	// touchesPeople is a switch that may have the server write to somebody.
	touchesPeople = regexp.MustCompile(`notif|e?mail|invit|send`)
)

// candidates returns the values to try for an argument: references to the objects that it may name, and guesses.
func (p *Prober) candidates(r *resource, a *argument, complaint string) []any {
	if scope := p.scopeOf(r, a); scope != nil {
		return []any{scope}
	}
	var refs []any
	for _, ref := range p.targets(r, a) {
		second := ref
		second.Number++
		if a.Type.Kind == model.List {
			refs = append(refs, []any{ref}, []any{second})
		} else {
			refs = append(refs, ref, second)
		}
	}
	guesses := sample.For(sample.Request{Attribute: a.Attribute, Noun: r.noun(), Complaint: complaint})
	if a.Name == "type" || a.Name == "kind" {
		guesses = append(guesses, slices.DeleteFunc(p.sections(), func(word any) bool { return !sample.Allows(a.Type, word) })...)
	}
	switch {
	case a.Parent != "" && (a.InRoute || a.IsParentAuthored):
		return refs
	case a.Sample == nil && len(refs) > 0 && a.Type.Innermost().Kind == model.Integer:
		return refs // a guessed number may be the id of an object of others
	case a.Sample == nil && len(refs) > 0 && p.isCalledAfterType(r, a):
		return refs // a server may make an object for a name that it does not know, and that would stay
	case a.Sample == nil && (sample.IsReference(a.Name) || a.InRoute && !r.isLastParam(a)):
		return slices.Concat(refs, guesses)
	}
	// A plain word is the simpler example, if the server takes one.
	first := min(len(guesses), 1)
	return slices.Concat(guesses[:first], refs, guesses[first:])
}

// isCalledAfterType reports whether an argument is called like queue_name, where the provider has the type queue.
func (p *Prober) isCalledAfterType(r *resource, a *argument) bool {
	provider, _, _ := strings.Cut(r.Type, "_")
	noun, isName := strings.CutSuffix(a.Name, "_name")
	return isName && !isOwnName(r, a) && p.resources[provider+"_"+noun] != nil
}

func (r *resource) isLastParam(a *argument) bool {
	params := wire.Route(r.api.Create.Route).Params()
	return len(params) > 0 && params[len(params)-1] == a.name
}

// isOwnName reports whether an argument seems to name the object itself.
func isOwnName(r *resource, a *argument) bool {
	return slices.Contains([]string{"name", "title", r.noun(), r.noun() + "_name", r.noun() + "name"}, a.name) && a.Parent == ""
}

// targets returns the attributes of other types that an argument may name, by the mapping or else by its own name.
func (p *Prober) targets(r *resource, a *argument) []Ref {
	if typeName, attribute, found := strings.Cut(a.Parent, "."); found && p.resources[typeName] != nil {
		return []Ref{{Parent{Type: typeName}, attribute}}
	}
	kind := a.Type.Innermost().Kind
	if kind != model.String && kind != model.Integer || len(a.Type.Innermost().Enum) > 0 || a.Sensitive || a.Type.Kind == model.Map {
		return nil
	}
	stem := referenceSuffix.ReplaceAllString(a.Name, "")
	if isOwnName(r, a) {
		// A membership is named by the object that it adds, as x_repo_team is by an x_team.
		provider, _, _ := strings.Cut(r.Type, "_")
		member := p.resources[provider+"_"+r.noun()]
		for _, noun := range roles[r.noun()] {
			if member == nil || member == r {
				member = p.resources[provider+"_"+noun]
			}
		}
		if !a.InRoute || member == nil || member == r || referenceTo(member, false) == "" {
			return nil
		}
		return []Ref{{Parent{Type: member.Type}, referenceTo(member, false)}}
	}
	word := plurals.Singular(stem[strings.LastIndex(stem, "_")+1:])
	nouns := append([]string{word}, roles[word]...)
	if slices.Contains(nouns, "user") && !a.InRoute {
		nouns = append(nouns, "collaborator", "member") // many places take only a user who has access
	}
	var others []*resource
	for _, name := range slices.Sorted(maps.Keys(p.resources)) {
		other := p.resources[name]
		named := slices.Contains(nouns, other.noun()) || sample.IsReference(a.Name) && strings.Contains(name, "_"+word+"_")
		if named && (other != r || r.least != nil && !a.InRoute) && other.failure == nil && !other.busy && isWithin(r, other) {
			others = append(others, other)
		}
	}
	// An object's neighbours are likelier than strangers.
	slices.SortStableFunc(others, func(x, y *resource) int { return cmp.Compare(closeness(r, y, stem), closeness(r, x, stem)) })
	var refs []Ref
	for _, other := range others[:min(len(others), 2)] {
		attribute := referenceTo(other, sample.IsReference(a.Name) || kind == model.Integer)
		if attribute != "" && (kind == model.String || other.Attributes.Named(attribute).Type.Kind == kind || a.InRoute) {
			refs = append(refs, Ref{Parent{Type: other.Type}, attribute})
		}
	}
	return refs
}

// askedFor returns references to an object that a complaint names with the argument, as "invalid mount path" does for a path.
func (p *Prober) askedFor(r *resource, a *argument, complaint string) []any {
	for _, name := range slices.Sorted(maps.Keys(p.resources)) {
		other := p.resources[name]
		isNamed := strings.Contains(strings.ToLower(complaint), " "+other.noun()+" "+a.Name+" ") && slices.Contains(other.Identifier, a.Name)
		if isNamed && other != r && other.failure == nil && len(ancestors(other)) == 0 && a.Type.Kind == model.String {
			return []any{Ref{Parent{Type: name}, a.Name}, Ref{Parent{Type: name, Number: 1}, a.Name}}
		}
	}
	return nil
}

// isWithin reports whether an object of r could use one of other: that has no parent, or only such as r's path passes through.
func isWithin(r, other *resource) bool {
	mine := ancestors(r)
	return len(mine) > 0 || len(ancestors(other)) == 0
}

func ancestors(r *resource) (types []string) {
	for _, a := range r.arguments {
		if a.InRoute && a.Parent != "" {
			types = append(types, a.Parent)
		}
	}
	return types
}

// closeness ranks the types that an argument may name: first those that end in several of its words, as x_task_run
// does for parent_task_run_id. Then come those whose paths begin like r's, those called by its last word, and those with short paths.
func closeness(r, other *resource, stem string) (score int) {
	words := strings.Split(stem, "_")
	word := plurals.Singular(words[len(words)-1])
	if len(words) > 1 && strings.HasSuffix(other.Type, "_"+words[len(words)-2]+"_"+word) {
		score += 100
	}
	mine, theirs := r.segments(), other.segments()
	for i := 0; i < min(len(mine), len(theirs)) && mine[i] == theirs[i]; i++ {
		score += 10
	}
	if other.noun() == word {
		score += 5
	}
	return score - len(theirs)
}

// referenceTo returns the attribute by which others name an object: its id, or its name.
func referenceTo(r *resource, byID bool) string {
	names := []string{"name", "username", "login", "slug"}
	if byID {
		names = []string{"id", r.noun() + "_id"}
	}
	if len(r.Identifier) > 0 {
		names = append(names, r.Identifier[len(r.Identifier)-1])
	}
	for _, name := range names {
		if r.Attributes.Named(name) != nil {
			return name
		}
	}
	return ""
}

// vocabulary returns the words of the mapping's paths, and its attributes' names. A list of events or of scopes often takes those.
func (p *Prober) vocabulary() []any {
	words := []string{"create", "update", "delete", "read", "write"}
	var names []string
	for _, r := range p.resources {
		for _, segment := range r.segments() {
			words = append(words, segment, plurals.Singular(segment))
		}
		for _, a := range r.Attributes {
			names = append(names, a.Name)
		}
	}
	return sample.Distinct(append(firstWords(words, 200), firstWords(names, 600)...))
}

// sections returns the words with which the mapping's paths begin. They often name the kinds of thing that a server has.
func (p *Prober) sections() []any {
	var words []string
	for _, r := range p.resources {
		words = append(words, r.segments()[:min(len(r.segments()), 1)]...)
	}
	return firstWords(words, 10)
}

func firstWords(texts []string, limit int) (words []any) {
	for _, text := range union(texts, nil) {
		words = append(words, text)
	}
	return words[:min(len(words), limit)]
}

// segments returns the fixed parts of the create's path.
func (r *resource) segments() []string {
	all := strings.Split(wire.Route(r.api.Create.Route).Path(), "/")
	return slices.DeleteFunc(all, func(segment string) bool { return segment == "" || strings.Contains(segment, "{") })
}

// refsIn returns the references in a value.
func refsIn(v any) (refs []Ref) {
	Rewrite(v, func(leaf any) any {
		if ref, isRef := leaf.(Ref); isRef {
			refs = append(refs, ref)
		}
		return leaf
	})
	return refs
}
