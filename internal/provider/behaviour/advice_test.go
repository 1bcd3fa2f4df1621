package behaviour

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb"
)

const (
	noEffect    = "the update did not take effect"
	nothingFits = "no declaration fits"
)

type (
	parameter struct {
		ID     string `tf:",computed"`
		Name   string
		Value  string `tf:",optional"`
		Secret *bool
	}
	diagnosed struct {
		ID       string `tf:",computed"`
		Text     string `tf:",optional"`
		Host     Host   `tf:",optional"`
		Size     *int
		Enabled  *bool
		Merge    bool
		Password string            `tf:",optional,sensitive"`
		Revision int               `tf:",computed"`
		Allow    []string          `tf:",optional"`
		Labels   map[string]string `tf:",optional"`
		Settings []*parameter      `tf:",optional,set"`
		Logging  *inS3             `tf:",block"`
	}
	Host string
)

func (m *diagnosed) Describe(s *plumb.Schema) { plumb.Bool(s, &m.Merge).Default(true) }

// lines returns the declarations that an outcome advises.
func (o outcome) lines() (lines []string) {
	for line := range strings.Lines(o.text()) {
		if strings.HasPrefix(line, "  plumb.") || strings.HasPrefix(line, "  s.") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

func TestAdviceFollowsFromTheEvidence(t *testing.T) {
	hideSecrets := func(m *diagnosed) {
		for _, s := range m.Settings {
			if s.Secret != nil {
				s.Value = ""
			}
		}
	}
	for name, c := range map[string]struct {
		before, config string
		store          func(*diagnosed)
		want           string // the advised lines, or what is said in their place
	}{
		"case":            {"", `{"text": "Ab"}`, func(m *diagnosed) { m.Text = "ab" }, `plumb.String(s, &m.Text).IgnoreCase()`},
		"duration":        {"", `{"text": "60m"}`, func(m *diagnosed) { m.Text = "1h" }, `plumb.String(s, &m.Text).Duration()`},
		"JSON":            {"", `{"text": "{\"a\": 1}"}`, func(m *diagnosed) { m.Text = `{"a":1}` }, `plumb.String(s, &m.Text).JSON()`},
		"JSON keys":       {"", `{"text": "{\"a\": {}}"}`, func(m *diagnosed) { m.Text = `{"a":{"b":2}}` }, `plumb.String(s, &m.Text).JSON().IgnoreExtra()`},
		"version":         {"", `{"text": "7"}`, func(m *diagnosed) { m.Text = "7.0" }, `plumb.String(s, &m.Text).Equivalent(func(asked, got string) bool { return strings.HasPrefix(got, asked+".") })`},
		"colour":          {"", `{"text": "#FA0"}`, func(m *diagnosed) { m.Text = "fa0" }, `plumb.String(s, &m.Text).Equivalent(func(asked, got string) bool { return strings.EqualFold(strings.Trim(asked, "#"), strings.Trim(got, "#")) })`},
		"final dot":       {"", `{"host": "a"}`, func(m *diagnosed) { m.Host = "a." }, `plumb.String(s, &m.Host).Equivalent(func(asked, got Host) bool { return strings.Trim(string(asked), ".") == strings.Trim(string(got), ".") })`},
		"filled in":       {"", `{}`, func(m *diagnosed) { m.Size = new(5) }, `plumb.Attr(s, m.Size).ResetWhenRemoved()`},
		"block":           {"", `{}`, func(m *diagnosed) { m.Logging = &inS3{"b"} }, `plumb.Attr(s, m.Logging).IgnoreExtra()`},
		"keys added":      {"", `{"labels": {"a": "1"}}`, func(m *diagnosed) { m.Labels["b"] = "2" }, `plumb.Attr(s, &m.Labels).IgnoreExtra()`},
		"keys' case":      {"", `{"labels": {"A": "1"}}`, func(m *diagnosed) { m.Labels = map[string]string{"a": "1"} }, `plumb.String(s, plumb.EachKey(s, &m.Labels)).IgnoreCase()`},
		"order":           {"", `{"allow": ["b", "a"]}`, func(m *diagnosed) { slices.Sort(m.Allow) }, `plumb.Attr(s, &m.Allow).Tag(",unordered")`},
		"switched off":    {"", `{"enabled": false}`, func(m *diagnosed) { m.Merge = false }, `plumb.Attr(s, &m.Merge).OnlyIf(plumb.Is(s, m.Enabled, true))`},
		"masked":          {`{}`, `{"password": "hunter2"}`, func(m *diagnosed) { m.Password = "" }, `plumb.String(s, &m.Password).Tag(",noread")`},
		"masked in clear": {"", `{"text": "a"}`, func(m *diagnosed) { m.Text = "***" }, `plumb.String(s, &m.Text).NoReadIf(plumb.Is(s, &m.Text, "***"))`},
		"chosen again":    {`{"size": 1}`, `{}`, func(m *diagnosed) { m.Size = cmp.Or(m.Size, new(80)) }, `plumb.Attr(s, m.Size).ResetWhenRemoved()`},
		"final newline":   {"", `{"text": "{}"}`, func(m *diagnosed) { m.Text += "\n" }, `plumb.String(s, &m.Text).Equivalent(func(asked, got string) bool { return strings.TrimSpace(asked) == strings.TrimSpace(got) })`},
		"appended twice":  {"", `{"allow": ["a", "b"]}`, func(m *diagnosed) { m.Allow = append(m.Allow, "a") }, nothingFits},
		"revision":        {`{}`, `{"text": "a"}`, func(m *diagnosed) { m.Revision++ }, `plumb.Attr(s, &m.Revision).Tag(",volatile")`},
		"order and case": {"", `{"allow": ["B", "a"]}`, func(m *diagnosed) { m.Allow = []string{"a", "b"} },
			`plumb.String(s, plumb.Each(s, &m.Allow)).IgnoreCase()` + "\n" + `plumb.Attr(s, &m.Allow).Tag(",unordered")`},
		"case in a shuffled set": {"", `{"settings": [{"name": "a", "value": "X"}, {"name": "b", "value": "Y"}]}`,
			func(m *diagnosed) { m.Settings = []*parameter{{"2", "b", "y", nil}, {"1", "a", "x", nil}} }, `plumb.String(s, &(*plumb.Each(s, &m.Settings)).Value).IgnoreCase()`},
		"some hidden": {"", `{"settings": [{"name": "a", "value": "1"}, {"name": "b", "value": "2", "secret": true}]}`, hideSecrets,
			`plumb.String(s, &(*plumb.Each(s, &m.Settings)).Value).NoReadIf(plumb.Is(s, (*plumb.Each(s, &m.Settings)).Secret, true))`},

		"list not cleared":     {`{"allow": ["a"]}`, `{}`, func(m *diagnosed) { m.Allow = []string{"a"} }, noEffect},
		"key not removed":      {`{"labels": {"a": "1", "b": "2"}}`, `{"labels": {"a": "1", "c": "3"}}`, func(m *diagnosed) { m.Labels["b"] = "2" }, noEffect},
		"element not removed":  {`{"allow": ["a"]}`, `{"allow": ["b"]}`, func(m *diagnosed) { m.Allow = slices.Compact(append([]string{"a"}, m.Allow...)) }, noEffect},
		"element not added":    {`{"allow": ["a"]}`, `{"allow": ["a", "b"]}`, func(m *diagnosed) { m.Allow = m.Allow[:1] }, noEffect},
		"field not sent":       {`{}`, `{"text": "a"}`, func(m *diagnosed) { m.Text = "" }, noEffect},
		"JSON key not removed": {`{"text": "{\"a\":1,\"b\":2}"}`, `{"text": "{\"a\":3}"}`, func(m *diagnosed) { m.Text = strings.Replace(m.Text, `3}`, `3,"b":2}`, 1) }, noEffect},
		"erased by the update": {`{"text": "a"}`, `{"text": "a", "size": 1}`, func(m *diagnosed) {
			if m.Size != nil {
				m.Text = ""
			}
		}, nothingFits},
		"clamped":           {"", `{"size": 50}`, func(m *diagnosed) { m.Size = new(10) }, nothingFits},
		"ids lost":          {`{"settings": [{"name": "a"}]}`, `{"text": "t", "settings": [{"name": "a"}]}`, func(m *diagnosed) { m.Settings[0].ID = "new" + m.Text }, nothingFits},
		"computed left out": {`{}`, `{"text": "a"}`, func(m *diagnosed) { m.Revision = 1 - len(m.Text) }, nothingFits},
	} {
		t.Run(name, func(t *testing.T) {
			r := rigOf(t, &fake[diagnosed]{store: c.store})
			from := r.stored("null")
			if c.before != "" {
				from = r.create(inJSON("%s", c.before)).ok()
			}
			failed := from.change(inJSON("%s", c.config)).fails("The API returned a different value")
			failed.hides("hunter2")
			if got := strings.Join(failed.lines(), "\n"); got != c.want && (got != "" || !strings.Contains(failed.text(), c.want)) {
				t.Errorf("want %s, and the error is:\n%s", c.want, failed.text())
			}
		})
	}
}

// The advised lines above are pasted here, so that the compiler judges them.
func TestAdvisedLinesCompileAndAreAccepted(t *testing.T) {
	rigOf(t, &fake[diagnosed]{}, plumb.Describe(func(s *plumb.Schema, m *diagnosed) {
		plumb.String(s, &m.Host).Equivalent(func(asked, got Host) bool { return strings.Trim(string(asked), ".") == strings.Trim(string(got), ".") })
		plumb.Attr(s, &m.Merge).OnlyIf(plumb.Is(s, m.Enabled, true))
		plumb.String(s, plumb.EachKey(s, &m.Labels)).IgnoreCase()
		plumb.String(s, &(*plumb.Each(s, &m.Settings)).Value).NoReadIf(plumb.Is(s, (*plumb.Each(s, &m.Settings)).Secret, true))
	})).create(inJSON(`{"host": "a", "settings": [{"name": "b", "value": "2", "secret": true}]}`)).ok()
}

func TestAdviceIsOnlyWhatStartUpAccepts(t *testing.T) {
	// Nothing inside an attribute tagged object can be computed.
	type model struct {
		ID    string              `tf:",computed"`
		Whole struct{ Size *int } `tf:",object"`
	}
	rigOf(t, &fake[model]{store: func(m *model) { m.Whole.Size = cmp.Or(m.Whole.Size, new(1)) }}).create(inJSON(`{"whole": {"size": null}}`)).fails(nothingFits)
}

func TestIncompleteAnswerIsNotTakenForAWithheldValue(t *testing.T) {
	api := &fake[named]{}
	api.create = func(_ ctx, want named) (named, error) { return named{ID: api.post(want).ID}, nil }
	equal(t, "the advice", rigOf(t, api).create(inJSON(`{"name": "a"}`)).fails().lines(), []string{"s.EventuallyConsistent(time.Minute)"})
}

func TestLongValuesAreShownWhereTheyDiffer(t *testing.T) {
	filler := strings.Repeat("é", 500)
	for _, c := range []struct {
		config string
		store  func(*diagnosed)
		want   []string
	}{
		{fmt.Sprintf(`{"text": %q}`, "first\n"+filler+"old"+filler), func(m *diagnosed) { m.Text = strings.Replace(m.Text, "old", "new", 1) },
			[]string{"first at line 2, column 501", "éoldé", "énewé"}},
		{fmt.Sprintf(`{"text": %q}`, `{"a": "`+filler+`", "z": [{"port": 80}]}`), func(m *diagnosed) { m.Text = strings.Replace(m.Text, "80", "81", 1) },
			[]string{`first at ["z"][0]["port"]`, "sent:     80\n", "received: 81\n"}},
		{fmt.Sprintf(`{"allow": [%q, "kept"]}`, filler), func(m *diagnosed) { m.Allow = m.Allow[:1] }, []string{`sent:     ["kept"]`, "received: []"}},
	} {
		rigOf(t, &fake[diagnosed]{store: c.store}).create(inJSON("%s", c.config)).fails(c.want...)
	}
	rigOf(t, &fake[diagnosed]{store: func(m *diagnosed) { m.Password += "x" }}).create(inJSON(`{"password": %q}`, filler)).fails().hides("column")
}
