// Package api stands in for a CDN's REST API. It keeps one JSON file per object in a directory,
// which any number of goroutines and processes may share.
package api

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Kind is a type of object. Every identifier starts with its object's kind.
type Kind string

// The kinds that the service has.
const (
	Policies    Kind = "policy"
	Collections Kind = "collection"
	Sites       Kind = "site"
)

// ErrNotFound is the service's 404.
var ErrNotFound = errors.New("404 not found")

var identifier = regexp.MustCompile(`^([a-z]+)-[a-z0-9]{1,64}$`)

// Client calls the service. Requests and answers are anything that encoding/json handles.
type Client struct{ dir string }

// NewClient returns a client of the service that lives in dir.
func NewClient(dir string) *Client { return &Client{dir} }

// Post creates an object.
func (c *Client) Post(ctx context.Context, kind Kind, request, answer any) error {
	id := string(kind) + "-" + strings.ToLower(rand.Text()[:12])
	return c.locked(ctx, func() error { return c.store(kind, id, nil, request, answer) })
}

// Get fetches an object.
func (c *Client) Get(ctx context.Context, kind Kind, id string, answer any) error {
	return c.locked(ctx, func() error { return c.load(kind, id, answer) })
}

// Put replaces the content of an object.
func (c *Client) Put(ctx context.Context, kind Kind, id string, request, answer any) error {
	return c.locked(ctx, func() error {
		var old document
		if err := c.load(kind, id, &old); err != nil {
			return err
		}
		return c.store(kind, id, old, request, answer)
	})
}

// Delete removes an object.
func (c *Client) Delete(ctx context.Context, kind Kind, id string) error {
	return c.locked(ctx, func() error {
		path, err := c.existing(kind, id)
		if err != nil {
			return err
		}
		return os.Remove(path)
	})
}

func (c *Client) locked(ctx context.Context, do func() error) error {
	if err := errors.Join(ctx.Err(), os.MkdirAll(c.dir, 0o755)); err != nil {
		return err
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(c.dir, ".lock")).Lock()
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}

func (c *Client) path(id string) string { return filepath.Join(c.dir, id+".json") }

func (c *Client) existing(kind Kind, id string) (string, error) {
	if parts := identifier.FindStringSubmatch(id); parts != nil && parts[1] == string(kind) {
		if _, err := os.Stat(c.path(id)); !errors.Is(err, fs.ErrNotExist) {
			return c.path(id), err
		}
	}
	return "", fmt.Errorf("%s %q: %w", kind, id, ErrNotFound)
}

func (c *Client) load(kind Kind, id string, into any) error {
	path, err := c.existing(kind, id)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s is damaged; repair or remove it: %w", path, err)
	}
	return nil
}

func (c *Client) store(kind Kind, id string, old document, request, answer any) error {
	object, err := accept(request)
	if err != nil {
		return err
	}
	object["id"] = id
	if kind == Policies && object["order"] == nil {
		if object["order"], err = c.chooseOrder(old); err != nil {
			return err
		}
	}
	text, err := json.MarshalIndent(object, "", "  ")
	if err != nil {
		return err
	}
	// The rename keeps a crash from leaving half an object.
	draft := filepath.Join(c.dir, ".draft")
	if err := os.WriteFile(draft, append(text, '\n'), 0o644); err != nil {
		return err
	}
	if err := os.Rename(draft, c.path(id)); err != nil {
		return err
	}
	return json.Unmarshal(text, answer)
}

// chooseOrder leaves a policy where it is, and puts a new one last.
func (c *Client) chooseOrder(old document) (any, error) {
	if old["order"] != nil {
		return old["order"], nil
	}
	files, err := os.ReadDir(c.dir)
	last := 0
	for _, file := range files {
		var policy struct{ Order int }
		if c.load(Policies, strings.TrimSuffix(file.Name(), ".json"), &policy) == nil {
			last = max(last, policy.Order)
		}
	}
	return last + 1, err
}
