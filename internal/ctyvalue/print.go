package ctyvalue

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Literal writes a wholly known, unmarked value as HCL that gives it back. For a message, use a [Printer].
func Literal(v cty.Value) string { return string(hclwrite.TokensForValue(v).Bytes()) }

// A Printer writes values on one line for messages, and hides their marked parts:
//
//	{name = "a", ports = [80, (known after apply)], token = (sensitive value)}
type Printer struct {
	Padded        bool // { a = 1 } in place of {a = 1}
	OmitNullAttrs bool // of objects; a null element of a map stays
	// StopAfter, if it is not 0, leaves out the elements that would start after this many bytes. It bounds
	// the work for a caller that cuts the result anyway. No string is cut, so secrets can still be found in it.
	StopAfter int
}

// Print returns the line for v.
func (p Printer) Print(v cty.Value) string {
	var out strings.Builder
	p.write(&out, v)
	return out.String()
}

func (p Printer) write(out *strings.Builder, v cty.Value) {
	switch {
	case v.IsMarked():
		out.WriteString("(sensitive value)")
	case !v.IsKnown():
		out.WriteString("(known after apply)")
	case v.IsNull() || !v.CanIterateElements():
		out.WriteString(Literal(v))
	case !IsMapping(v.Type()):
		p.writeElements(out, "[", v, "]")
	case p.Padded && v.LengthInt() > 0:
		p.writeElements(out, "{ ", v, " }")
	default:
		p.writeElements(out, "{", v, "}")
	}
}

func (p Printer) writeElements(out *strings.Builder, opening string, v cty.Value, closing string) {
	out.WriteString(opening)
	separator := ""
	for key, element := range v.Elements() {
		if p.StopAfter > 0 && out.Len() > p.StopAfter {
			break
		}
		if p.OmitNullAttrs && v.Type().IsObjectType() && element.IsNull() {
			continue
		}
		out.WriteString(separator)
		separator = ", "
		if IsMapping(v.Type()) {
			out.WriteString(keyText(key) + " = ")
		}
		p.write(out, element)
	}
	out.WriteString(closing)
}

// keyText quotes a key unless it is an identifier without invisible characters.
func keyText(key cty.Value) string {
	name, quoted := key.AsString(), Literal(key)
	if hclsyntax.ValidIdentifier(name) && quoted == `"`+name+`"` {
		return name
	}
	return quoted
}
