// Package server answers protocol 6 for a declared provider.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
)

// Server is one instance of a provider. Its methods may run at the same time.
type Server struct {
	provider       *Provider
	config         func() (*attrtree.Model, error)
	meta           func() (*attrtree.Model, error) // of a nil model if there is no such block
	sharedBlocks   func() (*sharedBlocks, error)
	resources      map[string]*kind
	dataSources    map[string]*kind
	ephemerals     map[string]*kind
	lists          map[string]*kind
	actions        map[string]*kind
	functions      map[string]func() (*function, error)
	resourceModels map[reflect.Type][]string // the names of the resources that have each
	faults         []error

	session atomic.Pointer[session]
	// renewed has the latest private data of each open ephemeral object, by ID. Terraform gives Close that of Open.
	renewed sync.Map
	// locks has a channel for each attrtree.Lock, which holds a value while a write does.
	locks sync.Map
	// invocations has a key for each action that is running.
	invocations sync.Map

	stopMu  sync.Mutex
	running context.Context // ends at the next stop
	stop    context.CancelFunc
}

var _ interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
} = (*Server)(nil)

// New returns a server that is not yet configured.
func New(p *Provider) *Server {
	s := &Server{provider: p, resourceModels: make(map[reflect.Type][]string, len(p.Resources)), faults: slices.Clone(p.Faults)}
	s.running, s.stop = context.WithCancel(context.Background())
	s.session.Store(&session{})
	s.config = sync.OnceValues(func() (*attrtree.Model, error) {
		model, err := attrtree.Compile(p.Config, attrtree.Options{Language: p.Language, Purpose: attrtree.ForProvider})
		return model, prefixed("provider", err)
	})
	s.meta, s.sharedBlocks = sync.OnceValues(s.compileMeta), sync.OnceValues(s.loadSharedBlocks)
	for _, d := range p.Resources {
		s.resourceModels[d.Model] = append(s.resourceModels[d.Model], d.Name)
	}
	s.resources = s.register(p.Resources, attrtree.ForResource, "resource")
	s.dataSources = s.register(p.DataSources, attrtree.ForDataSource, "data source")
	s.ephemerals = s.register(p.Ephemerals, attrtree.ForEphemeral, "ephemeral resource")
	s.lists = s.register(p.Lists, attrtree.ForList, "list resource")
	s.actions = s.register(p.Actions, attrtree.ForAction, "action")
	s.registerFunctions()
	if address, err := tfaddr.ParseProviderSource(p.Address); err != nil || !address.HasKnownNamespace() {
		s.faults = append(s.faults, fmt.Errorf("provider: the address %q is not valid; give it as host/namespace/name", p.Address))
	}
	if p.Configure == nil {
		s.faults = append(s.faults, errors.New("provider: the function that configures it is nil; pass one that returns the client"))
	}
	return s
}

func capabilities() *tfprotov6.ServerCapabilities {
	return &tfprotov6.ServerCapabilities{PlanDestroy: true, GetProviderSchemaOptional: true, MoveResourceState: true, GenerateResourceConfig: true}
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
	for _, d := range s.provider.Ephemerals {
		resp.EphemeralResources = append(resp.EphemeralResources, tfprotov6.EphemeralResourceMetadata{TypeName: d.Name})
	}
	for _, d := range s.provider.Lists {
		resp.ListResources = append(resp.ListResources, tfprotov6.ListResourceMetadata{TypeName: d.Name})
	}
	for _, d := range s.provider.Actions {
		resp.Actions = append(resp.Actions, tfprotov6.ActionMetadata{TypeName: d.Name})
	}
	for _, f := range s.provider.Functions {
		resp.Functions = append(resp.Functions, tfprotov6.FunctionMetadata{Name: f.Name})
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
		resp.ServerCapabilities.PlanDestroy = s.plansDestroys()
		config, _ := s.config()
		resp.Provider, resp.ResourceSchemas, resp.DataSourceSchemas = config.Protocol(0), schemas(s.resources), schemas(s.dataSources)
		resp.EphemeralResourceSchemas, resp.ListResourceSchemas, resp.Functions = schemas(s.ephemerals), schemas(s.lists), s.signatures()
		resp.ActionSchemas = make(map[string]*tfprotov6.ActionSchema, len(s.actions))
		for name, action := range schemas(s.actions) {
			resp.ActionSchemas[name] = &tfprotov6.ActionSchema{Schema: action}
		}
		if meta, _ := s.meta(); meta != nil {
			resp.ProviderMeta = meta.Protocol(0)
		}
		if shared, _ := s.sharedBlocks(); shared != nil {
			resp.Provider, resp.ProviderMeta = shared.provider.schema, cmp.Or(shared.meta.schema, resp.ProviderMeta)
		}
		return nil
	})
	return resp, nil
}

// plansDestroys reports whether destroy plans are worth their calls. Every resource must have compiled.
func (s *Server) plansDestroys() bool {
	return slices.ContainsFunc(s.provider.Resources, func(d *Definition) bool {
		c, _ := s.resources[d.Name].compile()
		return c.model.Root.Holds(attrtree.HasDestroyChecks) || c.model.HasPrivateIdentity()
	})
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
	interrupted := s.interruptActions()
	s.stopMu.Lock()
	s.stop()
	// Under a debugger the process outlives the interrupted command, and serves the next.
	s.running, s.stop = context.WithCancel(context.Background())
	s.stopMu.Unlock()
	awaitActions(interrupted)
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
