package source

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/config"
)

var (
	// readsFiles matches a call of a function that reads the disk, or that runs a template which could.
	readsFiles = regexp.MustCompile(`\b(?:file(?:base64\w*|md5|sha\d+|exists|set)?|template(?:file|string))\s*\(`)
	notInName  = regexp.MustCompile(`\W+`)
)

// withoutOutsideFiles keeps examples to the files of their repository. A call such as file("key.pem") gets the
// absolute path if that file is there. Otherwise it becomes the reference missing.key_pem, which nothing declares.
func (r *Repository) withoutOutsideFiles(found []Found) []Found {
	scope := sound(found)
	for i, d := range found {
		if d.Err != nil {
			continue
		}
		var edits []Edit
		for _, call := range Nodes[*hclsyntax.FunctionCallExpr](d.Block) {
			if readsFiles.MatchString(call.Name+"(") && len(call.Args) > 0 {
				edits = append(edits, r.fileEdit(call, filepath.Dir(d.File), Evaluate(call.Args[0], scope)))
			}
		}
		if len(edits) > 0 {
			found[i].Declaration = d.With(edits...)
		}
	}
	return found
}

func (r *Repository) fileEdit(call *hclsyntax.FunctionCallExpr, dir, name string) Edit {
	path := name
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(dir, name))
	}
	allowed := r.holds(path) && !call.ExpandFinal && !strings.HasSuffix(call.Name, "string")
	if allowed && strings.HasSuffix(call.Name, "templatefile") {
		template, held := r.ReadFile(path)
		allowed = held && !readsFiles.Match(template)
	}
	if allowed {
		return Edit{call.Args[0].Range(), ctyvalue.Literal(cty.StringVal(filepath.ToSlash(path)))}
	}
	return Edit{call.Range(), "missing._" + notInName.ReplaceAllString(filepath.Base(name), "_")}
}

// ReadFile returns the content of a file, and whether it is one of the repository's.
func (r *Repository) ReadFile(path string) ([]byte, bool) {
	if !r.holds(path) {
		return nil, false
	}
	content, err := config.ReadFile(path)
	return content, err == nil
}
