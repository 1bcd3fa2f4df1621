package attrtree

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// precision is the number of bits with which Terraform parses numbers.
const precision = 512

var (
	errOutOfRange = errors.New("out of range")
	errNotFinite  = errors.New("the number is infinite or NaN, which Terraform cannot store")
)

func integerScalar(t reflect.Type) *scalar {
	bits := t.Bits()
	sure := len(strconv.FormatInt(math.MaxInt64>>(64-bits), 10)) - 1
	if reflect.Zero(t).CanUint() {
		return &scalar{
			kind:   value.Number,
			sure:   sure,
			format: fmt.Sprintf("a whole number from 0 to %d", uint64(math.MaxUint64)>>(64-bits)),
			decode: func(text string, into reflect.Value) error {
				u, err := strconv.ParseUint(text, 10, bits)
				into.SetUint(u)
				return err
			},
			encode: func(from reflect.Value) (value.Value, error) { return value.NewUint(from.Uint()), nil },
		}
	}
	return &scalar{
		kind:   value.Number,
		sure:   sure,
		format: fmt.Sprintf("a whole number from %d to %d", int64(math.MinInt64)>>(64-bits), int64(math.MaxInt64)>>(64-bits)),
		decode: func(text string, into reflect.Value) error {
			i, err := strconv.ParseInt(text, 10, bits)
			into.SetInt(i)
			return err
		},
		encode: func(from reflect.Value) (value.Value, error) { return value.NewInt(from.Int()), nil },
	}
}

// floatScalar takes two numbers for the same when they round to the same float.
func floatScalar(t reflect.Type) *scalar {
	bits := t.Bits()
	s := &scalar{
		kind:   value.Number,
		format: fmt.Sprintf("a number that fits a %d-bit float", bits),
		decode: func(text string, into reflect.Value) error {
			f, err := strconv.ParseFloat(text, bits)
			if err != nil || math.IsInf(f, 0) || f == 0 && text != "0" {
				return errOutOfRange
			}
			into.SetFloat(f)
			return nil
		},
		encode: func(from reflect.Value) (value.Value, error) {
			f := from.Float()
			if math.IsInf(f, 0) || math.IsNaN(f) {
				return value.Value{}, errNotFinite
			}
			return value.NewFloat(f, bits), nil
		},
	}
	return s.withRoundTrip(t)
}

func bigScalar(t reflect.Type) *scalar {
	switch t {
	case reflect.TypeFor[big.Int]():
		parse := func(z *big.Int, text string) bool { _, ok := z.SetString(text, 10); return ok }
		return numberScalar("a whole number", parse, (*big.Int).String)
	case reflect.TypeFor[big.Float]():
		parse := func(z *big.Float, text string) bool {
			_, ok := z.SetPrec(precision).SetString(text)
			return ok && !z.IsInf()
		}
		return numberScalar("a finite number", parse, func(z *big.Float) string { return z.Text('g', -1) }).withRoundTrip(t)
	case reflect.TypeFor[big.Rat]():
		parse := func(z *big.Rat, text string) bool { _, ok := z.SetString(text); return ok }
		spell := func(z *big.Rat) string { return new(big.Float).SetPrec(precision).SetRat(z).Text('g', -1) }
		return numberScalar("a finite number", parse, spell).withRoundTrip(t)
	case reflect.TypeFor[json.Number]():
		parse := func(z *json.Number, text string) bool { *z = json.Number(text); return json.Valid([]byte(text)) }
		spell := func(z *json.Number) string {
			if *z == "" {
				return "0"
			}
			return z.String()
		}
		return numberScalar("a finite number", parse, spell)
	}
	return nil
}

func numberScalar[T any](format string, parse func(*T, string) bool, spell func(*T) string) *scalar {
	return &scalar{
		kind:   value.Number,
		format: format,
		decode: func(text string, into reflect.Value) error {
			if z, _ := reflect.TypeAssert[*T](into.Addr()); !parse(z, text) {
				return errOutOfRange
			}
			return nil
		},
		encode: func(from reflect.Value) (value.Value, error) {
			z, _ := reflect.TypeAssert[*T](from.Addr())
			return value.ParseNumber(spell(z))
		},
	}
}
