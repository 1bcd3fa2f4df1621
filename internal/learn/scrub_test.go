package learn

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/recording"
)

func TestScrub(t *testing.T) {
	types := []*model.Resource{{Attributes: model.Attributes{{Name: "seed", Read: "seed", Sensitive: true}}}}
	read := recording.Exchange{Method: "GET", Target: "/api/apps", Answer: []byte(`{"apps": [{"name": "theirs"}, {"name": "WEBQQQQQQ", "seed": "s1", "scopes": ["a"]}]}`)}
	types[0].API.Read.Route, types[0].API.Read.Match = "GET /apps", []string{"name"}
	clean := scrub([]recording.Exchange{
		{Method: "POST", Target: "/api/apps/webqqqqqq", Body: []byte(`{"password": "chosen"}`), Answer: []byte(`{"password": "chosen", "apiKey": "k1", "seed": "s1", "by": "my-token"}`)},
		read, read,
		{Method: "GET", Target: "/api/other", Answer: []byte(`no such page for my-token`)},
	}, types, "qqqqqq", strings.NewReplacer("my-token", "hidden").Replace)
	var got []string
	for _, e := range clean {
		got = append(got, e.String()+" => "+string(e.Answer))
	}
	want := []string{
		`POST /api/apps/web {"password":"chosen"} => {"apiKey":"secret-1","by":"hidden","password":"chosen","seed":"secret-2"}`,
		`GET /api/apps => {"apps":[{"name":"WEB","scopes":["a"],"seed":"secret-2"}]}`,
		`GET /api/other => "no such page for hidden"`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
