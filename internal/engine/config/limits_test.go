package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestSyntaxLimits(t *testing.T) {
	const deep, long, many = "Nesting is too deep", "Expression is too long", 20_000
	repeat := strings.Repeat
	for name, test := range map[string]struct{ file, text, want string }{
		"size":               {"a.tf", repeat(" ", MaxFileSize+1), "File is too large"},
		"brackets":           {"a.tf", "a = " + repeat("[", many), deep},
		"short brackets":     {"a.tf", "a = " + repeat("[", MaxNesting+1), deep},
		"short strings":      {"a.tf", "a = " + repeat(`"${`, MaxNesting/2+1), deep},
		"mismatched":         {"a.tf", "a = " + repeat("(]", many), deep},
		"blocks":             {"a.tf", repeat("a {\n", many), deep},
		"strings":            {"a.tf", "a = " + repeat(`"${`, many), deep},
		"directives":         {"a.tf", `a = "` + repeat(`%{ if a }`, many), deep},
		"negation":           {"a.tf", "a = " + repeat("!", many), long},
		"sum":                {"a.tf", "a = (" + repeat("1 +\n", many), long},
		"sum in a for":       {"a.tf", "a = {\n# c\nfor k in a : k => " + repeat("1 +\n", many), long},
		"conditionals":       {"a.tf", "a = " + repeat("a ? b : ", many), long},
		"splats":             {"a.tf", "a = b" + repeat("[*]", many), long},
		"chains in brackets": {"a.tf", "a = " + repeat("(", 100) + "1" + repeat(repeat("+1", 100)+")", 100), long},
		"JSON lines":         {"a.tf.json", `{"a": "` + repeat(`a\n`, 50_000) + `"}`, "Template is too long"},
		"comments":           {"a.tf", repeat("/* ", 1<<20), "Argument or block definition required"},
		"no HCL":             {"a.tf", repeat("@", MaxFileSize), "Invalid character"},
		"late brackets":      {"a.tf", repeat("# c\n", many) + "a = " + repeat("[", many), deep},
		"exponent":           {"a.tf", "a = 1e999999999", "Number is too long"},
		"JSON arrays":        {"a.json", repeat("[", many), deep},
		"JSON digits":        {"a.json", "[" + repeat("9", many) + "]", "Number is too long"},
		"JSON template":      {"a.tf.json", `{"a": "\u0024{` + repeat("(", many) + `"}`, deep},

		"deepest":             {"a.tf", "a = " + repeat("[", MaxNesting) + repeat("]", MaxNesting), ""},
		"longest":             {"a.tf", "a = 1" + repeat("+1", MaxOperators), ""},
		"long comment":        {"a.tf", "/*" + repeat("[@", 2*many) + "*/", ""},
		"wide list":           {"a.tf", "a = [" + repeat("-a.b[0],", many) + "]", ""},
		"wide object":         {"a.tf", "a = {\n" + repeat("k: a.b # c\n", many) + "}", ""},
		"many interpolations": {"a.tf", `a = "` + repeat("${a.b}%{ if a }x%{ endif }", 5000) + `"`, ""},
		"long heredoc":        {"a.tf", "a = <<E\n" + repeat("a\n", 100_000) + "E\n", ""},
		"brackets in text":    {"a.tf.json", `{"a": "\"$` + repeat("[", many) + `"}`, ""},
		"JSON values":         {"a.tfvars.json", `{"a": "${` + repeat("(", many) + `"}`, ""},
	} {
		file, diags := Parse(test.file, []byte(test.text))
		var got string
		if len(diags) > 0 {
			got = diags[0].Summary
		}
		if got != test.want || file.Body == nil {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
	_, diags := ParseExpression("e", []byte(repeat("1 +\n", many)))
	equal(t, "an expression", summarize(diags), fmt.Sprintf("error: %s at e:%d\n", long, MaxOperators+1))
	_, diags = loadText(map[string]string{"a.tf.json": `{"variable": {"v": {"type": "` + repeat("list(", many) + `"}}}`})
	equal(t, "a type in JSON", summarize(diags), "error: "+deep+" at a.tf.json:1\n")
}

func TestModuleLimits(t *testing.T) {
	// Each of depth directories calls the next width times.
	tower := func(depth, width int, last string) map[string]string {
		files := map[string]string{}
		dir := ""
		for range depth {
			for i := range width {
				files[dir+"main.tf"] += fmt.Sprintf("module \"m%d\" { source = \"./m\" }\n", i)
			}
			dir += "m/"
		}
		files[dir+"main.tf"] = last
		return files
	}
	for name, test := range map[string]struct {
		files map[string]string
		want  string
	}{
		"deepest":      {tower(MaxModuleDepth, 1, ""), ""},
		"too deep":     {tower(MaxModuleDepth+1, 1, ""), "Modules are nested too deeply"},
		"diamonds":     {tower(40, 2, ""), "Too many modules"},
		"declarations": {tower(2, 100, strings.Repeat("terraform {}\n", 100)), "Too many modules"},
	} {
		_, diags := loadText(test.files)
		var got string
		for _, diag := range diags {
			got += diag.Summary
		}
		equal(t, name, got, test.want)
	}
}
