package attrtree

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"reflect"
	"sync"
	"time"

	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// scalar converts between one Go type and a Terraform string, number or bool.
type scalar struct {
	kind      value.Kind
	decode    func(text string, into reflect.Value) error
	encode    func(from reflect.Value) (value.Value, error) // from is addressable
	canonical func(value.Value) value.Value                 // nil if a value has one spelling
	total     bool                                          // every value of the kind decodes
	noZero    bool                                          // the type refuses to write its zero, as an enumeration may
	sure      int                                           // every Number of this many digits or fewer, with no sign or point, decodes
	format    string                                        // what the text must be, for docs and errors
}

var scalars sync.Map // reflect.Type to *scalar, nil for other types

func scalarOf(t reflect.Type) *scalar {
	known, found := scalars.Load(t)
	if !found {
		known, _ = scalars.LoadOrStore(t, newScalar(t))
	}
	s, _ := known.(*scalar)
	return s
}

func newScalar(t reflect.Type) *scalar {
	if s := libraryScalar(t); s != nil {
		return s
	}
	if s := bigScalar(t); s != nil {
		return s
	}
	if ptr := reflect.PointerTo(t); ptr.Implements(reflect.TypeFor[encoding.TextMarshaler]()) && ptr.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return textScalar(t)
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String:
		return &scalar{
			kind:   value.String,
			total:  true,
			decode: func(text string, into reflect.Value) error { into.SetString(text); return nil },
			encode: func(from reflect.Value) (value.Value, error) { return value.ParseString(from.String()) },
		}
	case t.Kind() == reflect.Bool:
		return &scalar{
			kind:   value.Bool,
			total:  true,
			decode: func(text string, into reflect.Value) error { into.SetBool(text == "true"); return nil },
			encode: func(from reflect.Value) (value.Value, error) { return value.NewBool(from.Bool()), nil },
		}
	case t.Kind() == reflect.Slice && t.Elem() == reflect.TypeFor[byte]():
		return bytesScalar().withRoundTrip(t)
	case zero.CanInt() || zero.CanUint():
		return integerScalar(t)
	case zero.CanFloat():
		return floatScalar(t)
	}
	return nil
}

// libraryScalar covers the standard library's types whose Go form is not how people write them.
func libraryScalar(t reflect.Type) *scalar {
	switch t {
	case reflect.TypeFor[time.Time]():
		return timeScalar()
	case reflect.TypeFor[netip.Addr]():
		return textScalar(t).withFormat(IPForm.Format)
	case reflect.TypeFor[netip.Prefix]():
		return textScalar(t).withFormat(CIDRForm.Format)
	case reflect.TypeFor[time.Duration]():
		return stringScalar(DurationForm.Format, time.ParseDuration, formatDuration).withRoundTrip(t)
	case reflect.TypeFor[url.URL]():
		parse := func(text string) (url.URL, error) {
			parsed, err := url.Parse(text)
			if err != nil {
				return url.URL{}, err
			}
			return *parsed, nil
		}
		return stringScalar("a URL", parse, func(u url.URL) string { return u.String() }).withRoundTrip(t)
	case reflect.TypeFor[json.RawMessage]():
		parse := func(text string) (json.RawMessage, error) {
			_, err := JSONForm.Parse(text)
			return json.RawMessage(text), err
		}
		s := stringScalar(JSONForm.Format, parse, func(raw json.RawMessage) string { return string(raw) })
		s.canonical = JSONForm.Canonical
		s.encode = func(from reflect.Value) (value.Value, error) {
			if from.Len() > 0 && !json.Valid(from.Bytes()) {
				return value.Value{}, errors.New("the text is not valid JSON")
			}
			return value.ParseString(string(from.Bytes()))
		}
		return s
	}
	return nil
}

func stringScalar[T any](format string, parse func(string) (T, error), spell func(T) string) *scalar {
	return &scalar{
		kind:   value.String,
		format: format,
		decode: func(text string, into reflect.Value) error {
			parsed, err := parse(text)
			into.Set(reflect.ValueOf(parsed).Convert(into.Type()))
			return err
		},
		encode: func(from reflect.Value) (value.Value, error) {
			typed, _ := reflect.TypeAssert[T](from.Convert(reflect.TypeFor[T]()))
			return value.ParseString(spell(typed))
		},
	}
}

// timeScalar writes a time in UTC where RFC 3339 cannot hold it in its zone, which is often that of the machine.
func timeScalar() *scalar {
	s := textScalar(reflect.TypeFor[time.Time]())
	s.canonical, s.format = TimeForm.Canonical, TimeForm.Format
	s.encode = func(from reflect.Value) (value.Value, error) {
		t, _ := reflect.TypeAssert[time.Time](from)
		text, err := t.MarshalText()
		// MarshalText drops the seconds of an offset, and so names another instant.
		if _, offset := t.Zone(); err != nil || offset%60 != 0 {
			text, err = t.UTC().MarshalText()
		}
		if err != nil {
			return value.Value{}, errors.New("the year is not between 0 and 9999, which RFC 3339 cannot write")
		}
		return value.NewString(string(text)), nil
	}
	return s
}

func bytesScalar() *scalar {
	return stringScalar("base64 text", base64.StdEncoding.DecodeString, base64.StdEncoding.EncodeToString)
}

func textScalar(t reflect.Type) *scalar {
	s := &scalar{
		kind: value.String,
		decode: func(text string, into reflect.Value) error {
			unmarshaler, _ := reflect.TypeAssert[encoding.TextUnmarshaler](into.Addr())
			return diag.Guard(func() error { return unmarshaler.UnmarshalText([]byte(text)) })
		},
		encode: func(from reflect.Value) (v value.Value, err error) {
			marshaler, _ := reflect.TypeAssert[encoding.TextMarshaler](from.Addr())
			err = diag.Guard(func() error {
				text, err := marshaler.MarshalText()
				if err == nil {
					v, err = value.ParseString(string(text))
				}
				return err
			})
			return v, err
		},
	}
	_, err := s.encode(reflect.New(t).Elem())
	s.noZero = err != nil
	return s.withRoundTrip(t)
}

func (s *scalar) withFormat(format string) *scalar {
	s.format = format
	return s
}

// withRoundTrip makes two texts equivalent when they decode to Go values that are written alike.
func (s *scalar) withRoundTrip(t reflect.Type) *scalar {
	s.canonical = func(v value.Value) value.Value {
		decoded := reflect.New(t).Elem()
		if s.decode(v.Text(), decoded) != nil {
			return v
		}
		if respelled, err := s.encode(decoded); err == nil {
			return respelled
		}
		return v
	}
	return s
}

// decodeScalar explains a refusal. A parser's own words may quote the text, so a secret's are left out.
func (n *Node) decodeScalar(v value.Value, into reflect.Value) error {
	err := n.scalar.decode(v.Text(), into)
	if err == nil {
		return nil
	}
	if _, panicked := errors.AsType[*diag.Panic](err); panicked {
		return err
	}
	switch {
	case n.scalar.format != "":
		return fmt.Errorf("must be %s%s", n.scalar.format, n.ActualValueClause(v))
	case !n.IsQuotable():
		return fmt.Errorf("is not a valid %s", n.Base.Name())
	}
	return fmt.Errorf("%s is not a valid %s: %w", n.Render(v), n.Base.Name(), err)
}
