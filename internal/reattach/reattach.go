// Package reattach serves a provider from a test's process to a CLI, which finds it through TF_REATTACH_PROVIDERS.
package reattach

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

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	testing "github.com/mitchellh/go-testing-interface"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
)

// maxMessageSize is that of a provider's own main function.
const maxMessageSize = 256 << 20

// Provider makes a new server each time that it is served. It logs only as TF_LOG and TF_LOG_PATH ask.
type Provider struct {
	// Overhear, unless nil, is given each request before the server is, but for those of lists and actions.
	Overhear func(method string, request proto.Message)

	protocol int
	register func(*grpc.Server) error
}

// Protocol6 returns a provider on protocol 6.
func Protocol6(name string, newServer func() tfprotov6.ProviderServer) *Provider {
	plugin := tf6server.GRPCProviderPlugin{Name: name, GRPCProvider: newServer, Opts: []tf6server.ServeOpt{tf6server.WithLoggingSink(&testing.RuntimeT{})}}
	return &Provider{protocol: 6, register: func(s *grpc.Server) error { return plugin.GRPCServer(nil, s) }}
}

// Protocol5 returns a provider on protocol 5.
func Protocol5(name string, newServer func() tfprotov5.ProviderServer) *Provider {
	plugin := tf5server.GRPCProviderPlugin{Name: name, GRPCProvider: newServer, Opts: []tf5server.ServeOpt{tf5server.WithLoggingSink(&testing.RuntimeT{})}}
	return &Provider{protocol: 5, register: func(s *grpc.Server) error { return plugin.GRPCServer(nil, s) }}
}

// Serve starts the providers, which are given by their sources; one that has several is started once.
// It returns the entry for the CLI's environment. stop must be called even after an error.
func Serve(providers map[string]*Provider) (variable string, stop func(), err error) {
	dir, err := os.MkdirTemp("", "plumb") // a test's own directory may be too long a name for a socket
	if err != nil {
		return "", func() {}, err
	}
	var servers []*grpc.Server
	stop = func() {
		for _, server := range servers {
			server.Stop()
		}
		_ = os.RemoveAll(dir)
	}
	sockets, entries := map[*Provider]string{}, map[string]any{}
	for source, provider := range providers {
		if sockets[provider] == "" {
			server := grpc.NewServer(grpc.MaxRecvMsgSize(maxMessageSize), grpc.UnaryInterceptor(provider.intercept), grpc.StreamInterceptor(interceptStream))
			servers, sockets[provider] = append(servers, server), filepath.Join(dir, strconv.Itoa(len(servers)))
			if err := survive(func() error { return provider.register(server) }); err != nil {
				return "", stop, err
			}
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
	return "TF_REATTACH_PROVIDERS=" + string(text), stop, err
}

func (p *Provider) intercept(ctx context.Context, request any, call *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (response any, err error) {
	if p.Overhear != nil {
		p.Overhear(call.FullMethod, request.(proto.Message))
	}
	err = survive(func() (err error) { response, err = handle(ctx, request); return err })
	return response, err
}

func interceptStream(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	return survive(func() error { return handle(server, stream) })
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
