package verdicts

import (
	"context"

	"github.com/plumb-tf/plumb"
)

// model is the Go type that declares a schema with Plumb.
type model interface {
	asType(name string, at place) plumb.Type[struct{}]
	asProviderBlock(name string, types []plumb.Type[struct{}]) newServer
}

type modelOf[M any] struct{}

func (modelOf[M]) asType(name string, at place) plumb.Type[struct{}] {
	if at == inDataSource {
		return plumb.DataSource(name, newEcho[M])
	}
	return plumb.Resource(name, newEcho[M])
}

func (modelOf[M]) asProviderBlock(name string, types []plumb.Type[struct{}]) newServer {
	return plumb.NewProvider(address(name), configure[M], types...).Server
}

func onPlumb(name string, config declaration, types []declaration) newServer {
	var declared []plumb.Type[struct{}]
	for _, d := range types {
		declared = append(declared, d.model.asType(d.name, d.at))
	}
	return config.model.asProviderBlock(name, declared)
}

func configure[Config any](context.Context, Config) (struct{}, error) { return struct{}{}, nil }

type echo[M any] struct{}

func newEcho[M any](struct{}) echo[M] { return echo[M]{} }

func (echo[M]) Create(_ context.Context, want M) (M, error)    { return want, nil }
func (echo[M]) Read(_ context.Context, have M) (M, error)      { return have, nil }
func (echo[M]) Update(_ context.Context, _, want M) (M, error) { return want, nil }
func (echo[M]) Delete(context.Context, M) error                { return nil }
