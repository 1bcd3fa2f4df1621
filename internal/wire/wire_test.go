package wire

import (
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

var base = &url.URL{Scheme: "https", Host: "api.example.com", Path: "/v1"}

func awkwardText() *rapid.Generator[string] {
	parts := rapid.SampledFrom([]string{"/", ".", "..", "%", "%2F", "?", "#", "&", "=", " ", "+", `\`, "{id}", "@", ":", "-", "é", "a", "\n"})
	return rapid.Map(rapid.SliceOfN(parts, 1, 5), func(parts []string) string { return strings.Join(parts, "") })
}

// staysText requires that a server finds the value again in one segment and one parameter, unless it is refused.
func staysText(t interface{ Fatalf(string, ...any) }, value string) {
	const route = Route("GET /things/{id}/parts?of={id}")
	made, err := route.URL(base, map[string]string{"id": value})
	pieces := strings.FieldsFunc(value, func(r rune) bool { return r == '/' || r == '\\' })
	if wantError := value == "" || slices.Contains(pieces, ".") || slices.Contains(pieces, ".."); wantError || err != nil {
		if wantError != (err != nil) {
			t.Fatalf("%q gives %v, %v", value, made, err)
		}
		return
	}
	got, err := url.Parse(made.String())
	if err != nil {
		t.Fatalf("%q: %v", value, err)
	}
	segments := strings.Split(got.EscapedPath(), "/")
	if got.Host != base.Host || len(segments) != 5 || route.Match(got.EscapedPath())["id"] != value || !reflect.DeepEqual(got.Query(), url.Values{"of": {value}}) {
		t.Fatalf("%q gives %s", value, got)
	}
}

func TestValuesStayText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { staysText(t, awkwardText().Draw(t, "value")) })
}

func TestPlaceholderThatKeepsSlashes(t *testing.T) {
	const route = Route("GET /files/{path...}")
	got, err := route.URL(base, map[string]string{"path": "a b/c?.txt"})
	if want := "https://api.example.com/v1/files/a%20b/c%3F.txt"; err != nil || got.String() != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
	for _, other := range []string{"a/../../users", "/"} {
		if got, err := route.URL(base, map[string]string{"path": other}); err == nil {
			t.Errorf("got %s, want an error", got)
		}
	}
}

func TestAnyKeyHasAPath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		outer, inner := awkwardText().Draw(t, "outer"), awkwardText().Draw(t, "inner")
		path, object := Path("").Child(outer).Child(inner), map[string]any{}
		path.Set(object, true)
		got, _ := path.Get(object)
		if got != true || !reflect.DeepEqual(object, map[string]any{outer: map[string]any{inner: true}}) {
			t.Fatalf("%q makes %v", path, object)
		}
	})
}

func FuzzRoute(f *testing.F) {
	f.Add("GET /a/{id}/b?c={id}", "x/y")
	f.Add("GET //other.example.com/{id...}", "..")
	f.Fuzz(func(t *testing.T, route, value string) {
		staysText(t, value)
		Route(route).Match(value)
		made, err := Route(route).URL(base, map[string]string{"id": value})
		if err == nil && !strings.HasPrefix(made.String(), base.String()+"/") {
			t.Fatalf("%q leaves the API: %s", route, made)
		}
	})
}
