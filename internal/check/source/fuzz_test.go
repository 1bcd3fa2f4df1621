package source

import (
	"strings"
	"testing"
)

// FuzzReaders gives any text to the readers of pages, tests and HCL. Each declaration must be one that can be edited.
func FuzzReaders(f *testing.F) {
	f.Add("```hcl\nresource \"x_a\" \"b\" {\n ...\n a = file(var.x)\n}\nlocals { c = <<E\nd\nE\n}\n```")
	f.Add("package p\nconst c = `resource \"x_a\" \"%[9]s\" { a = %q }`\nvar v = fmt.Sprintf(c, 1) + w")
	f.Add("resource {\nvariable \"a\" \"b\" { default = 1 }\nlocals \"x\" {}\nprovider {}\nvariable { default = file(var) }")
	f.Fuzz(func(t *testing.T, text string) {
		for _, s := range append(append(fenced(text), goStrings([]byte(text))...), snippet{1, text}) {
			for _, d := range sound((&Repository{}).withoutOutsideFiles(parseEach("a.tf", s))) {
				if again := d.WithArgument("added", "1"); !strings.HasPrefix(again.Text, d.Type) || again.Constant("added") != "1" {
					t.Errorf("%q became %q", d.Text, again.Text)
				}
			}
		}
	})
}
