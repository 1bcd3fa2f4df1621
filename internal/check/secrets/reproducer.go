package secrets

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/redact"
)

// Conceal takes the secrets out of the configurations of a reproducer, and says in its first step how to
// give them. Each becomes a variable or, for terraform validate, which reads no variable, a file.
func (s *Set) Conceal(steps []finding.Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(steps) == 0 {
		return
	}
	c := concealer{Set: s, inputs: map[string]string{}, fromFiles: slices.Contains(steps[0].Commands, "terraform validate")}
	var variables []string
	for i, step := range steps {
		steps[i].Config = c.rewrite(step.Config)
		variables = append(variables, withoutDefault(steps[i].Config)...)
	}
	slices.Sort(variables)
	switch {
	case c.fromFiles && len(c.inputs) > 0:
		files := strings.Join(slices.Sorted(maps.Values(c.inputs)), fileSuffix+", ") + fileSuffix
		steps[0].Note = "Write the secrets of your example to " + files + ", with no newline. " + steps[0].Note
	case !c.fromFiles && len(variables) > 0:
		steps[0].Note = "Set TF_VAR_" + strings.Join(slices.Compact(variables), ", TF_VAR_") + " as in your example. " + steps[0].Note
	}
}

const fileSuffix = ".secret"

type concealer struct {
	*Set
	fromFiles bool
	inputs    map[string]string // the name of the variable or file, by secret
	used      []string          // those of the configuration at hand
}

func withoutDefault(config string) (variables []string) {
	for _, block := range source.Body(config).Blocks {
		if block.Type == "variable" && block.Body.Attributes["default"] == nil {
			variables = append(variables, block.Labels[0])
		}
	}
	return variables
}

func (c *concealer) rewrite(config string) string {
	c.used = nil
	var all []source.Edit
	for _, block := range source.Body(config).Blocks {
		if block.Type != "variable" {
			all = append(all, c.replacements(config, block)...)
			continue
		}
		// A default cannot refer to anything, so it goes whole.
		trial := concealer{Set: c.Set, inputs: map[string]string{}}
		if given := block.Body.Attributes["default"]; given != nil && len(trial.replacements(config, given)) > 0 {
			all = append(all, source.Remove(given))
		}
	}
	if len(all) == 0 {
		return config
	}
	var text strings.Builder
	slices.Sort(c.used)
	for _, name := range slices.Compact(c.used) {
		if !c.fromFiles {
			fmt.Fprintf(&text, "variable %q {\ntype = string\nsensitive = true\n}\n\n", name)
		}
	}
	return string(hclwrite.Format([]byte(text.String() + source.Splice(config, all))))
}

// replacements returns one for each literal in a node that has a secret.
func (c *concealer) replacements(config string, node hclsyntax.Node) (all []source.Edit) {
	var parts []hclsyntax.Expression // of strings that have more than text in them
	for _, literal := range source.Nodes[hclsyntax.Expression](node) {
		switch n := literal.(type) {
		case *hclsyntax.TemplateExpr:
			if len(n.Variables()) > 0 {
				parts = append(parts, n.Parts...)
				continue
			}
		case *hclsyntax.LiteralValueExpr:
			if n.Val.Type() != cty.Number && !slices.Contains(parts, literal) {
				continue
			}
		default:
			continue
		}
		at := literal.Range()
		line := config[strings.LastIndex(config[:at.Start.Byte], "\n")+1 : at.Start.Byte]
		template := c.template(source.Constant(literal), line)
		switch inner, alone := strings.CutPrefix(template, "${"); {
		case template == escape(source.Constant(literal)):
			continue
		case slices.Contains(parts, literal):
		case alone && strings.Index(inner, "}") == len(inner)-1:
			template = strings.TrimSuffix(inner, "}")
		default:
			template = `"` + template + `"`
		}
		all = append(all, source.Edit{At: at, Text: template})
	}
	return all
}

const (
	// A shorter secret may well be a word, so it counts only in an argument that is called as its own was.
	shortestAnywhere = 8
	shortestStart    = 4
)

// template returns the inside of a quoted string that gives a text. line is what stands before it.
func (c *concealer) template(text, line string) string {
	if slices.Contains(c.public, text) {
		return escape(text) // it may start as a secret does, as all keys do
	}
	secrets := slices.SortedFunc(maps.Keys(c.names), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	isOwnLine := func(secret string) bool {
		return slices.ContainsFunc(c.names[secret], func(name string) bool { return strings.Contains(line, name) })
	}
	for _, secret := range secrets {
		if len(secret) < shortestAnywhere && !isOwnLine(secret) && (text != secret || !strings.Contains(line, "default")) {
			continue
		}
		// A variation may have changed its case.
		for _, form := range [][2]string{{secret, "%s"}, {strings.ToUpper(secret), "upper(%s)"}, {strings.ToLower(secret), "lower(%s)"}} {
			if before, after, found := strings.Cut(text, form[0]); found {
				return c.template(before, line) + "${" + fmt.Sprintf(form[1], c.input(secret, line)) + "}" + c.template(after, line)
			}
		}
	}
	for _, secret := range secrets {
		// Or its end, or the layout of its JSON.
		start := commonStart(secret, text)
		hasPart := json.Valid([]byte(secret)) && min(len(secret), len(text)) >= shortestAnywhere && redact.New(secret).Holds(text)
		switch {
		case hasPart && json.Valid([]byte(text)):
			return "${" + c.input(secret, line) + "}"
		case hasPart:
			return "${" + c.input(text, line) + "}" // one value of the document, for which the whole cannot stand
		case isOwnLine(secret) && len(start) >= shortestStart:
			return fmt.Sprintf("${substr(%s, 0, %d)}", c.input(secret, line), utf8.RuneCountInString(start)) + c.template(text[len(start):], line)
		}
	}
	return escape(text)
}

func commonStart(a, b string) string {
	for i, r := range a {
		if !strings.HasPrefix(b[min(i, len(b)):], string(r)) {
			return a[:i]
		}
	}
	return a
}

func escape(text string) string {
	quoted := ctyvalue.Literal(cty.StringVal(text))
	return quoted[1 : len(quoted)-1]
}

var argumentName = regexp.MustCompile(`^\w+`)

// input returns the expression that gives a secret.
func (c *concealer) input(secret, line string) string {
	if c.inputs[secret] == "" {
		names := slices.Sorted(slices.Values(c.names[secret]))
		if len(names) == 0 {
			names = []string{cmp.Or(argumentName.FindString(strings.TrimSpace(line)), "secret")}
		}
		own := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(strings.TrimSpace(line), name+" ") })
		stem := "example_" + names[max(own, 0)]
		name := stem
		for n := 2; slices.Contains(slices.Collect(maps.Values(c.inputs)), name); n++ {
			name = fmt.Sprintf("%s_%d", stem, n)
		}
		c.inputs[secret] = name
	}
	c.used = append(c.used, c.inputs[secret])
	if c.fromFiles {
		return fmt.Sprintf("file(%q)", c.inputs[secret]+fileSuffix)
	}
	return "var." + c.inputs[secret]
}
