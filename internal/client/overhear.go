package client

import (
	"context"
	"io"
	"os"
	"slices"
)

type listenerKey struct{}

// WithListener returns a context in which a binary is started with its own logging at its fullest,
// and its SDK's off. Each line that it prints is one Write to listener, in place of any other log.
func WithListener(ctx context.Context, listener io.Writer) context.Context {
	return context.WithValue(ctx, listenerKey{}, listener)
}

func (o BinaryOptions) overheard(ctx context.Context) BinaryOptions {
	if listener, found := ctx.Value(listenerKey{}).(io.Writer); found {
		if o.Environ == nil {
			o.Environ = os.Environ()
		}
		o.Log, o.Environ = listener, slices.Concat(o.Environ, []string{"TF_LOG_PROVIDER=TRACE", "TF_LOG_SDK=OFF"})
	}
	return o
}
