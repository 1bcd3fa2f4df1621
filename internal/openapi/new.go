package openapi

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/draft"
	"github.com/plumb-tf/plumb/internal/openapi/generate"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
)

// Start is a new provider's own files: a copy of the document, the drafted mapping, and all that is generated.
type Start struct {
	Files  map[string][]byte // by slash-separated path
	Report Report
}

// New drafts a provider from the document in a file.
func New(file, name, address string) (Start, error) {
	d, err := document.Read(file)
	if err != nil {
		return Start{}, err
	}
	files, pinned, err := pin(d, file)
	if err != nil {
		return Start{}, err
	}
	drafted := draft.New(d, mapping.Provider{Name: name, Address: address, Document: pinned})
	files[mapping.FileName] = drafted.Mapping.Encode()
	// What plumb generate will read is the text, so that is what counts here too.
	parsed, diags := mapping.Parse(files[mapping.FileName], mapping.FileName)
	if diags.HasErrors() {
		return Start{}, diags
	}
	p := &Project{Document: d, Mapping: parsed, Learned: &learned.File{}}
	m, err := p.Model()
	if err != nil {
		return Start{}, err
	}
	report := p.report(m, drafted)
	if len(m.Resources)+len(m.DataSources) == 0 {
		return Start{}, fmt.Errorf("%s has no operations that form a resource or a data source.\n\n%s", file, report.Summary())
	}
	source, err := generate.Go(m)
	if err != nil {
		return Start{}, err
	}
	examples := generate.Examples(m)
	maps.Copy(files, source)
	maps.Copy(files, examples)
	files[sumsFile], files[reportFile] = encodeSums(examples), report.markdown()
	// The user is told why a file cannot be used. To plumb generate, that file will be missing.
	p.Document = d.AsCopied()
	if p.Document != d {
		if m, err = p.Model(); err != nil {
			return Start{}, err
		}
		files[reportFile] = p.report(m, draft.New(p.Document, parsed.Provider)).markdown()
	}
	return Start{files, report}, nil
}

// pin returns copies of the document's files, beneath openapi/ and laid out as they were, and the path of its main file there.
func pin(d *document.Document, file string) (copies map[string][]byte, main string, err error) {
	dir, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return nil, "", err
	}
	files, above := d.Files(), 0
	for name := range files {
		above = max(above, strings.Count(name, "../")) // the names are clean, so these are at the start
	}
	parents := strings.Split(filepath.ToSlash(dir), "/")[1:]
	if above > len(parents) {
		return nil, "", fmt.Errorf("%s has a $ref that leads above the root directory", file)
	}
	base := path.Join("openapi", path.Join(parents[len(parents)-above:]...))
	copies = map[string][]byte{}
	for name, content := range files {
		copies[path.Join(base, name)] = content
	}
	return copies, path.Join(base, filepath.Base(file)), nil
}
