package probe

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// Parent is an object that another one needs.
type Parent struct {
	Type string
	// Number tells several of one type apart. It counts from 0.
	Number int
	// Filled says that it is made with its create-time switches on, which give some objects their first content.
	Filled bool
}

// Ref stands for an attribute of a parent.
type Ref struct {
	Parent
	Attribute string
}

// ledger makes objects and their parents, and remembers them until it has deleted them.
type ledger struct {
	*Prober
	objects []*object
	parents map[Parent]*object
	stuck   int // objects whose delete has failed
}

func (p *Prober) newLedger() *ledger { return &ledger{Prober: p, parents: map[Parent]*object{}} }

// maxStuck is how many objects may fail to be deleted before no more are made.
const maxStuck = 3

// errUnsafe is a create that was not sent, or an object that was not touched, because it may not be learn's own.
type errUnsafe struct{ error }

// make creates an object and reads it. Values that only an update can send follow in one.
// With an error, there is no object.
func (l *ledger) make(r *resource, values Values) (*object, error) {
	o, err := l.create(r, values)
	if err != nil {
		return nil, err
	}
	isLate := func(a *argument) bool { return values[a.name] != nil && a.create == "" && a.update != "" && !a.InRoute }
	if slices.ContainsFunc(r.arguments, isLate) {
		err = o.update(o.whole().and(o.sent))
	}
	if err != nil {
		l.discard(o)
		return nil, err
	}
	return o, nil
}

func (l *ledger) create(r *resource, values Values) (*object, error) {
	if err := l.server.halted(); err != nil {
		return nil, err
	}
	if l.stuck >= maxStuck {
		return nil, errUnsafe{errors.New("several of its objects could not be deleted")}
	}
	o := &object{resource: r, server: l.server, marker: l.markers.Next(), sent: Values{}, params: map[string]string{}}
	fields := map[string]any{}
	for name, template := range values {
		v, err := l.resolve(template, o.marker)
		if err != nil {
			return nil, err
		}
		a := r.argument(name)
		if o.sent[name] = v; a.create != "" {
			fields[a.create] = v
		}
		if a.InRoute || slices.Contains(r.api.Read.Match, name) {
			o.params[name] = wire.Text(v)
		}
	}
	if err := l.checkVacant(o, values); err != nil {
		return nil, err
	}
	written, failure := l.server.write(r.api.Create, o.params, fields, false)
	if written == nil {
		l.findLost(o, failure, hasOwnParent(r, values))
		return nil, failure
	}
	o.written = written
	if err := o.identify(hasOwnParent(r, values)); err != nil {
		if other := l.findStray(o); other != nil {
			return nil, errUnsafe{fmt.Errorf("%s makes an object that %s finds, and its own read does not", r.api.Create.Route, other.api.Read.Route)}
		}
		l.leftovers = append(l.leftovers, finding.Leftover{Type: r.Type, ID: "with the marker " + o.marker, Reason: err.Error()})
		return nil, errUnsafe{err}
	}
	l.objects = append(l.objects, o)
	failure = cmp.Or(failure, o.unreadable)
	if failure != nil {
		l.discard(o)
		return nil, failure
	}
	return o, nil
}

// checkVacant refuses a create that could change an object which exists, or make one that cannot be told from those.
func (l *ledger) checkVacant(o *object, values Values) error {
	marked := naming.HasPlaceholder(wire.JSON(values))
	if o.createsInPlace() || o.Singleton {
		marked = slices.ContainsFunc(wire.Route(o.api.Create.Route).Params(), func(name string) bool { return naming.HasPlaceholder(wire.JSON(values[name])) })
	}
	switch {
	case !marked && !hasOwnParent(o.resource, values):
		return errUnsafe{errors.New("it has no name that could carry a marker, and no parent of learn's own, so it might be an object that exists")}
	case o.Singleton || !o.createsInPlace() || !o.isIdentified():
		return nil
	}
	switch _, err := l.server.read(o.resource, o.params); {
	case err == nil:
		return errUnsafe{fmt.Errorf("%s finds an object under a name that was just made up, so a create might overwrite one", o.api.Read.Route)}
	// A name that is invalid is vacant too, and the create's error will say more.
	case !o.saysAbsent(err, o.params) && status(err) != http.StatusBadRequest && status(err) != http.StatusUnprocessableEntity:
		return errUnsafe{fmt.Errorf("the read before its create does not say that there is no such object: %w", err)}
	}
	return nil
}

// hasOwnParent reports whether the create's path leads through an object of this run.
func hasOwnParent(r *resource, values Values) bool {
	return slices.ContainsFunc(wire.Route(r.api.Create.Route).Params(), func(name string) bool {
		switch values[name].(type) {
		case Ref, respelledRef:
			return true
		}
		return false
	})
}

