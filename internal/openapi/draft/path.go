package draft

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
)

// path is the operations at one address.
type path struct {
	segments   []string
	operations map[string]*document.Operation // by method
}

func segmentsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '/' })
}

func isParameter(segment string) bool { return strings.Contains(segment, "{") }

// shape is the same for addresses that differ only in their parameters' names, a final slash or a final .json.
func shape(segments []string) string {
	return strings.TrimSuffix(document.Shape(strings.Join(segments, "/")), ".json")
}

func (dr *drafter) indexPaths() {
	for _, o := range dr.document.Operations {
		segments := segmentsOf(o.Path)
		at := dr.byShape[shape(segments)]
		if at == nil {
			at = &path{segments: segments, operations: map[string]*document.Operation{}}
			dr.byShape[shape(segments)], dr.paths = at, append(dr.paths, at)
		}
		at.operations[o.Method] = cmp.Or(at.operations[o.Method], o)
	}
	// The order of the document's paths then makes no difference, and a short path gets the short name.
	slices.SortFunc(dr.paths, func(a, b *path) int {
		return cmp.Or(len(a.segments)-len(b.segments), cmp.Compare(shape(a.segments), shape(b.segments)))
	})
	for len(dr.paths) > 1 && !slices.ContainsFunc(dr.paths, func(p *path) bool {
		// It stops short of a collection, which is what names a type.
		return len(p.segments) < dr.prefix+2 || p.segments[dr.prefix] != dr.paths[0].segments[dr.prefix] || isParameter(p.segments[dr.prefix+1]) && !isParameter(p.segments[dr.prefix])
	}) {
		dr.prefix++
	}
}

func (dr *drafter) pathOf(o *document.Operation) *path { return dr.at(segmentsOf(o.Path)) }

// at returns the path of these segments, which has no operations if the document lacks it.
func (dr *drafter) at(segments []string) *path {
	return cmp.Or(dr.byShape[shape(segments)], &path{segments: segments})
}

// isItem reports whether the path ends in a parameter, as that of one object among others does.
func (p *path) isItem() bool {
	return len(p.segments) > 0 && isParameter(p.segments[len(p.segments)-1])
}

// first returns the operation of the first of the methods that the path has.
func (p *path) first(methods ...string) *document.Operation {
	for _, method := range methods {
		if o := p.operations[method]; o != nil {
			return o
		}
	}
	return nil
}

// collection returns the path that an item lies in. That of /entity/id/{id} is /entity.
func (dr *drafter) collection(item *path) *path {
	outer := item.segments[:len(item.segments)-1]
	if n := len(outer); n > 1 && "{"+outer[n-1]+"}" == item.segments[n] && dr.at(outer).operations["POST"] == nil && dr.at(outer[:n-1]).operations["POST"] != nil {
		return dr.at(outer[:n-1])
	}
	// Several parameters may name one item together, as in /records/{name}/{type}.
	for shorter := dr.at(outer); shorter.isItem() && len(shorter.operations) == 0; {
		if shorter = dr.at(shorter.segments[:len(shorter.segments)-1]); shorter.operations["POST"] != nil {
			return shorter
		}
	}
	return dr.at(outer)
}

// filler is a segment that says nothing of what is at a path.
var filler = regexp.MustCompile(`^(api|rest|v_?\d+([a-z]*_?\d*)*|\d+(_\d+)*)$`)

var versionSegment = regexp.MustCompile(`^v\d+$`)

// version returns the segment such as v2, if the path has one.
func (p *path) version() string {
	if i := slices.IndexFunc(p.segments, versionSegment.MatchString); i >= 0 {
		return p.segments[i]
	}
	return ""
}

// words returns the names of the path's fixed segments.
func (dr *drafter) words(p *path) (words []string) {
	for _, segment := range p.segments[min(dr.prefix, len(p.segments)):] {
		word := model.Snake(strings.TrimSuffix(segment, ".json"))
		if !isParameter(segment) && word != "" && !filler.MatchString(word) {
			words = append(words, word)
		}
	}
	// In /entity/id/{id}, the segment only says how the entity is looked up.
	if n := len(words); n > 1 && p.isItem() && words[n-1] == model.Snake(p.segments[len(p.segments)-1]) && slices.Contains(vague, words[n-1]) {
		return words[:n-1]
	}
	return words
}

// noun returns what one object at the path is called.
func (dr *drafter) noun(p *path) string {
	words := dr.words(p)
	if len(words) == 0 {
		return "object"
	}
	return gosource.Singular(words[len(words)-1])
}

// typeName names a type after its path: /repos/{owner}/{repo}/hooks/{id} gives repo_hook. last is the final word.
func (dr *drafter) typeName(p *path, last string) string {
	words := dr.words(p)
	var parts []string
	for i, word := range words[:max(0, len(words)-1)] {
		// A segment names one parent if a parameter follows it. Otherwise it is a heading, and stays as it is.
		at := slices.IndexFunc(p.segments, func(segment string) bool { return model.Snake(segment) == word && !isParameter(segment) })
		if at >= 0 && isParameter(p.segments[at+1]) {
			word = gosource.Singular(word)
		}
		if next := words[i+1]; !strings.HasPrefix(next+"_", word+"_") {
			parts = append(parts, word)
		}
	}
	name := dr.Mapping.Provider.Name + "_" + strings.Join(append(parts, last), "_")
	candidates := []string{name}
	if first := dr.named[name]; first == nil {
		dr.named[name] = p
	} else if p.version() != "" && p.version() != first.version() {
		candidates = append(candidates, name+"_"+p.version())
	}
	if p.isItem() {
		candidates = append(candidates, name+"_by_"+strings.TrimPrefix(model.AttributeName(p.segments[len(p.segments)-1]), "_"))
	}
	return dr.names.Claim(candidates...)
}
