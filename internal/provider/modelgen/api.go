package modelgen

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/server"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Address is the address of every generated provider.
const Address = "example.com/plumb/generated"

// API stores objects of one model as an awkward but honest service would. It fills in what was
// planned as unknown, and each answer shuffles what has no order, respells, drops what is empty, and hides secrets.
type API struct {
	model *Model

	mu      sync.Mutex
	random  *rand.Rand
	objects map[string]reflect.Value
	writes  int
}

// NewAPI returns an empty API whose choices follow from the seed.
func (m *Model) NewAPI(seed uint64) *API {
	return &API{model: m, random: rand.New(rand.NewPCG(seed, 0)), objects: map[string]reflect.Value{}}
}

// Writes returns the number of creates, updates and deletes so far.
func (a *API) Writes() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.writes
}

// Objects returns what the API holds.
func (a *API) Objects() (objects []value.Value) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, object := range a.objects {
		encoded, _ := a.model.Schema.Root.Encode(object) // it holds only generated values
		objects = append(objects, encoded)
	}
	return objects
}

// HasDataSource reports whether the model can serve a data source too. There its blocks are
// attributes, and a collection of those can hold nothing dynamic.
func (m *Model) HasDataSource() bool { return !repeatsDynamic(m.Schema.Root) }

func repeatsDynamic(n *attrtree.Node) bool {
	return n.Elem != nil && n.Is(attrtree.Block) && n.Holds(attrtree.Dynamic) || slices.ContainsFunc(n.Fields, repeatsDynamic)
}

// NewProvider returns a provider with an empty provider block, a resource type of each name, and
// a data source of that name if the model has one.
func NewProvider(resources map[string]*API) *server.Provider {
	p := &server.Provider{
		Address: Address, Language: language, Config: reflect.TypeFor[struct{}](),
		Configure: func(context.Context, any) (any, error) { return struct{}{}, nil },
	}
	for name, api := range resources {
		d := &server.Definition{
			Name: name, Model: api.model.Go, Handler: reflect.TypeFor[struct{}](), Updates: !api.model.Immutable,
			Describe: []server.Describer{{Model: api.model.Go, Run: api.model.describe}},
		}
		handler := server.Handler{Create: api.write, Read: api.read, Delete: api.delete}
		if d.Updates {
			handler.Update = func(ctx context.Context, _, want any) (any, error) { return api.write(ctx, want) }
		}
		d.New = func(any) server.Handler { return handler }
		p.Resources = append(p.Resources, d)
		if api.model.HasDataSource() {
			lookup := *d
			p.DataSources = append(p.DataSources, &lookup)
		}
	}
	return p
}

func (a *API) write(ctx context.Context, want any) (any, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.writes++
	object := reflect.New(a.model.Go).Elem()
	object.Set(reflect.ValueOf(want))
	id := object.FieldByName("ID").String()
	if id == "" {
		id = fmt.Sprint("object ", a.writes)
	}
	a.fill(a.model.root, call.From(ctx).Root.Planned(), object)
	object.FieldByName("ID").SetString(id)
	a.objects[id] = object
	return a.answer(a.model.root, object).Interface(), nil
}

func (a *API) read(_ context.Context, have any) (any, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	object, found := a.objects[reflect.ValueOf(have).FieldByName("ID").String()]
	if !found {
		return nil, call.ErrNotFound
	}
	return a.answer(a.model.root, object).Interface(), nil
}

func (a *API) delete(_ context.Context, have any) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.writes++
	delete(a.objects, reflect.ValueOf(have).FieldByName("ID").String())
	return nil
}

// fill chooses a value for each place that was planned as unknown.
func (a *API) fill(s *shape, planned value.Value, into reflect.Value) {
	if planned.IsUnknown() || planned.IsNull() && s.does(chooses) {
		into.Set(s.sample(s.node, a.random.IntN))
		return
	}
	if s.node.IsLeaf() || s.node.Is(attrtree.DropsNulls) {
		return
	}
	into = reflect.Indirect(into)
	for i, part := range planned.Elems() {
		if s.kind != value.Map {
			a.fill(s.part(i), part, s.node.GoPart(into, i))
			continue
		}
		key, elem := reflect.ValueOf(planned.Keys()[i]), reflect.New(into.Type().Elem()).Elem()
		elem.Set(into.MapIndex(key))
		a.fill(s.elem, part, elem)
		into.SetMapIndex(key, elem)
	}
}

// answer returns a copy of a stored value that means the same.
func (a *API) answer(s *shape, stored reflect.Value) reflect.Value {
	n := s.node
	if n.Is(attrtree.NoRead|attrtree.WriteOnly) || s.pointer && stored.IsNil() {
		return reflect.Zero(n.Go)
	}
	stored = reflect.Indirect(stored)
	v := reflect.New(s.goType).Elem()
	switch {
	case n.IsLeaf():
		v.Set(stored)
		a.respell(s, v)
	case s.kind == value.Object:
		for i, f := range s.fields {
			v.Field(i).Set(a.answer(f, stored.Field(i)))
		}
	case stored.Len() == 0:
	case s.kind == value.Map:
		v.Set(reflect.MakeMap(s.goType))
		for i := range 'z' - 'j' { // in a fixed order, so that the seed decides all
			if key := reflect.ValueOf(string('j' + i)); stored.MapIndex(key).IsValid() {
				v.SetMapIndex(key, a.answer(s.elem, stored.MapIndex(key)))
			}
		}
	default:
		for _, elem := range stored.Seq2() {
			v.Set(reflect.Append(v, a.answer(s.elem, elem)))
		}
		if n.Is(attrtree.Unordered) {
			a.random.Shuffle(v.Len(), reflect.Swapper(v.Interface()))
		}
	}
	s.alter(v)
	if s.pointer {
		return v.Addr()
	}
	return v
}

func (a *API) respell(s *shape, v reflect.Value) {
	switch typed := v.Addr().Interface().(type) {
	case *time.Time:
		*typed = typed.In(time.FixedZone("", 3600*a.random.IntN(3)))
	case *string:
		*typed = norm.NFD.String(*typed)
		if s.leaf.form != nil && a.random.IntN(2) == 0 {
			*typed = strings.ToUpper(*typed)
		}
	}
}
