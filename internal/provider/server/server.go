// Package server answers protocol 6 for a declared provider.
package server

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/internal/provider/schema"
)

// Server is one instance of a provider. Its methods may run at the same time.
type Server struct {
	unsupported

	provider       *Provider
	config         func() (*schema.Model, error)
	resources      map[string]*kind
	dataSources    map[string]*kind
	resourceModels map[reflect.Type][]string // the names of the resources that have each
	faults         []error

	session atomic.Pointer[session]

	stopMu  sync.Mutex
	running context.Context // ends at the next stop
	stop    context.CancelFunc
}

var _ tfprotov6.ProviderServer = (*Server)(nil)

// New returns a server that is not yet configured.
func New(p *Provider) *Server {
	s := &Server{provider: p, resourceModels: make(map[reflect.Type][]string, len(p.Resources))}
	s.running, s.stop = context.WithCancel(context.Background())
	s.session.Store(&session{})
	s.config = sync.OnceValues(func() (*schema.Model, error) {
		model, err := schema.Compile(p.Config, schema.Options{Language: p.Language, Purpose: schema.ForProvider})
		return model, prefixed("provider", err)
	})
	for _, d := range p.Resources {
		s.resourceModels[d.Model] = append(s.resourceModels[d.Model], d.Name)
	}
	s.resources = s.register(p.Resources, schema.ForResource, "resource")
	s.dataSources = s.register(p.DataSources, schema.ForDataSource, "data source")
	if address, err := tfaddr.ParseProviderSource(p.Address); err != nil || !address.HasKnownNamespace() {
		s.faults = append(s.faults, fmt.Errorf("provider: the address %q is not valid; give it as host/namespace/name", p.Address))
	}
	if p.Configure == nil {
		s.faults = append(s.faults, errors.New("provider: the function that configures it is nil; pass one that returns the client"))
	}
	return s
}

func capabilities() *tfprotov6.ServerCapabilities {
	return &tfprotov6.ServerCapabilities{GetProviderSchemaOptional: true}
}

// GetMetadata lists the types.
func (s *Server) GetMetadata(context.Context, *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	resp := &tfprotov6.GetMetadataResponse{ServerCapabilities: capabilities()}
	for _, d := range s.provider.Resources {
		resp.Resources = append(resp.Resources, tfprotov6.ResourceMetadata{TypeName: d.Name})
	}
	for _, d := range s.provider.DataSources {
		resp.DataSources = append(resp.DataSources, tfprotov6.DataSourceMetadata{TypeName: d.Name})
	}
	return resp, nil
}

// GetProviderSchema is the first thing that Terraform asks, so a wrong declaration is reported here.
func (s *Server) GetProviderSchema(ctx context.Context, _ *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp := &tfprotov6.GetProviderSchemaResponse{ServerCapabilities: capabilities()}
	resp.Diagnostics = s.serve(ctx, wrongDeclaration, func(*request) error {
		if err := s.Check(); err != nil {
			return err
		}
		config, _ := s.config()
		resp.Provider, resp.ResourceSchemas, resp.DataSourceSchemas = config.Protocol(0), schemas(s.resources), schemas(s.dataSources)
		return nil
	})
	return resp, nil
}

func schemas(kinds map[string]*kind) map[string]*tfprotov6.Schema {
	byName := make(map[string]*tfprotov6.Schema, len(kinds))
	for name, k := range kinds {
		c, _ := k.compile()
		byName[name] = c.model.Protocol(int64(len(c.upgrades)))
	}
	return byName
}

// StopProvider cancels the context of every running handler.
func (s *Server) StopProvider(context.Context, *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	s.stopMu.Lock()
	defer s.stopMu.Unlock()
	s.stop()
	// Under a debugger the process outlives the interrupted command, and serves the next.
	s.running, s.stop = context.WithCancel(context.Background())
	return &tfprotov6.StopProviderResponse{}, nil
}

// stoppable returns a context that also ends when the provider is next stopped.
func (s *Server) stoppable(ctx context.Context) (context.Context, context.CancelFunc) {
	s.stopMu.Lock()
	defer s.stopMu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	forget := context.AfterFunc(s.running, cancel)
	return ctx, func() { forget(); cancel() }
}
