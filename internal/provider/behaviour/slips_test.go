package behaviour

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
)

func accepted(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Errorf("the declaration was refused: %v", err)
	}
}

// compileTag compiles a struct that go vet would not let this file declare.
func compileTag(tag string) error {
	model := reflect.StructOf([]reflect.StructField{{Name: "Secret", Type: reflect.TypeFor[string](), Tag: reflect.StructTag(tag)}})
	_, err := attrtree.Compile(model, attrtree.Options{Language: &attrtree.Language{Describer: reflect.TypeFor[plumb.Describer]()}})
	return err
}

func TestMalformedTagsAreRefused(t *testing.T) {
	for _, tag := range []string{
		`tf:,optional,sensitive`, `tf: ",sensitive"`, `tf:",sensitive`, `tf:',sensitive'`, `tf=",sensitive"`, `tf",sensitive"`, `TF:",sensitive"`,
		`json:"a",tf:",sensitive"`, `json:a tf:",sensitive"`, `json:"a tf:",sensitive"`, `tf:",optional",sensitive`, `tf:",optional" tf:",sensitive"`,
	} {
		refused(t, compileTag(tag), ".Secret: Go cannot read", tag, `tf:"name,option"`)
	}
	for _, tag := range []string{``, `json:"a" tf:",sensitive"`, `json:"a"tf:",sensitive"`, `doc:"see tf: \"x\""`, `json:a`, `utf:8`, `x-tf:"a" tf:""`} {
		accepted(t, compileTag(tag))
	}
}

func TestMisspeltOptionsGetASuggestion(t *testing.T) {
	for written, meant := range map[string]string{"volatle": "volatile", "optoinal": "optional", "Computed": "computed", "write_only": "writeonly"} {
		refused(t, compileTag(`tf:",`+written+`"`), fmt.Sprintf("unknown option %q; did you mean %q?", written, meant))
	}
	refused(t, compileTag(`tf:",optional, sensitive"`), `did you mean "sensitive"?`)
	refused(t, compileTag(`tf:",omitempty"`), "use any of block, computed")
}

type (
	misnamedUpdate struct{ immutable[named] }
	misnamedImport struct{ immutable[named] }
	withHelpers    struct{ misnamedUpdate }
)

func (*misnamedUpdate) Upate(_ ctx, _, want named) (named, error) { return want, nil }
func (misnamedImport) Improt(ctx, string) (named, error)          { return named{}, nil }
func (withHelpers) Update(_ ctx, _, want named) (named, error)    { return want, nil }
func (withHelpers) Export(ctx, string) (named, error)             { return named{}, nil }

func TestMisnamedHandlerMethodsAreRefused(t *testing.T) {
	refused(t, provider(plumb.Resource(typeName, always(misnamedUpdate{}))).Validate(), "misnamedUpdate.Upate has the signature of Update", "name it Update")
	refused(t, provider(plumb.Resource(typeName, always(misnamedImport{}))).Validate(), "misnamedImport.Improt has the signature of Import")
	accepted(t, provider(plumb.Resource(typeName, always(withHelpers{}))).Validate())
}

type (
	lookalike struct{ Name string }
	misspelt  struct{ Name string }
	calling   struct{ Inner lookalike }
	silent    struct{ Inner []lookalike }
	helped    struct{ Name string }
)

func (l *lookalike) Schema(s *plumb.Schema) { plumb.String(s, &l.Name).MinLength(1) }
func (m *misspelt) Descibe(s *plumb.Schema) { plumb.String(s, &m.Name).IgnoreCase() }
func (c *calling) Describe(s *plumb.Schema) { c.Inner.Schema(s) }
func (m *silent) Describe(s *plumb.Schema)  { plumb.Doc(s, &plumb.Each(s, &m.Inner).Name, "A name") }
func (*helped) Describe(*plumb.Schema)      {}
func (*helped) Schema(*plumb.Schema)        {}

