package probe

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/openapi"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/testsupport/quirky"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest"
)

func newProber(ctx context.Context, t *testing.T, server *quirky.Server, token string) *Prober {
	t.Helper()
	start, err := openapi.New(quirky.Document(t), "quirky", "example.com/test/quirky")
	dir := t.TempDir()
	for name, content := range start.Files {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666))
	}
	project, unloaded := openapi.Load(dir)
	if err = errors.Join(err, unloaded); err != nil {
		t.Fatal(err)
	}
	provider, err := project.Model()
	client, unmade := rest.NewClient(ctx, rest.Config{Endpoint: server.Endpoint, Header: "X-Token: " + token})
	if err = errors.Join(err, unmade); err != nil {
		t.Fatal(err)
	}
	return New(ctx, client, provider, naming.NewMarkers())
}

// factLines lists facts as "path=value", and requires evidence of each.
func factLines(t *testing.T, v any, path string) (lines []string) {
	object, _ := v.(map[string]any)
	if evidence, isFact := object["evidence"].(string); isFact {
		if evidence == "" || strings.Contains(evidence, quirky.Token) || strings.Contains(evidence, quirky.Secret) || strings.Contains(evidence, "Horse") {
			t.Errorf("%s has the evidence %q", path, evidence)
		}
		return []string{strings.TrimPrefix(path[1:], "attributes.") + "=" + wire.JSON(object["value"])}
	}
	for key, member := range object {
		lines = append(lines, factLines(t, member, path+"."+key)...)
	}
	slices.Sort(lines)
	return lines
}

