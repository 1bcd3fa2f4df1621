package wire

import (
	"net/url"
	"strings"
)

// Path names a place in a value by keys with dots between them, such as owner.login. A key is
// percent-escaped. The empty path is the value itself, and so is ".".
type Path string

var keyEscaper = strings.NewReplacer("%", "%25", ".", "%2E", ",", "%2C", "?", "%3F", "=", "%3D", ":", "%3A",
	`"`, "%22", `\`, "%5C", "`", "%60", " ", "%20", "{", "%7B", "}", "%7D")

// Child returns the path of a key of the object at p.
func (p Path) Child(key string) Path {
	escaped := Path(keyEscaper.Replace(key))
	if key == "-" {
		escaped = "%2D"
	}
	if p == "" {
		return escaped
	}
	return p + "." + escaped
}

// Keys returns the path's keys, unescaped.
func (p Path) Keys() []string {
	if p == "" || p == "." {
		return nil
	}
	keys := strings.Split(string(p), ".")
	for i, key := range keys {
		if plain, err := url.PathUnescape(key); err == nil {
			keys[i] = plain
		}
	}
	return keys
}

// Get returns what v has at the path. Where the path passes through a list, it returns a list of
// what each element has: assignees.login is the logins of all assignees.
func (p Path) Get(v any) (found any, ok bool) { return get(v, p.Keys()) }

func get(v any, keys []string) (any, bool) {
	if len(keys) == 0 {
		return v, true
	}
	switch v := v.(type) {
	case map[string]any:
		member, ok := v[keys[0]]
		if !ok {
			return nil, false
		}
		return get(member, keys[1:])
	case []any:
		picked := []any{}
		for _, element := range v {
			if found, ok := get(element, keys); ok {
				picked = append(picked, found)
			}
		}
		return picked, true
	}
	return nil, false
}

// Set puts v into an object at the path, and makes the objects on the way. A path with no key sets nothing.
func (p Path) Set(object map[string]any, v any) {
	keys := p.Keys()
	if keys == nil {
		return
	}
	for _, key := range keys[:len(keys)-1] {
		inner, ok := object[key].(map[string]any)
		if !ok {
			inner = map[string]any{}
			object[key] = inner
		}
		object = inner
	}
	object[keys[len(keys)-1]] = v
}

// Envelope returns the body of a request: its fields at the path wrap, and the constants at theirs.
func Envelope(fields map[string]any, wrap string, constants map[string]any) map[string]any {
	body := fields
	if Path(wrap).Keys() != nil {
		body = map[string]any{}
		Path(wrap).Set(body, fields)
	}
	for path, constant := range constants {
		Path(path).Set(body, constant)
	}
	return body
}
