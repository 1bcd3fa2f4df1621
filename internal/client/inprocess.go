package client

import (
	"context"
	"fmt"
	"reflect"
	"runtime/debug"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-log/tfsdklog"
	"google.golang.org/protobuf/proto"
)

const inProcessName = "plumb/in-process"

// InProcess6 calls a protocol 6 server in this process. It logs only as TF_LOG and TF_LOG_PATH ask.
func InProcess6(newServer func() tfprotov6.ProviderServer) Factory {
	return inProcessFactory(6, func() any { return tf6server.New(inProcessName, newServer()) })
}

// InProcess5 is [InProcess6] for protocol 5.
func InProcess5(newServer func() tfprotov5.ProviderServer) Factory {
	return inProcessFactory(5, func() any { return tf5server.New(inProcessName, newServer()) })
}

// inProcess calls the gRPC handlers that the provider's binary would serve, so that the provider
// sees the same requests and contexts. Their types are internal to terraform-plugin-go, hence reflect.
type inProcess struct {
	server  reflect.Value
	logging context.Context // holds the sink
	life    context.Context
	end     context.CancelFunc
}

func inProcessFactory(version int, newServer func() any) Factory {
	// WithLoggingSink would make a sink, and open its file, for every call.
	logging := sync.OnceValue(func() context.Context { return tfsdklog.ContextWithTestLogging(context.Background(), "") })
	return newFactory(func(ctx context.Context, _ StartOptions) (transport, int, error) {
		server, err := survive(ctx, func() (reflect.Value, error) { return reflect.ValueOf(newServer()), nil })
		if err != nil {
			return nil, 0, fmt.Errorf("while it started, %w", err)
		}
		t := &inProcess{server: server, logging: logging()}
		t.life, t.end = context.WithCancel(context.Background())
		return t, version, nil
	})
}

func (t *inProcess) invoke(ctx context.Context, m method, request proto.Message) (proto.Message, error) {
	// The handlers keep a goroutine until their context ends.
	ctx, cancel := context.WithCancel(withValues{ctx, t.logging})
	defer cancel()
	defer context.AfterFunc(t.life, cancel)()
	return survive(ctx, func() (proto.Message, error) {
		own := proto.Clone(request) // the provider may write to the caller's private bytes
		results := t.handler(m.name).Call([]reflect.Value{reflect.ValueOf(ctx), reflect.ValueOf(own)})
		if err, failed := results[1].Interface().(error); failed {
			return nil, err
		}
		return results[0].Interface().(proto.Message), nil
	})
}

// withValues is a context that also has the values of another.
type withValues struct {
	context.Context
	other context.Context
}

func (c withValues) Value(key any) any {
	if v := c.other.Value(key); v != nil {
		return v
	}
	return c.Context.Value(key)
}

type handlerName struct {
	server reflect.Type
	method string
}

var handlerIndexes sync.Map // by handlerName, as reflect is slow to find a method

func (t *inProcess) handler(name string) reflect.Value {
	key := handlerName{t.server.Type(), name}
	index, found := handlerIndexes.Load(key)
	if !found {
		method, _ := key.server.MethodByName(name)
		index = method.Index
		handlerIndexes.Store(key, index)
	}
	return t.server.Method(index.(int))
}

func (t *inProcess) close() error {
	t.end()
	return nil
}

// survive runs a provider's code, which may panic, end its goroutine or ignore ctx.
func survive[T any](ctx context.Context, run func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		err := errGoexit
		defer func() {
			if cause := recover(); cause != nil {
				err = &crash{cause: "the provider panicked", output: fmt.Sprintf("panic: %v\n\n%s", cause, debug.Stack())}
			}
			done <- err
		}()
		result, err = run()
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

var errGoexit error = &crash{cause: "the provider ended its goroutine, as t.Fatal does"}
