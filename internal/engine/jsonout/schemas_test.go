package jsonout_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"reflect"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/jsonout"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
	"github.com/plumb-tf/plumb/internal/testsupport/rendertest"
)

type object struct {
	ID string `tf:",computed,identity"`
}

type arguments struct {
	Token   string `tf:",optional,sensitive"`
	Owner   *struct{ Name string }
	Filters []struct{ Values []string } `tf:"filter,block,set"`
}

func (a *arguments) Describe(s *plumb.Schema) {
	plumb.Object(s, a).Doc("The *whole*.").Deprecated("Use another.")
	plumb.String(s, &a.Token).Doc("A `token`.").Deprecated("Leave it out.")
	plumb.List(s, &a.Filters).Length(1, 3)
}

type secretArguments struct {
	Key string `tf:",writeonly"`
}

// handler is asked only for its schemas.
type handler interface {
	Create(context.Context, object) (object, error)
	Read(context.Context, object) (object, error)
	Delete(context.Context, object) error
	List(context.Context, arguments) iter.Seq2[object, error]
}

func none[T any](struct{}) (zero T) { return zero }

func TestCLIListsAndActionsAreShownAsByTerraform(t *testing.T) {
	clitest.Only(t, []string{"terraform"}, func(t *testing.T, w *clitest.Workspace) {
		address := rendertest.Provider.Provider
		provider := plumb.NewProvider(address.String(), func(context.Context, struct{}) (struct{}, error) { return struct{}{}, nil },
			plumb.Resource("test_thing", none[handler]), plumb.ListResource("test_thing", none[handler]),
			plumb.Action("test_search", none[plumb.ActionHandler[arguments]]), plumb.Action("test_unlock", none[plumb.ActionHandler[secretArguments]]),
		).With(plumb.ProviderMeta[arguments]())
		w.Serve(address.String(), provider.Server)
		var shown json.RawMessage
		w.Write("").Run("providers", "schema", "-json").Decode(&shown)

		var out bytes.Buffer
		err := jsonout.ProviderSchemas(&out, []addr.Provider{address}, func(addr.Provider) (*client.Schema, error) {
			started, err := client.InProcess6(provider.Server)(t.Context(), client.StartOptions{})
			if err != nil {
				return nil, err
			}
			defer started.Close()
			schemas, _ := started.Schema(t.Context())
			return schemas, nil
		})
		var got, want any
		if err = errors.Join(err, json.Unmarshal(out.Bytes(), &got), json.Unmarshal(shown, &want)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v: got\n%s\nwant\n%s", err, &out, shown)
		}
	})
}
