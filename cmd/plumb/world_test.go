package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// The world provider keeps each object as a file in the directory "world", where a test can count them.
const (
	worldProgram = "terraform-provider-world"
	worldAddress = "example.com/plumb/world"
	worldHeader  = `
terraform {
  required_providers {
    world = { source = "` + worldAddress + `" }
  }
}`
)

type thing struct {
	ID      string `tf:",computed"`
	Text    string `tf:",optional"`
	Version *int   `tf:",optional,replace"`
	Script  string `tf:",optional"` // run once the object exists, and deaf to interrupts
}

type things struct{}

func (things) Create(ctx context.Context, want thing) (thing, error) {
	want.ID = rand.Text()
	made, err := things{}.Update(ctx, want, want)
	if err == nil && want.Script != "" {
		_ = exec.Command("sh", "-c", want.Script).Run()
	}
	return made, err
}

func (things) Read(_ context.Context, have thing) (thing, error) {
	text, err := os.ReadFile(filepath.Join("world", have.ID))
	if errors.Is(err, fs.ErrNotExist) {
		return have, plumb.ErrNotFound
	}
	have.Text = string(text)
	return have, err
}

func (things) Update(_ context.Context, _, want thing) (thing, error) {
	time.Sleep(time.Duration(want.ID[0]%8) * 5 * time.Millisecond)
	return want, os.WriteFile(filepath.Join("world", want.ID), []byte(want.Text), 0o600)
}

func (things) Delete(_ context.Context, have thing) error {
	time.Sleep(time.Duration(have.ID[1]%8) * 5 * time.Millisecond)
	return os.RemoveAll(filepath.Join("world", have.ID))
}

func serveWorld() {
	plumb.NewProvider(worldAddress, func(context.Context, struct{}) (things, error) { return things{}, nil },
		plumb.Resource("world_thing", func(api things) things { return api })).Main()
}

// newWorld returns a directory in which every CLI finds the world provider.
func newWorld(t *testing.T, configuration string) string {
	program, err := exec.LookPath(worldProgram)
	check(t, err)
	dir := directory(t, map[string]string{
		"main.tf": configuration,
		"cli.rc":  fmt.Sprintf("provider_installation {\n dev_overrides {\n %q = %q\n }\n}\n", worldAddress, filepath.Dir(program)),
	})
	check(t, os.Mkdir(filepath.Join(dir, "world"), 0o755))
	t.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(dir, "cli.rc"))
	t.Setenv("CHECKPOINT_DISABLE", "1")
	return dir
}

func worldIDs(t *testing.T, dir string) (ids []string) {
	entries, err := os.ReadDir(filepath.Join(dir, "world"))
	check(t, err)
	for _, entry := range entries {
		ids = append(ids, entry.Name())
	}
	return ids
}

// storedThings returns the world's objects as Plumb reads them from the state, by id.
func storedThings(t *testing.T, dir string) map[string]*state.Object {
	stored, err := state.Read(filepath.Join(dir, "terraform.tfstate"))
	check(t, err)
	objects := map[string]*state.Object{}
	for at, object := range stored.Objects {
		if at.Type == "world_thing" {
			objects[object.ID()] = object
		}
	}
	return objects
}

func expectStateIsWorld(t *testing.T, dir string, count int) {
	t.Helper()
	stored, world := slices.Sorted(maps.Keys(storedThings(t, dir))), worldIDs(t, dir)
	if !slices.Equal(stored, world) || len(world) != count {
		t.Fatalf("want %d objects; the state has %v, and the world %v", count, stored, world)
	}
}
