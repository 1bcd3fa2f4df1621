package rest_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/rest"
)

// expect serves exactly these exchanges, in order. Each is "METHOD URI BODY => STATUS BODY", where
// "STATUS@URL" also sets Location.
func expect(t *testing.T, exchanges ...string) *rest.Client {
	var mu sync.Mutex
	t.Cleanup(func() {
		if len(exchanges) > 0 {
			t.Errorf("not asked: %q", exchanges)
		}
	})
	return clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		got := strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Method, r.RequestURI, body))
		if len(exchanges) == 0 || !strings.HasPrefix(exchanges[0], got+" => ") {
			t.Errorf("got %s; the next are %q", got, exchanges)
			w.WriteHeader(http.StatusTeapot)
			return
		}
		head, answer, _ := strings.Cut(strings.TrimPrefix(exchanges[0], got+" => "), " ")
		exchanges = exchanges[1:]
		code, location, found := strings.Cut(head, "@")
		if found {
			w.Header().Set("Location", location)
		}
		status, _ := strconv.Atoi(code)
		w.WriteHeader(status)
		fmt.Fprint(w, answer)
	})
}

type Disk struct {
	ID   string `tf:",computed"`
	Name string
}

func diskAPI(create rest.Op) rest.API {
	create.Route = "POST /disks"
	return rest.API{Create: create, Read: rest.Op{Route: "GET /disks/{id}"}, Delete: rest.Op{Route: "DELETE /disks/{id}"}}
}