// findLost looks for an object whose create failed in a way that does not rule it out.
func (l *ledger) findLost(o *object, failure error, goesWithParent bool) {
	if code := status(failure); code > 0 && code < http.StatusInternalServerError || code == http.StatusNotImplemented || code == 0 && !isNetworkError(failure) {
		return
	}
	o.written = &reply{}
	mayExist := status(failure) == 0 && !wasNeverSent(failure)
	if o.isIdentified() && l.markers.In(o.String()) && !wasNeverSent(failure) {
		err := o.refresh()
		if err == nil && o.answer != nil {
			l.objects = append(l.objects, o)
			l.discard(o)
			return
		}
		mayExist = mayExist || err != nil && !o.saysAbsent(err, o.params)
	}
	if mayExist {
		l.leftovers = append(l.leftovers, finding.Leftover{Type: o.Type, ID: "with the marker " + o.marker, Reason: "it may exist, as its create ended unclearly: " + failure.Error()})
	}
	// A server may store an object and then fail to write its answer. With no address and no list, nothing will show that.
	// One warning for the type has what is needed to look for them all.
	id := "with the marker " + l.markers.Run
	isWarned := slices.ContainsFunc(l.leftovers, func(left finding.Leftover) bool { return left.Type == o.Type && left.ID == id })
	if status(failure) > 0 && !o.isIdentified() && !o.isListed && !goesWithParent && !isWarned {
		l.leftovers = append(l.leftovers, finding.Leftover{Type: o.Type, ID: id, Reason: "some may exist, as no list shows whether a create that failed in the server made one: " + failure.Error()})
	}
}

// resolve puts a marker in the place of each placeholder, and a parent's value in that of each Ref.
func (l *ledger) resolve(template any, marker string) (any, error) {
	var failure error
	v := Rewrite(template, func(leaf any) any {
		switch leaf := leaf.(type) {
		case string:
			return naming.FillText(leaf, marker)
		case Ref:
			v, err := l.refer(leaf)
			failure = errors.Join(failure, err)
			return v
		case respelledRef:
			v, err := l.refer(leaf.Ref)
			failure = errors.Join(failure, err)
			return leaf.respell(wire.Text(v))
		}
		return leaf
	})
	return v, failure
}

// errParent is a parent that could not be made.
type errParent struct{ error }

func (l *ledger) refer(ref Ref) (any, error) {
	r := l.resources[ref.Type]
	parent := l.parents[ref.Parent]
	if parent == nil {
		err := l.findLeast(r)
		if err == nil {
			parent, err = l.make(r, l.ValuesOf(ref.Parent))
		}
		if err != nil {
			return nil, errParent{fmt.Errorf("it needs a %s, and that cannot be made: %s", ref.Type, err.Error())}
		}
		l.parents[ref.Parent] = parent
	}
	attribute := r.Attributes.Named(ref.Attribute)
	if v, found := parent.sent[ref.Attribute]; found {
		return v, nil
	}
	if text, found := parent.params[ref.Attribute]; found {
		return convert(attribute.Type, text), nil
	}
	if v, _ := wire.Path(attribute.Read).Get(parent.fields()); attribute.Read != "" && !isBlank(v) {
		return convert(attribute.Type, v), nil
	}
	return nil, errParent{fmt.Errorf("it needs %s.%s, which the server does not return", ref.Type, ref.Attribute)}
}

// switches returns the bools that only a create takes and no read shows, all on.
func (r *resource) switches() Values {
	on := Values{}
	for _, a := range r.arguments {
		if a.Type.Kind == model.Boolean && a.Create != "" && a.Update == "" && a.Read == "" && !a.isNested() && !touchesPeople.MatchString(a.name) {
			on[a.name] = true
		}
	}
	return on
}

// discard deletes an object that has served its purpose. If that fails, close tries again.
func (l *ledger) discard(o *object) {
	if o != nil && o.remove() != nil {
		l.stuck++
	}
}

// close deletes all that is left, children first, and notes what stays.
func (l *ledger) close() {
	failures := map[*object]error{}
	for _, o := range slices.Backward(l.objects) {
		if err := o.remove(); err != nil {
			failures[o] = err
		}
	}
	for _, o := range l.objects {
		// It may have gone with its parent.
		if err := failures[o]; err != nil && o.remove() != nil {
			l.leftovers = append(l.leftovers, finding.Leftover{Type: o.Type, ID: o.String(), Reason: err.Error()})
		}
	}
}

// Rewrite returns a copy of a value with each part that is no list or object replaced.
func Rewrite(v any, replace func(leaf any) any) any {
	switch v := v.(type) {
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = Rewrite(element, replace)
		}
		return list
	case map[string]any:
		object := map[string]any{}
		for key, member := range v {
			object[key] = Rewrite(member, replace)
		}
		return object
	}
	return replace(v)
}
