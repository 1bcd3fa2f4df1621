package driver

import (
	"context"
	"sync"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Repeating returns a driver for several plans of what is nearly one configuration, and the function
// that ends it. On the engine, the plans share their providers' instances.
func Repeating(ctx context.Context, d Driver) (Driver, func()) {
	e, embedded := d.(Engine)
	if !embedded {
		return d, func() {}
	}
	options := e.options(ctx)
	options.KeepProviders, options.Intercept = true, upgradeOnce()
	e.shared = workspace.New(options)
	return e, e.shared.Close
}

// upgradeOnce remembers how each stored object was upgraded, as all the plans start from one state.
func upgradeOnce() client.Interceptor {
	type storedObject struct{ typeName, attributes, identity string }
	var upgraded sync.Map // client.Object by storedObject
	return func(ctx context.Context, call *client.Call, next client.Provider) {
		if call.Method != client.Upgrade || len(call.Source.JSON) == 0 {
			call.Send(ctx, next)
			return
		}
		key := storedObject{call.TypeName, string(call.Source.JSON), string(call.Source.Identity.JSON)}
		if object, found := upgraded.Load(key); found {
			call.Result = object.(client.Object)
			call.Result.Private = call.Source.Private
			return
		}
		call.Send(ctx, next)
		if len(call.Diagnostics) == 0 {
			upgraded.Store(key, call.Result)
		}
	}
}
