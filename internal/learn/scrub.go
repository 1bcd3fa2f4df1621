package learn

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/recording"
	"github.com/plumb-tf/plumb/internal/wire"
)

// scrubber takes out of a recording what should not be committed.
type scrubber struct {
	marker *regexp.Regexp
	hide   func(string) string // the client's credentials
	// secretKeys are the fields of the types' sensitive attributes.
	secretKeys map[string]bool
	// sent is the text of all requests. What is in there is from the example, and is no secret of the server's.
	sent string
	// standIns has the replacement of each secret, so that equal ones stay equal.
	standIns map[string]string
}

// scrub returns the exchanges without the marker, the credentials, the secrets that the server made, and the
// objects of others that a list had. Reads that repeat an answer are dropped.
func scrub(exchanges []recording.Exchange, types []*model.Resource, marker string, hide func(string) string) (clean []recording.Exchange) {
	s := scrubber{marker: regexp.MustCompile("(?i)" + marker), hide: hide, secretKeys: map[string]bool{}, standIns: map[string]string{}}
	for _, r := range types {
		s.addSecretKeys(r.Attributes)
	}
	for _, e := range exchanges {
		s.sent += e.String()
	}
	lastRead := map[string]string{}
	for _, e := range exchanges {
		answer, err := wire.Decode(e.Answer)
		if err != nil {
			answer = string(e.Answer)
		}
		if e.IsRead() && isList(types, e.Target) {
			answer = s.ownItems(answer)
		}
		e.Target, e.Answer, e.Body = s.text(e.Target), s.json(answer), json.RawMessage(s.text(string(e.Body)))
		for name, value := range e.Header {
			e.Header[name] = s.text(s.hide(value)) // a link may echo a key from the query
		}
		outcome := fmt.Sprint(e.Status, string(e.Answer))
		if !e.IsRead() || lastRead[e.Target] != outcome {
			clean = append(clean, e)
		}
		if e.IsRead() {
			lastRead[e.Target] = outcome
		}
	}
	return clean
}

func (s scrubber) addSecretKeys(attributes model.Attributes) {
	for _, a := range attributes {
		for _, path := range []string{a.Read, a.Created} {
			if keys := wire.Path(path).Keys(); a.Sensitive && len(keys) > 0 {
				s.secretKeys[keys[len(keys)-1]] = true
			}
		}
		s.addSecretKeys(a.Type.Innermost().Attributes)
	}
}

// isList reports whether a request is the read of a type that is found in a list.
func isList(types []*model.Resource, target string) bool {
	path, _, _ := strings.Cut(target, "?")
	return slices.ContainsFunc(types, func(r *model.Resource) bool {
		return r.API.Read.Match != nil && wire.Route(r.API.Read.Route).Match(path) != nil
	})
}

// ownItems keeps of a list, in whatever envelope, the items that have the marker.
func (s scrubber) ownItems(answer any) any {
	switch answer := answer.(type) {
	case []any:
		return slices.DeleteFunc(answer, func(item any) bool { return !s.marker.MatchString(wire.JSON(item)) })
	case map[string]any:
		for key, member := range answer {
			answer[key] = s.ownItems(member)
		}
	}
	return answer
}

func (s scrubber) text(text string) string { return s.marker.ReplaceAllString(text, "") }

func (s scrubber) json(v any) json.RawMessage {
	if v == nil {
		return nil
	}
	return json.RawMessage(wire.JSON(s.value(v, false)))
}

func (s scrubber) value(v any, isSecret bool) any {
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			v[key] = s.value(v[key], isSecret || s.secretKeys[key] || model.IsSecretName(model.AttributeName(key)))
		}
	case []any:
		for i, element := range v {
			v[i] = s.value(element, isSecret)
		}
	case string:
		if isSecret && v != "" && !strings.Contains(s.sent, strings.Trim(wire.JSON(v), `"`)) {
			if s.standIns[v] == "" {
				s.standIns[v] = fmt.Sprint("secret-", len(s.standIns)+1)
			}
			return s.standIns[v]
		}
		return s.text(s.hide(v))
	}
	return v
}
