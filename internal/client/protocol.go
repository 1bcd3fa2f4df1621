package client

import (
	"context"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// rpc is a call, by its name in protocol 6.
type rpc string

const (
	getSchema          rpc = "GetProviderSchema"
	getIdentitySchemas rpc = "GetResourceIdentitySchemas"
	validateConfig     rpc = "ValidateProviderConfig"
	validateResource   rpc = "ValidateResourceConfig"
	validateDataSource rpc = "ValidateDataResourceConfig"
	configure          rpc = "ConfigureProvider"
	upgradeState       rpc = "UpgradeResourceState"
	upgradeIdentity    rpc = "UpgradeResourceIdentity"
	moveState          rpc = "MoveResourceState"
	readResource       rpc = "ReadResource"
	planChange         rpc = "PlanResourceChange"
	applyChange        rpc = "ApplyResourceChange"
	importState        rpc = "ImportResourceState"
	readDataSource     rpc = "ReadDataSource"
	validateEphemeral  rpc = "ValidateEphemeralResourceConfig"
	openEphemeral      rpc = "OpenEphemeralResource"
	renewEphemeral     rpc = "RenewEphemeralResource"
	closeEphemeral     rpc = "CloseEphemeralResource"
	callFunction       rpc = "CallFunction"
	stopProvider       rpc = "StopProvider"
)

// method is an rpc as one protocol has it.
type method struct {
	name, path        string
	request, response protoreflect.MessageType
}

type protocol map[rpc]method

// protocols has the supported major versions. Their descriptors are the ones that tf5server and
// tf6server register: a second copy of the generated code would panic at start-up.
var protocols = map[int]func() protocol{
	5: sync.OnceValue(func() protocol {
		return describe("tfplugin5.Provider", map[string]rpc{
			"GetSchema":                  getSchema,
			"PrepareProviderConfig":      validateConfig,
			"ValidateResourceTypeConfig": validateResource,
			"ValidateDataSourceConfig":   validateDataSource,
			"Configure":                  configure,
			"Stop":                       stopProvider,
		})
	}),
	6: sync.OnceValue(func() protocol { return describe("tfplugin6.Provider", nil) }),
}

func describe(service protoreflect.FullName, renamed map[string]rpc) protocol {
	methods := registered(protoregistry.GlobalFiles.FindDescriptorByName(service)).(protoreflect.ServiceDescriptor).Methods()
	described := protocol{}
	for i := range methods.Len() {
		m := methods.Get(i)
		name := string(m.Name())
		call, ok := renamed[name]
		if !ok {
			call = rpc(name)
		}
		described[call] = method{
			name:     name,
			path:     "/" + string(service) + "/" + name,
			request:  registered(protoregistry.GlobalTypes.FindMessageByName(m.Input().FullName())),
			response: registered(protoregistry.GlobalTypes.FindMessageByName(m.Output().FullName())),
		}
	}
	return described
}

func registered[T any](found T, err error) T {
	if err != nil {
		panic(err)
	}
	return found
}

// transport carries calls to one instance of a provider.
type transport interface {
	invoke(ctx context.Context, m method, request proto.Message) (proto.Message, error)
	close() error
}

// crash is the error of a call that the provider did not survive.
type crash struct{ cause, output string }

func (c *crash) Error() string {
	if c.output == "" {
		return c.cause + "."
	}
	return c.cause + ":\n\n" + c.output
}
