// Package ledger keeps the live check to its own objects. Every provider that the check configures is
// behind a [Guard], which is the only code that sends a create, an update or a delete:
//
//   - An update or a delete needs an entry in the ledger. An object gets one when a create of this run
//     returns it, or when it is found with a marker of this run in its name.
//   - A create may write to an object that exists, so it is sent only if no sign of one is found.
//   - Before a delete, the object gets the example's arguments back, as any of them may change what a delete does.
package ledger

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/identifier"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// Reasons to list an object.
const (
	Unanswered = "it may or may not exist: its create ended without an answer"
	Unreturned = "it may exist, perhaps under another name: its create gave no error and no object"
	StillFound = "Delete gave no error, and Read still finds it"
)

// Run is what the ledgers of one check share.
type Run struct {
	Markers *naming.Markers
	// Trouble says why the provider can take no more lifecycles: a call was given up, or it does not start.
	Trouble string

	job      job.Job
	distinct map[string]bool // the types of which two creates have been seen to give two objects
}

// NewRun starts a check.
func NewRun(j job.Job, markers *naming.Markers) *Run {
	return &Run{Markers: markers, job: j, distinct: map[string]bool{}}
}

// Ledger lists the objects that one part of a check has made: an example's dependencies, or its variations.
// It is not safe for concurrent use.
type Ledger struct {
	*Run
	// Left is what the report must list, and no state has: above all, objects that a create took over.
	Left []finding.Leftover

	outer      *Ledger // of the objects that these depend on; may be nil
	made       map[object]*entry
	chosen     map[object]bool // names that have no room for a marker, each in the place of an id
	example    *example        // nil for dependencies, which are not varied
	types      map[string]*typeFacts
	unrestored bool
	refusal    objection // of the last create
}

type object struct{ typeName, id string }

type entry struct {
	config  *values.Tree // the last that was sent; nil if the object was found, and not returned
	deleted bool
}

// example is the configuration that a lifecycle is a variation of.
type example struct {
	config *values.Tree
	names  []values.Path
	state  cty.Value // of the first object that was created from it
}

// NewLedger returns one for the dependencies of an example.
func (r *Run) NewLedger() *Ledger {
	return &Ledger{Run: r, made: map[object]*entry{}, chosen: map[object]bool{}, types: map[string]*typeFacts{}}
}

// Inner returns a ledger for objects that depend on this one's, and that has no right to change those.
func (l *Ledger) Inner() *Ledger {
	inner := l.NewLedger()
	inner.outer, inner.example = l, &example{}
	return inner
}

// Begin starts a lifecycle, in whose every configuration the places names must stay the check's own.
// The objects of earlier ones that were deleted are struck out, as an API may use an identifier again.
func (l *Ledger) Begin(config *values.Tree, names []values.Path) {
	l.example.config, l.example.names, l.unrestored = config, names, false
	maps.DeleteFunc(l.made, func(_ object, e *entry) bool { return e.deleted })
}

// Objection says why the last create was refused, if it was, and whether that is reason enough to skip its type.
func (l *Ledger) Objection() (reason string, final bool) { return l.refusal.reason, l.refusal.final }

// Rename is [naming.Assign]. It records the new names that have no marker, as those of the check's own.
func (l *Ledger) Rename(r naming.Request) *values.Tree {
	renamed := naming.Assign(r)
	for path, place := range naming.Places(renamed) {
		if text := naming.Text(place); text != naming.Text(r.Config.Get(path)) && !naming.HasPlaceholder(text) {
			l.chosen[object{r.Type, text}] = true
		}
	}
	return renamed
}

// Claim enters an object that was read and that no create returned, if its identifier or one of the
// places names has a marker of this run. Those must have come from the API, and not from the request.
func (l *Ledger) Claim(typeName string, found cty.Value, names []values.Path) bool {
	tree, id := values.From(l.root(typeName), found), l.id(typeName, found)
	marked := l.Markers.In(id) || slices.ContainsFunc(names, func(path values.Path) bool { return l.Markers.In(naming.Text(tree.Get(path))) })
	if !marked || l.outer.has(typeName, id) {
		return false
	}
	if !l.has(typeName, id) {
		l.made[object{typeName, id}] = &entry{}
	}
	return true
}

func (l *Ledger) has(typeName, id string) bool {
	return l != nil && l.made[object{typeName, id}] != nil
}

// shortestEmbedded keeps an identifier such as 1 from being found in every text.
const shortestEmbedded = 8

// IsOwn reports whether a scalar has a marker of this run, or the identifier of a dependency.
func (l *Ledger) IsOwn(place *values.Tree) bool {
	return l.Markers.In(naming.Text(place)) || l.refersToDependency(place)
}

// refersToDependency reports whether a scalar has the identifier or a marked name of one.
func (l *Ledger) refersToDependency(place *values.Tree) bool {
	text := naming.Text(place)
	// A size of 1 is not the object 1.
	if text == "" || strings.Trim(text, "0123456789") == "" && !strings.HasSuffix(place.Field.Name, "id") {
		return false
	}
	holds := func(part string) bool {
		return part == text || len(part) >= shortestEmbedded && strings.Contains(text, part)
	}
	for o, e := range cmp.Or(l.outer, l).made {
		if holds(o.id) {
			return true
		}
		for _, other := range naming.Places(e.config) {
			if name := naming.Text(other); l.Markers.In(name) && holds(name) {
				return true
			}
		}
	}
	return false
}

func (l *Ledger) root(typeName string) values.Shape {
	return values.Root(l.job.Schema.Resource(typeName).Object)
}

func (l *Ledger) id(typeName string, v cty.Value) string {
	return identifier.Of(l.root(typeName).Object, v)
}

func (l *Ledger) objectOf(typeName string, v cty.Value) object {
	return object{typeName, l.id(typeName, v)}
}
