package driver

import (
	"fmt"
	"os"
	"path"
	"path/filepath"

	"google.golang.org/protobuf/proto"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/reattach"
)

// placeholderProvider stands for a provider that only the state names, as for the source of a move. A CLI asks
// for the schema of each, though it needs none of that.
func placeholderProvider() *Provider { return new(Echo).provider() }

// hasAliases reports whether the job uses several configurations of a provider in this process. A CLI
// would send them all to one server, and so make objects with the wrong one. Such a job runs on the engine.
func (c CLI) hasAliases(job Job) bool {
	first := map[string]addr.ProviderConfig{}
	differs := func(config addr.ProviderConfig) bool {
		name := config.Provider.Type
		if _, seen := first[name]; !seen {
			first[name] = config
		}
		return first[name] != config && c.Providers[name] != nil && c.Providers[name].server != nil
	}
	for _, module := range job.Config.Modules {
		for _, block := range module.Providers {
			if differs(block.Addr) {
				return true
			}
		}
		for _, resource := range module.Resources {
			if differs(resource.Provider) {
				return true
			}
		}
	}
	return false
}

// sources returns each provider that the job names, with every way to spell its address. The short
// one stands for another host in OpenTofu than in Terraform.
func (s *session) sources() map[string]*Provider {
	sources := map[string]*Provider{}
	add := func(address addr.Provider) {
		if address == addr.Builtin {
			return
		}
		provider := s.Providers[address.Type]
		if provider == nil {
			provider = placeholderProvider()
		}
		sources[address.String()], sources[address.ForDisplay()] = provider, provider
	}
	for _, module := range s.job.Config.Modules {
		for _, requirement := range module.Requirements {
			add(requirement.Provider)
		}
	}
	for _, object := range s.job.State.Objects {
		add(object.Provider.Provider)
	}
	return sources
}

func (s *session) settingsFile() string { return filepath.Join(s.scratch, "cli.tfrc") }

// writeSettings points the CLI at the executables, so that it needs no init.
func (s *session) writeSettings() error {
	overrides := ""
	for source, provider := range s.sources() {
		if provider.executable == "" {
			continue
		}
		dir, err := os.MkdirTemp(s.scratch, "")
		if err != nil {
			return err
		}
		if err := os.Symlink(provider.executable, filepath.Join(dir, "terraform-provider-"+filepath.Base(source)+filepath.Ext(s.Program))); err != nil {
			return err
		}
		overrides += fmt.Sprintf("    %q = %q\n", source, dir)
	}
	return os.WriteFile(s.settingsFile(), []byte("provider_installation {\n  dev_overrides {\n"+overrides+"  }\n}\n"), 0o600)
}

// servers returns the providers of this process by their sources.
func (s *session) servers() (map[string]*reattach.Provider, error) {
	servers := map[string]*reattach.Provider{}
	for source, provider := range s.sources() {
		if provider.server == nil {
			continue
		}
		schema, err := provider.describe(source)
		if err != nil {
			return nil, err
		}
		address := addr.ImpliedProvider(path.Base(source))
		provider.server.Overhear = func(method string, request proto.Message) { s.overhear(address, schema, method, request) }
		servers[source] = provider.server
	}
	return servers, nil
}
