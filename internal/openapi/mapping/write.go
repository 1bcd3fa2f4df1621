package mapping

import (
	"reflect"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"
)

const preface = `# Which operations of the API form which resource. This file is yours: it was drafted once, and is
# never rewritten. Rename, edit or delete blocks, and then run: go tool plumb generate
# What you say here wins over plumb.learned.json and over the document. RESOURCES.md lists what is left out.
`

// Encode returns the text of the mapping.
func (f *File) Encode() []byte {
	var b strings.Builder
	b.WriteString(preface)
	writeFields(&b, reflect.ValueOf(f).Elem(), "\n")
	return hclwrite.Format([]byte(b.String()))
}

// writeFields differs from gohcl's encoder in leaving out what is zero, and in keeping short blocks on one line.
func writeFields(b *strings.Builder, block reflect.Value, beforeBlock string) {
	for field, v := range block.Fields() {
		name, kind, _ := strings.Cut(field.Tag.Get("hcl"), ",")
		switch {
		case v.IsZero() || kind == "label" || kind == "def_range":
		case kind != "block":
			b.WriteString(name + " = " + literal(v.Interface()) + "\n")
		case v.Kind() == reflect.Slice:
			for _, element := range v.Seq2() {
				b.WriteString(beforeBlock + blockText(name, element))
			}
		default:
			b.WriteString(beforeBlock + blockText(name, v))
		}
	}
}

func blockText(header string, block reflect.Value) string {
	block = reflect.Indirect(block)
	if strings.HasSuffix(block.Type().Field(0).Tag.Get("hcl"), ",label") {
		header += " " + literal(block.Field(0).String())
	}
	var body strings.Builder
	writeFields(&body, block, "")
	switch line := strings.TrimSuffix(body.String(), "\n"); {
	case line == "":
		return header + " {}\n"
	case !strings.ContainsAny(line, "\n{"):
		return header + " { " + line + " }\n"
	}
	return header + " {\n" + body.String() + "}\n"
}

func literal(v any) string {
	value, isValue := v.(cty.Value)
	if !isValue {
		// Neither fails for the strings, numbers, bools and slices that a mapping has.
		ty, _ := gocty.ImpliedType(v)
		value, _ = gocty.ToCtyValue(v, ty)
	}
	return string(hclwrite.TokensForValue(value).Bytes())
}
