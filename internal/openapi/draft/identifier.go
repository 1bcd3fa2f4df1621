package draft

import (
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
)

// fields are the attributes that an object's bodies and answers will give, by name.
type fields struct {
	written, read map[string]field
	order         []string
}

type field struct {
	*document.Schema
	name     string // in the API
	required bool
}

func (f *fields) add(into map[string]field, object *document.Schema) {
	properties := object.Properties
	if isJSONAPI(object) {
		properties = slices.Concat(properties, object.At("attributes").Properties)
	}
	for _, p := range properties {
		if name := model.AttributeName(p.Name); into[name].Schema == nil {
			into[name], f.order = field{p.Schema.Resolve(), p.Name, p.Required}, append(f.order, name)
		}
	}
}

// scalar returns the field of this name, if it can fill a placeholder.
func (f *fields) scalar(name string) *document.Schema {
	for _, s := range []*document.Schema{f.written[name].Schema, f.read[name].Schema} {
		if s != nil {
			if s.Kind.IsScalar() && s.Kind != document.Boolean {
				return s
			}
			break
		}
	}
	return nil
}

// vague are the parameters that do not say what they identify.
var vague = []string{"id", "name", "index", "number", "key", "slug", "uid", "uuid", "type", "path", "id_or_name"}

// parentNames names the attributes for the first n parameters of a path, which identify something else than the object.
func parentNames(path string, n int, own *fields, taken gosource.Namespace) (names []string) {
	before := "parent"
	for _, segment := range segmentsOf(path) {
		for _, parameter := range document.Placeholders(segment) {
			if len(names) == n {
				return names
			}
			name := model.AttributeName(parameter)
			qualified := before + "_" + strings.TrimPrefix(name, "_")
			if slices.Contains(vague, name) || own.written[name].Schema != nil && own.scalar(name) == nil {
				name = qualified
			}
			names = append(names, taken.Claim(name, qualified))
		}
		if word := model.Snake(segment); !isParameter(segment) && word != "" && word != "id" && word != "uid" {
			before = model.AttributeName(gosource.Singular(word))
		}
	}
	return names
}

// givenName names the attribute for the last parameter of a path at which the object is created.
// isMatched says that the object is found in a list, and so needs a name that its items have.
func givenName(parameter, noun string, own *fields, isMatched bool) string {
	name := model.AttributeName(parameter)
	stem := strings.ReplaceAll(name, "_", "")
	isName := stem == strings.ReplaceAll(noun, "_", "")+"name" || name == noun && isMatched
	switch {
	case own.scalar(name) != nil:
		return name
	case isMatched && strings.HasSuffix(name, "_id") && own.scalar("id") != nil && own.written["id"].Schema == nil:
		return "id"
	case isName && (own.scalar("name") != nil || own.written[name].Schema != nil):
		return "name"
	case own.written[name].Schema != nil:
		return name + "_name"
	}
	return name
}

// chosenName finds the field that fills the last parameter of an item's path. It is empty if there is none.
func chosenName(parameter document.Parameter, noun string, own *fields, taken gosource.Namespace) string {
	name := model.AttributeName(parameter.Name)
	words := strings.Split(name, "_")
	last := words[len(words)-1]
	byID := []string{"id", noun + "_id", "uuid", "uid", "gid", "sid"}
	byName := []string{"slug", "name", noun + "_name", "username", "login", "key", "title"}
	// A name that the create must be given, and that comes back, is the likeliest.
	slices.SortStableFunc(byName, func(a, b string) int { return own.certainty(b) - own.certainty(a) })
	for _, other := range own.order {
		if strings.HasSuffix(other, "_id") && strings.HasSuffix(name, other) {
			byID = append(byID, other) // sink_id for {logsink_id}
		}
		if s := own.scalar(other); strings.HasSuffix(other, "_name") && own.read[other].Schema != nil && s != nil && !isDeprecated(s) {
			byName = append(byName, other)
		}
	}
	candidates := []string{name}
	for i := range slices.Backward(words[1:]) {
		candidates = append(candidates, strings.Join(words[i+1:], "_"))
	}
	if slices.Contains(words, "or") || last == "identifier" {
		candidates, last = nil, "id" // of several that will do, the id never changes
	}
	switch kind := parameter.Schema.Resolve().Kind; {
	case last == "index" || last == "number" || last == "iid":
		candidates = slices.Concat(candidates, []string{"number", "index"}, byID)
	case kind == document.Integer || kind == document.Number || strings.HasSuffix(last, "id"):
		candidates = slices.Concat(candidates, byID)
	case hasTextID(own) && !strings.HasSuffix(last, "name") && last != "slug" && !own.written[name+"_name"].required:
		candidates = slices.Concat(candidates, byID, byName)
	default:
		candidates = slices.Concat(candidates, byName, byID)
	}
	for _, candidate := range candidates {
		if own.scalar(candidate) != nil && !taken[candidate] {
			return candidate
		}
	}
	if candidate := onlyRequired(own); candidate != "" && !taken[candidate] && (name == noun || strings.HasPrefix(name, noun+"_")) && own.read["id"].Schema == nil {
		return candidate
	}
	if len(own.read) == 0 && !taken[name] {
		return name // the answer is not described, and may well have it
	}
	return ""
}

// onlyRequired returns the one text that a create must be given and that comes back, if there is just one.
func onlyRequired(own *fields) (found string) {
	for name, f := range own.written {
		if !f.required && len(own.written) > 1 || f.Kind != document.String || own.read[name].Schema == nil {
			continue
		}
		if found != "" {
			return ""
		}
		found = name
	}
	return found
}

func hasTextID(own *fields) bool {
	id := own.scalar("id")
	return id != nil && id.Kind == document.String
}

func (f *fields) certainty(name string) int {
	return count(f.read[name].Schema != nil, f.written[name].Schema != nil, f.written[name].required)
}

func isDeprecated(s *document.Schema) bool {
	return s.Deprecated || strings.HasPrefix(strings.ToLower(s.Description), "deprecated")
}
