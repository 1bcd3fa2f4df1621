package sample

import (
	"regexp"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/openapi/model"
)

var (
	plainKey = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	// missingKey captures the key in "missing config option: url".
	missingKey = regexp.MustCompile(`(?i)(?:missing|required)[\w ]*: *(\w+)`)
)

// maps returns free-form objects: with the keys that the description or a complaint asks for, and with a made-up one.
func maps(r Request, element model.Type) (values []any) {
	var keys []string
	if phrases.AboutAbsence.MatchString(r.Attribute.Description) {
		keys = phrases.Quoted(r.Attribute.Description)
	}
	for _, match := range missingKey.FindAllStringSubmatch(r.Complaint, -1) {
		keys = append(keys, match[1])
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return !plainKey.MatchString(key) || key == r.Attribute.Name })
	for _, keys := range [][]string{keys, {"key"}} {
		first := map[string]any{}
		var variants []any
		choices := map[string][]any{}
		for _, key := range keys {
			if choices[key] = For(Request{Attribute: &model.Attribute{Name: key, Type: element}, Noun: r.Noun}); len(choices[key]) > 0 {
				first[key] = choices[key][0]
			}
		}
		for _, key := range keys {
			if len(choices[key]) > 1 {
				variants = append(variants, with(first, key, choices[key][1]))
			}
		}
		if len(first) > 0 {
			values = append(append(values, first), variants...)
		}
	}
	return values
}

func with(object map[string]any, key string, v any) map[string]any {
	changed := map[string]any{key: v}
	for other, v := range object {
		if other != key {
			changed[other] = v
		}
	}
	return changed
}
