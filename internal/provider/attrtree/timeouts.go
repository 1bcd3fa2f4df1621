package attrtree

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// anyOperation is the field of the timeouts that limits an operation with no limit of its own.
const anyOperation = "Default"

// settleTimeouts makes the timeouts object and its durations optional, with zero for null.
func (s *Scope) settleTimeouts(n *Node) {
	switch purpose := s.options.Purpose; {
	case purpose.isInput() || purpose == ForEphemeral:
		s.Failf(n, "only a resource or data source has plumb.Timeouts; take a time.Duration, and pass it to context.WithTimeout")
	case purpose != ForFunction && (n.Parent != s.model.Root || s.model.Timeouts != nil):
		s.Failf(n, "a resource or data source has one plumb.Timeouts, at its top level; move or remove the field")
	}
	s.model.Timeouts = n
	n.traits |= Timeouts | Optional
	for _, field := range n.Fields {
		field.traits |= Timeouts | Optional
		unused := s.options.Purpose == ForDataSource && field.goName != "Read" || s.options.Immutable && field.goName == "Update"
		if field.goName == anyOperation {
			// As in SDKv2, users are offered it only if the author gives it a fallback.
			fallbacks := reflect.Indirect(n.goDefault)
			unused = !fallbacks.IsValid() || field.GoField(fallbacks).IsZero()
		}
		field.set(ignored, unused)
	}
}

// Timeout returns how long an operation (Create, Read, Update or Delete) on the object may take, and
// the attribute that says so. It is zero if nothing limits it.
func (m *Model) Timeout(object value.Value, operation string) (time.Duration, *Node) {
	if m.Timeouts == nil {
		return 0, nil
	}
	for _, name := range []string{operation, anyOperation} {
		i := slices.IndexFunc(m.Timeouts.Fields, func(field *Node) bool { return field.goName == name })
		if i < 0 {
			continue
		}
		field := m.Timeouts.Fields[i]
		if limit := cmp.Or(field.Duration(object.At(m.Timeouts.Index).At(i)), field.Duration(m.DefaultTimeouts.At(i))); limit > 0 {
			return limit, field
		}
	}
	return 0, nil
}

// Duration returns a value of a time.Duration node, or zero if it has none.
func (n *Node) Duration(v value.Value) time.Duration {
	d, _ := As[time.Duration](n, v)
	return d
}
