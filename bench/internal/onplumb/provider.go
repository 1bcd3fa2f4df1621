// Package onplumb is the benchmark's provider, written with Plumb.
package onplumb

import (
	"context"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/bench/internal/api"
)

type rule struct {
	Name    string
	Host    string
	Port    int64
	Enabled bool
	Comment string `tf:",optional"`
	Weight  int64
	ID      string `tf:",computed"`
	Etag    string `tf:",computed"`
}

func (r *rule) Describe(s *plumb.Schema) { plumb.Int(s, &r.Weight).Default(1) }

type ruleset struct {
	ID    string `tf:",computed"`
	Rules []rule
}

type rulesets struct{ shuffles, adds bool }

func (h rulesets) Create(ctx context.Context, want ruleset) (ruleset, error) {
	want.ID = "ruleset"
	for i := range want.Rules {
		want.Rules[i].ID, want.Rules[i].Etag = api.Assign(i)
	}
	return h.Read(ctx, want)
}

func (h rulesets) Read(_ context.Context, have ruleset) (ruleset, error) {
	if h.adds {
		for i := range len(have.Rules) / 10 {
			have.Rules = append(have.Rules, rule{Name: "added by the API", Port: int64(i)})
		}
	}
	if h.shuffles {
		api.Shuffle(have.Rules)
	}
	return have, nil
}

func (h rulesets) Update(ctx context.Context, _, want ruleset) (ruleset, error) {
	return h.Read(ctx, want)
}

func (rulesets) Delete(context.Context, ruleset) error { return nil }

func ordered(struct{}) rulesets   { return rulesets{} }
func shuffling(struct{}) rulesets { return rulesets{shuffles: true} }
func adding(struct{}) rulesets    { return rulesets{shuffles: true, adds: true} }

// New returns the provider, with as many copies of bench_list as extraTypes says.
func New(extraTypes int) *plumb.Provider {
	set := plumb.Describe(func(s *plumb.Schema, m *ruleset) { plumb.List(s, &m.Rules).Tag(",set") })
	unordered := plumb.Describe(func(s *plumb.Schema, m *ruleset) { plumb.List(s, &m.Rules).Tag(",unordered") })
	keyed := plumb.Describe(func(s *plumb.Schema, m *ruleset) { plumb.String(s, &plumb.Each(s, &m.Rules).Name).Key() })
	halfKeyed := plumb.Describe(func(s *plumb.Schema, m *ruleset) { plumb.String(s, &plumb.Each(s, &m.Rules).Comment).OptionalKey() })
	extra := plumb.Describe(func(s *plumb.Schema, m *ruleset) { plumb.List(s, &m.Rules).IgnoreExtra() })
	types := []plumb.Type[struct{}]{
		plumb.Resource("bench_list", ordered),
		plumb.Resource("bench_set", shuffling, set),
		plumb.Resource("bench_unordered", shuffling, unordered),
		plumb.Resource("bench_duplicates", shuffling, unordered),
		plumb.Resource("bench_keyed", shuffling, unordered, keyed),
		plumb.Resource("bench_optionalkey", shuffling, unordered, halfKeyed),
		plumb.Resource("bench_ignoreextra", adding, unordered, extra),
	}
	for i := range extraTypes {
		types = append(types, plumb.Resource(api.ExtraType(i), ordered))
	}
	return plumb.NewProvider(api.Address, func(context.Context, struct{}) (struct{}, error) { return struct{}{}, nil }, types...)
}
