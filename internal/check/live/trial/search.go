package trial

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

const mostLookups = 24

// search looks for the object that a failed create left, and returns it if the ledger takes it for the
// check's. An object that only resembles what was sent may be anybody's, and is listed. collision is the
// error of a retry, if there was one.
func (r *Runner) search(ctx context.Context, f *failure, collision string) (client.Object, bool) {
	latest, derived := r.id(r.latest.Value), r.derivedID(f.config)
	candidates := slices.Compact([]string{derived, strings.ToLower(derived)}) // an API may fold the case of a name
	if collision != "" || latest == "" {
		candidates = append(candidates, r.nameIn(f.config))
	}
	if derived == "" {
		candidates = append(candidates, successors(latest)...)
	}
	if collision != "" || derived == "" && !phrases.NameTaken.MatchString(f.errors) {
		for _, text := range slices.Concat(word.FindAllString(f.errors+" "+collision, -1), r.searchDataSources(ctx, f.config)) {
			if looksLike(text, latest) && !slices.Contains(r.listed, text) && !slices.Contains(candidates, text) && !r.ids[text] {
				candidates = append(candidates, text)
			}
		}
	}
	for _, id := range candidates[:min(len(candidates), mostLookups)] {
		object, found := r.lookUp(ctx, id, f.config)
		switch {
		case !found || r.Owns(r.id(object.Value)):
		case r.claim(object, f.config):
			return object, true
		case !r.showsName(object.Value):
			r.unsure = true
			r.leave(finding.Leftover{Type: r.Type, ID: r.id(object.Value), Reason: "it resembles what a failed create sent, but may be somebody else's, so it was not destroyed"})
		}
	}
	return client.Object{}, false
}

// claim has the ledger enter an object that was read. A reference proves nothing, as it was in the request.
func (r *Runner) claim(object client.Object, config *values.Tree) bool {
	names := slices.DeleteFunc(slices.Concat(r.names, r.marked), func(path values.Path) bool { return r.IsReference(config, path) })
	return r.ledger.Claim(r.Type, object.Value, names)
}

// showsName reports whether an object has a value where those of the check have their marker.
func (r *Runner) showsName(object cty.Value) bool {
	found := values.From(r.root, object)
	return slices.ContainsFunc(r.ownNames(), func(path values.Path) bool { return naming.Text(found.Get(path)) != "" })
}

// lookUp imports or reads an object by its identifier, and reports whether it resembles a configuration.
func (r *Runner) lookUp(ctx context.Context, id string, config *values.Tree) (client.Object, bool) {
	if id != "" {
		// An import may copy the identifier to the attribute that holds it.
		if found, _ := r.importer().Fetch(ctx, id); r.resembles(found.Value, config, values.Empty(r.root).With(values.Path{r.key}, config.Get(values.Path{r.key}))) {
			return found, true
		}
	}
	return r.readByID(ctx, id, config)
}

// readByID is lookUp without an import, which may make up values from the identifier.
func (r *Runner) readByID(ctx context.Context, id string, config *values.Tree) (client.Object, bool) {
	bare := ledger.WithID(values.Empty(r.root), id)
	if bare == nil {
		return client.Object{}, false
	}
	// Read may need the arguments that refer to other objects, to find this one.
	placed := bare
	for name, part := range config.Parts() {
		if path := (values.Path{name}); name != r.key && !part.Field.Contains(schema.WriteOnlyField) && r.IsReference(config, path) {
			placed = placed.With(path, part)
		}
	}
	for _, stub := range slices.Compact([]*values.Tree{bare, placed}) {
		if found := r.read(ctx, client.Object{Value: stub.Value()}).Result; r.resembles(found.Value, config, stub) {
			return found, true
		}
	}
	return client.Object{}, false
}

