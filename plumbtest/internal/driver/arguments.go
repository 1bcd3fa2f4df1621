package driver

import (
	"context"
	"maps"
	"path"
	"slices"

	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/proto"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// validations has the calls that validate a block by their names in protocols 6 and 5.
var validations = map[string]client.Method{
	"ValidateProviderConfig": client.ValidateConfig, "PrepareProviderConfig": client.ValidateConfig,
	"ValidateResourceConfig": client.ValidateResource, "ValidateResourceTypeConfig": client.ValidateResource,
	"ValidateDataResourceConfig": client.ValidateDataSource, "ValidateDataSourceConfig": client.ValidateDataSource,
}

// ValidatedBy returns the schema of the block that a call validates. It is nil for an ephemeral resource, and for any other call.
func ValidatedBy(s *client.Schema, method client.Method, typeName string) *schema.Resource {
	switch method {
	case client.ValidateConfig:
		return s.Provider
	case client.ValidateResource:
		return s.Resource(typeName)
	case client.ValidateDataSource:
		return s.DataSource(typeName)
	}
	return nil
}

// overhear adds a CLI's request to the session's trace, if it validates a block. Its Go type is internal to terraform-plugin-go.
func (s *session) overhear(provider addr.Provider, schemas *client.Schema, method string, request proto.Message) {
	call, m := client.Call{Method: validations[path.Base(method)]}, request.ProtoReflect()
	if field := m.Descriptor().Fields().ByName("type_name"); field != nil {
		call.TypeName = m.Get(field).String()
	}
	found := ValidatedBy(schemas, call.Method, call.TypeName)
	if found == nil || !s.job.NeedsArguments {
		return
	}
	config := m.Get(m.Descriptor().Fields().ByName("config")).Message()
	var err error
	call.Config, err = ctymsgpack.Unmarshal(config.Get(config.Descriptor().Fields().ByName("msgpack")).Bytes(), found.Type)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls = append(s.calls, &workspace.Call{Call: call, Provider: provider})
	}
}

// executablesArguments returns the calls that validate what a CLI will give to executables, which it does not
// call through this process. For that the engine plans the same job, which is all that there is to go by.
func (c CLI) executablesArguments(ctx context.Context, job Job) (calls []*workspace.Call) {
	isExecutable := func(p addr.Provider) bool { return c.Providers[p.Type] != nil && c.Providers[p.Type].executable != "" }
	if !job.NeedsArguments || !slices.ContainsFunc(slices.Collect(maps.Keys(job.Config.Requirements())), isExecutable) {
		return nil
	}
	job.SkipRefresh = true
	_, trace := c.Engine.Plan(ctx, job)
	for _, call := range trace.Calls {
		if call.Method.Validates() {
			calls = append(calls, &workspace.Call{Call: call.Call, Provider: call.Provider})
		}
	}
	return calls
}
