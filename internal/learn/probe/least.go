package probe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// maxCreates bounds the search for a first object.
const maxCreates = 150

// findLeast finds the simplest values that the server accepts for a type, and how to read and delete such an object.
func (p *Prober) findLeast(r *resource) error {
	switch {
	case r.least != nil || r.failure != nil:
		return r.failure
	case r.busy:
		return errors.New("it would need an object of its own type first")
	case r.api.Delete.Route == "":
		r.failure = errors.New("it has no delete, so learn could not clean up after itself")
		return r.failure
	}
	if r.failure = p.checkOverlap(r); r.failure != nil {
		return r.failure
	}
	r.busy = true
	defer func() { r.busy = false }()
	l := p.newLedger()
	defer l.close()
	values, first, err := l.searchFirst(r)
	if err == nil {
		err = r.findEnvelope(first)
	}
	if err == nil {
		values, err = l.ensureDeletable(first, values)
	}
	if err == nil {
		r.least = l.shrink(r, values)
	}
	r.failure = err
	return err
}

// checkOverlap refuses a singleton that is only another way to set an argument of its parent. The two would undo each other's work.
func (p *Prober) checkOverlap(r *resource) error {
	for _, ancestor := range ancestors(r) {
		typeName, _, _ := strings.Cut(ancestor, ".")
		for _, a := range r.arguments {
			if parent := p.resources[typeName]; r.Singleton && !a.InRoute && parent != nil && parent.argument(a.name) != nil {
				return fmt.Errorf("it sets %s, which %s manages", a.name, typeName)
			}
		}
	}
	return nil
}

// startingValues returns a guess for each argument that seems to be needed.
func (p *Prober) startingValues(r *resource) (Values, error) {
	values := Values{}
	for _, a := range r.arguments {
		isName := isOwnName(r, a) && a.create != "" && !a.Deprecated && a.Type.Kind == model.String && !naming.HasPlaceholder(wire.JSON(values))
		if !a.required && a.Sample == nil && a.Parent == "" && !isName {
			continue
		}
		if r.isScope(a) && a.ListedBy != nil && p.scopeOf(r, a) == nil && len(p.targets(r, a)) == 0 {
			return nil, fmt.Errorf("%s names an object that no resource makes, and %s does not list just one; give it an example in the mapping", a.name, a.ListedBy.Route)
		}
		candidates := p.candidates(r, a, "")
		if len(candidates) == 0 {
			return nil, fmt.Errorf("no value is known for %s; give it an example or a parent in the mapping", a.name)
		}
		values[a.name] = candidates[0]
	}
	// Something must carry the marker, unless a parent does.
	for _, a := range r.arguments {
		if naming.HasPlaceholder(wire.JSON(values)) || hasOwnParent(r, values) {
			break
		}
		if candidates := p.candidates(r, a, ""); values[a.name] == nil && a.create != "" && a.read != "" && len(candidates) > 0 && naming.HasPlaceholder(wire.JSON(candidates[0])) {
			values[a.name] = candidates[0]
		}
	}
	return p.fitVariants(r, values, nil), nil
}

// attempt is a set of values that is yet to be tried.
type attempt struct {
	values Values
	// guesses counts the changes in it that no error asked for.
	guesses int
}

