package behaviour

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/plumb-tf/plumb"
)

type versioned struct {
	ID      string `tf:",computed"`
	Version string `tf:",optional"`
}

func isVersionOf(asked, got string) bool { return strings.HasPrefix(got, asked+".") }

func completeVersion(version *string) {
	if *version != "" && !strings.Contains(*version, ".") {
		*version += ".2"
	}
}

func versionQuirk(tag string) quirk[versioned] {
	return quirk[versioned]{
		describe: func(s *plumb.Schema, m *versioned) { plumb.String(s, &m.Version).Tag(tag).Equivalent(isVersionOf) },
		store:    func(m *versioned) { completeVersion(&m.Version) },
		drift:    func(m *versioned) { m.Version = "8.1" },
		initial:  stage{`version = "7"`, `"7.2"`},
		edited:   stage{`version = "7.4"`, `"7.4"`},
		unknown:  stage{`version = <<"7">>`, `"7.2"`},
		removed:  stage{``, `"Version":""`},
	}
}

func TestCLIAnswerSatisfiesTheRequest(t *testing.T) { versionQuirk("").run(t) }

func TestCLIEquivalentValueNeverReplaces(t *testing.T) {
	q := versionQuirk(",replace")
	each(t, q.describe, func(t *testing.T, w *workspace, api *fake[versioned]) {
		api.store = q.store
		api.post(versioned{Version: "7.2"})
		w.Write(thing(`version = "7"`)).Import(it, "1").OK()
		w.Settled().Omits(onlyRecorded)
		step(t, w, thing(`version = "7.4"`)).Does("delete,create")
		step(t, w, thing(`version = "7"`)).Does("no-op")
	})
}

func TestCLIAnswerSatisfiesTheRequestInAnElement(t *testing.T) {
	type plugin struct {
		ID      string `tf:",computed"`
		Version string
	}
	type model struct {
		ID      string   `tf:",computed"`
		Plugins []plugin `tf:",optional,set"`
	}
	quirk[model]{
		describe: func(s *plumb.Schema, m *model) {
			plumb.String(s, &plumb.Each(s, &m.Plugins).Version).Equivalent(isVersionOf)
		},
		store: func(m *model) {
			for i := range m.Plugins {
				completeVersion(&m.Plugins[i].Version)
				m.Plugins[i].ID = "v" + m.Plugins[i].Version
			}
			slices.SortFunc(m.Plugins, func(a, b plugin) int { return strings.Compare(b.ID, a.ID) })
		},
		drift:   func(m *model) { m.Plugins[0].Version = "9.0" },
		initial: stage{`plugins = [{ version = "1" }, { version = "2" }]`, `"2.2"},{"ID":"v1.2"`},
		edited:  stage{`plugins = [{ version = "1" }, { version = "2.5" }]`, `"2.5"},{"ID":"v1.2"`},
		unknown: stage{`plugins = [{ version = "1" }, { version = <<"2">> }]`, `"2.2"},{"ID":"v1.2"`},
		removed: stage{`plugins = [{ version = "1" }]`, `[{"ID":"v1.2","Version":"1.2"}]`},
	}.run(t)
}

func TestCLIAnswerSatisfiesTheRequestForAWholeList(t *testing.T) {
	type model struct {
		ID     string   `tf:",computed"`
		Scopes []string `tf:",optional"`
	}
	quirk[model]{
		describe: func(s *plumb.Schema, m *model) {
			plumb.List(s, &m.Scopes).Equivalent(func(asked, got []string) bool {
				return !slices.ContainsFunc(asked, func(scope string) bool { return !slices.Contains(got, scope) })
			})
		},
		answer: func(m *model) {
			if len(m.Scopes) > 0 {
				m.Scopes = append(m.Scopes, "basic")
			}
		},
		drift:   func(m *model) { m.Scopes = []string{"write"} },
		initial: stage{`scopes = ["read", "write"]`, `["read","write"]`},
		// The object satisfies this edit already, and it is sent all the same.
		edited:  stage{`scopes = ["read"]`, `["read"]`},
		unknown: stage{`scopes = [<<"admin">>]`, `["admin"]`},
		removed: stage{``, `null`},
	}.run(t)
}

