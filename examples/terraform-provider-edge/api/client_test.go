package api

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"
)

type policy struct {
	ID    string   `json:"id"`
	Order int      `json:"order,omitempty"`
	Names []string `json:"names"`
	Empty []string `json:"empty"`
}

func TestServiceReordersListsAndDropsEmptyOnes(t *testing.T) {
	var got policy
	err := NewClient(t.TempDir()).Post(t.Context(), Policies, policy{Names: []string{"a", "b"}, Empty: []string{}}, &got)
	if want := (policy{got.ID, 1, []string{"b", "a"}, nil}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v; want %#v", got, err, want)
	}
}

// Clients share nothing but the directory, just as processes do.
func TestClientsShareADirectory(t *testing.T) {
	dir := t.TempDir()
	orders := make([]int, 12)
	var all sync.WaitGroup
	for i := range orders {
		all.Go(func() {
			client := NewClient(dir)
			var made, got policy
			err := client.Post(t.Context(), Policies, policy{}, &made)
			if err := errors.Join(err, client.Put(t.Context(), Policies, made.ID, policy{}, &got), client.Get(t.Context(), Policies, made.ID, &got)); err != nil {
				t.Error(err)
			}
			orders[i] = got.Order
		})
	}
	all.Wait()
	if slices.Sort(orders); !slices.Equal(orders, []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}) {
		t.Errorf("the service chose the orders %v, want each once", orders)
	}
}

func TestOnlyItsOwnIdentifiersAreFound(t *testing.T) {
	parent := t.TempDir()
	client := NewClient(filepath.Join(parent, "service"))
	var site policy
	if err := errors.Join(client.Post(t.Context(), Sites, policy{}, &site), os.WriteFile(filepath.Join(parent, "policy-a.json"), []byte("{}"), 0o644)); err != nil {
		t.Fatal(err)
	}
	for _, id := range []string{"", "policy-a", "../policy-a", site.ID} {
		for _, err := range []error{client.Get(t.Context(), Policies, id, &site), client.Put(t.Context(), Policies, id, site, &site), client.Delete(t.Context(), Policies, id)} {
			if !errors.Is(err, ErrNotFound) {
				t.Errorf("policy %q: got %v, want not found", id, err)
			}
		}
	}
}
