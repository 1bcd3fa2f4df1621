package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/plumb-tf/plumb"
)

// Client stands in for an API. Its endpoint is a directory with one file for each object.
type Client struct{ endpoint string }

func (c *Client) put(name string, object json.RawMessage) error {
	if err := os.MkdirAll(c.endpoint, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.endpoint, name), object, 0o644)
}

// stored is the handler of a resource whose API does to each object what serve does.
type stored[M fmt.Stringer] struct {
	client *Client
	serve  func(*M)
}

func storing[M fmt.Stringer](serve func(*M)) func(*Client) stored[M] {
	return func(client *Client) stored[M] { return stored[M]{client, serve} }
}

func (s stored[M]) Create(_ context.Context, want M) (M, error) {
	s.serve(&want)
	object, err := json.Marshal(want)
	if err != nil {
		return want, err
	}
	return want, s.client.put(want.String(), object)
}

func (s stored[M]) Read(_ context.Context, have M) (got M, err error) {
	object, err := os.ReadFile(filepath.Join(s.client.endpoint, have.String()))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = plumb.ErrNotFound
	case err == nil:
		err = json.Unmarshal(object, &got)
	}
	return got, err
}

func (s stored[M]) Update(ctx context.Context, _, want M) (M, error) { return s.Create(ctx, want) }

func (s stored[M]) Delete(_ context.Context, have M) error {
	return os.RemoveAll(filepath.Join(s.client.endpoint, have.String()))
}
