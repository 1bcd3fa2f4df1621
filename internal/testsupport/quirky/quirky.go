// Package quirky is an API for the tests of plumb learn. It does all that real servers were seen to do
// behind their documents' backs, and holds objects of others, which must get no write.
package quirky

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Token is what the header X-Token must have.
const Token = "quirky-7c1e94b0a2"

// Secret begins each secret that the server makes.
const Secret = "made-by-the-server-"

//go:embed openapi.yaml
var document []byte

// Document returns the path of a copy of the API's document.
func Document(t testing.TB) string {
	path := filepath.Join(t.TempDir(), "openapi.yaml")
	if err := os.WriteFile(path, document, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

type object = map[string]any

// Server is a running API.
type Server struct {
	Endpoint string
	// OnRequest, if it is set before the first request, is given the number of each.
	OnRequest func(n int)
	// NoRule, if it is set between requests, is the answer for a rule that does not exist, in place of 404.
	NoRule Refusal
	// DropsCreate is the number of the request from which on the next POST loses its connection.
	DropsCreate int

	t        testing.TB
	mu       sync.Mutex
	requests int
	objects  map[string]object // by path
}

// Refusal is an answer with an error.
type Refusal struct {
	Status  int
	Message string
}

// foreign are the paths of the objects that exist from the start.
var foreign = []string{"/v1/accounts/1", "/v1/projects/1", "/v1/settings"}

// Start starts a server, which fails the test if an object of others gets a write, or any other is left at the end.
func Start(t testing.TB) *Server {
	s := &Server{t: t, objects: map[string]object{}}
	for _, path := range foreign {
		s.objects[path] = object{"id": 1, "name": "theirs"}
	}
	server := httptest.NewServer(s)
	s.Endpoint = server.URL + "/v1"
	t.Cleanup(func() {
		server.Close()
		if left := slices.Sorted(maps.Keys(s.objects)); !slices.Equal(left, foreign) {
			t.Errorf("the server has %q at the end, and had %q", left, foreign)
		}
	})
	return s
}

// Requests counts the requests so far.
func (s *Server) Requests() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.requests++; s.OnRequest != nil {
		s.OnRequest(s.requests)
	}
	if s.DropsCreate > 0 && r.Method == http.MethodPost && s.requests >= s.DropsCreate {
		s.DropsCreate = 0
		panic(http.ErrAbortHandler)
	}
	body := object{}
	_ = json.NewDecoder(r.Body).Decode(&body)
	status, answer := http.StatusUnauthorized, any(refusal("who are you?"))
	if r.Header.Get("X-Token") == Token {
		status, answer = s.answer(r.Method, r.URL.Path, body)
	}
	w.WriteHeader(status)
	if answer != nil {
		_ = json.NewEncoder(w).Encode(answer)
	}
}

func refusal(message string) object { return object{"message": message} }

func (s *Server) answer(method, path string, body object) (int, any) {
	if method != http.MethodGet && slices.ContainsFunc(foreign, func(f string) bool { return strings.HasPrefix(path+"/", f+"/") }) {
		s.t.Errorf("%s %s is a write to an object of others", method, path)
	}
	stored := s.objects[path]
	project, _, isRule := strings.Cut(path, "/rules/")
	switch {
	case path == "/v1/accounts":
		return http.StatusOK, s.objects["/v1/accounts/1"] // each caller has one account, and gets that
	case path == "/v1/people/aliases":
		// It makes a person, and no alias.
		s.objects[fmt.Sprint("/v1/people/names/", body["name"])] = body
		return http.StatusOK, object{"id": s.requests}
	case strings.HasPrefix(path, "/v1/people/") && stored == nil:
		return http.StatusNotFound, nil
	case path == "/v1/projects" && method == http.MethodGet:
		return http.StatusOK, s.projects()
	case path == "/v1/projects":
		return s.writeProject(fmt.Sprint(path, "/", 1000+s.requests), object{"id": 1000 + s.requests, "mode": "safe", "kind": "web"}, body)
	case isRule && method == http.MethodPut && s.objects[project] != nil:
		return s.writeRule(path, body)
	case stored == nil && isRule:
		return cmp.Or(s.NoRule.Status, http.StatusNotFound), refusal(s.NoRule.Message)
	case stored == nil:
		return http.StatusBadRequest, refusal("no such project: " + path + ", says " + Token)
	case method == http.MethodDelete:
		maps.DeleteFunc(s.objects, func(other string, _ object) bool { return strings.HasPrefix(other+"/", path+"/") })
		return http.StatusNoContent, nil
	case method == http.MethodPatch:
		delete(body, "kind")
		if quota, _ := body["quota"].(float64); quota > 0 {
			body["quota"] = quota + 1
		}
		return s.writeProject(path, maps.Clone(stored), body)
	case strings.HasPrefix(path, "/v1/projects/") && !isRule:
		return http.StatusOK, object{"data": stored}
	}
	return http.StatusOK, stored
}

func (s *Server) projects() (all []object) {
	for _, path := range slices.Sorted(maps.Keys(s.objects)) {
		if strings.HasPrefix(path, "/v1/projects/") && !strings.Contains(path, "/rules/") {
			all = append(all, s.objects[path])
		}
	}
	return all
}

func (s *Server) writeProject(path string, project, body object) (int, any) {
	for field, v := range body {
		text, _ := v.(string)
		list, _ := v.([]any)
		switch field {
		case "color":
			v = strings.ToLower(strings.TrimPrefix(text, "#"))
		case "ttl":
			length, err := time.ParseDuration(text)
			if err != nil {
				length, _ = time.ParseDuration(text + "s")
			}
			v = int(length.Seconds())
		case "tags":
			slices.SortFunc(list, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		case "watchers": // those that it has keep their places
			had, _ := project[field].([]any)
			place := func(watcher any) int { return slices.Index(slices.Concat(had, []any{watcher}), watcher) }
			slices.SortStableFunc(list, func(a, b any) int { return place(a) - place(b) })
		case "events":
			list = slices.DeleteFunc(list, func(event any) bool { return !slices.Contains([]any{"create", "rules", "rule_changed"}, event) })
			if v = list; slices.Contains(list, "rules") && !slices.Contains(list, "rule_changed") {
				v = slices.Concat(list, []any{"rule_changed"})
			}
		case "deadline":
			if day, _, isTime := strings.Cut(text, "T"); isTime {
				v = day + "T23:59:59Z"
			}
		case "note":
			if text == "" {
				continue
			}
		case "value":
			field = "payload"
		case "nickname":
			v = "none"
		case "password":
			continue
		}
		project[field] = v
	}
	if tier := project["tier"]; tier != "gold" && tier != "silver" || project["name"] == nil {
		return http.StatusUnprocessableEntity, refusal(`tier must be one of "gold", "silver"`)
	}
	project["size"], project["nickname"] = "small", ""
	s.objects[path] = project
	shown := maps.Clone(project)
	shown["client_secret"] = fmt.Sprint(Secret, s.requests)
	return http.StatusOK, object{"data": shown}
}

// writeRule replaces all of a rule.
func (s *Server) writeRule(path string, body object) (int, any) {
	rule := object{"action": "", "comment": "", "limited": false, "limit": 0}
	for field := range rule {
		if body[field] != nil {
			rule[field] = body[field]
		}
	}
	if rule["limited"] == false {
		rule["limit"] = 0
	}
	s.objects[path] = rule
	return http.StatusNoContent, nil
}
