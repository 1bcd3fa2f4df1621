package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"

	"google.golang.org/grpc"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// maxMessageSize is that of a provider's own main function.
const maxMessageSize = 256 << 20

// sources returns each provider that the job names, with every way to spell its address. The short
// one stands for another host in OpenTofu than in Terraform.
func (s *session) sources() map[string]*Provider {
	sources := map[string]*Provider{}
	add := func(address addr.Provider) {
		if provider := s.Providers[address.Type]; provider != nil && address != addr.Builtin {
			sources[address.String()], sources[address.ForDisplay()] = provider, provider
		}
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

// serve starts the providers of this process, and returns the value of TF_REATTACH_PROVIDERS.
// stop must be called even after an error.
func (s *session) serve() (reattach string, stop func(), err error) {
	var servers []*grpc.Server
	stop = func() {
		for _, server := range servers {
			server.Stop()
		}
	}
	sockets, entries := map[*Provider]string{}, map[string]any{}
	for source, provider := range s.sources() {
		if provider.register == nil {
			continue
		}
		if sockets[provider] == "" {
			server := grpc.NewServer(grpc.MaxRecvMsgSize(maxMessageSize), grpc.UnaryInterceptor(
				func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (response any, err error) {
					err = survive(func() (err error) { response, err = handle(ctx, request); return err })
					return response, err
				}))
			servers = append(servers, server)
			if err := survive(func() error { return provider.register(server) }); err != nil {
				return "", stop, err
			}
			s.sockets++
			sockets[provider] = filepath.Join(s.scratch, strconv.Itoa(s.sockets))
			listener, err := net.Listen("unix", sockets[provider])
			if err != nil {
				return "", stop, err
			}
			go server.Serve(listener) //nolint:errcheck // the CLI reports a provider that does not answer
		}
		entries[source] = map[string]any{
			"Protocol": "grpc", "ProtocolVersion": provider.protocol, "Pid": os.Getpid(), "Test": true,
			"Addr": map[string]string{"Network": "unix", "String": sockets[provider]},
		}
	}
	text, err := json.Marshal(entries)
	return string(text), stop, err
}

// survive keeps a provider's panic from ending the test's process before it has cleaned up.
func survive(run func() error) error {
	done := make(chan error)
	go func() {
		err := errors.New("the provider ended its goroutine, as t.Fatal does")
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("the provider panicked\n\npanic: %v\n\n%s", cause, debug.Stack())
			}
			done <- err
		}()
		err = run()
	}()
	return <-done
}
