package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

var comparers = cmp.Options{
	cmp.Comparer(cty.Value.RawEquals), cmp.Comparer(cty.Path.Equals),
	cmp.Comparer(func(a, b addr.ModuleInstance) bool { return a == b }),
	cmp.Transformer("compact", func(raw json.RawMessage) string {
		var compact bytes.Buffer
		_ = json.Compact(&compact, raw)
		return compact.String()
	}),
}

func TestStateSurvivesItsFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := genState(t)
		for _, encode := range []func(*State) ([]byte, error){Encode, EncodeCompact} {
			back, err := Decode(must(encode(s)))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(s, back, comparers); diff != "" || !Equal(s, back) {
				t.Fatalf("the state changed:\n%s", diff)
			}
		}
	})
}

func TestEveryFieldIsWrittenAsItWasRead(t *testing.T) {
	data := must(os.ReadFile("testdata/every-field.tfstate"))
	if diff := cmp.Diff(string(data), string(must(Encode(must(Decode(data)))))); diff != "" {
		t.Fatal(diff)
	}
}

func TestEqualSeesEveryField(t *testing.T) {
	address := at("a.b")
	other := Object{
		addr.ProviderConfig{Provider: addr.ImpliedProvider("x")}, 1, []byte(`{"id":"2"}`), map[string]string{"a": "b"}, []cty.Path{cty.GetAttrPath("id")},
		[]byte("p"), []byte(`{"i":1}`), 1, []addr.ConfigResource{address.Config()}, true, true, Foreign{Extra: `{"x":1}`},
	}
	for field, value := range reflect.ValueOf(other).Fields() {
		changed := object("1")
		reflect.ValueOf(changed).Elem().FieldByName(field.Name).Set(value)
		if Equal(stateOf(Edit{address, object("1")}), stateOf(Edit{address, changed})) {
			t.Errorf("a change of %s goes unseen", field.Name)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := must(os.ReadFile("testdata/every-field.tfstate"))
	saved := append([]byte("\ufeff"), bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n"))...)
	if got := must(Encode(must(Decode(saved)))); !bytes.Equal(got, clean) {
		t.Errorf("with a BOM and CRLF it reads as\n%s", got)
	}
	if s, err := Decode([]byte(" \r\n")); err != nil || !Equal(s, New()) {
		t.Errorf("a blank file: %v", err)
	}
	if _, err := Read(newPath(t)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}

func TestBadStateIsRefusedAndLeftAlone(t *testing.T) {
	instance := func(fields string) string {
		return `{"version":4,"resources":[{"mode":"managed","type":"a","name":"b","provider":"provider[\"x.io/y/z\"]","instances":[` + fields + `]}]}`
	}
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		return must(unicode.UTF16(order, bom).NewEncoder().String(`{"version":4}`))
	}
	for content, want := range map[string]string{
		`{"version":5,"terraform_version":"9.0.0","resources":{}}`:          `format 5, and this Plumb reads format 4. Use the program that wrote it (version "9.0.0")`,
		`{"version":3,"modules":[]}`:                                        "before Terraform 0.12",
		`{"serial":1,"encryption_version":"v0"}`:                            "OpenTofu has encrypted it",
		`{}`:                                                                `no "version"`,
		"{\"version\":4,\n\"serial\":":                                      "cut short at line 2",
		"{\"version\":4,\n<<<<<<< HEAD":                                     "line 2 is not valid JSON",
		"{\"version\":4,\"lineage\":\"\xe9\"}":                              "invalid UTF-8",
		`{"version":4} {"version":4}`:                                       "not valid JSON",
		`{"version":4,"serial":"hunter2"}`:                                  `wrong kind of value for "/serial"`,
		`!"version":4}`:                                                     "was cut short",
		utf16(unicode.LittleEndian, unicode.UseBOM):                         "UTF-16",
		utf16(unicode.BigEndian, unicode.IgnoreBOM):                         "UTF-16",
		instance(`{},{}`):                                                   "holds a.b twice",
		instance(`{"index_key":1.5}`):                                       "index_key",
		instance(`{"status":"hot"}`):                                        `status "hot"`,
		instance(`{"deposed":"x"}`):                                         "deposed key",
		instance(`{"attributes":"hunter2"}`):                                "not a JSON object",
		instance(`{"private":"hunter2!"}`):                                  "/private",
		instance(`{"dependencies":["a"]}`):                                  "among the dependencies",
		instance(`{"sensitive_attributes":[[{"type":"index"}]]}`):           "sensitive_attributes",
		instance(`{"attributes":{"a":` + strings.Repeat("[", 1e5)):          "max depth",
		`{"version":4,"outputs":{"o":{"value":"hunter2","type":"number"}}}`: `output "o"`,
		`{"version":4,"outputs":{"o":{"value":[{"value":1,"type":"number"},{"value":"a","type":"string"}],"type":["list","dynamic"]}}}`: `output "o"`,
	} {
		path := t.TempDir() + "/s"
		check(t, os.WriteFile(path, []byte(content), 0o644))
		_, err := Open(t.Context(), path, Options{})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60q: got %v, want %s", content, err, want)
		}
		if string(must(os.ReadFile(path))) != content || exists(holderPath(path)) {
			t.Errorf("%.60q was not left as it was", content)
		}
	}
}

func TestDamageNeverPanics(t *testing.T) {
	clean := must(os.ReadFile("testdata/every-field.tfstate"))
	rapid.Check(t, func(t *rapid.T) {
		data := bytes.Clone(clean)
		data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.SampledFrom([]byte(`"x0[]{}.\ `)).Draw(t, "byte")
		if s, err := Decode(data); err == nil && !Equal(s, must(Decode(must(Encode(s))))) {
			t.Fatal("what was accepted does not survive being written")
		}
	})
}

func large() *State {
	s := New()
	for i := range 20_000 {
		address := at("terraform_data.a")
		address.Module, address.Key = addr.Root.Child("m", addr.IntKey(i/10)), addr.IntKey(i%10)
		o := object("")
		o.Attributes = fmt.Appendf(nil, `{"id":"%036d","input":{"value":"x","type":"string"},"output":{"value":"x","type":"string"},"triggers_replace":null}`, i)
		o.Dependencies = []addr.ConfigResource{{Module: "module.n", Resource: address.Resource}}
		s.Objects[address] = o
	}
	return s
}

func BenchmarkEncode20000(b *testing.B) {
	for s := large(); b.Loop(); {
		must(Encode(s))
	}
}

func BenchmarkDecode20000(b *testing.B) {
	for data := must(Encode(large())); b.Loop(); {
		must(Decode(data))
	}
}

func BenchmarkEqual20000(b *testing.B) {
	s := large()
	for stored := must(Decode(must(Encode(s)))); b.Loop(); {
		Equal(s, stored)
	}
}
