// Package openapi makes a provider from an OpenAPI document, and keeps its generated files current.
//
// The packages below it are the steps: document reads the document, draft proposes a mapping, model merges
// the mapping and the learned facts over the document, and generate writes that model as Go.
package openapi

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/internal/openapi/model"
)

// Project is the files that a provider is generated from.
type Project struct {
	Dir      string
	Document *document.Document
	Mapping  *mapping.File
	Learned  *learned.File
}

// Load reads the provider in a directory. The errors of its mapping are hcl.Diagnostics.
func Load(dir string) (*Project, error) {
	content, err := os.ReadFile(filepath.Join(dir, mapping.FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s here. Go to the directory of a provider that plumb new -openapi=FILE wrote", mapping.FileName)
	}
	if err != nil {
		return nil, err
	}
	m, diags := mapping.Parse(content, mapping.FileName)
	if diags.HasErrors() {
		return nil, diags
	}
	file := filepath.FromSlash(m.Provider.Document)
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	p := &Project{Dir: dir, Mapping: m}
	if p.Document, err = document.Read(file); err != nil {
		return nil, err
	}
	if p.Learned, err = learned.Read(filepath.Join(dir, learned.FileName)); err != nil {
		return nil, err
	}
	return p, nil
}

// Model merges the project as it now is. The errors are hcl.Diagnostics.
func (p *Project) Model() (*model.Provider, error) {
	m, diags := model.Build(p.Document, p.Mapping, p.Learned)
	if diags.HasErrors() {
		return nil, diags
	}
	return m, nil
}

// SaveLearned writes the learned facts, whole or not at all.
func (p *Project) SaveLearned() error {
	content, err := p.Learned.Encode()
	if err != nil {
		return err
	}
	return maybe.WriteFile(filepath.Join(p.Dir, learned.FileName), content, 0o666)
}