type dnsRecord struct {
	ID     string `tf:",computed"`
	Kind   string
	Target string `tf:",optional"`
}

func aliasQuirk(tag string) quirk[dnsRecord] {
	return quirk[dnsRecord]{
		describe: func(s *plumb.Schema, m *dnsRecord) {
			plumb.String(s, &m.Target).Tag(tag)
			plumb.EquivalentGiven(s, &m.Target, m, func(r dnsRecord, asked, got string) bool {
				return r.Kind == "alias" && strings.TrimSuffix(asked, ".") == got
			})
		},
		store: func(m *dnsRecord) {
			if m.Kind == "alias" {
				m.Target = strings.TrimSuffix(m.Target, ".")
			}
		},
		drift:   func(m *dnsRecord) { m.Target = "other" },
		initial: stage{`kind = "alias"; target = "a."`, `"Target":"a"`},
		edited:  stage{`kind = "text"; target = "a."`, `"Target":"a."`},
		unknown: stage{`kind = <<"alias">>; target = "b."`, `"Target":"b"`},
		removed: stage{`kind = "alias"`, `"Target":""`},
	}
}

func TestCLIAPIRespellsByASibling(t *testing.T) { aliasQuirk("").run(t) }

func TestCLIImportOfAValueRespelledByASiblingDoesNotReplace(t *testing.T) {
	q := aliasQuirk(",replace")
	each(t, q.describe, func(t *testing.T, w *workspace, api *fake[dnsRecord]) {
		api.store = q.store
		api.post(dnsRecord{Kind: "alias", Target: "a"})
		w.Write(thing("kind = \"alias\"\ntarget = \"a.\"")).Import(it, "1").OK()
		step(t, w, thing("kind = <<\"alias\">>\ntarget = \"a.\"")).Does("update")
		api.wrote(t)
		api.drift("1", func(m *dnsRecord) { m.Kind = "text" })
		w.Plan().Get(it).Does("update")
	})
}

type ownedByName struct {
	ID    string `tf:",computed"`
	Org   string
	Owner string `tf:",optional"`
}

// directory is a client that knows the ids of users.
type directory struct{ lookups *atomic.Int32 }

func (d directory) id(org, name string) (string, error) {
	d.lookups.Add(1)
	if name == "broken" {
		return "", errRefused
	}
	return org + "/" + name, nil
}

func lookupProvider(d directory, tag string) func(*fake[ownedByName]) *plumb.Provider {
	return func(api *fake[ownedByName]) *plumb.Provider {
		api.store = func(m *ownedByName) {
			if m.Owner != "" {
				m.Owner = m.Org + "/" + m.Owner
			}
		}
		return plumb.NewProvider(address, func(ctx, none) (directory, error) { return d, nil },
			plumb.Resource(typeName, func(directory) *fake[ownedByName] { return api }, plumb.Describe(func(s *plumb.Schema, m *ownedByName) {
				plumb.String(s, &m.Owner).Tag(tag)
				plumb.EquivalentByLookup(s, &m.Owner, &m.Org, func(_ ctx, d directory, org, asked, got string) (bool, error) {
					id, err := d.id(org, asked)
					return id == got, err
				})
			})))
	}
}

func TestCLIAPIRespellsByALookup(t *testing.T) {
	quirk[ownedByName]{
		drift:   func(m *ownedByName) { m.Owner = "acme/eve" },
		initial: stage{`org = "acme"; owner = "ann"`, `"acme/ann"`},
		edited:  stage{`org = "acme"; owner = "bob"`, `"acme/bob"`},
		unknown: stage{`org = "acme"; owner = <<"cat">>`, `"acme/cat"`},
		removed: stage{`org = "acme"`, `"Owner":""`},
	}.runWith(t, "", lookupProvider(directory{new(atomic.Int32)}, ""))
}