func TestMisnamedDescribeIsRefused(t *testing.T) {
	refused(t, declared[lookalike](), "lookalike: nothing calls the Schema method", "name it Describe")
	refused(t, declared[silent](), "silent.Inner[]: nothing calls the Schema method")
	refused(t, declared[struct{ misspelt }](), "nothing calls the Descibe method of behaviour.misspelt")
	accepted(t, declared[calling]())
	accepted(t, declared[helped]())
	accepted(t, declared(func(s *plumb.Schema, m *lookalike) { m.Schema(s) }))
	accepted(t, declared(func(s *plumb.Schema, m *struct{ lookalike }) { m.Schema(s) }))
}

func TestForgottenPrefixFailsOnlyValidate(t *testing.T) {
	with := func(address string, names ...string) *plumb.Provider {
		var types []plumb.Type[none]
		for _, name := range names {
			types = append(types, plumb.Resource(name, always(new(fake[named]))))
		}
		return plumb.NewProvider("example.com/a/"+address, func(ctx, none) (none, error) { return none{}, nil }, types...)
	}
	refused(t, with("gate", "gate_pool", "route").Validate(), "a provider named route; name it gate_route")
	refused(t, with("gate-beta", "gate_ip_set", "ip_set").Validate(), "a provider named ip; name it gate_ip_set")
	accepted(t, with("http", "http", "http_file").Validate())
	accepted(t, with("fork", "http").Validate())
	accepted(t, with("gate", "gate_pool", "oldname_pool").Validate())
	newRig(t, with("test", typeName, "route"), inJSON("{}"))
}

func TestASharedModelsFaultIsReportedOnce(t *testing.T) {
	type shared struct {
		ID      string `tf:",computed"`
		Version int    `tf:",volatle"`
	}
	api := new(fake[shared])
	err := provider(api.resource(), plumb.DataSource("test_other", always(api))).Validate()
	equal(t, "the number of reports", strings.Count(fmt.Sprint(err), "volatle"), 1)
}

type failing struct {
	immutable[named]
	err error
}

func (h failing) Read(ctx, named) (named, error) { return named{}, h.err }
func (h failing) Delete(ctx, named) error        { return h.err }

func TestUnwrappedNotFoundGetsAHint(t *testing.T) {
	const hint = "text of plumb.ErrNotFound, but does not wrap it"
	stored := func(err error) outcome {
		return newRig(t, provider(plumb.Resource(typeName, always(failing{err: err}))), inJSON("{}")).stored(`{"id": "1", "name": "a"}`)
	}
	wait := func(c ctx, err error) error {
		_, err = plumb.Wait(c, func(ctx) (none, error) { return none{}, err })
		return err
	}
	lost := fmt.Errorf("GET 1: %s", plumb.ErrNotFound.Error())
	stored(lost).read().fails(hint, "%w")
	stored(lost).destroy().fails(hint)
	refused(t, wait(t.Context(), lost), hint)
	refused(t, wait(t.Context(), errors.New(plumb.ErrNotReady.Error())), "text of plumb.ErrNotReady")
	equal(t, "the number of hints", strings.Count(stored(wait(t.Context(), lost)).read().text(), hint), 1)

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	equal(t, "a hint for giving up", strings.Contains(stored(wait(ended, plumb.ErrNotFound)).read().fails("gave up").text(), hint), false)
}

func TestWaitLogsEachPoll(t *testing.T) {
	var log bytes.Buffer
	polls := 0
	must(plumb.Wait(tflogtest.RootLogger(t.Context(), &log), func(ctx) (none, error) {
		if polls++; polls < 3 {
			return none{}, fmt.Errorf("%w: poll %d", plumb.ErrNotReady, polls)
		}
		return none{}, nil
	}, plumb.Backoff(time.Millisecond, time.Millisecond)))
	var lines []string
	for _, entry := range must(tflogtest.MultilineJSONDecode(&log)) {
		lines = append(lines, fmt.Sprint(entry["@level"], " ", entry["error"]))
	}
	equal(t, "the log", lines, []string{"debug not ready: poll 1", "debug not ready: poll 2"})
}

func TestNoReadIsDescribed(t *testing.T) {
	type model struct {
		Password string `tf:",noread"`
		Token    string `tf:",computed,noread"`
	}
	attributes := schemaOf[model](t).Block.Attributes
	equal(t, "an argument's description", attributes[0].Description, "A change made outside Terraform is not noticed.")
	equal(t, "a result's description", attributes[1].Description, "")
}
