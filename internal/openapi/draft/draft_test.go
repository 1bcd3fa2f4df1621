package draft

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
)

var update = flag.Bool("update", false, "rewrite the drafted mapping in testdata")

func draftOf(t *testing.T, file string) Draft {
	t.Helper()
	d, err := document.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	return New(d, mapping.Provider{Name: "acme", Address: "example.com/you/acme", Document: "openapi/acme.yaml"})
}

// The provider of this mapping is run against a server by TestGeneratedProvider.
func TestDraftOfEachPattern(t *testing.T) {
	const golden = "../testdata/drafted.hcl"
	drafted := draftOf(t, "../testdata/acme.yaml")
	if *update {
		if err := os.WriteFile(golden, drafted.Mapping.Encode(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, _ := os.ReadFile(golden)
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), string(drafted.Mapping.Encode())); diff != "" {
		t.Error(diff)
	}
	reasons := map[string]string{"archive": "It is an action", "avatar": "is a form", "lost": "Plumb fetches nothing"}
	for o, reason := range drafted.LeftOut {
		if want := reasons[filepath.Base(strings.TrimSuffix(o.Path, "/{id}"))]; want == "" || !strings.Contains(reason, want) {
			t.Errorf("%s is left out: %s", o, reason)
		}
	}
	if len(drafted.LeftOut) != 5 {
		t.Errorf("left out: %v", drafted.LeftOut)
	}
}

// draftPaths drafts a document with these paths, which have semicolons between them.
func draftPaths(t *testing.T, paths string) *mapping.File {
	const head = `swagger: "2.0"
x-thing: &thing {schema: {properties: {id: {type: integer}, name: {type: string}, type: {type: string}}}}
x-read: &read {responses: {200: *thing}}
x-write: &write {parameters: [{in: body, schema: {properties: {name: {type: string}, type: {type: string}}}}], responses: {200: *thing}}
x-item: &item {get: *read, put: *write, delete: {}}
paths:
`
	file := filepath.Join(t.TempDir(), "api.yaml")
	if err := os.WriteFile(file, []byte(head+"  "+strings.ReplaceAll(paths, "; ", "\n  ")), 0o600); err != nil {
		t.Fatal(err)
	}
	return draftOf(t, file).Mapping
}

func TestPatchIsTheUpdateUnlessItIsForAPart(t *testing.T) {
	const whole = "parameters: [{in: body, schema: {properties: {name: {}, kind: {}, records: {}}}}]"
	for patch, want := range map[string]string{
		whole: "PATCH",
		"summary: Change a zone and its records, " + whole:           "PATCH",
		"summary: Add records, " + whole:                             "PUT",
		"parameters: [{in: body, schema: {properties: {kind: {}}}}]": "PUT",
	} {
		m := draftPaths(t, "/zones: {post: *write}; /zones/{id}: {get: *read, patch: {"+patch+"}, put: {summary: Change a zone., "+whole+"}}")
		if got := m.Resources[0].Update.Route; got != want+" /zones/{id}" {
			t.Errorf("%s: got %s, want %s", patch, got, want)
		}
	}
}

func TestACreateThatAnswersWithAnOperation(t *testing.T) {
	for field, want := range map[string]string{
		"disk_id: {}":                    `unwrap = "." } } read "GET /disks/{id}" {} update "PUT /disks/{id}" {} delete "DELETE /disks/{id}" {} attribute "id" { created_as = "disk_id" }`,
		"result: {properties: {id: {}}}": `unwrap = "result"`,
		"other: {}":                      "",
	} {
		m := draftPaths(t, "/jobs/{id}: {get: {responses: {200: &job {schema: {properties: {id: {}, status: {enum: [running, done]}, "+field+"}}}}}}; "+
			"/disks: {post: {responses: {202: *job}}}; /disks/{id}: *item")
		if got := strings.Join(strings.Fields(string(m.Encode())), " "); !strings.Contains(got, want) || (want == "") != (len(m.Resources) == 0) {
			t.Errorf("%s: got %s", field, got)
		}
	}
}

func TestUpdatesAndDeletesWaitAsTheStatusSays(t *testing.T) {
	r := draftPaths(t, "/disks: {post: *write}; /disks/{id}: {put: *write, delete: {}, get: {responses: {200: {schema: {properties: "+
		"{id: {type: integer}, state: {enum: [ready, updating, deleting, deleted]}}}}}}}").Resources[0]
	want := []*mapping.Wait{nil, {Status: "state", Done: []string{"ready"}, Failed: []string{"deleted"}}, {Status: "state", Done: []string{"deleted"}}}
	if diff := cmp.Diff(want, []*mapping.Wait{r.Create.Wait, r.Update.Wait, r.Delete.Wait}); diff != "" {
		t.Error(diff)
	}
}

func TestOneOfManyObjectsIsNoEnvelope(t *testing.T) {
	m := draftPaths(t, "/status: {get: {responses: {200: {schema: {properties: {results: &o {properties: {on: {}}}, a: *o, b: *o, c: *o}}}}}}")
	if unwrap := m.DataSources[0].Read.Unwrap; unwrap != nil {
		t.Errorf("only %s is read", *unwrap)
	}
}

func TestPairing(t *testing.T) {
	for paths, want := range map[string]string{
		"/api/v2/zones: {post: *write}; /api/v2/zones/{zone_id}/: *item":                                                                                                                                        "acme_zone POST /api/v2/zones, GET /api/v2/zones/{id}/",
		"/zones.json: {post: *write}; /zones/{id}.json: *item":                                                                                                                                                  "acme_zone POST /zones.json, GET /zones/{id}.json",
		"/z/{id}/records: {post: *write}; /z/{id}/records/{rr_name}/{rr_type}: *item":                                                                                                                           "acme_z_record POST /z/{z_id}/records, GET /z/{z_id}/records/{name}/{type}",
		"/orgs/{org}/teams: {post: *write}; /teams/{id}: *item":                                                                                                                                                 "acme_team POST /orgs/{org}/teams, GET /teams/{id}",
		"/entity: {post: *write}; /entity/id/{id}: *item; /other: {}":                                                                                                                                           "acme_entity POST /entity, GET /entity/id/{id}",
		"/admin/users: {post: *write}; /admin/users/{username}: {delete: {}}; /users/{u}: {get: *read}":                                                                                                         "acme_user POST /admin/users, GET /users/{name}",
		"/keys/{name}: {get: *read, post: *write, delete: {}}; /keys/{name}/config: {post: *write}":                                                                                                             "acme_key POST /keys/{name}, GET /keys/{name}",
		"/views: {put: *write}; /views/{id}: {get: *read, delete: {}}":                                                                                                                                          "acme_view PUT /views, GET /views/{id}",
		"/peers: {post: {parameters: [{in: body, schema: &peer {properties: {ip: {type: string}}}}]}, get: {responses: {200: {schema: *peer}}}}; /peers/{ip}: {delete: {}}":                                     "acme_peer POST /peers, GET /peers",
		"/tags: {post: *write}; /tags/{id}: *item; /v2/tags: {post: *write}; /v2/tags/{id}: *item":                                                                                                              "acme_tag POST /tags, GET /tags/{id}acme_tag_v2 POST /v2/tags, GET /v2/tags/{id}",
		"/users: {post: {responses: {201: {schema: {type: array}}}}}; /users/{name}: {get: *read, post: {}, delete: {}}":                                                                                        "acme_user POST /users/{name}, GET /users/{name}",
		"/admin/users: {post: {parameters: [{in: body, schema: {properties: {name: {}}}}]}}; /admin/users/{id}: {delete: {}}; /users/{id}: {get: *read}":                                                        "acme_user POST /admin/users, GET /users/{id}",
		"/org: {get: *read, put: *write}; /orgs: {post: *write}; /orgs/{id}: *item":                                                                                                                             "acme_current_org PUT /org, GET /orgacme_org POST /orgs, GET /orgs/{id}",
		"/jobs: {post: *write}; /jobs/{name}: {get: *read, put: *write, post: {}, delete: {}}":                                                                                                                  "acme_job POST /jobs, GET /jobs/{name}",
		"/tags: {post: {parameters: [{in: body, schema: {properties: {tagID: {type: string}}}}]}, get: {responses: {200: {schema: {items: {properties: {id: {type: string}}}}}}}}; /tags/{tagID}: {delete: {}}": "acme_tag POST /tags, GET /tags",
		"/images/{id}: *item": "",
		"/things/{id}/transfer: {post: *write}; /things/{id}: {get: *read, delete: {}}": "",
	} {
		var got string
		for _, r := range draftPaths(t, paths).Resources {
			got += r.Type + " " + r.Create.Route + ", " + r.Read.Route
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", paths, got, want)
		}
	}
}