func TestCreates(t *testing.T) {
	const post, read = `POST /disks {"name":"a"} => `, `GET /disks/7 => 200 {"id":7,"name":"a","state":"up"}`
	action := &rest.Wait{Route: "GET /actions/{action.id}", Status: "action.status", Done: []string{"success"}, Failed: []string{"error"}}
	for name, c := range map[string]struct {
		op        rest.Op
		exchanges []string
		err       string
	}{
		"id in Location": {rest.Op{}, []string{post + "201@/v1/disks/7", read}, ""},
		"late to appear": {rest.Op{}, []string{post + `201 {"id":7}`, "GET /disks/7 => 404", read}, ""},
		"no id":          {rest.Op{}, []string{post + "201 done"}, "The object may exist"},
		"envelopes": {rest.Op{Wrap: "data.attributes", Fixed: map[string]any{"data.type": "disks"}, Unwrap: "result"}, []string{
			`POST /disks {"data":{"attributes":{"name":"a"},"type":"disks"}} => 201 {"id":1,"result":{"id":7}}`, read}, ""},
		"202":                   {rest.Op{}, []string{post + `202@/jobs/1 {"id":7}`, "GET /jobs/1 => 202", "GET /jobs/1 => 200", read}, ""},
		"202 with the job's id": {rest.Op{}, []string{post + `202@/jobs/1 {"id":1}`, "GET /jobs/1 => 303@/disks/7", read, "GET /jobs/1 => 303@/disks/7", read, read}, ""},
		"202 with only the job": {rest.Op{}, []string{post + `202@/jobs/1 {"id":1}`, `GET /jobs/1 => 200 {"id":1}`, `GET /jobs/1 => 200 {"id":1}`}, "The object may exist"},
		"202 with its status":   {rest.Op{}, []string{post + `202@/disks/7/status {"id":7}`, "GET /disks/7/status => 200", read}, ""},
		"status of the object": {rest.Op{Wait: &rest.Wait{Status: "state", Done: []string{"UP"}}}, []string{
			post + `201 {"id":7}`, `GET /disks/7 => 200 {"state":"new"}`, read, read}, ""},
		"operation": {rest.Op{Unwrap: "disk", Wait: action}, []string{
			post + `201 {"disk":{"id":7},"action":{"id":3}}`, `GET /actions/3 => 200 {"action":{"status":"running"}}`, `GET /actions/3 => 200 {"action":{"status":"success"}}`, read}, ""},
		"operation fails": {rest.Op{Unwrap: "disk", Wait: action}, []string{
			post + `201 {"disk":{"id":7},"action":{"id":3}}`, `GET /actions/3 => 200 {"action":{"status":"error","error":"no room"}}`}, `"error": no room`},
		"operation gives the id": {rest.Op{Wait: &rest.Wait{Route: "Location", Status: "status", Done: []string{"done"}, Unwrap: "result"}}, []string{
			post + `202@/jobs/1 {"id":1}`, `GET /jobs/1 => 200 {"id":1,"status":"done","result":{"id":7}}`, read}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, err := rest.NewHandler[Disk](expect(t, c.exchanges...), diskAPI(c.op)).Create(t.Context(), Disk{Name: "a"})
			if c.err != "" {
				wantError(t, err, c.err)
			} else if err != nil || got != (Disk{"7", "a"}) {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestAnOperationsIDIsNotTheObjects(t *testing.T) {
	type Disk struct {
		ID   string `tf:",computed" api:",create=disk_id"`
		Name string
	}
	api := diskAPI(rest.Op{Wait: &rest.Wait{Route: "GET /jobs/{id}", Status: "status", Done: []string{"done"}, Unwrap: "."}})
	api.Update.Route = "PUT /disks/{id}"
	handler := rest.NewHandler[Disk](expect(t,
		`POST /disks {"name":"a"} => 202 {"id":1}`, `GET /jobs/1 => 200 {"id":1,"status":"done","disk_id":7}`, `GET /disks/7 => 200 {"id":7,"name":"a"}`,
		`PUT /disks/7 {"name":"b"} => 202 {"id":2}`, `GET /disks/7 => 200 {"id":7,"name":"b"}`,
	), api)
	made, notMade := handler.Create(t.Context(), Disk{Name: "a"})
	changed, err := handler.Update(t.Context(), made, Disk{made.ID, "b"})
	if err = errors.Join(notMade, err); err != nil || changed != (Disk{"7", "b"}) {
		t.Errorf("got %+v, %v", changed, err)
	}
}

func TestDeletes(t *testing.T) {
	const remove, there, gone = "DELETE /disks/7 => ", "GET /disks/7 => 200 {}", "GET /disks/7 => 404"
	for want, exchanges := range map[string][]string{
		"":                  {remove + "202", there, gone, gone},
		"can still be read": {remove + "404", there},
		"in use":            {remove + "409 in use", there},
	} {
		err := rest.NewHandler[Disk](expect(t, exchanges...), diskAPI(rest.Op{})).Delete(t.Context(), Disk{ID: "7"})
		if errors.Is(err, plumb.ErrNotFound) || (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v", exchanges, err)
		}
	}
	if err := rest.NewHandler[Disk](expect(t, remove+"500", gone), diskAPI(rest.Op{})).Delete(t.Context(), Disk{ID: "7"}); err != nil {
		t.Errorf("an object that is gone gives %v", err)
	}
}

type Role struct {
	Name   string            `api:",create=-"`
	Limit  *int              `api:",clear=null"`
	Rank   *int              `api:",clear=omit"`
	Labels map[string]string `tf:",optional" api:",clear=null"`
	Kind   string            `tf:",optional" api:",ifchanged"`
}

var roleAPI = rest.API{
	Create: rest.Op{Route: "PUT /roles/{name}"},
	Read:   rest.Op{Route: "GET /roles/{name}"},
	Update: rest.Op{Route: "PATCH /roles/{name}"},
}

func TestCreateDoesNotOverwrite(t *testing.T) {
	for want, answer := range map[string]string{"already exists": "200 {}", "cannot tell whether": "403"} {
		_, err := rest.NewHandler[Role](expect(t, "GET /roles/a => "+answer), roleAPI).Create(t.Context(), Role{Name: "a"})
		wantError(t, err, want)
	}
}

func TestUpdateRenamesAndClears(t *testing.T) {
	client := expect(t, `PATCH /roles/a {"labels":{"kept":"1","removed":null},"limit":null,"name":"b/c"} => 204`, `GET /roles/b%2Fc => 200 {"name":"b/c","limit":0}`)
	have := Role{Name: "a", Limit: new(1), Rank: new(1), Labels: map[string]string{"kept": "1", "removed": "2"}, Kind: "k"}
	got, err := rest.NewHandler[Role](client, roleAPI).Update(t.Context(), have, Role{Name: "b/c", Labels: map[string]string{"kept": "1"}, Kind: "k"})
	if err != nil || got.Limit != nil || got.Labels != nil {
		t.Errorf("got %+v, %v; want what the read says, with null for the zero", got, err)
	}
}

func TestReadKeepsTheAddress(t *testing.T) {
	got, err := rest.NewHandler[Disk](expect(t, `GET /disks/7 => 200 {"name":"b"}`), diskAPI(rest.Op{})).Read(t.Context(), Disk{"7", "a"})
	if err != nil || got != (Disk{"7", "b"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestReads(t *testing.T) {
	listed := rest.API{Read: rest.Op{Route: "GET /disks", Match: []string{"id"}}}
	wrapped := rest.API{Read: rest.Op{Route: "GET /disks", Unwrap: "data"}}
	for _, c := range []struct {
		api          rest.API
		answer, want string
	}{
		{listed, `[{"id":6,"name":"x"},{"id":7,"name":"b"}]`, "{7 b} <nil>"},
		{listed, `[7]`, "{7 a} <nil>"},
		{listed, `[{"id":6}]`, "does not exist"},
		{listed, `[{"id":7},{"id":7}]`, "lists 2 objects"},
		{rest.API{Read: rest.Op{Route: "GET /disks"}, Gone: []rest.Gone{{Status: 200}}}, `null`, "does not exist"},
		{rest.API{Read: rest.Op{Route: "GET /disks", Match: []string{"name"}}}, `[{"id":8,"name":"a"}]`, "{8 a} <nil>"},
		{wrapped, `{"name":"b"}`, `has no "data"`},
		{wrapped, `{"data":[1]}`, "is a list that does not fit"},
		{wrapped, `<html>`, "is not JSON"},
	} {
		got, err := rest.NewHandler[Disk](expect(t, "GET /disks => 200 "+c.answer), c.api).Read(t.Context(), Disk{"7", "a"})
		if result := fmt.Sprint(got, " ", err); !strings.Contains(result, c.want) {
			t.Errorf("%s gives %s, want %s", c.answer, result, c.want)
		}
	}
}
