package install

import (
	"context"
	"encoding/json"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// override is one -provider flag.
type override struct {
	name, path string
	provider   addr.Provider
	anySource  bool // the name is a bare type
	used       bool
}

func parseSource(source string) (addr.Provider, error) {
	p, err := tfaddr.ParseProviderSource(source)
	if err == nil && !p.HasKnownNamespace() {
		p.Namespace = "hashicorp"
	}
	return addr.Canonical(p), err
}

func parseOverrides(flags []string) ([]*override, error) {
	const summary = "Invalid -provider option"
	var overrides []*override
	for _, flag := range flags {
		name, path, _ := strings.Cut(flag, "=")
		if name == "" || path == "" {
			return nil, errorf(summary, "%q is not NAME=PATH, such as edge=./provider.", flag)
		}
		p, err := parseSource(name)
		if err != nil {
			return nil, errorf(summary, "%q is neither a provider's type nor its source address: %v.", name, err)
		}
		o := &override{name: name, path: path, provider: p, anySource: !strings.Contains(name, "/")}
		for _, earlier := range overrides {
			if earlier.provider == o.provider && earlier.anySource == o.anySource {
				return nil, errorf(summary, "%s is given twice, as %s and as %s. Keep one.", name, earlier.path, path)
			}
		}
		overrides = append(overrides, o)
	}
	return overrides, nil
}

func parseRunning(text string) (map[addr.Provider]client.Running, error) {
	const summary = "Invalid format for TF_REATTACH_PROVIDERS"
	if text == "" {
		return nil, nil
	}
	var bySource map[string]client.Running
	if err := json.Unmarshal([]byte(text), &bySource); err != nil {
		return nil, errorf(summary, "It must be the JSON that a provider prints in debug mode: %v.", err)
	}
	running := map[addr.Provider]client.Running{}
	for source, r := range bySource {
		p, err := parseSource(source)
		if err != nil {
			return nil, errorf(summary, "%q is not a source address: %v.", source, err)
		}
		running[p] = r
	}
	return running, nil
}

// given is a provider that the user supplies directly. It has no version, and needs no init.
type given struct {
	source string
	open   func(context.Context) (client.Factory, error)
}

// unmanaged returns nil for a provider that has to be searched for.
func (f *Finder) unmanaged(p addr.Provider) (*given, error) {
	f.searched = true
	p = addr.Canonical(p)
	if o := f.override(p); o != nil {
		o.used = true
		return &given{"-provider " + o.name + "=" + o.path, func(ctx context.Context) (client.Factory, error) {
			return f.open(ctx, o.path, p.Type)
		}}, nil
	}
	if running, ok := f.running[p]; ok {
		return &given{"TF_REATTACH_PROVIDERS", func(context.Context) (client.Factory, error) { return client.Reattach(running), nil }}, nil
	}
	s, err := f.settings()
	if err != nil {
		return nil, err
	}
	dir, ok := s.devOverrides[p]
	if !ok {
		return nil, nil
	}
	f.warn("Provider development overrides are in effect",
		"%s takes %s from %s. This build may behave differently from every release, and may write a state that no release can read.", s.file, p.ForDisplay(), dir)
	return &given{"dev_overrides in " + s.file, func(context.Context) (client.Factory, error) { return f.openDir(dir, p) }}, nil
}

// override prefers a whole source address to a bare type.
func (f *Finder) override(p addr.Provider) *override {
	var byType *override
	for _, o := range f.overrides {
		if !o.anySource && o.provider == p {
			return o
		}
		if o.anySource && o.provider.Type == p.Type {
			byType = o
		}
	}
	return byType
}
