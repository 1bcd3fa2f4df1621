package redact

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// forms returns a secret, and what a program that parses it is left with.
func forms(secret string) []string {
	all := []string{secret}
	for _, part := range appendParts(nil, secret, deepest) {
		if len(strings.TrimSpace(part)) >= shortestAnywhere {
			all = append(all, part)
		}
	}
	return all
}

func appendParts(parts []string, secret string, depth int) []string {
	secret = strings.TrimSpace(secret)
	inner := func(part string) {
		if depth > 0 && len(part) >= shortestAnywhere {
			parts = appendParts(append(parts, part), part, depth-1)
		}
	}
	var document any
	decoder := json.NewDecoder(strings.NewReader(secret))
	decoder.UseNumber()
	number, notNumber := strconv.ParseFloat(secret, 64)
	switch address := parseURL(secret); {
	case !utf8.ValidString(secret):
		return append(parts, string([]rune(secret))) // as JSON has it
	case notNumber == nil:
		return append(parts, fmt.Sprint(number))
	case address != nil:
		return appendURLParts(parts, address)
	case json.Valid([]byte(secret)) && decoder.Decode(&document) == nil:
		eachLeaf(document, inner)
	case strings.ContainsAny(secret, "\r\n"):
		for _, line := range strings.FieldsFunc(secret, func(r rune) bool { return r == '\r' || r == '\n' }) {
			parts = appendFields(append(parts, line), line)
		}
	default:
		parts = appendFields(parts, secret)
	}
	standard := strings.NewReplacer("-", "+", "_", "/").Replace(strings.TrimRight(secret, "="))
	decoded, err := base64.RawStdEncoding.DecodeString(standard)
	// Without padding, most short words would pass for base64.
	if err == nil && (len(secret)%4 == 0 || len(secret) >= shortestFragment) {
		inner(string(decoded))
	}
	return parts
}

func eachLeaf(v any, visit func(string)) {
	switch v := v.(type) {
	case string:
		visit(v)
	case json.Number:
		visit(string(v))
	case []any:
		for _, element := range v {
			eachLeaf(element, visit)
		}
	case map[string]any:
		for _, element := range v {
			eachLeaf(element, visit)
		}
	}
}

// parseURL returns nil for what is not the address of a server.
func parseURL(text string) *url.URL {
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || address.Host == "" {
		return nil
	}
	return address
}

// appendURLParts leaves out the host and the user's name, which errors need, unless the name stands alone as a token does.
func appendURLParts(parts []string, u *url.URL) []string {
	password, _ := u.User.Password()
	parts = append(parts, u.String(), cmp.Or(password, u.User.Username()), u.Path, u.RawQuery, u.Fragment)
	for _, values := range u.Query() {
		parts = appendFields(parts, strings.Join(values, " "))
	}
	return appendFields(parts, strings.ReplaceAll(u.Path, "/", " "))
}

const shortestField = 6

// appendFields appends those fields of a text such as "user:hunter2" or "Bearer x7Qp2m" that are no ordinary words.
func appendFields(parts []string, text string) []string {
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`=:;,"'`, r) }) {
		mixed := strings.ContainsFunc(field, unicode.IsLetter) && strings.ContainsFunc(field, unicode.IsDigit)
		if len(field) >= shortestFragment || mixed && len(field) >= shortestField {
			parts = append(parts, field)
		}
	}
	return parts
}
