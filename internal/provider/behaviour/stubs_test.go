package behaviour

import (
	"errors"
	"iter"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb"
)

// grade is an enumeration whose zero is no member.
type grade int

const gold grade = 1

func (g grade) MarshalText() ([]byte, error) {
	if g != gold {
		return nil, errors.New("no such grade")
	}
	return []byte("gold"), nil
}

func (g *grade) UnmarshalText([]byte) error {
	*g = gold
	return nil
}

type graded struct {
	ID      string `tf:",computed,identity"`
	Asked   grade
	Granted grade    `tf:",computed"`
	Zones   []string `tf:",optional,unordered"`
}

type gradedAPI struct{ *fake[graded] }

func (gradedAPI) Import(_ ctx, id string) (graded, error) { return graded{ID: id}, nil }

// listing yields its objects, and is a nil sequence if there are none.
type listing[M any] []M

func (l listing[M]) List(ctx, none) iter.Seq2[M, error] {
	if len(l) == 0 {
		return nil
	}
	return func(yield func(M, error) bool) {
		for _, object := range l {
			if !yield(object, nil) {
				return
			}
		}
	}
}

func (r *rig) list() (found []outcome) {
	request := &tfprotov6.ListResourceRequest{TypeName: typeName, IncludeResource: true}
	for result := range must(r.server.(tfprotov6.ListResourceServer).ListResource(r.ctx, request)).Results {
		found = append(found, r.outcome(result.Resource, nil, result.Diagnostics))
	}
	return found
}

func gradedRig(t *testing.T, api *fake[graded], listed ...graded) *rig {
	api.post(graded{Asked: gold, Granted: gold, Zones: []string{"a", "b"}})
	move := plumb.MoveFrom(plumb.Source{Type: "test_old"}, func(_ ctx, old named) (graded, error) { return graded{ID: old.ID}, nil })
	return newRig(t, provider(
		plumb.Resource(typeName, always(gradedAPI{api}), move),
		plumb.ListResource(typeName, always(listing[graded](listed))),
	), inJSON("{}"))
}

func TestStubMayLeaveOutAFieldWhoseZeroCannotBeWritten(t *testing.T) {
	const whole = `{"asked":"gold","granted":"gold","id":"1"`
	api := &fake[graded]{create: func(ctx ctx, want graded) (graded, error) {
		want.ID = "2"
		plumb.Checkpoint(ctx, want)
		return want, errRefused
	}}
	r := gradedRig(t, api, graded{ID: "1"})
	r.list()[0].ok().holds(whole)

	imported := must(r.server.ImportResourceState(r.ctx, &tfprotov6.ImportResourceStateRequest{TypeName: typeName, ID: "1"}))
	r.outcome(nil, nil, imported.Diagnostics).ok().outcome(imported.ImportedResources[0].State, nil, nil).read().ok().holds(whole)

	moved := must(r.server.MoveResourceState(r.ctx, &tfprotov6.MoveResourceStateRequest{
		SourceProviderAddress: address, SourceTypeName: "test_old", SourceState: &tfprotov6.RawState{JSON: []byte(`{"id": "1"}`)}, TargetTypeName: typeName}))
	r.outcome(moved.TargetState, nil, moved.Diagnostics).ok().read().ok().holds(whole)

	failed := r.create(inJSON(`{"asked": "gold"}`)).fails(errRefused.Error()).holds(`"granted":null,"id":"2"`)
	equal(t, "the number of errors", len(failed.diagnostics), 1)
}

func TestWhatIsNotLeftOutMustBeWritable(t *testing.T) {
	api := &fake[graded]{}
	r := gradedRig(t, api)
	api.store = func(g *graded) { g.Granted = 7 }
	r.create(inJSON(`{"asked": "gold"}`)).failsAt("granted", "no such grade")
	api.store = func(g *graded) { g.Asked = 0 }
	r.create(inJSON(`{"asked": "gold"}`)).failsAt("asked", "received: null")

	server := provider().With(plumb.Function("f", func() grade { return 0 })).Server()
	called := must(server.CallFunction(t.Context(), &tfprotov6.CallFunctionRequest{Name: "f"}))
	equal(t, "the function's error", called.Error, &tfprotov6.FunctionError{Text: "result: no such grade"})
}

// Otherwise a generated configuration differs from the state that its import makes.
func TestListedObjectIsAsReadReturnsIt(t *testing.T) {
	r := gradedRig(t, &fake[graded]{}, graded{ID: "1", Asked: gold, Granted: gold, Zones: []string{"b", "a"}})
	r.list()[0].ok().holds(`"zones":["a","b"]`)
}

func TestNilSequenceListsNothing(t *testing.T) {
	equal(t, "the number of results", len(gradedRig(t, &fake[graded]{}).list()), 0)
}
