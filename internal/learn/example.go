package learn

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/learn/probe"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// exampleWriter writes the configuration of an object, after those of its parents.
type exampleWriter struct {
	provider *model.Provider
	valuesOf func(probe.Parent) probe.Values

	labels map[probe.Parent]string
	blocks []string
	types  []string // of the blocks
}

// configuration returns a self-contained configuration, which has the live check's placeholder in its names,
// and the types of its parents.
func (r *run) configuration(provider *model.Provider, typeName string, values probe.Values) (text string, needs []string) {
	w := &exampleWriter{provider: provider, valuesOf: r.prober.ValuesOf, labels: map[probe.Parent]string{}}
	w.block(typeName, values)
	return string(hclwrite.Format([]byte(strings.Join(w.blocks, "\n")))), w.types[:len(w.types)-1]
}

// checkedExample returns a type's example for the live check, which marks names itself. An object that has
// no name, and no parent in its path, keeps its marker in the texts that the probes marked.
func (r *run) checkedExample(provider *model.Provider, c *candidate) string {
	w := &exampleWriter{provider: provider, valuesOf: r.prober.ValuesOf, labels: map[probe.Parent]string{}}
	w.block(c.name, c.Example)
	for i, typeName := range w.types {
		if hasNameOrPlace(provider.Resource(typeName), w.valuesOf(probe.Parent{Type: typeName})) {
			w.blocks[i] = unmarked(w.blocks[i])
		}
	}
	return string(hclwrite.Format([]byte(strings.Join(w.blocks, "\n"))))
}

// hasNameOrPlace reports whether the simplest object has a marked text at its top level, or lies beneath a parent.
func hasNameOrPlace(resource *model.Resource, least probe.Values) bool {
	for name, v := range least {
		text, _ := v.(string)
		_, isParent := v.(probe.Ref)
		if a := resource.Attributes.Named(name); naming.HasPlaceholder(text) || isParent && a != nil && a.InRoute {
			return true
		}
	}
	return false
}

// subjects returns a block for each set of values, and the blocks and types of the parents that they need.
func (r *run) subjects(provider *model.Provider, typeName string, stages ...probe.Values) (blocks []string, parents string, needs []string) {
	w := &exampleWriter{provider: provider, valuesOf: r.prober.ValuesOf, labels: map[probe.Parent]string{}}
	for _, values := range stages {
		blocks = append(blocks, fmt.Sprintf("resource %q %q {\n%s}\n", typeName, subjectLabel, w.arguments(provider.Resource(typeName).Attributes, values, "")))
	}
	return blocks, strings.Join(w.blocks, ""), w.types
}

var placeholder = regexp.MustCompile("(?i)" + naming.Placeholder)

// unmarked returns a configuration as users should see it.
func unmarked(configuration string) string { return placeholder.ReplaceAllString(configuration, "") }

func (w *exampleWriter) block(typeName string, values probe.Values) (label string) {
	body := w.arguments(w.provider.Resource(typeName).Attributes, values, "")
	label = "example"
	if earlier := len(slices.DeleteFunc(slices.Clone(w.types), func(t string) bool { return t != typeName })); earlier > 0 {
		label = fmt.Sprint("example_", earlier+1)
	}
	w.blocks, w.types = append(w.blocks, fmt.Sprintf("resource %q %q {\n%s}\n", typeName, label, body)), append(w.types, typeName)
	return label
}

// arguments returns a line for each of the values whose names start with the prefix.
func (w *exampleWriter) arguments(attributes model.Attributes, values probe.Values, prefix string) (lines string) {
	for _, a := range attributes {
		if v, isSet := values[prefix+a.Name]; isSet {
			lines += a.Name + " = " + w.value(a.Type, v) + "\n"
		} else if inner := w.arguments(a.Type.Attributes, values, prefix+a.Name+"."); inner != "" {
			lines += a.Name + " = {\n" + inner + "}\n"
		}
	}
	return lines
}

func (w *exampleWriter) value(t model.Type, v any) string {
	if t.Kind == model.JSON {
		return "jsonencode(" + w.value(model.Type{}, v) + ")"
	}
	var element model.Type
	if t.Element != nil {
		element = *t.Element
	}
	switch v := v.(type) {
	case probe.Ref:
		if w.labels[v.Parent] == "" {
			w.labels[v.Parent] = w.block(v.Type, w.valuesOf(v.Parent))
		}
		return v.Type + "." + w.labels[v.Parent] + "." + v.Attribute
	case string:
		return quote(v)
	case []any:
		parts := make([]string, len(v))
		for i := range v {
			parts[i] = w.value(element, v[i])
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		if t.Kind == model.Object {
			return "{\n" + w.arguments(t.Attributes, byAttribute(t.Attributes, v), "") + "}"
		}
		lines := ""
		for _, key := range slices.Sorted(maps.Keys(v)) {
			lines += objectKey(key) + " = " + w.value(element, v[key]) + "\n"
		}
		return "{\n" + lines + "}"
	}
	return wire.JSON(v)
}

// byAttribute returns the fields of an object in a request under their attributes' names.
func byAttribute(attributes model.Attributes, fields map[string]any) probe.Values {
	values := probe.Values{}
	for _, a := range attributes {
		if v, found := wire.Path(a.Create).Get(fields); found && a.Create != "" && a.IsArgument() {
			values[a.Name] = v
		}
	}
	return values
}

func quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

func objectKey(key string) string {
	if hclsyntax.ValidIdentifier(key) && key != "for" && key != "null" {
		return key
	}
	return quote(key)
}
