// Package onplumb is the planted provider on Plumb. The library reports most of these faults itself,
// so they also hold the checker to the library's wording.
package onplumb

import (
	"context"
	"strings"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

// Provider returns the provider, over a service.
func Provider(api service.Client) *plumb.Provider {
	byName := func(_ context.Context, o *service.Object) { o.ID = o.Name }
	defaultSize := twists{beforeWrite: func(_ context.Context, o *service.Object) {
		if o.Size == 0 {
			o.Size = 10
		}
	}}
	return plumb.NewProvider("example.com/plumb/pl", func(context.Context, struct{}) (service.Client, error) { return api, nil },
		resource[group]("group", twists{}), resource[soundGroup]("group_ok", twists{}),
		resource[host]("host", twists{}), resource[soundHost]("host_ok", twists{}),
		resource[login]("login", twists{}), resource[soundLogin]("login_ok", twists{}),
		resource[note]("note", twists{}), resource[soundNote]("note_ok", twists{}),
		resource[disk]("disk", defaultSize), resource[soundDisk]("disk_ok", defaultSize),
		resource[pool]("pool", twists{}), resource[soundPool]("pool_ok", twists{}),
		resource[gauge]("gauge", twists{}), resource[soundGauge]("gauge_ok", twists{}),

		// Each of these has plain for its twin.
		resource[named]("plain_ok", twists{}),
		resource[named]("volume", twists{beforeUpdate: func(_ context.Context, o *service.Object) { o.Note = o.Members[0] }}),
		resource[named]("cache", twists{afterRead: func(_ context.Context, o *service.Object) { o.ID = strings.TrimPrefix(o.ID, "cache-") }}),
		resource[named]("alarm", twists{beforeUpdate: func(ctx context.Context, o *service.Object) { plumb.Changed(ctx, o, &o.Name) }}),
		resource[named]("topic", twists{beforeDelete: byName}),
		resource[named]("queue", twists{afterCreate: func(_ context.Context, o *service.Object) { o.ID = "" }}),
		resource[named]("route", twists{beforeUpdate: byName}),
		resource[child]("child_ok", twists{}),
	)
}

func resource[Model any](kind string, t twists) plumb.Type[service.Client] {
	return plumb.Resource("pl_"+kind, func(api service.Client) handler[Model] { return handler[Model]{t, api, kind} })
}
