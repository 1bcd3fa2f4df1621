package driver

import (
	"context"
	"path"

	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/proto"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Listener is told the arguments that a provider is given for a block, write-only ones included, which
// no plan or state shows. It hears them from the calls that validate, which come before every plan and
// apply of an object. typeName is empty for a provider block. Under a CLI it is called concurrently.
type Listener func(typeName string, body *schema.Object, arguments cty.Value)

// validations has the calls that validate a block by their names in protocols 6 and 5.
var validations = map[string]client.Method{
	"ValidateProviderConfig": client.ValidateConfig, "PrepareProviderConfig": client.ValidateConfig,
	"ValidateResourceConfig": client.ValidateResource, "ValidateResourceTypeConfig": client.ValidateResource,
	"ValidateDataResourceConfig": client.ValidateDataSource, "ValidateDataSourceConfig": client.ValidateDataSource,
}

// validatedBy returns the schema of the block that a call validates. It is nil for a call that no listener hears.
func validatedBy(s *client.Schema, method client.Method, typeName string) *schema.Resource {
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

// hearTrace tells the job's Record and Listener of a command on the engine.
func (job Job) hearTrace(ctx context.Context, providers Providers, trace workspace.Trace) {
	if job.Record != nil {
		job.Record(trace)
	}
	if job.Listener == nil {
		return
	}
	for _, call := range trace.Calls {
		s, err := providers.Schema(context.WithoutCancel(ctx), call.Provider)
		if err != nil {
			continue // the command has reported it
		}
		if found := validatedBy(s, call.Method, call.TypeName); found != nil {
			job.Listener(call.TypeName, found.Object, call.Config)
		}
	}
}

// hearRequest reads a CLI's request. Its Go type is internal to terraform-plugin-go.
func (l Listener) hearRequest(s *client.Schema, method string, request proto.Message) {
	validation, validates := validations[path.Base(method)]
	if l == nil || !validates {
		return
	}
	m, typeName := request.ProtoReflect(), ""
	if field := m.Descriptor().Fields().ByName("type_name"); field != nil {
		typeName = m.Get(field).String()
	}
	config := m.Get(m.Descriptor().Fields().ByName("config")).Message()
	if found := validatedBy(s, validation, typeName); found != nil {
		if arguments, err := ctymsgpack.Unmarshal(config.Get(config.Descriptor().Fields().ByName("msgpack")).Bytes(), found.Type); err == nil {
			l(typeName, found.Object, arguments)
		}
	}
}

// listenOnEngine lets the listener hear what a CLI will give to executables, which it does not call through
// this process. For that the engine plans the same job, which is all that there is to go by.
func (c CLI) listenOnEngine(ctx context.Context, job Job) {
	if job.Listener == nil {
		return
	}
	for address := range job.Config.Requirements() {
		if provider := c.Providers[address.Type]; provider != nil && provider.executable != "" {
			job.SkipRefresh, job.Record = true, nil
			c.engine().Plan(ctx, job)
			return
		}
	}
}
