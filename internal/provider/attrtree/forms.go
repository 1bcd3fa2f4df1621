package attrtree

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"strings"
	"time"

	"github.com/plumb-tf/plumb/internal/provider/erased"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Form is a kind of text that has several spellings.
type Form struct {
	Format string // completes "must be"
	// Parse returns the one spelling of text's meaning.
	Parse func(text string) (string, error)
}

// Canonical returns v in its one spelling, or as it is if it is not of this form.
func (f Form) Canonical(v value.Value) value.Value {
	if text, err := f.Parse(v.Text()); err == nil {
		return value.NewString(text)
	}
	return v
}

// FormOf makes a canonical form of the author's func(T) T. A value that does not pass through it stays as it is.
func FormOf(n *Node, form erased.Func) func(value.Value) value.Value {
	return func(v value.Value) value.Value { return n.passThrough(form, v) }
}

// passThrough calls form with the leading arguments and then v, and encodes its result.
func (n *Node) passThrough(form erased.Func, v value.Value, leading ...any) value.Value {
	t := form.Type().Out(0)
	decoded, err := n.As(t, v)
	if err != nil {
		return v
	}
	result := reflect.New(t).Elem() // addressable, for a MarshalText with a pointer receiver
	result.Set(form.Call(append(leading, decoded)...)[0])
	canonical, err := n.Encode(result)
	if err != nil {
		return v
	}
	return canonical
}

// FormByKey is FormOf for the elements of the map n, with a function that is also given the key.
func FormByKey(n *Node, form erased.Func) func(key, v value.Value) value.Value {
	return func(key, v value.Value) value.Value {
		decoded, err := n.MapKey.As(form.Type().In(0), key)
		if err != nil {
			return v
		}
		return n.Elem.passThrough(form, v, decoded)
	}
}

// HasFormsByKey reports whether n is a map whose elements mean the same or not according to their key.
func (n *Node) HasFormsByKey() bool { return len(n.byKey) > 0 }

// UnderKey returns the form in which v is compared, as the element of the map n that has this key.
func (n *Node) UnderKey(key string, v value.Value) value.Value {
	for _, form := range n.byKey {
		if v.IsPresent() && !v.HasUnknown() {
			v = form(n.MapKey.Canonical(value.NewString(key)), n.Elem.Canonical(v))
		}
	}
	return v
}

// UnderKeys returns a value of n with its elements, if it has any, in the form that their keys give them.
func (n *Node) UnderKeys(v value.Value) value.Value {
	if !n.HasFormsByKey() {
		return v
	}
	return v.Rebuild(func(i int, elem value.Value) value.Value { return n.UnderKey(v.Keys()[i], elem) })
}

// The ready-made forms.
var (
	CaseForm = Form{Parse: func(text string) (string, error) {
		// Through upper case, so that the two lower-case sigmas meet.
		return strings.ToLower(strings.ToUpper(text)), nil
	}}
	JSONForm = Form{Format: "valid JSON", Parse: func(text string) (string, error) {
		parsed, err := value.ParseUntypedJSON([]byte(text))
		if err != nil {
			return "", err
		}
		spelled, err := json.Marshal(parsed.Untyped())
		return string(spelled), err
	}}
	TimeForm = Form{Format: "an RFC 3339 time, such as 2006-01-02T15:04:05Z", Parse: func(text string) (string, error) {
		t, err := time.Parse(time.RFC3339, text)
		return t.UTC().Format(time.RFC3339Nano), err
	}}
	DurationForm = Form{Format: "a duration, such as 30s or 1h30m", Parse: func(text string) (string, error) {
		d, err := time.ParseDuration(text)
		return formatDuration(d), err
	}}
	IPForm = Form{Format: "an IP address", Parse: func(text string) (string, error) {
		address, err := netip.ParseAddr(text)
		return address.String(), err
	}}
	CIDRForm = Form{Format: "an IP range in CIDR notation, such as 10.0.0.0/16", Parse: func(text string) (string, error) {
		prefix, err := netip.ParsePrefix(text)
		return prefix.String(), err
	}}
)

// formatDuration writes 1h as people do, where time.Duration writes 1h0m0s.
func formatDuration(d time.Duration) string {
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
