package generate

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/openapi/model"
)

// Examples returns, by path, an example of each type that is served. It sets what is required and no more.
func Examples(p *model.Provider) map[string][]byte {
	files := map[string][]byte{}
	for _, r := range p.Resources {
		if !r.Served {
			continue
		}
		files["examples/resources/"+r.Type+"/resource.tf"] = example("resource", r.Type, r.Attributes)
		files["examples/resources/"+r.Type+"/import.sh"] = importCommand(r)
		if r.HasDataSource {
			var arguments model.Attributes
			for _, name := range r.Identifier {
				argument := *r.Attributes.Named(name)
				argument.Required = true
				arguments = append(arguments, &argument)
			}
			files["examples/data-sources/"+r.Type+"/data-source.tf"] = example("data", r.Type, arguments)
		}
	}
	for _, d := range p.DataSources {
		files["examples/data-sources/"+d.Type+"/data-source.tf"] = example("data", d.Type, d.Attributes)
	}
	return files
}

func importCommand(r *model.Resource) []byte {
	identifier := strings.ToUpper(strings.Join(r.Identifier, "/"))
	if identifier == "" {
		identifier = "any"
	}
	return fmt.Appendf(nil, "terraform import %s.example %s\n", r.Type, identifier)
}

// exampleWriter collects the variables that stand for secrets, and for values that it cannot make up.
type exampleWriter struct{ variables map[string]string }

func example(kind, name string, attributes model.Attributes) []byte {
	w := exampleWriter{map[string]string{}}
	block := fmt.Sprintf("%s %q \"example\" %s\n", kind, name, w.object(attributes))
	var declarations []string
	for _, declaration := range w.variables {
		declarations = append(declarations, declaration)
	}
	slices.Sort(declarations)
	return hclwrite.Format([]byte(strings.Join(declarations, "") + block))
}

func (w exampleWriter) object(attributes model.Attributes) string {
	var lines string
	for _, a := range attributes {
		if a.Required && len(a.OnlyIf) == 0 {
			lines += a.Name + " = " + w.value(a, a.Type) + "\n"
		}
	}
	if lines == "" {
		return "{}"
	}
	return "{\n" + lines + "}"
}

// maxExampleLength is the most elements or characters that an example is padded to.
const maxExampleLength = 64

func (w exampleWriter) value(a *model.Attribute, t model.Type) string {
	switch {
	case a.Sensitive || t.MinLength > maxExampleLength:
	case t.Kind == model.Object:
		return w.object(t.Attributes)
	case t.Kind == model.JSON:
		return "jsonencode({})"
	case t.Kind == model.Map:
		return "{}"
	case t.Kind == model.List && t.MinLength <= 1:
		return "[" + w.value(a, *t.Element) + "]"
	default:
		if values := candidates(a, t); slices.ContainsFunc(values, t.Holds) {
			return hclLiteral(values[slices.IndexFunc(values, t.Holds)])
		}
	}
	name := a.Name + "_value" // Terraform reserves such names as version and source for its own
	w.variables[name] = fmt.Sprintf("variable %q {}\n\n", name)
	if a.Sensitive {
		w.variables[name] = fmt.Sprintf("variable %q {\nsensitive = true\n}\n\n", name)
	}
	return "var." + name
}

var formatExamples = map[string]string{
	"email": "user@example.com", "uri": "https://example.com", "url": "https://example.com", "hostname": "example.com",
	"date": "2030-01-01", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "uuid": "123e4567-e89b-42d3-a456-426614174000",
}

// candidates returns scalars to try, the most telling first.
func candidates(a *model.Attribute, t model.Type) (values []any) {
	if slices.Contains(a.Spelling, "time") {
		return []any{"2030-01-01T00:00:00Z"}
	}
	if slices.Contains(a.Spelling, "json") {
		return []any{"{}"}
	}
	for _, v := range slices.Concat([]any{a.Sample, a.Example, a.DocumentedDefault}, t.Enum) {
		if text, isText := v.(string); t.Kind.IsScalar() && (!isText || text != "" && len(text) <= 2*maxExampleLength) {
			values = append(values, v)
		}
	}
	for _, hint := range []string{t.Format, a.Name[strings.LastIndex(a.Name, "_")+1:]} {
		if text, found := formatExamples[hint]; found {
			values = append(values, text)
		}
	}
	values = append(values, "example", strings.Repeat("x", max(1, min(t.MinLength, maxExampleLength))), true, json.Number("1"))
	for _, bound := range []*float64{t.Minimum, t.Maximum} {
		if bound != nil {
			values = append(values, json.Number(strconv.FormatFloat(math.Ceil(*bound), 'f', -1, 64)))
		}
	}
	return values
}

func hclLiteral(scalar any) string {
	if text, isText := scalar.(string); isText {
		return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
	}
	return fmt.Sprint(scalar)
}
