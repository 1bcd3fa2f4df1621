// Package install finds the providers that a configuration needs.
package install

import (
	"context"
	"errors"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// Options says where to look.
type Options struct {
	Dir       string   // the root module's directory
	DataDir   string   // TF_DATA_DIR or .terraform if empty; relative to Dir
	Environ   []string // this process's if nil
	Overrides []string // NAME=PATH, as given to -provider
}

// Finder finds providers.
type Finder struct{}

// Installed is a provider that Init made ready.
type Installed struct {
	Provider addr.Provider
	Version  string // empty for an override
	Source   string // where it came from
	Reused   bool   // it was installed already
}

// Error is a failure with the summary that Terraform has for it.
type Error struct{ Summary, Detail string }

func (e *Error) Error() string { return e.Summary + ": " + e.Detail }

// New returns a Finder.
func New(Options) (*Finder, error) { return &Finder{}, nil }

// Find returns a provider.
func (f *Finder) Find(context.Context, addr.Provider, version.Constraints) (client.Factory, error) {
	return nil, errors.ErrUnsupported
}

// Init installs providers.
func (f *Finder) Init(needs map[addr.Provider]version.Constraints, pluginDirs []string, upgrade bool) ([]Installed, hcl.Diagnostics) {
	return nil, nil
}

// Warnings returns what the user should know about the providers found so far.
func (f *Finder) Warnings() hcl.Diagnostics { return nil }

// Close releases what the Finder holds.
func (f *Finder) Close() {}
