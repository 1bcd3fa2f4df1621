package behaviour

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/netip"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"github.com/plumb-tf/plumb"
)

func (o outcome) hides(secret string) {
	o.t.Helper()
	if strings.Contains(o.text(), secret) {
		o.t.Errorf("the diagnostics show %q:\n%s", secret, o.text())
	}
}

type login struct {
	User string `tf:",optional"`
	PIN  string `tf:",sensitive,key"`
}

type secretive struct {
	ID     string          `tf:",computed"`
	Word   string          `tf:",optional,sensitive"`
	Number *uint8          `tf:",sensitive"`
	Prefix *netip.Prefix   `tf:",sensitive"`
	Key    string          `tf:",optional,writeonly"`
	Set    []string        `tf:",optional,sensitive,set"`
	Map    map[string]int8 `tf:",optional,sensitive"`
	Logins []login         `tf:",optional,set"`
	Block  *route          `tf:",block,sensitive"`
}

// The secrets here are too short to be masked afterwards, so this shows that they are never written.
func TestPlumbsOwnMessagesHoldNoSecret(t *testing.T) {
	api := &fake[secretive]{}
	r := rigOf(t, api, plumb.Describe(func(s *plumb.Schema, m *secretive) {
		for _, text := range []*string{&m.Word, &m.Key, plumb.Each(s, &m.Set), &m.Block.Host, &plumb.Each(s, &m.Logins).User} {
			plumb.String(s, text).IgnoreCase().Matches("^[^!]*$")
		}
	}))
	for _, configuration := range []string{
		`{"word": "777!"}`, `{"number": 777}`, `{"prefix": "777"}`, `{"key": "777!"}`, `{"set": ["777!"]}`, `{"set": ["777a", "777A"]}`,
		`{"map": {"777": 300}}`, `{"map": {"777": null}}`, `{"map": {"777": []}}`, `{"number": "777x"}`, `{"block": {"host": "777!"}}`,
		`{"logins": [{"pin": "777", "user": "!"}]}`, `{"logins": [{"pin": "777", "user": "a"}, {"pin": "777"}]}`,
	} {
		r.validate(inJSON("%s", configuration)).fails().hides("777")
	}
	api.store = func(m *secretive) {
		*m = secretive{ID: m.ID, Word: "777x", Map: map[string]int8{"777": 2}, Logins: []login{{PIN: "777x"}}}
	}
	r.create(inJSON(`{"word": "777", "map": {"777": 1}, "logins": [{"pin": "777"}]}`)).fails("word: ", "map: ", "logins").hides("777")
	r.upgrade(0, `{"map": {"777": {}}}`).fails().hides("777")
	r.upgrade(0, `{"word": 777x}`).fails().hides("777")
}

func TestUpgradeHidesTheKeysOfAnOldSensitiveMap(t *testing.T) {
	type old struct {
		Tokens map[string]int8 `tf:",sensitive"`
	}
	r := rigOf(t, &fake[named]{}, plumb.Upgrade(0, func(ctx, old) (named, error) { return named{}, nil }))
	r.upgrade(0, `{"tokens": {"777": 300}}`).fails("tokens: ").hides("777")
}

func TestAuthorsErrorsAndLogsAreScrubbed(t *testing.T) {
	api := &fake[secretive]{}
	api.create = func(ctx ctx, want secretive) (secretive, error) {
		body := must(json.Marshal(want))
		tflog.Info(ctx, "sending "+string(body), map[string]any{"word": want.Word})
		plumb.Warn(ctx, "Weak word "+want.Word, fmt.Sprintf("%q", want.Set))
		panic(fmt.Sprintf("400 for %s, %v", body, want.Logins))
	}
	r := rigOf(t, api)
	var logs bytes.Buffer
	r.ctx = tflogtest.RootLogger(r.ctx, &logs)
	r.create(inJSON(`{"word": "hunter<1>", "key": "hunter\"2", "set": ["hunter\n3"], "map": {"hunter4": 1}, "logins": [{"pin": "hunter5", "user": "public"}]}`)).
		fails("400 for", "Weak word (sensitive value)", "public").hides("hunter")
	if text := logs.String(); !strings.Contains(text, "public") || strings.Contains(text, "hunter") {
		t.Errorf("the log should hold the user and no secret:\n%s", text)
	}
}

func TestSensitiveMarksReachTheSchema(t *testing.T) {
	block := schemaOf[secretive](t).Block
	marked := map[string]bool{}
	for _, a := range append(block.Attributes, block.BlockTypes[0].Block.Attributes...) {
		if a.Sensitive {
			marked[a.Name] = true
		}
	}
	equal(t, "the marks", marked, map[string]bool{"word": true, "number": true, "prefix": true, "set": true, "map": true, "id": true, "host": true, "weight": true})
}

func TestDataSourceCannotShowWhatItsResourceHides(t *testing.T) {
	api := &fake[named]{}
	hide := plumb.Describe(func(s *plumb.Schema, m *named) { plumb.String(s, &m.Name).Tag(",sensitive") })
	refused(t, provider(api.resource(hide), plumb.DataSource(typeName, always(api))).Validate(),
		"data source test_thing: named.Name: the field is secret in the resource test_thing", "the same plumb.Describe")
	equal(t, "the error with both described", provider(api.resource(hide), plumb.DataSource(typeName, always(api), hide)).Validate(), nil)
}

func TestSecretShownOnceStaysNullAfterAnImport(t *testing.T) {
	type model struct {
		ID    string `tf:",computed"`
		Name  string
		Token string `tf:",computed,noread"`
	}
	rigOf(t, &fake[model]{}).stored(`{"id": "1", "name": "a"}`).change(inJSON(`{"name": "b"}`)).ok().holds(`"token":null`)
}

func TestUpgradeHidesWhatOnlyTheCurrentModelCallsSensitive(t *testing.T) {
	type old struct{ Word string }
	refuse := func(_ ctx, was old) (secretive, error) { return secretive{}, fmt.Errorf("cannot split %s", was.Word) }
	rigOf(t, &fake[secretive]{}, plumb.Upgrade(0, refuse)).upgrade(0, `{"word": "hunter2"}`).fails("cannot split").hides("hunter2")
}

type tokenHolder struct {
	Name  string `tf:",identity,replace"`
	Token string `tf:",computed,sensitive"`
}

type indiscreetList struct{}

func (indiscreetList) List(ctx, none) iter.Seq2[tokenHolder, error] {
	return func(yield func(tokenHolder, error) bool) {
		_ = yield(tokenHolder{"first", "hunter2"}, nil) && yield(tokenHolder{}, errors.New("no page after hunter2"))
	}
}

func TestListErrorHidesTheSecretsOfListedObjects(t *testing.T) {
	r := newRig(t, provider((&fake[tokenHolder]{}).resource(), plumb.ListResource(typeName, always(indiscreetList{}))), inJSON("{}"))
	var said []*tfprotov6.Diagnostic
	for result := range must(r.server.(tfprotov6.ListResourceServer).ListResource(r.ctx, &tfprotov6.ListResourceRequest{TypeName: typeName})).Results {
		said = append(said, result.Diagnostics...)
	}
	r.outcome(nil, nil, said).fails("no page after").hides("hunter2")
}
