package inputs

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/engine/config"
)

const unreadable = "Failed to read variables file"

func (c *collector) automaticFiles() {
	entries, err := os.ReadDir(filepath.Clean(c.dir))
	if err != nil {
		c.report(hcl.DiagError, unreadable, "The directory cannot be searched for variables files: %s.", err)
	}
	for _, name := range []string{"terraform.tfvars", "terraform.tfvars.json"} {
		if _, err := os.Stat(filepath.Join(c.dir, name)); err == nil {
			c.file(name)
		}
	}
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".auto.tfvars") {
			c.file(entry.Name())
		}
	}
}

func (c *collector) file(name string) {
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.dir, name)
	}
	src, err := config.ReadFile(path)
	if err != nil {
		if pathError, ok := errors.AsType[*os.PathError](err); ok {
			err = pathError.Err
		}
		c.report(hcl.DiagError, unreadable, "%q cannot be read: %s.", name, err)
		return
	}
	file, diags := config.Parse(name, src)
	var attrs hcl.Attributes
	if !diags.HasErrors() {
		if diags = declarations(file); diags == nil {
			attrs, diags = file.Body.JustAttributes()
		}
	}
	for variable, attr := range attrs {
		c.assigned[variable] = assignment{source: name, attr: attr}
	}
	if c.mayHoldSecret(file, attrs, diags) {
		for _, diag := range diags {
			if !describesFile(diag) {
				conceal(diag)
			}
		}
	} else {
		c.files[name] = file
	}
	c.diags = append(c.diags, diags...)
}

// mayHoldSecret goes by the text when errors leave in doubt which part of a file belongs to which variable.
func (c *collector) mayHoldSecret(file *hcl.File, attrs hcl.Attributes, diags hcl.Diagnostics) bool {
	for name, v := range c.declared {
		if isSecret(v) && (attrs[name] != nil || diags.HasErrors() && bytes.Contains(file.Bytes, []byte(name))) {
			return true
		}
	}
	return false
}

// describesFile reports whether a diagnostic is known to quote nothing.
func describesFile(diag *hcl.Diagnostic) bool {
	return diag.Summary == declarationInFile || strings.HasPrefix(diag.Summary, "Invalid character")
}

const declarationInFile = "Variable declaration in .tfvars file"

// declarations reports the variable blocks of a file that should only assign.
func declarations(file *hcl.File) hcl.Diagnostics {
	body, isNative := file.Body.(*hclsyntax.Body)
	if !isNative {
		return nil
	}
	var diags hcl.Diagnostics
	for _, block := range body.Blocks {
		if block.Type == "variable" && len(block.Labels) == 1 {
			diags = append(diags, &hcl.Diagnostic{
				Severity: hcl.DiagError,
				Summary:  declarationInFile,
				Detail:   "A variable block belongs in a .tf file. Here, only give the value: " + block.Labels[0] + " = VALUE.",
				Subject:  block.TypeRange.Ptr(),
			})
		}
	}
	return diags
}
