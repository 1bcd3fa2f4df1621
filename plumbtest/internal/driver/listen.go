package driver

import (
	"context"
	"path"

	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/proto"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Listener is told the arguments that a provider is given for a block, write-only ones included, which
// no plan or state shows. It hears them from the calls that validate, which come before every plan and
// apply of an object. typeName is empty for a provider block. It is called concurrently.
type Listener func(typeName string, body *schema.Object, arguments cty.Value)

// section finds the body of one kind of block.
type section func(s client.Schema, typeName string) *schema.Resource

func providerSection(s client.Schema, _ string) *schema.Resource {
	return &schema.Resource{Object: s.Config()}
}

// overheard is a provider on the engine.
type overheard struct {
	client.Provider
	listener Listener
}

func (l Listener) wrapper() wrapper {
	if l == nil {
		return nil
	}
	return func(instance client.Provider) client.Provider { return overheard{instance, l} }
}

func (o overheard) tell(ctx context.Context, find section, typeName string, arguments cty.Value) {
	if s, diags := o.Schema(ctx); !diags.HasErrors() && find(s, typeName) != nil {
		o.listener(typeName, find(s, typeName).Object, arguments)
	}
}

func (o overheard) ValidateConfig(ctx context.Context, config cty.Value) client.Diagnostics {
	o.tell(ctx, providerSection, "", config)
	return o.Provider.ValidateConfig(ctx, config)
}

func (o overheard) ValidateResource(ctx context.Context, typeName string, config cty.Value) client.Diagnostics {
	o.tell(ctx, client.Schema.Resource, typeName, config)
	return o.Provider.ValidateResource(ctx, typeName, config)
}

func (o overheard) ValidateDataSource(ctx context.Context, typeName string, config cty.Value) client.Diagnostics {
	o.tell(ctx, client.Schema.DataSource, typeName, config)
	return o.Provider.ValidateDataSource(ctx, typeName, config)
}

// validations has the same calls by their names in protocols 6 and 5.
var validations = map[string]section{
	"ValidateProviderConfig": providerSection, "PrepareProviderConfig": providerSection,
	"ValidateResourceConfig": client.Schema.Resource, "ValidateResourceTypeConfig": client.Schema.Resource,
	"ValidateDataResourceConfig": client.Schema.DataSource, "ValidateDataSourceConfig": client.Schema.DataSource,
}

// overhear reads a CLI's request. Its Go type is internal to terraform-plugin-go.
func (l Listener) overhear(s client.Schema, method string, request proto.Message) {
	find := validations[path.Base(method)]
	if find == nil {
		return
	}
	m, typeName := request.ProtoReflect(), ""
	if field := m.Descriptor().Fields().ByName("type_name"); field != nil {
		typeName = m.Get(field).String()
	}
	config := m.Get(m.Descriptor().Fields().ByName("config")).Message()
	if found := find(s, typeName); found != nil {
		if arguments, err := ctymsgpack.Unmarshal(config.Get(config.Descriptor().Fields().ByName("msgpack")).Bytes(), found.Type); err == nil {
			l(typeName, found.Object, arguments)
		}
	}
}

// rehearse lets the listener hear what a CLI will give to executables, which it does not call through
// this process. For that the engine plans the same job, which is all that there is to go by.
func (c CLI) rehearse(ctx context.Context, job Job) {
	if job.Listener == nil {
		return
	}
	for address := range job.Config.Requirements() {
		if provider := c.Providers[address.Type]; provider != nil && provider.executable != "" {
			job.SkipRefresh = true
			Engine{c.Dir, c.Providers}.Plan(ctx, job)
			return
		}
	}
}
