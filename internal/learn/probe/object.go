package probe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest"
)

// object is a remote object that this run has made. Only [ledger.create] makes one, and only its methods
// send an update or a delete.
type object struct {
	*resource
	server *server
	marker string
	// sent has the arguments as they were configured, with markers and with their parents' values.
	sent   Values
	params map[string]string

	written *reply // the answer to the last write
	answer  any    // the whole answer to the last read
	// unreadable is why an object whose address is known could not be read after its create.
	unreadable error
	deleted    bool
}

// fields returns the last read, without its envelope.
func (o *object) fields() any {
	if o.api.Read.Match != nil {
		return o.answer
	}
	fields, _ := wire.Path(o.api.Read.Unwrap).Get(o.answer)
	return fields
}

// writtenFields returns the answer to the last write, without its envelope.
func (o *object) writtenFields(op rest.Op) any {
	if op.Wait != nil && op.Wait.Unwrap != "" {
		fields, _ := wire.Path(op.Wait.Unwrap).Get(o.written.result)
		return fields
	}
	if fields, found := wire.Path(cmp.Or(op.Unwrap, o.api.Read.Unwrap)).Get(o.written.body); found {
		return fields
	}
	return o.written.body
}

// get returns what the last read has for an argument, converted to its type as package rest would.
func (o *object) get(a *argument) (v any, found bool) {
	if a.read == "" || a.read[0] == '?' {
		return nil, false
	}
	v, found = wire.Path(a.read).Get(o.fields())
	return convert(a.Type, v), found
}

func (o *object) value(a *argument) any {
	v, _ := o.get(a)
	return v
}

func (o *object) refresh() error {
	answer, err := o.server.read(o.resource, o.params)
	if empty, isEmpty := errors.AsType[errNoBody](err); isEmpty && o.answer == nil && !o.isGone(empty) {
		err = nil // it only says that the object exists, as for a membership
	}
	if err == nil {
		o.answer = answer
	}
	return err
}

// refreshUntil reads until done says so, or the server has had time to show the last write.
func (o *object) refreshUntil(done func(error) bool) (err error) {
	patience := 300 * time.Millisecond
	if o.written.pending {
		patience = 2 * time.Minute
	}
	rules.Await(o.server.ctx, patience, func() bool {
		err = o.refresh()
		return done(err) || o.server.halted() != nil
	})
	return err
}

// settle reads the object after a write, once that has ended.
func (o *object) settle(op rest.Op) error {
	return o.refreshUntil(func(err error) bool {
		if op.Wait == nil || op.Wait.Route != "" || err != nil {
			return !errors.Is(err, plumb.ErrNotFound)
		}
		status, found := wire.Path(op.Wait.Status).Get(o.answer)
		if !found {
			status, _ = wire.Path(op.Wait.Status).Get(o.fields())
		}
		return slices.ContainsFunc(slices.Concat(op.Wait.Done, op.Wait.Failed), func(end string) bool { return strings.EqualFold(end, wire.Text(status)) })
	})
}

// whole returns what the provider would send in an update that changes nothing: what was read, and
// what was written where no read shows it.
func (o *object) whole() Values {
	values := Values{}
	for _, a := range o.arguments {
		v, wasSent := o.sent[a.name]
		if got := o.value(a); !wasSent || got != nil && !a.Sensitive && !agree(v, got) {
			v = got
		}
		if a.update != "" && !a.ifChanged && !isBlank(v) {
			values[a.name] = v
		}
	}
	return values
}

// update sends exactly these values, and reads the object.
func (o *object) update(values Values) error {
	if err := o.server.halted(); err != nil {
		return err
	}
	written, err := o.server.write(o.api.Update, o.params, o.updateFields(values), true)
	if written != nil {
		o.written = written
	}
	// Even an update that fails may have renamed the object.
	o.followRename(values)
	if err != nil {
		return err
	}
	return o.settle(o.api.Update)
}

// updateFields returns values by their paths in an update, with the outputs that it must quote.
func (o *object) updateFields(values Values) map[string]any {
	fields := map[string]any{}
	for name, v := range values {
		if a := o.argument(name); a.update != "" && (!a.ifChanged || !same(v, o.value(a))) {
			fields[a.update] = v
		}
	}
	for _, a := range o.Attributes {
		if v, found := wire.Path(a.Read).Get(o.fields()); found && !a.IsArgument() && a.Update != "" {
			fields[a.Update] = v
		}
	}
	return fields
}

// followRename finds the object under a name that an update gave it. That name has the object's marker.
func (o *object) followRename(values Values) {
	renamed := maps.Clone(o.params)
	for name := range o.params {
		v, changed := values[name]
		if a := o.Attributes.Named(name); !a.IsArgument() && a.Read != "" {
			v, changed = wire.Path(a.Read).Get(o.writtenFields(o.api.Update)) // an id may be made of the name
		}
		if changed && strings.Contains(strings.ToLower(wire.Text(v)), o.marker) {
			renamed[name] = wire.Text(v)
		}
	}
	if maps.Equal(renamed, o.params) {
		return
	}
	if _, err := o.server.read(o.resource, renamed); err == nil {
		o.params = renamed
	}
}

// remove deletes the object, also after an interrupt.
func (o *object) remove() error {
	if o.deleted {
		return nil
	}
	written, err := o.server.write(o.api.Delete, o.params, nil, true)
	if status(err) > 0 && o.unlock != nil {
		_, _ = o.server.write(o.api.Update, o.params, o.updateFields(o.unlock), true) // the delete tells whether it worked
		written, err = o.server.write(o.api.Delete, o.params, nil, true)
	}
	if err != nil {
		if o.deleted = o.isGone(o.refresh()); o.deleted {
			return nil
		}
		return err
	}
	o.written = written
	if o.Singleton {
		o.deleted = true
		return nil
	}
	switch err := o.refreshUntil(func(err error) bool { return o.saysAbsent(err, o.params) }); {
	case err == nil:
		return fmt.Errorf("%s succeeded, and the object can still be read", o.api.Delete.Route)
	case !o.saysAbsent(err, o.params):
		return fmt.Errorf("%s succeeded, and the read after it does not clearly say that the object is gone: %w", o.api.Delete.Route, err)
	}
	o.deleted = true
	return nil
}

// String is the object's address.
func (o *object) String() string {
	var parts []string
	for _, name := range o.Identifier {
		parts = append(parts, cmp.Or(o.params[name], "?"))
	}
	return strings.Join(parts, "/")
}
