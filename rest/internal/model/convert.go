package model

import (
	"encoding/json"
	"math/big"
	"net/url"
	"reflect"
	"strconv"
	"strings"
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
		v.SetString(asString(got))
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

// asString writes a list of plain values with commas, and an object as JSON.
func asString(got any) string {
	elements, isList := got.([]any)
	if !isList {
		return wire.Text(got)
	}
	texts := make([]string, len(elements))
	for i, element := range elements {
		switch element.(type) {
		case []any, map[string]any:
			return wire.JSON(got)
		}
		texts[i] = wire.Text(element)
	}
	return strings.Join(texts, ",")
}

// asInteger respells a whole number such as 1e3 or 2.0, which encoding/json refuses for an integer.
func asInteger(text string) string {
	number, _, err := big.ParseFloat(text, 10, 128, big.ToNearestEven)
	if err != nil || !number.IsInt() || number.MantExp(nil) > 64 {
		return text
	}
	return number.Text('f', 0)
}

// asList divides a string at its commas, and takes any other value for a list of one.
func asList(got any) []any {
	switch got := got.(type) {
	case []any:
		return got
	case string:
		var elements []any
		for part := range strings.SplitSeq(got, ",") {
			elements = append(elements, strings.TrimSpace(part))
		}
		return elements
	}
	return []any{got}
}
