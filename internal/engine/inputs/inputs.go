// Package inputs collects the values of the root module's variables from the environment,
// variables files and the command line.
package inputs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

// Flag is one -var NAME=VALUE or, with File, one -var-file PATH.
type Flag struct {
	File bool
	Text string
}

const (
	environmentPrefix = "TF_VAR_"
	flagSource        = "the -var flag"
	undeclared        = "Value for undeclared variable"
	// maxWarnings is how many undeclared variables in files get a warning each.
	maxWarnings = 2
)

// assignment is a value that is not yet read: only the one that prevails is.
type assignment struct {
	source string
	text   string
	attr   *hcl.Attribute // in place of text, from a file
}

type collector struct {
	dir      string
	declared map[string]*config.Variable
	assigned map[string]assignment
	files    map[string]*hcl.File
	diags    hcl.Diagnostics
}

// Collect returns the values that are given for root's variables, as they are given. From the
// weakest, the sources are TF_VAR_ in environ, terraform.tfvars, terraform.tfvars.json, the
// *.auto.tfvars and *.auto.tfvars.json files of dir by name, and the flags in their order.
//
// files holds the files that were read and are safe to show in an excerpt.
func Collect(dir string, root *config.Module, environ []string, flags []Flag) (values map[string]config.Input, files map[string]*hcl.File, diags hcl.Diagnostics) {
	c := &collector{dir: dir, declared: root.Variables, assigned: map[string]assignment{}, files: map[string]*hcl.File{}}
	for _, entry := range environ {
		key, text, _ := strings.Cut(entry, "=")
		if name, ok := strings.CutPrefix(key, environmentPrefix); ok && c.declared[name] != nil {
			c.assigned[name] = assignment{source: key, text: text}
		}
	}
	c.automaticFiles()
	for _, flag := range flags {
		if flag.File {
			c.file(flag.Text)
		} else {
			c.flag(flag.Text)
		}
	}
	if c.diags.HasErrors() {
		return map[string]config.Input{}, c.files, c.diags
	}
	values = c.values()
	return values, c.files, c.diags
}

func (c *collector) report(severity hcl.DiagnosticSeverity, summary, format string, args ...any) {
	c.diags = append(c.diags, &hcl.Diagnostic{Severity: severity, Summary: summary, Detail: fmt.Sprintf(format, args...)})
}

func (c *collector) flag(text string) {
	const summary = "Invalid -var option"
	switch name, value, ok := strings.Cut(text, "="); {
	case !ok:
		// The text is not shown: it may be a secret that lost its name.
		c.report(hcl.DiagError, summary, "A -var flag has no equals sign. Write -var NAME=VALUE, or -var-file=PATH for a file.")
	case strings.HasSuffix(name, " "):
		c.report(hcl.DiagError, summary, "There is a space after the name %q. Write -var %[1]s=VALUE, with no spaces around the equals sign.", strings.TrimSpace(name))
	default:
		c.assigned[name] = assignment{source: flagSource, text: value}
	}
}

func (c *collector) values() map[string]config.Input {
	values := map[string]config.Input{}
	declared := slices.Collect(maps.Keys(c.declared))
	strays := 0
	for _, name := range slices.Sorted(maps.Keys(c.assigned)) {
		switch v, given := c.declared[name], c.assigned[name]; {
		case v != nil:
			var diags hcl.Diagnostics
			values[name], diags = given.read(v)
			c.diags = append(c.diags, diags...)
		case given.attr == nil:
			c.report(hcl.DiagError, undeclared, "The -var flag sets %q, but the root module has no such variable block.%s", name, suggest.Closest(name, declared))
		default:
			if strays++; strays <= maxWarnings {
				c.report(hcl.DiagWarning, undeclared, "%s:%d sets %q, but the root module has no such variable block, so the value is not used.%s",
					given.source, given.attr.NameRange.Start.Line, name, suggest.Closest(name, declared))
			}
		}
	}
	if strays > maxWarnings {
		c.report(hcl.DiagWarning, "Values for undeclared variables", "The variables files set %d more that the root module does not declare.", strays-maxWarnings)
	}
	return values
}

func (a assignment) read(v *config.Variable) (config.Input, hcl.Diagnostics) {
	if a.attr == nil {
		return Parse(v, a.text, a.source)
	}
	value, diags := evaluate(v, a.attr.Expr, nil, a.source)
	return config.Input{Value: value, Range: a.attr.Expr.Range().Ptr(), Source: a.source}, diags
}

// Parse reads text from a flag, the environment or a prompt: as it stands for a variable of a
// primitive type or of none, and as an expression otherwise. After an error the value is unknown.
func Parse(v *config.Variable, text, source string) (config.Input, hcl.Diagnostics) {
	if !v.ParsesAsHCL {
		return config.Input{Value: cty.StringVal(text), Source: source}, nil
	}
	expr, diags := config.ParseExpression("<value for var."+v.Name+">", []byte(text))
	value, diags := evaluate(v, expr, diags, source)
	return config.Input{Value: value, Source: source}, diags
}

// evaluate returns the value of an expression whose parsing gave diags.
func evaluate(v *config.Variable, expr hcl.Expression, diags hcl.Diagnostics, source string) (cty.Value, hcl.Diagnostics) {
	if !diags.HasErrors() {
		var value cty.Value
		if value, diags = expr.Value(nil); !diags.HasErrors() {
			return value, diags
		}
	}
	for _, diag := range diags {
		if isSecret(v) {
			conceal(diag)
		}
		if diag.Summary == "Variables not allowed" {
			diag.Detail = "A value cannot refer to anything. If this is a string, put it in double quotes, which a shell must be kept from removing."
		}
		diag.Detail += fmt.Sprintf(" This is the value of var.%s from %s.", v.Name, source)
	}
	return cty.DynamicVal, diags
}

func isSecret(v *config.Variable) bool { return v.Sensitive || v.Ephemeral }

// conceal removes all that may quote the source, as HCL's details do.
func conceal(diag *hcl.Diagnostic) {
	diag.Detail, diag.Expression, diag.EvalContext = "The text is not shown, as it may hold a sensitive value.", nil, nil
	// A few summaries name a block or an argument, which may be a stray word of a secret.
	if before, quoted, found := strings.Cut(diag.Summary, `"`); found {
		diag.Summary = before + `"..."` + quoted[strings.LastIndex(quoted, `"`)+1:]
	}
}
