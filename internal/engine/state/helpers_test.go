package state

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func at(text string) addr.Object { return must(addr.ParseInstance(text)).Current() }

func object(id string) *Object {
	return &Object{Provider: addr.ProviderConfig{Provider: addr.Builtin}, Attributes: fmt.Appendf(nil, `{"id":%q}`, id)}
}

func put(name, id string) Edit { return Edit{at("terraform_data." + name), object(id)} }

func drop(name string) Edit { return Edit{Addr: at("terraform_data." + name)} }

func stateOf(edits ...Edit) *State {
	s := New()
	s.Apply(edits...)
	return s
}

// summary lists a state as "name=id", in order.
func summary(s *State) string {
	text := ""
	for _, address := range s.Addresses() {
		var attributes struct{ ID string }
		_ = json.Unmarshal(s.Objects[address].Attributes, &attributes)
		text += fmt.Sprintf("%s%s%s=%s ", address.Module.Prefix(), address.Name, address.Key, attributes.ID)
	}
	return text
}

func expect(t testing.TB, path, want string) *State {
	t.Helper()
	s, err := Read(path)
	check(t, err)
	if got := summary(s); got != want {
		t.Fatalf("the state has %q, want %q", got, want)
	}
	return s
}

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "my état", "terraform.tfstate") }

func open(t testing.TB, path string) *Store {
	t.Helper()
	store, err := Open(t.Context(), path, Options{Backup: path + ".backup"})
	check(t, err)
	return store
}

// The costs of a rewrite that make a store catch up after each record, and never.
func free(int) time.Duration { return 0 }
func dear(int) time.Duration { return time.Hour }

// onDisk opens a store whose files are on d.
func onDisk(t testing.TB, path string, d *disk, cost func(int) time.Duration) *Store {
	store := open(t, path)
	store.open, store.cost = d.open, cost
	return store
}

func save(t testing.TB, path string, s *State) {
	t.Helper()
	store := open(t, path)
	check(t, store.Save(s))
	check(t, store.Close())
}

// kill lets go of a store's files as the end of its process would.
func kill(store *Store) {
	store.writing.Lock()
	defer store.writing.Unlock()
	store.cancelCatchUp()
	store.closeJournal()
	unlockFile(store.lock.file, false)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

var (
	genName = rapid.SampledFrom([]string{"a", "b", "c-d", "名前"})
	genText = rapid.Map(rapid.String(), cty.NormalizeString)
	genKey  = rapid.OneOf(rapid.Just(addr.NoKey), rapid.Map(rapid.IntRange(0, 12), addr.IntKey), rapid.Map(genText, addr.StringKey))
)

func genAddress(t *rapid.T) addr.Object {
	var o addr.Object
	for range rapid.IntRange(0, 2).Draw(t, "depth") {
		o.Module = o.Module.Child(genName.Draw(t, "module"), genKey.Draw(t, "module key"))
	}
	o.Resource = addr.Resource{Mode: addr.Mode(rapid.IntRange(0, 1).Draw(t, "mode")), Type: "x_y", Name: genName.Draw(t, "name")}
	o.Key, o.Deposed = genKey.Draw(t, "key"), rapid.SampledFrom([]string{"", "", "0badcafe"}).Draw(t, "deposed")
	return o
}

func genObject(t *rapid.T) *Object {
	o := &Object{
		Provider:      addr.ProviderConfig{Module: "module.a", Provider: addr.ImpliedProvider("x"), Alias: "west"},
		SchemaVersion: rapid.Int64Range(0, 9).Draw(t, "version"), IdentityVersion: rapid.Int64Range(0, 9).Draw(t, "identity version"),
		Tainted: rapid.Bool().Draw(t, "tainted"), CreateBeforeDestroy: rapid.Bool().Draw(t, "cbd"),
		Foreign: Foreign{ResourceExtra: `{"owner":1}`},
	}
	text := genText.Draw(t, "text")
	if rapid.Bool().Draw(t, "flat") {
		o.FlatAttributes = map[string]string{"id": text}
		return o
	}
	o.Attributes = fmt.Appendf(nil, `{"id":%s,"n":123456789012345678901234567890.5}`, must(json.Marshal(text)))
	o.Identity, o.Private = o.Attributes, rapid.SliceOfN(rapid.Byte(), 1, 8).Draw(t, "private")
	o.Sensitive = []cty.Path{cty.GetAttrPath("m").IndexString(text), cty.GetAttrPath("l").IndexInt(3).GetAttr("x")}
	o.Dependencies = []addr.ConfigResource{genAddress(t).Config()}
	o.SkipDestroy, o.Extra = true, `{"later":true}`
	return o
}

func genState(t *rapid.T) *State {
	s := New()
	s.Lineage, s.Serial = genText.Draw(t, "lineage"), rapid.Uint64().Draw(t, "serial")
	for range rapid.IntRange(0, 6).Draw(t, "objects") {
		s.Objects[genAddress(t)] = genObject(t)
	}
	for _, name := range rapid.SliceOfN(genName, 0, 2).Draw(t, "outputs") {
		text := cty.StringVal(genText.Draw(t, "output"))
		value := rapid.SampledFrom([]cty.Value{
			text, cty.SetVal([]cty.Value{text}), cty.MapValEmpty(cty.Number), cty.MustParseNumberVal("0.1"),
			cty.TupleVal([]cty.Value{text, cty.NullVal(cty.DynamicPseudoType), cty.NullVal(cty.Bool)}),
		}).Draw(t, "value")
		s.Outputs[name] = Output{value, rapid.Bool().Draw(t, "sensitive")}
		s.Checks = []Check{{"output", "output." + name, Fail, []CheckInstance{{"output." + name, Fail, []string{"no"}}}}}
	}
	return s
}
