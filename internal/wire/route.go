package wire

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Route is a method and a path with placeholders, such as "GET /repos/{owner}/{name}". The path may
// end in a query. A placeholder that is written {name...} keeps the slashes of its value.
type Route string

var (
	routeForm   = regexp.MustCompile(`^[A-Z]+ /([^{}]|\{[^{}/]+\})*$`)
	placeholder = regexp.MustCompile(`\{([^{}/]+?)(\.\.\.)?\}`)
)

// Check reports a route that is not well formed.
func (r Route) Check() error {
	if !routeForm.MatchString(string(r)) {
		return fmt.Errorf(`%q is not a route; write a method, a space and a path, as in "GET /things/{id}"`, string(r))
	}
	return nil
}

// Method returns the route's method.
func (r Route) Method() string {
	method, _, _ := strings.Cut(string(r), " ")
	return method
}

// Path returns the route's path, with its placeholders and without its query.
func (r Route) Path() string {
	_, target, _ := strings.Cut(string(r), " ")
	path, _, _ := strings.Cut(target, "?")
	return path
}

// Params returns the names of the placeholders, in order.
func (r Route) Params() []string {
	var names []string
	for _, match := range placeholder.FindAllStringSubmatch(string(r), -1) {
		names = append(names, match[1])
	}
	return names
}

// NamesItem reports whether the path ends in a placeholder, as that of one object does.
func (r Route) NamesItem() bool { return strings.HasSuffix(strings.TrimSuffix(r.Path(), "/"), "}") }

// URL returns the route's address below base. The values stay text: none can add a segment or a
// parameter, or lead to another path.
func (r Route) URL(base *url.URL, params map[string]string) (*url.URL, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	for _, name := range r.Params() {
		if params[name] == "" {
			return nil, fmt.Errorf("%s needs a value for %s, which is empty", r, name)
		}
		if strings.Contains(r.Path(), "{"+name+"...}") && strings.Trim(params[name], "/") == "" {
			return nil, fmt.Errorf("%s cannot take only slashes for %s: the server would take it for the whole collection", r, name)
		}
	}
	escaped := fill(r.Path(), escapeSegments, func(name string, keepSlashes bool) string {
		if keepSlashes {
			return escapeSegments(params[name])
		}
		return url.PathEscape(params[name])
	})
	u := *base
	u.RawPath = strings.TrimSuffix(base.EscapedPath(), "/") + escaped
	u.Path, _ = url.PathUnescape(u.RawPath) // it was escaped just above
	// Many servers and proxies unescape a path before they resolve its dots, so no escape makes these text.
	segments := strings.FieldsFunc(u.Path, func(c rune) bool { return c == '/' || c == '\\' })
	if slices.Contains(segments, "..") || slices.Contains(segments, ".") {
		return nil, fmt.Errorf(`%s cannot take a value that is "." or "..", or has one between slashes: the server would take it for another path`, r)
	}
	_, query, _ := strings.Cut(string(r), "?")
	u.RawQuery = fill(query, strings.NewReplacer(" ", "+", "#", "%23").Replace, func(name string, _ bool) string { return url.QueryEscape(params[name]) })
	return &u, nil
}

// Match returns the values for which the route's path is the end of an escaped path, or nil if there are none.
func (r Route) Match(escapedPath string) map[string]string {
	pattern := fill(strings.TrimSuffix(r.Path(), "/"), regexp.QuoteMeta, func(_ string, keepSlashes bool) string {
		if keepSlashes {
			return "(.+)"
		}
		return "([^/]+)"
	})
	compiled, err := regexp.Compile(pattern + "/?$")
	if err != nil {
		return nil
	}
	match := compiled.FindStringSubmatch(escapedPath)
	if match == nil {
		return nil
	}
	params, names := map[string]string{}, r.Params()
	for i, escaped := range match[1:] {
		params[names[i]], _ = url.PathUnescape(escaped)
	}
	return params
}

// fill rewrites the text of a template with literal, and its placeholders with param.
func fill(template string, literal func(string) string, param func(name string, keepSlashes bool) string) string {
	var filled strings.Builder
	end := 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(template, -1) {
		filled.WriteString(literal(template[end:at[0]]))
		filled.WriteString(param(template[at[2]:at[3]], at[4] >= 0))
		end = at[1]
	}
	return filled.String() + literal(template[end:])
}

func escapeSegments(path string) string { return strings.ReplaceAll(url.PathEscape(path), "%2F", "/") }