// resembles reports whether an object has no other name than a configuration, and one of its values
// that it cannot have got from the stub that was read.
func (r *Runner) resembles(object cty.Value, config, stub *values.Tree) bool {
	if object.IsNull() {
		return false
	}
	shared := false
	for key, part := range config.Parts() {
		sent, stored := part.Value(), object.GetAttr(key)
		if compare.IsZero(sent) || compare.IsZero(stored) || stub.Get(values.Path{key}) != nil {
			continue
		}
		alike := compare.Semantic.Same(sent, stored)
		if !alike && key == "name" {
			return false
		}
		shared = shared || alike && part.Type != cty.Bool
	}
	return shared
}

// Identifies reports whether a place names the object, so that it makes no sense for it to be empty.
func (r *Runner) Identifies(config *values.Tree, path values.Path) bool {
	part := config.Get(path)
	return len(path) == 1 && part.IsRequired() && (path[0] == "name" || r.derivedID(config) != r.derivedID(config.With(path, nil)))
}

// derivedID returns the identifier that a configuration would get, if identifiers are made of its strings.
func (r *Runner) derivedID(config *values.Tree) string {
	id := r.id(r.latest.Value)
	if id == "" {
		return ""
	}
	var pairs []string
	for key, part := range config.Parts() {
		if was := r.latest.Value.GetAttr(key); ctyvalue.IsPlain(was, cty.String) && isPartOf(id, was.AsString()) && !part.Field.Sensitive {
			pairs = append(pairs, was.AsString(), naming.Text(part))
		}
	}
	if len(pairs) == 0 {
		return ""
	}
	return strings.NewReplacer(pairs...).Replace(id)
}

var (
	beforePart = regexp.MustCompile(`(?:^|[/:,|.]|^\w+[-_])$`)
	afterPart  = regexp.MustCompile(`^(?:$|[/:,|.])`)
)

// isPartOf reports whether an identifier is a text, or has it between separators.
func isPartOf(id, text string) bool {
	if text == "" || isCounter(text) {
		return false
	}
	for i := range len(id) {
		if rest, found := strings.CutPrefix(id[i:], text); found && beforePart.MatchString(id[:i]) && afterPart.MatchString(rest) {
			return true
		}
	}
	return false
}

func isCounter(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

// hasPredictableIDs reports whether search would have found an object if there were one.
func (r *Runner) hasPredictableIDs() bool {
	if r.control != nil && r.derivedID(r.control) != "" {
		return true
	}
	for id := range r.ids {
		if next := successors(id); len(next) > 0 && r.ids[next[0]] {
			return true
		}
	}
	return false
}

var (
	serial  = regexp.MustCompile(`^(.*?)(\d{1,15})$`)
	word    = regexp.MustCompile(`\w(?:[\w./:@-]*\w)?`)
	letters = regexp.MustCompile(`[[:alnum:]]+`)
)

// successors returns the identifiers that follow one, if they are counted.
func successors(id string) (next []string) {
	if match := serial.FindStringSubmatch(id); match != nil {
		n, _ := strconv.Atoi(match[2])
		for step := range 3 {
			next = append(next, fmt.Sprintf("%s%0*d", match[1], len(match[2]), n+step+1))
		}
	}
	return next
}

// looksLike reports whether a word has the form of an identifier, given one if any is known.
func looksLike(text, id string) bool {
	if id == "" {
		return strings.ContainsAny(text, "0123456789")
	}
	return max(len(text)-len(id), len(id)-len(text)) <= 1 && letters.ReplaceAllString(text, "a") == letters.ReplaceAllString(id, "a")
}

// searchDataSources returns the values that the type's data sources give.
func (r *Runner) searchDataSources(ctx context.Context, config *values.Tree) (found []string) {
	results := r.provider.guard.ReadDataSources(ctx, r.Type, r.named(config))
	for _, name := range slices.Sorted(maps.Keys(results)) {
		for _, v := range cty.DeepValues(results[name]) {
			found = append(found, ctyvalue.Text(v))
		}
	}
	return found
}
