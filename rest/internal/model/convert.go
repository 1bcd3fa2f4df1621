package model

import (
	"encoding/json"
	"math/big"
	"net/url"
	"reflect"
	"strconv"
	"time"

	"github.com/plumb-tf/plumb/internal/wire"
)

// convertScalar makes a value of type t from a part of an answer. APIs often return another type
// than they take, so it converts wherever nothing is lost.
func convertScalar(t reflect.Type, got any) (reflect.Value, error) {
	v := reflect.New(t).Elem()
	text := wire.Text(got)
	switch {
	case t == durationType:
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		length, err := time.ParseDuration(text)
		return reflect.ValueOf(length), err
	case t == urlType:
		parsed, err := url.Parse(text)
		if err != nil {
			return v, err
		}
		return reflect.ValueOf(*parsed), nil
	case t.Kind() == reflect.Interface:
		v.Set(reflect.ValueOf(got))
		return v, nil
	case codesItself(t):
		text = wire.JSON(got)
	case t.Kind() == reflect.String && t != numberType:
		v.SetString(wire.AsString(got))
		return v, nil
	case t.Kind() == reflect.Bool:
		truth, err := strconv.ParseBool(text)
		v.SetBool(truth)
		return v, err
	case v.CanInt() || v.CanUint():
		text = asInteger(text)
	}
	err := json.Unmarshal([]byte(text), v.Addr().Interface())
	return v, err
}

// asInteger respells a whole number such as 1e3 or 2.0, which encoding/json refuses for an integer.
func asInteger(text string) string {
	number, _, err := big.ParseFloat(text, 10, 128, big.ToNearestEven)
	if err != nil || !number.IsInt() || number.MantExp(nil) > 64 {
		return text
	}
	return number.Text('f', 0)
}
