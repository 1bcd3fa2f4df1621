package plumbtest_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/plumbtest"
)

// item is the model of shop_item.
type item struct {
	ID       string `tf:",computed"`
	Name     string `tf:",replace"`
	Price    *int64
	Tags     []string          `tf:",optional,set"`
	Sizes    []string          `tf:",optional,unordered"`
	Labels   map[string]string `tf:",optional"`
	Offers   []offer           `tf:"offer,block"`
	Password string            `tf:",optional,sensitive,noread"`
	Token    string            `tf:",computed,sensitive"`
	Revision int64             `tf:",computed,volatile"`
}

type offer struct {
	Code    string
	Percent int64
}

func (o *offer) Describe(s *plumb.Schema) { plumb.Int(s, &o.Percent).Default(10).Between(1, 99) }

// itemV0 is how the first release stored an item.
type itemV0 struct {
	ID    string `tf:",computed"`
	Title string
}

// shop is an API in memory, and the handler of its items. Names are unique.
type shop struct {
	mu      sync.Mutex
	items   map[string]item
	created int
	// before is called first by each operation, which fails with its error.
	before func(ctx context.Context, operation string, i item) error
}

func newShop() *shop { return &shop{items: map[string]item{}} }

func (s *shop) provider() plumbtest.Provider {
	itself := func(s *shop) *shop { return s }
	upgrade := plumb.Upgrade(0, func(_ context.Context, old itemV0) (item, error) {
		if old.Title == "" {
			return item{}, errors.New("the title is missing")
		}
		return item{ID: old.ID, Name: old.Title}, nil
	})
	return plumbtest.Protocol6("shop", plumb.NewProvider("example.com/acme/shop",
		func(context.Context, struct{}) (*shop, error) { return s, nil },
		plumb.Resource("shop_item", itself, upgrade), plumb.DataSource("shop_item", itself)).Server)
}

// fail makes an operation fail from now on.
func (s *shop) fail(operation string, err error) {
	s.intercept(func(_ context.Context, called string, _ item) error {
		if called == operation {
			return err
		}
		return nil
	})
}

func (s *shop) intercept(before func(ctx context.Context, operation string, i item) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.before = before
}

func (s *shop) do(ctx context.Context, operation string, i item, work func() (item, error)) (item, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.before != nil {
		if err := s.before(ctx, operation, i); err != nil {
			return item{}, err
		}
	}
	if _, found := s.items[i.ID]; !found && operation != "create" {
		return item{}, plumb.ErrNotFound
	}
	return work()
}

func (s *shop) put(i item) (item, error) {
	i.Password, i.Token, i.Revision, i.Sizes = "", "token-of-"+i.ID, s.items[i.ID].Revision+1, slices.Sorted(slices.Values(i.Sizes))
	s.items[i.ID] = i
	return i, nil
}

func (s *shop) Create(ctx context.Context, want item) (item, error) {
	return s.do(ctx, "create", want, func() (item, error) {
		for _, other := range s.items {
			if other.Name == want.Name {
				return item{}, fmt.Errorf("the name %s is taken", want.Name)
			}
		}
		s.created++
		want.ID = "item-" + strconv.Itoa(s.created)
		return s.put(want)
	})
}

func (s *shop) Read(ctx context.Context, have item) (item, error) {
	return s.do(ctx, "read", have, func() (item, error) { return s.items[have.ID], nil })
}

func (s *shop) Update(ctx context.Context, have, want item) (item, error) {
	want.ID = have.ID
	return s.do(ctx, "update", want, func() (item, error) { return s.put(want) })
}

func (s *shop) Delete(ctx context.Context, have item) error {
	_, err := s.do(ctx, "delete", have, func() (item, error) {
		delete(s.items, have.ID)
		return item{}, nil
	})
	return err
}

func (s *shop) edit(id string, change func(*item)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := s.items[id]
	change(&i)
	s.items[id] = i
}

func (s *shop) ids() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.items))
}
