package generate

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/model"
)

// maxLine is the longest composite literal that stays on one line.
const maxLine = 110

// literal spells a table of package rest, or a JSON value, as Go. It leaves out the fields that are zero.
func literal(v any) string {
	if number, isNumber := v.(json.Number); isNumber {
		return number.String()
	}
	value := reflect.ValueOf(v)
	var parts []string
	switch value.Kind() {
	case reflect.Invalid:
		return "nil"
	case reflect.String:
		return strconv.Quote(value.String())
	case reflect.Pointer:
		return "&" + literal(value.Elem().Interface())
	case reflect.Struct:
		for f, member := range value.Fields() {
			if !member.IsZero() {
				parts = append(parts, f.Name+": "+literal(member.Interface()))
			}
		}
	case reflect.Slice:
		for _, element := range value.Seq2() {
			parts = append(parts, strings.TrimPrefix(literal(element.Interface()), element.Type().String()))
		}
	case reflect.Map:
		entries := v.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			parts = append(parts, strconv.Quote(key)+": "+literal(entries[key]))
		}
	default:
		return fmt.Sprint(v)
	}
	return composite(strings.ReplaceAll(value.Type().String(), "interface {}", "any"), parts)
}

func composite(goType string, parts []string) string {
	if line := strings.Join(parts, ", "); len(line) <= maxLine && goType != "rest.API" && !strings.Contains(line, "\n") {
		return goType + "{" + line + "}"
	}
	return goType + "{\n" + strings.Join(parts, ",\n") + ",\n}"
}

// typedLiteral spells a value of an attribute's type.
func typedLiteral(t model.Type, v any) string {
	var parts []string
	switch v := v.(type) {
	case []any:
		for _, element := range v {
			parts = append(parts, typedLiteral(*t.Element, element))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, strconv.Quote(key)+": "+typedLiteral(*t.Element, v[key]))
		}
	default:
		return literal(v)
	}
	return composite(scalarType(t), parts)
}

func joinLiterals[T any](values []T) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = literal(v)
	}
	return strings.Join(parts, ", ")
}
