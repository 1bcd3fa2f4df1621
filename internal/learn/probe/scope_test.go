package probe

import (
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

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/draft"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest"
)

const zonesDocument = `swagger: "2.0"
x-zone: &zone
  properties:
    id: {type: string, description: Assigned by the server.}
    name: {type: string, description: A domain name.}
    note: {type: string}
    url: {type: string}
paths:
  /accounts: {get: {responses: {200: {schema: {items: {properties: {id: {type: string}}}}}}}}
  /accounts/{account_id}/zones:
    get: {responses: {200: {schema: {items: *zone}}}}
    post: {parameters: [{in: body, schema: *zone}], responses: {201: {schema: *zone}}}
  /accounts/{account_id}/zones/{id}:
    get: {responses: {200: {schema: *zone}}}
    put: {parameters: [{in: body, schema: *zone}], responses: {200: {schema: *zone}}}
    delete: {}
`

// zones serves zonesDocument. Only the account main has zones, and a zone's id follows its name.
type zones struct {
	sync.Mutex
	accounts string
	byID     map[string]map[string]any
}

func (z *zones) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	z.Lock()
	defer z.Unlock()
	id, isInMain := strings.CutPrefix(r.URL.Path, "/accounts/main/zones")
	id = strings.TrimPrefix(id, "/")
	switch {
	case r.URL.Path == "/accounts":
		fmt.Fprint(w, z.accounts)
	case !isInMain || id != "" && z.byID[id] == nil:
		http.NotFound(w, r)
	case r.Method == http.MethodGet && id == "":
		fmt.Fprint(w, wire.JSON(slices.Collect(maps.Values(z.byID))))
	case r.Method == http.MethodGet:
		fmt.Fprint(w, wire.JSON(z.byID[id]))
	case r.Method == http.MethodDelete:
		delete(z.byID, id)
	default:
		z.write(w, r, id)
	}
}

func (z *zones) write(w http.ResponseWriter, r *http.Request, oldID string) {
	var sent struct{ Name, Note string }
	if err := json.NewDecoder(r.Body).Decode(&sent); err != nil || !strings.HasSuffix(sent.Name, ".") {
		http.Error(w, "the name is not canonical", http.StatusUnprocessableEntity)
		return
	}
	id := "z-" + sent.Name
	delete(z.byID, oldID)
	z.byID[id] = map[string]any{"id": id, "name": sent.Name, "note": sent.Note, "url": "/zones/" + id}
	if strings.HasPrefix(sent.Note, "example") {
		http.Error(w, "the note is refused, and the zone stays", http.StatusUnprocessableEntity)
		return
	}
	fmt.Fprint(w, wire.JSON(z.byID[id]))
}

// probeZones returns a prober for a server with these accounts. attributes are added to the drafted resource.
func probeZones(t *testing.T, accounts string, attributes ...*mapping.Attribute) (*Prober, *zones) {
	api := &zones{accounts: accounts, byID: map[string]map[string]any{}}
	return proberOf(t, "dns", zonesDocument, api, attributes...), api
}

// proberOf drafts a provider from the text of a document. attributes are added to its first resource.
func proberOf(t *testing.T, name, text string, api http.Handler, attributes ...*mapping.Attribute) *Prober {
	file := filepath.Join(t.TempDir(), "api.yaml")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	d, err := document.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	drafted := draft.New(d, mapping.Provider{Name: name}).Mapping
	drafted.Resources[0].Attributes = attributes
	provider, diags := model.Build(d, drafted, &learned.File{})
	server := httptest.NewServer(api)
	t.Cleanup(server.Close)
	client, err := rest.NewClient(t.Context(), rest.Config{Endpoint: server.URL})
	if err != nil || diags.HasErrors() {
		t.Fatal(err, diags)
	}
	return New(t.Context(), client, provider, naming.NewMarkers())
}

func TestAScopeIsTheOnlyOneOrTheAuthors(t *testing.T) {
	const one, several = `[{"id": "main"}]`, `[{"id": "main"}, {"id": "production"}]`
	example := []*mapping.Attribute{{Name: "account_id", Example: cty.StringVal("main")}}
	for _, c := range []struct {
		accounts   string
		attributes []*mapping.Attribute
		reason     string
	}{
		{one, nil, ""},
		{several, example, ""},
		{several, nil, "account_id names an object that no resource makes, and GET /accounts does not list just one; give it an example in the mapping"},
	} {
		p, _ := probeZones(t, c.accounts, c.attributes...)
		result, err := p.Study("dns_account_zone")
		if err != nil || result.Facts.Reason != c.reason || c.reason == "" && result.Example["account_id"] != "main" {
			t.Errorf("among %s: the example is %v, with the reason %q and %v", c.accounts, result.Example, result.Facts.Reason, err)
		}
		if p.resources["dns_account_zone"].argument("id") != nil {
			t.Error("users can set the id that the server assigns")
		}
	}
}

func TestZonesThatTheServerRenamesOrKeeps(t *testing.T) {
	p, api := probeZones(t, `[{"id": "main"}]`)
	inventory := p.TakeInventory()
	result, err := p.Study("dns_account_zone")
	if facts := result.Facts.Attributes; err != nil || !facts["name"].Immutable.Or(false) || !facts["url"].ReadOnly.Or(false) {
		t.Errorf("got %s, %v; want an immutable name and a read-only url", wire.JSON(result.Facts), err)
	}
	if len(api.byID) == 0 {
		t.Error("no refused create has left a zone")
	}
	api.byID["z-theirs"] = map[string]any{"id": "z-theirs", "name": "theirs.", "note": p.markers.Next()}
	if left := p.Sweep(inventory); len(left) != 1 || left[0].ID != "z-theirs" || len(api.byID) != 1 || api.byID["z-theirs"] == nil {
		t.Errorf("the server has %v, and the leftovers are %v; want only the zone of others", api.byID, left)
	}
}
