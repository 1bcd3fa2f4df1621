package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/plumb-tf/plumb/internal/client/schemacache"
)

// BinaryOptions says how to run a provider's executable. The zero value is ready to use.
type BinaryOptions struct {
	Dir     string   // the working directory; this process's if empty
	Environ []string // this process's if nil
	// Name is the provider's type, which names its variable for logging. It defaults to the NAME of
	// a file called terraform-provider-NAME.
	Name string
	// Log receives the lines that the provider prints. If it is nil they are dropped, unless TF_LOG
	// or TF_LOG_PROVIDER sends them to TF_LOG_PATH or standard error.
	Log          io.Writer
	StartTimeout time.Duration      // 30 seconds if zero
	Schemas      *schemacache.Cache // may be nil
}

func (o BinaryOptions) with(start StartOptions) BinaryOptions {
	if start.TraceLog == nil {
		return o
	}
	if o.Environ == nil {
		o.Environ = os.Environ()
	}
	o.Log, o.Environ = start.TraceLog, slices.Concat(o.Environ, []string{"TF_LOG_PROVIDER=TRACE", "TF_LOG_SDK=OFF"})
	return o
}

const (
	defaultStartTimeout = 30 * time.Second
	// How long a provider has to exit, once it is told to or has dropped its connection.
	exitGrace      = 2 * time.Second
	maxMessageSize = 1 << 30
	// A fixed window spares the pings by which gRPC would size one.
	windowSize = 16 << 20
)

var dialOptions = []grpc.DialOption{
	grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageSize), grpc.MaxCallSendMsgSize(maxMessageSize)),
	grpc.WithStaticStreamWindowSize(windowSize),
	grpc.WithStaticConnWindowSize(windowSize),
}

// Binary runs a provider's executable, on protocol 5 or 6.
//
// The provider listens in a directory that only this user can enter, which excludes others as well
// as mutual TLS does and needs no keys. One that listens elsewhere, as all do on Windows, or that
// insists on TLS, is run with mutual TLS.
func Binary(path string, options BinaryOptions) Factory {
	var needsTLS atomic.Bool
	needsTLS.Store(runtime.GOOS == "windows")
	return newFactory(func(ctx context.Context, start StartOptions) (transport, int, error) {
		timeout := cmp.Or(options.StartTimeout, defaultStartTimeout)
		ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it was not ready within %v; is it a provider?", timeout))
		defer cancel()
		options := options.with(start)
		b, err := launch(ctx, path, options, needsTLS.Load())
		if errors.Is(err, errNeedsTLS) {
			needsTLS.Store(true)
			b, err = launch(ctx, path, options, true)
		}
		if err != nil {
			return nil, 0, fmt.Errorf("cannot start the provider %s: %w", path, err)
		}
		return b, b.plugin.NegotiatedVersion(), nil
	})
}

// binary is the transport to a process that this one started.
type binary struct {
	plugin *plugin.Client
	child  *child
	conn   *grpc.ClientConn
	cached *schemacache.Entry
	calls  atomic.Int32 // under way
}

func launch(ctx context.Context, path string, options BinaryOptions, useTLS bool) (*binary, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if options.Environ == nil {
		options.Environ = os.Environ()
	}
	output, err := openOutput(options)
	if err != nil {
		return nil, err
	}
	c := newChild(output, useTLS)
	b := &binary{child: c, cached: options.Schemas.Entry(path, options.Dir, options.Environ), plugin: plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: map[int]plugin.PluginSet{5: {}, 6: {}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		AutoMTLS:         useTLS,
		SkipHostEnv:      true,
		StartTimeout:     cmp.Or(options.StartTimeout, defaultStartTimeout) + time.Minute, // ctx ends it
		Logger:           hclog.NewNullLogger(),
		SyncStdout:       output.stream(),
		SyncStderr:       output.stream(),
		GRPCDialOptions:  dialOptions,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: socketParent()},
		RunnerFunc: func(_ hclog.Logger, handshake *exec.Cmd, socketDir string) (runner.Runner, error) {
			c.socketDir = socketDir
			c.cmd = &exec.Cmd{Path: path, Args: []string{path}, Dir: options.Dir, Env: slices.Concat(logEnviron(path, options), handshake.Env)}
			c.abandon = context.AfterFunc(ctx, c.kill)
			return c, nil
		},
	})}

	connected, err := b.plugin.Client()
	if err == nil && c.abandon() {
		b.conn = connected.(*plugin.GRPCClient).Conn
		return b, nil
	}
	interrupted := context.Cause(ctx)
	c.kill()
	_ = b.close()
	return nil, c.explain(interrupted, err)
}

// socketParent keeps a socket's path within the hundred or so bytes that systems allow.
func socketParent() string {
	if runtime.GOOS != "windows" && len(os.TempDir()) > 60 {
		return "/tmp"
	}
	return os.TempDir()
}

func invokeRemote(ctx context.Context, conn *grpc.ClientConn, m method, request proto.Message) (proto.Message, error) {
	response := m.response.New().Interface()
	return response, conn.Invoke(ctx, m.path, request, response)
}

func (b *binary) invoke(ctx context.Context, m method, request proto.Message) (proto.Message, error) {
	if strings.HasPrefix(m.name, "Stop") {
		b.child.interrupted.Store(true)
	}
	b.calls.Add(1)
	response, err := invokeRemote(ctx, b.conn, m, request)
	if b.calls.Add(-1) == 0 {
		b.child.group.ReturnTerminal()
	}
	if status.Code(err) == codes.Unavailable {
		select {
		case <-b.child.exited:
			return nil, &crash{cause: fmt.Sprintf("the provider's process ended (%v)", b.child.cmd.ProcessState), output: b.child.output.lastWords()}
		case <-time.After(exitGrace):
		case <-ctx.Done():
		}
	}
	return response, err
}

func (b *binary) close() error {
	// go-plugin's request to shut down would wait for ever on a frozen process.
	defer time.AfterFunc(exitGrace, b.child.kill).Stop()
	b.plugin.Kill()
	return errors.Join(b.child.output.close(), os.RemoveAll(b.child.socketDir))
}
