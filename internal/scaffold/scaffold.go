// Package scaffold writes the repository of a new provider.
package scaffold

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
	"github.com/plumb-tf/plumb/internal/scaffold/port"
)

// templates has the files of every provider in common, in openapi those of a generated one, and in
// starter those of one that is neither ported nor generated.
//
//go:embed all:templates
var templates embed.FS

const (
	prefix        = "terraform-provider-"
	maxNameLength = 63
)

var validName = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)

// Project is a provider to be written.
type Project struct {
	Name      string
	Parent    string // the directory that will hold Dir
	Plumb     Library
	From      *client.Schema    // the schema to serve, if it is a port
	Generated map[string][]byte // by path, if it is made from an OpenAPI document
	Environ   []string          // for the go command
}

// Module is the name of the provider's Go module, program and directory.
func (p Project) Module() string { return prefix + p.Name }

// Address is a placeholder for the provider's address.
func (p Project) Address() string { return "example.com/you/" + p.Name }

// IsStarter reports whether the provider gets a sample resource.
func (p Project) IsStarter() bool { return p.From == nil && p.Generated == nil }

// EnvPrefix is what a generated provider's environment variables start with.
func (p Project) EnvPrefix() string { return gosource.EnvPrefix(p.Name) }

// Dir is where Write puts the provider.
func (p Project) Dir() string { return filepath.Join(p.Parent, p.Module()) }

// Check returns an error if the name is not a provider's, or its directory is taken.
func (p Project) Check() error {
	switch short, prefixed := strings.CutPrefix(p.Name, prefix); {
	case prefixed && validName.MatchString(short):
		return fmt.Errorf("give the name without %s, as in: plumb new %s", prefix, short)
	case !validName.MatchString(p.Name) || len(p.Name) > maxNameLength:
		return fmt.Errorf("%q is not a provider's name, which starts with a letter and has up to %d of a-z, 0-9 and dashes between them", p.Name, maxNameLength)
	case p.Name == "terraform" || strings.HasPrefix(p.Name, "terraform-"):
		return fmt.Errorf("the name %q is reserved by Terraform; choose one that does not start with terraform", p.Name)
	}
	_, err := os.Lstat(p.Dir())
	switch {
	case err == nil:
		return fmt.Errorf("%s exists already, and was left as it is; move it, or choose another name", p.Dir())
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return err
}

// Write creates Dir, whole or not at all. It returns where the provider's schema differs from From.
func (p Project) Write(ctx context.Context) (gaps []string, err error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	files, gaps, err := p.files()
	if err != nil {
		return nil, err
	}
	staging, err := os.MkdirTemp(p.Parent, ".plumb-new-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(staging)
	draft := filepath.Join(staging, p.Module())
	for name, content := range files {
		path := filepath.Join(draft, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return nil, err
		}
	}
	if err := p.resolveModules(ctx, draft); err != nil {
		return nil, err
	}
	return gaps, os.Rename(draft, p.Dir())
}

func (p Project) files() (files map[string][]byte, gaps []string, err error) {
	if files, err = p.moduleFiles(); err != nil {
		return nil, nil, err
	}
	if err := p.render("templates/common", files); err != nil {
		return nil, nil, err
	}
	if p.Generated != nil {
		maps.Copy(files, p.Generated)
		return files, nil, p.render("templates/openapi", files)
	}
	if p.IsStarter() {
		return files, nil, p.render("templates/starter", files)
	}
	source, err := port.Generate(p.Address(), p.From)
	maps.Copy(files, source.Files)
	return files, source.Gaps, err
}

func (p Project) render(root string, files map[string][]byte) error {
	return fs.WalkDir(templates, root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		// GoReleaser and GitHub Actions use the braces themselves.
		t, err := template.New(entry.Name()).Delims("[[", "]]").ParseFS(templates, path)
		if err != nil {
			return err
		}
		var content bytes.Buffer
		err = t.Execute(&content, p)
		files[strings.ReplaceAll(strings.TrimSuffix(path[len(root)+1:], ".tmpl"), "NAME", p.Name)] = content.Bytes()
		return err
	})
}
