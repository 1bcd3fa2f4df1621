package trial

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/workspace"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// failure is a create that returned nothing by which to find an object.
type failure struct {
	config *values.Tree
	errors string
	call   call
}

var (
	conflict  = regexp.MustCompile(`(?i)already|exists\b|conflict|\b409\b|duplicate|taken|in use|unique`)
	transient = regexp.MustCompile(`(?i)\b(?:429|50[0234])\b|throttl|rate.?limit|too many requests|timed? ?out|temporar|connection re`)
)

// account finds out whether a failed create left an object, and destroys it. From outside there are
// two signs: the object can be read, or a create that would otherwise succeed collides with it.
func (r *run) account(interrupt context.Context, f failure) {
	ctx := context.WithoutCancel(interrupt)
	deliberate := f.call.diags.HasErrors() && !f.call.cutShort()
	lose := func(evidence string, retry *values.Tree) {
		if deliberate {
			r.add(atApply, Fault{
				Rule: finding.LostOnFailure, Summary: "a create that fails leaves an object behind, and returns no state for it",
				Detail: "The create failed:\n" + f.errors + "\n" + evidence, retry: retry,
			})
		}
	}
	if r.detectsGone && r.reclaim(ctx, f, "") {
		lose("Afterwards the object could be read by its identifier.", nil)
		return
	}
	retry, collision := r.collide(interrupt, f)
	switch {
	case collision != "":
		lose("The retry collided with what it left:\n"+collision, retry)
		reclaimed := r.reclaim(ctx, f, collision)
		if retry == r.control {
			reclaimed = r.createAndDestroy(ctx, retry) == ""
		}
		if !reclaimed {
			r.leave(finding.Leftover{Type: r.Type, ID: nameIn(f.config), Reason: "a create failed without returning it, and a retry collides with it"})
			r.provider.trouble = "a failed create left an object that could not be destroyed"
		}
	case !deliberate && !(r.detectsGone && r.hasPredictableIDs()) && !r.logical:
		r.leave(finding.Leftover{Type: r.Type, ID: nameIn(f.config), Reason: "it may or may not exist: its create ended without an answer"})
	}
}

// collide creates again, and returns the configuration and the errors of a retry that collides.
func (r *run) collide(ctx context.Context, f failure) (*values.Tree, string) {
	if r.control != nil && ctx.Err() == nil && r.Trouble() == "" {
		if refusal := r.createAndDestroy(ctx, r.control); refusal != "" {
			// One failure could be chance.
			if transient.MatchString(refusal) || r.createAndDestroy(ctx, r.control) == "" || ctx.Err() != nil {
				return nil, ""
			}
			return r.control, refusal
		}
		if r.sharesStrings(f.config, r.control) {
			return nil, ""
		}
	}
	// The lost object may have a name that only its own configuration collides with.
	if ctx.Err() != nil || r.Trouble() != "" || conflict.MatchString(f.errors) || f.call.cutShort() {
		return nil, ""
	}
	if refusal := r.createAndDestroy(ctx, f.config); conflict.MatchString(refusal) {
		return f.config, refusal
	}
	return nil, ""
}

// sharesStrings reports whether two configurations agree in all that could be an object's name.
func (l *Lab) sharesStrings(a, b *values.Tree) bool {
	return !slices.ContainsFunc(l.root.Object.Fields, func(f *schema.Field) bool {
		return (f.Required || f.Name == "name") && workspace.Text(f.In(a.Value())) != workspace.Text(f.In(b.Value()))
	})
}

func (l *Lab) createAndDestroy(ctx context.Context, config *values.Tree) string {
	w := l.newWorkspace()
	defer l.destroy(ctx, w)
	return l.converge(ctx, w, config)
}

func nameIn(config *values.Tree) string {
	if name := config.Get(values.Path{"name"}); name != nil && !name.Field.Sensitive {
		return workspace.Text(name.Value())
	}
	return ""
}

const mostLookups = 24

