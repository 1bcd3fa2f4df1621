package command

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/install"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// instances are the providers that a command has started, for an abort to end.
type instances struct {
	mu      sync.Mutex
	all     []client.Provider
	aborted bool
}

func (in *instances) track(start client.Factory) client.Factory {
	return func(ctx context.Context, options client.StartOptions) (client.Provider, error) {
		provider, err := start(ctx, options)
		if err != nil {
			return nil, err
		}
		in.mu.Lock()
		defer in.mu.Unlock()
		if in.aborted {
			return nil, errors.Join(context.Canceled, provider.Close())
		}
		in.all = append(in.all, provider)
		return provider, nil
	}
}

func (in *instances) abort() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.aborted = true
	var closing sync.WaitGroup
	for _, provider := range in.all {
		closing.Go(func() { _ = provider.Close() })
	}
	closing.Wait()
}

func (r *run) openFinder() hcl.Diagnostics {
	overrides := slices.Clone(r.Providers)
	for i, override := range overrides {
		if name, path, _ := strings.Cut(override, "="); path != "" {
			here := resolve(r.env.Dir, path)
			if _, err := os.Stat(here); err == nil || strings.HasPrefix(path, ".") { // else it may be a Go import path
				overrides[i] = name + "=" + here
			}
		}
	}
	var err error
	r.finder, err = install.New(install.Options{
		Dir: r.dir, StartDir: r.env.Dir, DataDir: r.dataPath(""), Environ: append([]string{}, r.env.Environ...), Overrides: overrides,
		ReuseSchemas: r.reuseSchemas,
	})
	return failed("Invalid provider installation settings", err)
}

// startEngine follows the loading of the configuration.
func (r *run) startEngine(workspace string) hcl.Diagnostics {
	if errs := r.openFinder(); errs != nil {
		return errs
	}
	needs, observe := r.config.Requirements(), r.view.Event
	if r.quiet {
		observe = func(plan.Event) {}
	}
	r.engine = engine.New(r.config, engine.Options{
		Dir: r.dir, Workspace: workspace, Parallelism: r.Parallelism, Observe: observe,
		Providers: func(ctx context.Context, provider addr.Provider) (factory client.Factory, err error) {
			if factory = r.inProcess(provider); factory == nil {
				if factory, err = r.finder.Find(ctx, provider, needs[addr.Canonical(provider)]); err != nil {
					return nil, err
				}
			}
			return r.started.track(factory), nil
		},
	})
	return nil
}

func (r *run) inProcess(provider addr.Provider) client.Factory {
	for given, factory := range r.env.Providers {
		if addr.Canonical(given) == addr.Canonical(provider) {
			return factory
		}
	}
	return nil
}

func (r *run) closeProviders() hcl.Diagnostics {
	if r.engine != nil {
		r.engine.Close()
	}
	if r.finder != nil {
		r.finder.Close()
	}
	return nil
}

// gatherWarnings adds what the finder has learnt since it was last asked.
func (r *run) gatherWarnings() {
	if r.finder != nil {
		all := r.finder.Warnings()
		r.pending, r.warned = slices.Concat(all[min(r.warned, len(all)):], r.pending), len(all)
	}
}

// schemas still answers after an interrupt, when what was done has to be shown.
func (r *run) schemas(provider addr.Provider) (*client.Schema, error) {
	return r.engine.Schema(context.WithoutCancel(r.ctx), provider)
}

// needs returns the providers of the configuration and of a state, which may have outlived their blocks.
func (r *run) needs(stored *state.State) map[addr.Provider]version.Constraints {
	needs := map[addr.Provider]version.Constraints{}
	for _, object := range stored.Objects {
		needs[addr.Canonical(object.Provider.Provider)] = nil
	}
	maps.Copy(needs, r.config.Requirements())
	return needs
}
