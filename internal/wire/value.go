// Package wire has what package rest and plumb learn both need in order to talk to a JSON API:
// decoded values, paths into them, and routes with placeholders.
//
// A value is what [Decode] returns: nil, bool, string, json.Number, []any or map[string]any.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Decode reads one JSON value, and keeps its numbers exact. An empty text is nil.
func Decode(text []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff"))))
	decoder.UseNumber()
	var v any
	if err := decoder.Decode(&v); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more text follows the first value")
	}
	return v, nil
}

// JSON writes a value on one line, with its keys sorted.
func JSON(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return fmt.Sprint(v)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Text is a value as it stands in a URL: a string as it is, nil as nothing, and any other as JSON.
func Text(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	}
	return JSON(v)
}

// AsString converts an answer for a string attribute: a list of plain values gets commas, and an object is JSON.
func AsString(v any) string {
	elements, isList := v.([]any)
	if !isList {
		return Text(v)
	}
	texts := make([]string, len(elements))
	for i, element := range elements {
		switch element.(type) {
		case []any, map[string]any:
			return JSON(v)
		}
		texts[i] = Text(element)
	}
	return strings.Join(texts, ",")
}

// AsList converts an answer for a list attribute: a string is divided at its commas, and any other value is a list of one.
func AsList(v any) []any {
	switch v := v.(type) {
	case []any:
		return v
	case string:
		var elements []any
		for part := range strings.SplitSeq(v, ",") {
			elements = append(elements, strings.TrimSpace(part))
		}
		return elements
	}
	return []any{v}
}

// IsEmpty reports whether a value is one that APIs use for "not set": null, a zero, an empty
// list, or an object that has only such values.
func IsEmpty(v any) bool {
	switch v := v.(type) {
	case nil:
		return true
	case bool:
		return !v
	case string:
		return v == ""
	case json.Number:
		return strings.Trim(string(v), "-0.") == ""
	case []any:
		return len(v) == 0
	case map[string]any:
		for _, member := range v {
			if !IsEmpty(member) {
				return false
			}
		}
		return true
	}
	return false
}