// reclaim looks for the object that a failed create left, and deletes it. It takes only one that has
// the configuration which was sent, and that cannot have been there before. collision is the error
// that proves its name to be taken by it, if there was one.
func (r *run) reclaim(ctx context.Context, f failure, collision string) bool {
	latest := r.id(r.latest.Value)
	candidates := successors(latest)
	if derived := r.derivedID(f.config); collision != "" || r.ids[derived] {
		candidates = append([]string{derived}, candidates...)
	}
	if collision != "" || !conflict.MatchString(f.errors) {
		for _, text := range slices.Concat(word.FindAllString(f.errors+" "+collision, -1), r.searchDataSources(ctx, f.config)) {
			if looksLike(text, latest) && !slices.Contains(r.listed, text) && (collision != "" || text != nameIn(f.config)) {
				candidates = append(candidates, text)
			}
		}
	}
	if collision != "" {
		candidates = append([]string{nameIn(f.config)}, candidates...)
	}
	for _, id := range candidates[:min(len(candidates), mostLookups)] {
		if object, found := r.lookUp(ctx, id, f.config); found && !r.Owns(r.id(object.Value)) {
			return r.deleteLost(ctx, object)
		}
	}
	if id := r.derivedID(f.config); collision != "" && id != "" && r.root.Child(r.key).Type == cty.String {
		// Read cannot find it, but Delete may.
		guess := values.From(r.root, cty.UnknownAsNull(f.call.planned)).Set(values.Path{r.key}, cty.StringVal(id))
		return !r.remove(ctx, client.Object{Value: guess.Value()}).HasErrors()
	}
	return false
}

func (l *Lab) deleteLost(ctx context.Context, object client.Object) bool {
	id := l.id(object.Value)
	l.latest, l.ids[id] = object, true
	if l.remove(ctx, object).HasErrors() {
		l.leave(finding.Leftover{Type: l.Type, ID: id, Reason: "a create failed without returning it, and it could not be destroyed"})
		l.provider.trouble = "a failed create left an object that could not be destroyed"
	}
	return true
}

// derivedID returns the identifier that a configuration would get, if identifiers are made of its strings.
func (l *Lab) derivedID(config *values.Tree) string {
	id := l.id(l.latest.Value)
	if id == "" {
		return ""
	}
	var pairs []string
	for key, place := range config.Parts() {
		if was := l.latest.Value.GetAttr(key); isText(was) && len(was.AsString()) > 1 && strings.Contains(id, was.AsString()) && !place.Field.Sensitive {
			pairs = append(pairs, was.AsString(), workspace.Text(place.Value()))
		}
	}
	if len(pairs) == 0 {
		return ""
	}
	return strings.NewReplacer(pairs...).Replace(id)
}

// hasPredictableIDs reports whether reclaim would have found an object if there were one.
func (l *Lab) hasPredictableIDs() bool {
	if l.control != nil && l.derivedID(l.control) != "" {
		return true
	}
	for id := range l.ids {
		if next := successors(id); len(next) > 0 && l.ids[next[0]] {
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

// searchDataSources returns the values that the type's data sources give, such as those of x_widget
// and x_widgets for x_widget. Arguments are taken from the configuration, by name.
func (l *Lab) searchDataSources(ctx context.Context, config *values.Tree) (found []string) {
	for _, name := range []string{l.Type, l.Type + "s", l.Type + "es", strings.TrimSuffix(l.Type, "y") + "ies"} {
		source := l.job.Schema.DataSource(name)
		if source == nil {
			continue
		}
		complete := true
		query := source.Build(func(f *schema.Field) cty.Value {
			if given := config.Get(values.Path{f.Name}); given != nil && given.Type.Equals(f.Type) && (f.Required || f.Optional && f.Name == "name") {
				return given.Value()
			}
			complete = complete && !f.Required && f.MinItems == 0
			return f.Empty()
		})
		if !complete {
			continue
		}
		l.provider.record(ctx, l.Type, call{method: reading}, func(*call) client.Diagnostics {
			if diags := l.provider.ValidateDataSource(ctx, name, query); diags.HasErrors() {
				return diags
			}
			result, diags := l.provider.ReadDataSource(ctx, name, query)
			for _, v := range cty.DeepValues(result) {
				found = append(found, workspace.Text(v))
			}
			return diags
		})
		l.provider.take()
	}
	return found
}
