package attrtree

import (
	"strconv"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/value"
	"github.com/plumb-tf/plumb/internal/redact"
)

// Redacted stands for a secret in messages.
const Redacted = redact.Hidden

const (
	maxRendered = 400
	maxLabel    = 60
)

// Render spells v for a message, as a configuration would, cut short and without secrets.
func (n *Node) Render(v value.Value) string { return n.render(v, maxRendered) }

// ActualValueClause completes "must be ..." with the value, unless that may be secret.
func (n *Node) ActualValueClause(v value.Value) string {
	if !n.IsQuotable() {
		return ""
	}
	return ", but is " + n.Render(v)
}

// label names an element of a set, which has no index.
func (n *Node) label(v value.Value) string {
	for i, field := range n.Fields {
		if field.Is(Key) {
			return field.Name + " = " + field.render(v.At(i), maxLabel)
		}
	}
	return n.render(v, maxLabel)
}

func (n *Node) render(v value.Value, limit int) string {
	return (&renderer{limit: limit}).spell(n, v)
}

func (n *Node) renderAuthored(v value.Value, limit int) string {
	return (&renderer{limit: limit, authored: true}).spell(n, v)
}

type renderer struct {
	strings.Builder
	limit    int
	authored bool // the value is the author's, and so not ephemeral
}

func (r *renderer) spell(n *Node, v value.Value) string {
	r.write(n, v)
	if r.Len() <= r.limit {
		return r.String()
	}
	return strings.ToValidUTF8(r.String()[:r.limit], "") + "..."
}

func (r *renderer) write(n *Node, v value.Value) {
	switch {
	case v.IsNull():
		r.WriteString("null")
	case v.IsUnknown():
		r.WriteString("(known after apply)")
	case n.Is(Secret):
		r.WriteString(Redacted)
	case !n.IsQuotable() && !r.authored:
		r.WriteString("(value not shown)")
	case v.Kind() == value.String:
		r.WriteString(quote(v.Text()))
	case v.Kind().IsScalar():
		r.WriteString(v.Text())
	case v.Kind() == value.List || v.Kind() == value.Set || n.IsTuple():
		r.writeParts(n, v, "[", "]")
	default:
		r.writeParts(n, v, "{", "}")
	}
}

func (r *renderer) writeParts(n *Node, v value.Value, open, end string) {
	r.WriteString(open)
	separator, named := "", v.Kind() == value.Object && !n.IsTuple()
	for i := 0; i < v.Len() && r.Len() <= r.limit; i++ {
		part := n
		if !n.IsLeaf() {
			part = n.Part(i)
		}
		if named && (v.At(i).IsNull() || v.At(i).IsUnknown() && part.Is(Computed)) {
			continue
		}
		r.WriteString(separator)
		separator = ", "
		switch {
		case named:
			r.WriteString(part.Name + " = ")
		case v.Kind() == value.Map && n.MapKey != nil && n.MapKey.Is(Secret):
			r.WriteString(Redacted + " = ")
		case v.Kind() == value.Map:
			r.WriteString(quote(v.Keys()[i]) + " = ")
		}
		r.write(part, v.At(i))
	}
	r.WriteString(end)
}

var templateEscaper = strings.NewReplacer("${", "$${", "%{", "%%{")

func quote(text string) string { return templateEscaper.Replace(strconv.Quote(text)) }

// Literal spells a scalar that the author wrote, which is no secret even if its attribute is.
func Literal(v value.Value) string { return new(Node).Render(v) }
