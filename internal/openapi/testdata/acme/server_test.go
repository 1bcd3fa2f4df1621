package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/plumb-tf/plumb/plumbtest"
)

type object = map[string]any

// server does what plumb.learned.json says. It keeps each object under its path.
type server struct {
	sync.Mutex
	objects map[string]object
	bodies  map[string]string // the last of each request
	polls   int
}

func setUp(t *testing.T) (*plumbtest.Workspace, *server) {
	s := &server{objects: map[string]object{}, bodies: map[string]string{}}
	listener := httptest.NewServer(http.StripPrefix("/api", s))
	t.Cleanup(listener.Close)
	t.Setenv("ACME_ENDPOINT", listener.URL)
	t.Setenv("ACME_KEY", "key-of-the-test")
	t.Setenv("ACME_HEADER", "X-Tenant: one")
	return plumbtest.New(t, plumbtest.Protocol6("acme", newProvider().Server)), s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	if r.Header.Get("X-Key") != "key-of-the-test" || r.Header.Get("X-Tenant") != "one" {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	var body object
	_ = json.NewDecoder(r.Body).Decode(&body)
	sent, _ := json.Marshal(body)
	s.bodies[r.Method+" "+r.URL.Path] = string(sent)
	status, answer := s.answer(r, body)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *server) answer(r *http.Request, body object) (int, any) {
	path, stored := r.URL.Path, s.objects[r.URL.Path]
	switch request := r.Method + " " + path; {
	case request == "POST /teams/red/projects":
		stored = object{"id": 7, "owner": object{"id": 1, "login": "red"}, "revision": 0, "count": 3, "kind": body["kind"]}
		return 201, s.storeProject(stored, body)
	case request == "GET /teams/red/projects":
		return 200, s.list("/projects/red/", r.URL.Query().Get("page") <= "1")
	case request == "GET /secrets":
		return 200, object{"secrets": s.list("/secrets/", true)}
	case request == "GET /actions/9":
		s.polls++
		return 200, object{"id": 9, "status": []string{"running", "success"}[min(s.polls-1, 1)]}
	case request == "POST /servers":
		body["server"].(object)["id"] = 1
		s.objects["/servers/1"] = body
		return 201, object{"server": body["server"], "action": object{"id": 9}}
	case request == "POST /monitors":
		body["data"].(object)["id"] = "1"
		s.objects["/monitors/1"] = body
		return 201, body
	case r.Method == "POST" && strings.HasPrefix(path, "/roles/"):
		body["accessor"] = "a1"
		s.objects[path] = object{"data": body}
		return 200, nil
	case r.Method == "PUT" && strings.HasPrefix(path, "/secrets/"):
		s.objects[path] = object{"name": strings.TrimPrefix(path, "/secrets/")}
		return 200, nil
	case r.Method == "POST":
		body["id"], s.objects[path+"/1"] = "1", body
		return 201, body
	case stored == nil && strings.HasPrefix(path, "/roles/"):
		return 400, object{"message": "no role"}
	case stored == nil:
		return 404, nil
	case r.Method == "DELETE":
		delete(s.objects, path)
	case r.Method == "PATCH" && strings.HasPrefix(path, "/projects/"):
		delete(s.objects, path)
		return 200, s.storeProject(stored, body)
	case r.Method != "GET":
		maps.Copy(stored, body)
	}
	return 200, stored
}

func (s *server) list(prefix string, isFirstPage bool) []object {
	items := []object{}
	for path, item := range s.objects {
		if isFirstPage && strings.HasPrefix(path, prefix) {
			items = append(items, item)
		}
	}
	return items
}

func (s *server) storeProject(stored, body object) object {
	for key, value := range body {
		list, _ := value.([]any)
		switch key {
		case "password", "template", "kind":
			continue
		case "color":
			value = strings.ToLower(strings.TrimPrefix(value.(string), "#"))
		case "timeToLive":
			value = 3600
		case "topics":
			slices.SortFunc(list, func(a, b any) int { return strings.Compare(a.(string), b.(string)) })
		case "events":
			value = append(list, "ping")
		case "maintainers":
			for i, login := range list {
				list[i] = object{"id": i, "login": login}
			}
		}
		stored[key] = value
	}
	stored["revision"] = stored["revision"].(int) + 1
	s.objects[fmt.Sprint("/projects/red/", stored["name"])] = stored
	return stored
}
