package bench

import (
	"context"
	"encoding/base64"
	"fmt"
	"os/exec"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/plumb-tf/plumb/bench/internal/api"
)

// BenchmarkStartup runs from the launch of a provider's process to its first answer: the whole
// schema, or a validation, which is what Terraform asks first once it has the schema.
func BenchmarkStartup(b *testing.B) {
	config := base64.StdEncoding.EncodeToString(newFixture(b, "list", 1).config.MsgPack)
	calls := []struct{ name, method, request string }{
		{"schema", "GetProviderSchema", `{}`},
		{"validate", "ValidateResourceConfig", fmt.Sprintf(`{"type_name": %q, "config": {"msgpack": %q}}`, api.ExtraType(0), config)},
	}
	for _, library := range libraries {
		program := build(b, library+"-provider", b.TempDir(), library)
		for _, call := range calls {
			for _, types := range []int{1, 1000} {
				b.Run(fmt.Sprintf("%s/%s/%d", library, call.name, types), func(b *testing.B) {
					var cpu time.Duration
					for b.Loop() {
						cmd := exec.Command(program)
						cmd.Env = append(quietEnvironment(), fmt.Sprintf("%s=%d", api.TypesVariable, types))
						launchAndCall(b, cmd, call.method, call.request)
						cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
					}
					b.ReportMetric(float64(cpu)/float64(b.N), cpuUnit)
				})
			}
		}
	}
}

func launchAndCall(b *testing.B, cmd *exec.Cmd, method, requestJSON string) {
	client := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: map[int]plugin.PluginSet{6: {"provider": connection{}}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Cmd:              cmd,
		SkipHostEnv:      true,
		Logger:           hclog.NewNullLogger(),
	})
	defer func() {
		b.StopTimer()
		client.Kill()
		b.StartTimer()
	}()
	protocol, err := client.Client()
	check(b, err)
	dispensed, err := protocol.Dispense("provider")
	check(b, err)

	request, response := message(b, method+".Request"), message(b, method+".Response")
	check(b, protojson.Unmarshal([]byte(requestJSON), request.Interface()))
	conn, _ := dispensed.(*grpc.ClientConn)
	check(b, conn.Invoke(b.Context(), "/tfplugin6.Provider/"+method, request.Interface(), response.Interface()))
	if response.Has(response.Descriptor().Fields().ByName("diagnostics")) {
		b.Fatal(protojson.Format(response.Interface()))
	}
}

// message makes one of the protocol's messages, which terraform-plugin-go registers but does not export.
func message(b *testing.B, name string) protoreflect.Message {
	registered, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("tfplugin6." + name))
	check(b, err)
	return registered.New()
}

// connection is a plugin whose client is the bare gRPC connection.
type connection struct{ plugin.NetRPCUnsupportedPlugin }

func (connection) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return nil }

func (connection) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}