func TestLookupNeitherReplacesAnImportNorLosesAnObject(t *testing.T) {
	d, api := directory{new(atomic.Int32)}, &fake[ownedByName]{}
	r := newRig(t, lookupProvider(d, ",replace")(api), inJSON("{}"))
	api.post(ownedByName{Org: "acme", Owner: "ann"})
	imported := r.imported().holds(`"acme/ann"`)
	equal(t, "whether the same owner replaces", imported.replaces(inJSON(`{"org": "acme", "owner": "ann"}`)), false)
	equal(t, "the lookups of one plan", d.lookups.Load(), 1)
	equal(t, "whether another owner replaces", imported.replaces(inJSON(`{"org": "acme", "owner": "bob"}`)), true)
	r.create(inJSON(`{"org": "acme", "owner": "broken"}`)).failsAt("owner", errRefused.Error()).holds(`"id":"2"`)
}

func TestEditsAreJudgedByWhatTheObjectReallyHas(t *testing.T) {
	q := versionQuirk(",replace")
	made := rigOf(t, q.api(), plumb.Describe(q.describe)).create(inJSON(`{"version": "7"}`)).ok().read().ok()
	equal(t, "whether pinning the actual version replaces", made.replaces(inJSON(`{"version": "7.2"}`)), false)
	equal(t, "whether another replaces", made.replaces(inJSON(`{"version": "7.3"}`)), true)

	q = versionQuirk("")
	api := q.api()
	made = rigOf(t, api, plumb.Describe(q.describe), plumb.Describe(func(s *plumb.Schema, m *versioned) {
		plumb.String(s, &m.Version).RefuseChangeIf("it goes down", func(prior, planned string) bool { return planned < prior })
	})).create(inJSON(`{"version": "7"}`)).ok()
	api.drift("1", func(m *versioned) { m.Version = "7.9" })
	made.read().holds(`"version":"7"`).plan(inJSON(`{"version": "7.4"}`)).fails(`from "7.9" to "7.4"`)
}

func TestEquivalentElementThatIsNotRemovedIsNoAddition(t *testing.T) {
	type model struct {
		ID    string   `tf:",computed"`
		Allow []string `tf:",optional,set"`
	}
	made := func(options ...plumb.Option) outcome {
		api := &fake[model]{store: func(m *model) { m.Allow = []string{"a/32", "b/32"} }}
		return rigOf(t, api, append(options, plumb.Describe(func(s *plumb.Schema, m *model) {
			plumb.String(s, plumb.Each(s, &m.Allow)).Equivalent(func(asked, got string) bool { return asked+"/32" == got })
		}))...).create(inJSON(`{"allow": ["a", "b"]}`)).ok()
	}
	made().change(inJSON(`{"allow": ["a"]}`)).fails(noEffect)
	made().change(inJSON(`{}`)).fails(noEffect)
	made(plumb.Describe(func(s *plumb.Schema, m *model) { plumb.List(s, &m.Allow).IgnoreExtra() })).change(inJSON(`{"allow": ["a"]}`)).warns(stillThere)
}

func TestValueCountsAsChangedWhenItsSiblingUndoesTheEquivalence(t *testing.T) {
	q := aliasQuirk("")
	q.send = func(ctx ctx, stored, want dnsRecord) dnsRecord {
		if !plumb.Changed(ctx, &want, &want.Target) {
			want.Target = stored.Target
		}
		return want
	}
	rigOf(t, q.api(), plumb.Describe(q.describe)).create(inJSON(`{"kind": "alias", "target": "a."}`)).ok().change(inJSON(`{"kind": "text", "target": "a."}`)).ok()
}