func TestFacts(t *testing.T) {
	for typeName, want := range map[string][]string{
		"quirky_project": {
			`client_secret.shown_once=true`, `client_secret.volatile=true`,
			`color.default=""`, `color.spelling=["case","prefix:#"]`,
			`create_unwrap="data"`,
			`deadline.unsupported="the server stores another value than it is given"`,
			`erases=false`,
			`events.default=[]`, `events.implies={"rules":["rule_changed"]}`, `events.keeps=["create","rule_changed","rules"]`,
			`gone={"status":400,"text":"no such project"}`,
			`id.volatile=false`,
			`kind.immutable=true`,
			`mode.default="safe"`,
			`nickname.unsupported="the server does not keep it"`,
			`note.chosen=true`,
			`password.returned=false`,
			`size.type="string"`,
			`tags.default=[]`, `tags.unordered=true`,
			`tier.required=true`,
			`ttl.chosen=true`, `ttl.spelling=["seconds"]`,
			`unwrap="data"`,
			`value.default=""`, `value.read_as="payload"`,
			`watchers.default=[]`, `watchers.unordered=true`,
		},
		"quirky_project_rule": {
			`action.default=""`,
			`comment.default=""`,
			`erases=true`,
			`limit.default=0`, `limit.only_if={"limited":true}`,
			`limited.default=false`,
		},
	} {
		t.Run(typeName, func(t *testing.T) {
			t.Parallel()
			result, err := newProber(t.Context(), t, quirky.Start(t), quirky.Token).Study(typeName)
			if err != nil || result.Facts.Reason != "" {
				t.Fatal(err, result.Facts.Reason)
			}
			facts, _ := wire.Decode([]byte(wire.JSON(result.Facts)))
			if diff := cmp.Diff(want, factLines(t, facts, "")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// The server itself fails the test if they get a write.
func TestObjectsOfOthersAreLeftAlone(t *testing.T) {
	p := newProber(t.Context(), t, quirky.Start(t), quirky.Token)
	for typeName, want := range map[string]string{"quirky_settings": "might be an object that exists", "quirky_account": "lacks the marker"} {
		if result, err := p.Study(typeName); err != nil || !strings.Contains(result.Facts.Reason, want) {
			t.Errorf("%s gives %q, %v; want %q", typeName, result.Facts.Reason, err, want)
		}
	}
	if left := p.Leftovers(); len(left) != 1 || left[0].Type != "quirky_account" {
		t.Errorf("the leftovers are %v, want the account that a create returned", left)
	}
}

// The server itself fails the test if the person is left.
func TestObjectOfAnotherTypeIsDeleted(t *testing.T) {
	p := newProber(t.Context(), t, quirky.Start(t), quirky.Token)
	result, err := p.Study("quirky_people_alias")
	if err != nil || !strings.Contains(result.Facts.Reason, "GET /people/names/{name} finds") || p.Leftovers() != nil {
		t.Errorf("got %q, %v and the leftovers %v", result.Facts.Reason, err, p.Leftovers())
	}
}

func TestOnlyAClearAnswerMeansAbsent(t *testing.T) {
	for answer, isAbsent := range map[quirky.Refusal]bool{
		{Status: 403, Message: "rule not found"}:     false,
		{Status: 500, Message: "internal error"}:     false,
		{Status: 500, Message: "no space is left"}:   false,
		{Status: 500, Message: "invalid connection"}: false,
		{Status: 500, Message: "rule not found"}:     true,
		{Status: 400, Message: "unknown rule"}:       true,
	} {
		t.Run(fmt.Sprint(answer), func(t *testing.T) {
			t.Parallel()
			server := quirky.Start(t)
			server.NoRule = answer
			p := newProber(t.Context(), t, server, quirky.Token)
			result, err := p.Study("quirky_project_rule")
			wasRefused := strings.Contains(result.Facts.Reason, "the read before its create")
			if err != nil || (result.Facts.Gone != nil) != isAbsent || wasRefused == isAbsent {
				t.Errorf("got %v, %q, %v", result.Facts.Gone, result.Facts.Reason, err)
			}
		})
	}
}

func TestUnclearReadAfterADeleteIsALeftover(t *testing.T) {
	server := quirky.Start(t)
	p := newProber(t.Context(), t, server, quirky.Token)
	l, rule := p.newLedger(), p.resources["quirky_project_rule"]
	if _, err := l.make(rule, Values{"project_id": Ref{Parent{Type: "quirky_project"}, "id"}, "name": "a" + naming.Placeholder}); err != nil {
		t.Fatal(err)
	}
	server.NoRule = quirky.Refusal{Status: 403, Message: "forbidden"}
	l.close()
	if left := p.Leftovers(); len(left) != 1 || left[0].Type != rule.Type {
		t.Errorf("the leftovers are %v", left)
	}
}

// The server itself fails the test if an object is left.
func TestInterruptLeavesNothing(t *testing.T) {
	for _, at := range []int{1, 2, 3, 9, 14, 15, 22, 40, 41, 42, 43, 80} {
		t.Run(fmt.Sprint(at), func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			server := quirky.Start(t)
			server.OnRequest = func(n int) {
				if n == at {
					cancel()
				}
			}
			_, err := newProber(ctx, t, server, quirky.Token).Study("quirky_project_rule")
			if !errors.Is(err, context.Canceled) || server.Requests() > at+10 {
				t.Errorf("got %v after %d requests", err, server.Requests())
			}
		})
	}
}

func TestOneBrokenConnectionDoesNotEndTheRun(t *testing.T) {
	server := quirky.Start(t)
	server.DropsCreate = 40
	p := newProber(t.Context(), t, server, quirky.Token)
	if result, err := p.Study("quirky_project"); err != nil || result.Facts.Reason != "" || len(p.Leftovers()) != 1 {
		t.Errorf("got %q, %v and the leftovers %v; want only the create that got no answer", result.Facts.Reason, err, p.Leftovers())
	}
}

func TestWrongCredentialsAreNoFact(t *testing.T) {
	p := newProber(t.Context(), t, quirky.Start(t), "wrong")
	if _, err := p.Study("quirky_project"); err != nil || !strings.Contains(fmt.Sprint(p.Refused()), "401") {
		t.Errorf("got %v, %v", err, p.Refused())
	}
}

func TestNoSpellingHidesADifferentValue(t *testing.T) {
	for _, c := range []struct {
		sent, got string
		spelling  []string
		ok        bool
	}{
		{"#FF00AA", "ff00aa", []string{"case", "prefix:#"}, true},
		{"key\n", "key", []string{"space"}, true},
		{"secret", "secret/", []string{"suffix:/"}, true},
		{"1h", "3600", []string{"seconds"}, true},
		{`{"a": 1}`, `{"a":1}`, []string{"json"}, true},
		{"2040-01-02T03:04:05+01:00", "2040-01-02T02:04:05Z", []string{"time"}, true},
		{"2040-01-02T03:04:05Z", "2040-01-02T23:59:59Z", nil, false},
		{"example", "example-1", nil, false},
		{"1h", "60", nil, false},
	} {
		if spelling, ok := respelling(c.sent, c.got); ok != c.ok || !slices.Equal(spelling, c.spelling) {
			t.Errorf("%q as %q gives %q, %v", c.sent, c.got, spelling, ok)
		}
	}
}

func TestDifferenceThatHidesAllDriftIsNoFact(t *testing.T) {
	// Each of the two lists comes back with the other's element added.
	both := []any{"a", "b"}
	tr := &trial{study: &study{ledger: newProber(t.Context(), t, quirky.Start(t), quirky.Token).newLedger()}, control: &object{resource: &resource{}}}
	tr.argument = &argument{Attribute: &model.Attribute{}}
	tr.kept = []observation{{sent: []any{"a"}, got: both}, {sent: []any{"b"}, got: both}}
	if proof := tr.driftShows(difference{added: []string{"a", "b"}}); proof != "" {
		t.Errorf("got the proof %q", proof)
	}
	if tr.driftShows(difference{added: []string{"b"}}) == "" {
		t.Error("an element that is not overlooked shows, and there is no proof")
	}
}
