// Package service stands in for a REST API. It keeps one JSON file per object in a directory.
package service

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ErrNotFound is the service's 404.
var ErrNotFound = errors.New("404 not found")

// Object has the fields of every kind. The comments say what the service does to them.
type Object struct {
	ID, Kind  string
	Name      string // unique within a kind
	Parent    string // an object that must exist, and cannot be deleted before this one
	Revision  int64  // rises with each write
	Note      string
	Hostname  string   // put in lower case
	Document  string   // must be JSON, and is compacted
	Secret    string   // never returned
	Size      int64    // at most maxSize
	Protected bool     // cannot be deleted
	Members   []string // sorted
	Rules     []Rule
}

// Rule is a part of an Object.
type Rule struct {
	Action string
	Port   int64
	Alert  string // set by the service when Action is "log"
}

const maxSize = 100

// Client calls the service.
type Client struct{ Dir string }

// FromEnvironment returns a client of the service in PLANTED_DIR.
func FromEnvironment() Client { return Client{os.Getenv("PLANTED_DIR")} }

// Create gives the object the next identifier of its kind.
func (c Client) Create(o Object) (Object, error) {
	counter := filepath.Join(c.Dir, o.Kind+".count")
	text, _ := os.ReadFile(counter)
	count, _ := strconv.Atoi(string(text))
	o.ID, o.Revision = fmt.Sprintf("%s-%d", o.Kind, count+1), 0
	stored, err := c.store(o)
	if err != nil {
		return stored, err
	}
	return stored, os.WriteFile(counter, []byte(strconv.Itoa(count+1)), 0o644)
}

// Get fetches an object.
func (c Client) Get(id string) (o Object, err error) {
	text, err := os.ReadFile(c.path(id))
	if errors.Is(err, fs.ErrNotExist) || !filepath.IsLocal(id) || len(id) > 100 {
		return o, ErrNotFound
	}
	return o, errors.Join(err, json.Unmarshal(text, &o))
}

// Update replaces an object's content.
func (c Client) Update(o Object) (Object, error) {
	old, err := c.Get(o.ID)
	if err != nil {
		return old, err
	}
	o.Kind, o.Revision = old.Kind, old.Revision
	return c.store(o)
}

// Delete removes an object.
func (c Client) Delete(id string) error {
	o, err := c.Get(id)
	switch {
	case err != nil:
		return err
	case o.Protected:
		return errors.New("403 the object is protected")
	case slices.ContainsFunc(c.List(), func(child Object) bool { return child.Parent == id }):
		return errors.New("409 the object has children")
	}
	return os.Remove(c.path(id))
}

// List returns every object.
func (c Client) List() (all []Object) {
	entries, _ := os.ReadDir(c.Dir)
	for _, entry := range entries {
		if id, isObject := strings.CutSuffix(entry.Name(), ".json"); isObject {
			if o, err := c.Get(id); err == nil {
				all = append(all, o)
			}
		}
	}
	return all
}

func (c Client) path(id string) string { return filepath.Join(c.Dir, id+".json") }

func (c Client) store(o Object) (Object, error) {
	if err := c.refuse(o); err != nil {
		return Object{}, err
	}
	var document bytes.Buffer
	if o.Document != "" && json.Compact(&document, []byte(o.Document)) != nil {
		return Object{}, errors.New("400 the document is not JSON")
	}
	o.Revision++
	o.Hostname, o.Document, o.Secret = strings.ToLower(o.Hostname), document.String(), ""
	o.Members, o.Rules = slices.Sorted(slices.Values(o.Members)), slices.Clone(o.Rules)
	for i, rule := range o.Rules {
		if o.Rules[i].Alert = ""; rule.Action == "log" {
			o.Rules[i].Alert = fmt.Sprintf("port-%d", rule.Port)
		}
	}
	text, _ := json.Marshal(o)
	return o, os.WriteFile(c.path(o.ID), text, 0o644)
}

func (c Client) refuse(o Object) error {
	_, noParent := c.Get(o.Parent)
	switch {
	case o.Name == "" || len(o.Name) > 60:
		return errors.New("400 a name has 1 to 60 characters")
	case o.Size < 0 || o.Size > maxSize:
		return errors.New("422 the size is out of range")
	case slices.Contains(o.Members, ""):
		return errors.New("400 a member is empty")
	case o.Parent != "" && noParent != nil:
		return errors.New("400 the parent is not one of yours")
	case slices.ContainsFunc(c.List(), func(other Object) bool { return other.Kind == o.Kind && other.Name == o.Name && other.ID != o.ID }):
		return fmt.Errorf("409 the name %q already exists", o.Name)
	}
	return nil
}

// SameJSON reports whether two documents differ only in white space.
func SameJSON(a, b string) bool {
	var left, right bytes.Buffer
	return json.Compact(&left, []byte(a)) == nil && json.Compact(&right, []byte(b)) == nil && left.String() == right.String()
}
