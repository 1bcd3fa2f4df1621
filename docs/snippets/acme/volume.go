package main

import (
	"context"
	"fmt"
	"time"

	"github.com/plumb-tf/plumb"
)

type Volume struct {
	ID       string `tf:",computed"`
	Name     string
	SizeGiB  int            `tf:"size_gib"`
	Status   string         `tf:",computed"`
	Timeouts plumb.Timeouts `tf:",block"`
}

func (v *Volume) Describe(s *plumb.Schema) {
	plumb.Object(s, &v.Timeouts).Default(plumb.Timeouts{Create: 10 * time.Minute})
}

type volumes struct{ api stored[Volume] }

func newVolumes(client *Client) volumes { return volumes{stored[Volume]{client, serveVolume}} }

func (v volumes) Create(ctx context.Context, want Volume) (Volume, error) {
	made, err := v.api.Create(ctx, want)
	if err != nil {
		return Volume{}, err
	}
	plumb.Checkpoint(ctx, made) // from here on, a failure leaves it in the state, tainted
	return plumb.Wait(ctx, func(ctx context.Context) (Volume, error) {
		got, err := v.api.Read(ctx, made)
		if err == nil && got.Status != "ready" {
			err = fmt.Errorf("%w: the status is %s", plumb.ErrNotReady, got.Status)
		}
		return got, err
	})
}

func (v volumes) Read(ctx context.Context, have Volume) (Volume, error) { return v.api.Read(ctx, have) }

func (v volumes) Delete(ctx context.Context, have Volume) error { return v.api.Delete(ctx, have) }

// volumeV0 is the model of schema version 0, which counted in MiB.
type volumeV0 struct {
	ID, Name string
	Size     int
}

func upgradeVolume(_ context.Context, old volumeV0) (Volume, error) {
	return Volume{ID: old.ID, Name: old.Name, SizeGiB: old.Size / 1024}, nil
}

func (v Volume) String() string { return v.ID }

// serveVolume never finishes a large volume.
func serveVolume(v *Volume) {
	v.ID, v.Status = "volume-"+v.Name, "ready"
	if v.SizeGiB > 1000 {
		v.Status = "creating"
	}
}