// searchFirst repairs values from the server's errors until a create succeeds. Each error that is new leads to further
// attempts, and those with the fewest guesses go first.
func (l *ledger) searchFirst(r *resource) (Values, *object, error) {
	start, err := l.startingValues(r)
	if err != nil {
		return nil, nil, err
	}
	queue, tried, seen := []attempt{{values: start}}, map[string]bool{}, map[string]bool{}
	var furthest error
	for len(queue) > 0 && len(tried) < maxCreates {
		next := queue[0]
		if queue = queue[1:]; tried[wire.JSON(next.values)] {
			continue
		}
		tried[wire.JSON(next.values)] = true
		o, err := l.make(r, next.values)
		if err == nil {
			return next.values, o, nil
		}
		if _, unsafe := errors.AsType[errUnsafe](err); unsafe && furthest == nil || l.server.halted() != nil || len(l.objects) > 0 && l.stuck > 0 {
			return nil, nil, err
		}
		if gist := l.gist(err, next.values); !seen[gist] {
			seen[gist] = true
			if furthest == nil || next.guesses == 0 && status(err) > 0 {
				furthest = err
			}
			queue = append(l.repairs(r, next, err), queue...)
			slices.SortStableFunc(queue, func(a, b attempt) int { return cmp.Compare(a.guesses, b.guesses) })
		}
	}
	if status(furthest) == 0 {
		return nil, nil, furthest
	}
	return nil, nil, fmt.Errorf("the server accepted no create, of %d tried: %w", len(tried), furthest)
}

var digits = regexp.MustCompile(`\d+`)

// gist returns an error without what differs each time that the server says the same.
func (l *ledger) gist(err error, values Values) string {
	text := l.markers.Hide(cmp.Or(complaint(err), err.Error()))
	for _, v := range values {
		Rewrite(v, func(leaf any) any {
			if sent, isText := leaf.(string); isText && len(sent) > 3 {
				text = strings.ReplaceAll(text, sent, "")
			}
			return leaf
		})
	}
	return fmt.Sprint(status(err), digits.ReplaceAllString(text, ""))
}

// repairs returns what to try after an error.
func (l *ledger) repairs(r *resource, failed attempt, err error) (next []attempt) {
	const maxBlamed, maxGuessed = 30, 4
	message := l.markers.Hide(complaint(err))
	switch code := status(err); code {
	case 0, http.StatusUnauthorized, http.StatusMethodNotAllowed, http.StatusNotImplemented:
		return nil
	}
	for _, a := range r.arguments {
		_, isSet := failed.values[a.name]
		if a.create == "" && !a.InRoute || a.Parent != "" && a.InRoute || a.Deprecated && !isSet || isDangerous(a) {
			continue
		}
		limit, guesses, said := maxBlamed, failed.guesses, message
		if !blames(message, a, failed.values[a.name]) {
			limit, guesses, said = 1, guesses+1, ""
			if isSet {
				limit = maxGuessed
			}
		}
		candidates := l.candidates(r, a, said)
		for _, v := range candidates[:min(len(candidates), limit)] {
			next = append(next, attempt{l.set(r, failed.values, a, v), guesses})
		}
		if isSet && !a.required && said != "" {
			next = append(next, attempt{failed.values.without(a.name), guesses})
		}
	}
	if filled := l.withFilledParents(failed.values); filled != nil {
		next = slices.Insert(next, 0, attempt{filled, failed.guesses})
	}
	return next
}

// isDangerous reports whether an argument may keep its object from being deleted, turn a create into an update
// of another object, or have the server write to somebody.
func isDangerous(a *argument) bool {
	return a.Name == "id" && !a.Required || phrases.KeepingName.MatchString(a.Name) || a.Type.Kind == model.Boolean && a.Read == "" && touchesPeople.MatchString(a.Name)
}

// set returns values with one more, and with what the object around it requires.
func (p *Prober) set(r *resource, values Values, a *argument, v any) Values {
	values = values.with(a.name, v)
	for _, sibling := range a.siblings {
		candidates := slices.DeleteFunc(p.candidates(r, sibling, ""), func(v any) bool { return a.IsRuledOutAmong(Values{sibling.name: v}.beside(a)) })
		if sibling.Required && values[sibling.name] == nil && len(candidates) > 0 {
			values[sibling.name] = candidates[0]
		}
	}
	return p.fitVariants(r, values, a)
}

// fitVariants adds what the chosen variants of a union require, and removes what belongs to others, but for one argument.
func (p *Prober) fitVariants(r *resource, values Values, kept *argument) Values {
	for _, a := range r.arguments {
		switch {
		case a != kept && !a.required && a.IsRuledOutAmong(values.beside(a)):
			delete(values, a.name)
		case values[a.name] == nil && a.IsNeededAmong(values.beside(a)):
			if candidates := p.candidates(r, a, ""); len(candidates) > 0 {
				values[a.name] = candidates[0]
			}
		}
	}
	return values
}

