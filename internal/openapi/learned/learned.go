// Package learned is the file plumb.learned.json: what a server really does, each fact with its evidence.
package learned

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// FileName is the file's name in a provider's directory.
const FileName = "plumb.learned.json"

// version is raised when a Plumb that reads the one before would misread the file.
const version = 1

// File holds the facts of each resource type that has been tried.
type File struct {
	Version   int                  `json:"version"`
	Resources map[string]*Resource `json:"resources"`
}

// Fact is something that was observed. A nil Fact means that nothing is known.
type Fact[T any] struct {
	Value T `json:"value"`
	// Evidence says what was sent and what came back. It holds no credentials.
	Evidence string `json:"evidence"`
}

// Known returns a fact.
func Known[T any](value T, evidence string) *Fact[T] { return &Fact[T]{value, evidence} }

// Or returns the fact's value, or the fallback if nothing is known.
func (f *Fact[T]) Or(fallback T) T {
	if f == nil {
		return fallback
	}
	return f.Value
}

// Pointer returns the address of the fact's value, or nil if nothing is known.
func (f *Fact[T]) Pointer() *T {
	if f == nil {
		return nil
	}
	return &f.Value
}

// Resource is what is known of one resource type. Paths in answers are dotted, as in the api tag of package rest.
type Resource struct {
	Verified bool `json:"verified"`
	// Reason says why it is not verified. With a reason, the type is not served unless the mapping asks for it.
	Reason string `json:"reason,omitzero"`

	Unwrap       *Fact[string] `json:"unwrap,omitzero"` // the envelope of Read's answer
	CreateUnwrap *Fact[string] `json:"create_unwrap,omitzero"`
	Gone         *Fact[Gone]   `json:"gone,omitzero"`
	// Erases is whether an update resets what it leaves out. It changes no code, as bodies are always whole.
	Erases *Fact[bool] `json:"erases,omitzero"`
	// Outputs has the JSON type of each field of the answer that the document lacks.
	Outputs map[string]*Fact[string] `json:"outputs,omitempty"`
	// Identifier has, for an attribute in a route, its path in Create's answer.
	Identifier map[string]*Fact[string] `json:"identifier,omitempty"`
	// Parents has, for an attribute that names another object, that object's "type.attribute".
	Parents map[string]*Fact[string] `json:"parents,omitempty"`
	// Attributes are keyed by name. A nested one's name is dotted, as in config.url.
	Attributes map[string]*Attribute `json:"attributes,omitempty"`
}

// Gone is an answer, other than 404 and 410, which means that the object does not exist.
type Gone struct {
	Status int    `json:"status"`
	Text   string `json:"text,omitzero"`
}

// Attribute is what is known of one attribute.
type Attribute struct {
	// Type is string, integer, number, boolean, strings, integers, map or json.
	Type     *Fact[string] `json:"type,omitzero"`
	Required *Fact[bool]   `json:"required,omitzero"`
	// Unsupported says why the attribute is left out: the server drops or overrides it, or it cannot be decoded.
	Unsupported *Fact[string] `json:"unsupported,omitzero"`
	// ReadOnly is whether the server ignores the argument and returns a value of its own, which makes it an output.
	ReadOnly *Fact[bool] `json:"read_only,omitzero"`

	ReadAs    *Fact[string] `json:"read_as,omitzero"`
	Returned  *Fact[bool]   `json:"returned,omitzero"`   // whether Read returns what was written
	ShownOnce *Fact[bool]   `json:"shown_once,omitzero"` // only the answers to writes have it
	Volatile  *Fact[bool]   `json:"volatile,omitzero"`   // whether an update changes a computed value

	Unordered *Fact[bool] `json:"unordered,omitzero"`
	// Spelling has what does not count: case, space, seconds, time, json, prefix:TEXT and suffix:TEXT.
	Spelling *Fact[[]string] `json:"spelling,omitzero"`
	// Additions has the elements or keys that the server adds to any value.
	Additions *Fact[[]string] `json:"additions,omitzero"`
	// Implies has, for an element of a list, those that the server adds only where that one is sent.
	Implies *Fact[map[string][]string] `json:"implies,omitzero"`
	// Keeps has words that a server was seen to keep which drops, in silence, those that it does not know. It may know more.
	Keeps *Fact[[]string] `json:"keeps,omitzero"`
	// OnlyIf has the value that each sibling must have for the attribute to take effect.
	OnlyIf *Fact[map[string]json.RawMessage] `json:"only_if,omitzero"`

	// Default is the constant that the server takes for an attribute that is left out.
	Default *Fact[json.RawMessage] `json:"default,omitzero"`
	// Chosen is whether the server picks the value of one that is left out, or cannot clear it.
	Chosen *Fact[bool] `json:"chosen,omitzero"`
	// Clear is what an update sends to remove it: zero, null or omit.
	Clear      *Fact[string] `json:"clear,omitzero"`
	IfChanged  *Fact[bool]   `json:"if_changed,omitzero"`  // an update must send it only if it changed
	Immutable  *Fact[bool]   `json:"immutable,omitzero"`   // an update does not change it
	UpdateOnly *Fact[bool]   `json:"update_only,omitzero"` // a create does not set it
}

// Read reads the file. One that does not exist has no facts.
func Read(path string) (*File, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &File{Resources: map[string]*Resource{}}, nil
	}
	if err != nil {
		return nil, err
	}
	f, err := decode(bytes.TrimPrefix(content, []byte("\ufeff")))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func decode(content []byte) (*File, error) {
	const fix = "restore it from version control, or delete it and run plumb learn"
	var head struct {
		Version int `json:"version"`
	}
	if err := jsonv2.Unmarshal(content, &head); err != nil {
		return nil, fmt.Errorf("%w; %s", err, fix)
	}
	switch {
	case head.Version > version:
		return nil, fmt.Errorf("it has version %d, and this Plumb reads %d; use the newer Plumb that wrote it", head.Version, version)
	case head.Version < 1:
		return nil, fmt.Errorf("it has no version; %s", fix)
	}
	f := &File{}
	if err := jsonv2.Unmarshal(content, f, jsonv2.RejectUnknownMembers(true)); err != nil {
		return nil, fmt.Errorf("%w; %s", err, fix)
	}
	if f.Resources == nil {
		f.Resources = map[string]*Resource{}
	}
	return f, nil
}

// Encode returns the file's content. The same facts give the same bytes.
func (f *File) Encode() ([]byte, error) {
	content, err := jsonv2.Marshal(File{version, f.Resources}, jsonv2.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return append(content, '\n'), err
}