// withFilledParents returns values whose parents have their switches on, or nil if that changes nothing.
func (p *Prober) withFilledParents(values Values) Values {
	filled, changed := Values{}, false
	for name, v := range values {
		filled[name] = Rewrite(v, func(leaf any) any {
			ref, isRef := leaf.(Ref)
			if !isRef || ref.Filled || len(p.resources[ref.Type].switches()) == 0 {
				return leaf
			}
			ref.Filled, changed = true, true
			return ref
		})
	}
	if !changed {
		return nil
	}
	return filled
}

var nonLetters = regexp.MustCompile(`[^a-z0-9]+`)

// blames reports whether a message speaks of an argument: by its name in any style, by a key that it has, or by its value.
func blames(message string, a *argument, value any) bool {
	squeeze := func(text string) string { return nonLetters.ReplaceAllString(strings.ToLower(text), "") }
	names := []string{a.Name, a.create, plurals.Singular(a.Name)}
	if object, isObject := value.(map[string]any); isObject {
		names = append(names, slices.Collect(maps.Keys(object))...)
	}
	if text, isText := value.(string); isText && len(text) > 3 && strings.Contains(message, text) {
		return true
	}
	words := strings.Fields(nonLetters.ReplaceAllString(strings.ToLower(message), " "))
	for from := range words {
		for to := from + 1; to <= min(from+5, len(words)); to++ {
			phrase := strings.Join(words[from:to], "")
			if slices.ContainsFunc(names, func(name string) bool { return squeeze(name) == phrase }) {
				return true
			}
		}
	}
	return false
}

// shrink removes what the search added without need, and records what the server requires.
func (l *ledger) shrink(r *resource, values Values) Values {
	start, _ := l.startingValues(r)
	for _, a := range r.arguments {
		if _, isSet := values[a.name]; !isSet || a.required || a.InRoute || a.Sample != nil || a.create == "" {
			continue
		}
		o, err := l.make(r, values.without(a.name))
		l.discard(o)
		switch _, isName := start[a.name]; {
		case err == nil && !isName:
			values = values.without(a.name)
		case status(err) > 0 && !a.isNested() && !l.dependsOnChoice(r, values, a) && !l.hasSubstitute(r, values, a, complaint(err)):
			r.about(a.name).Required = learned.Known(true, "A create succeeds with it, and without it: "+l.describe(err))
		}
	}
	return values
}

// hasSubstitute reports whether another argument may do in the place of one that a create fails without.
func (l *ledger) hasSubstitute(r *resource, values Values, a *argument, message string) bool {
	const maxTries = 8
	others := slices.DeleteFunc(slices.Clone(r.arguments), func(other *argument) bool {
		return values[other.name] != nil || other.create == "" || other.Deprecated || isDangerous(other)
	})
	if slices.ContainsFunc(others, func(other *argument) bool { return blames(message, other, nil) }) {
		return true
	}
	return !blames(message, a, nil) && slices.ContainsFunc(others[:min(len(others), maxTries)], func(other *argument) bool {
		candidates := l.candidates(r, other, "")
		if len(candidates) == 0 {
			return false
		}
		o, err := l.make(r, l.set(r, values.without(a.name), other, candidates[0]))
		l.discard(o)
		return err == nil
	})
}

// dependsOnChoice reports whether an argument may be needed only for one of several kinds of object.
func (l *ledger) dependsOnChoice(r *resource, values Values, a *argument) bool {
	return a.IsNeededAmong(values.beside(a)) || len(a.Type.Enum) == 0 && !isOwnName(r, a) && slices.ContainsFunc(r.arguments, func(other *argument) bool {
		return values[other.name] != nil && len(other.Type.Enum) > 1
	})
}
