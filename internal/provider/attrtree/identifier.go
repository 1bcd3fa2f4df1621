package attrtree

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

const identifierSeparator = "/"

func (s *Scope) settleIdentifier() {
	m := s.model
	if m.Singleton {
		return
	}
	if id := m.Root.Field("id"); len(m.Identifier) == 0 && id != nil && id.Kind.IsScalar() && !id.isDropped() {
		m.Identifier = []*Node{id}
	}
	if len(m.Identifier) == 0 && !slices.ContainsFunc(m.Identity, func(field *Node) bool { return !field.Kind.IsScalar() || field.Is(private|WriteOnly) }) {
		m.Identifier = m.Identity
	}
	for _, field := range m.Identifier {
		if field.Parent != m.Root || !field.Kind.IsScalar() || field.isDropped() || field.Is(WriteOnly) {
			s.Failf(field, "ImportBy takes stored strings and numbers at the top level; give the handler an Import method instead")
		}
	}
}

// ParseIdentifier returns the stub of the object that an import identifier names. fallback gives the parts that it leaves out.
func (m *Model) ParseIdentifier(id string, fallback func(*Node) value.Value) (value.Value, error) {
	if m.Singleton {
		return m.Root.Absent(), nil
	}
	if len(m.Identifier) == 0 {
		if len(m.Identity) > 0 {
			return value.Value{}, errors.New("this resource type is imported by identity; use an import block with identity = { ... }")
		}
		return value.Value{}, errors.New("this resource type has no id attribute and does not support import; its author can add Schema.ImportBy or an Import method")
	}
	names := make([]string, len(m.Identifier))
	for i, field := range m.Identifier {
		names[i] = field.Name
	}
	form := strings.Join(names, identifierSeparator)
	parts := splitIdentifier(id, len(names))
	if slices.ContainsFunc(m.Identifier[len(parts):], func(field *Node) bool {
		return !field.Is(Optional) || field.Is(Mandatory) && field.Is(Supplied) && fallback(field).IsNull()
	}) || slices.Contains(parts, "") {
		return value.Value{}, fmt.Errorf("the identifier must have the form %s", form)
	}
	stub := m.Root.Absent()
	for i, field := range m.Identifier {
		if i >= len(parts) {
			stub.Elems()[field.Index] = fallback(field)
			continue
		}
		part, err := field.parseText(parts[i])
		if err != nil {
			return value.Value{}, &value.Error{Path: field.Path(), Err: fmt.Errorf("the identifier must have the form %s: %w", form, err)}
		}
		stub.Elems()[field.Index] = part
	}
	return stub, nil
}

var quotedPart = regexp.MustCompile(`^"((?:[^"]|"")*)"(` + identifierSeparator + `|$)`)

// splitIdentifier returns from one to most parts. Where there can be several, each may be quoted.
func splitIdentifier(id string, most int) (parts []string) {
	for more := true; more; {
		var part string
		last := len(parts) == most-1
		switch quoted := quotedPart.FindStringSubmatch(id); {
		case most > 1 && quoted != nil && (!last || quoted[2] == ""):
			part, id, more = strings.ReplaceAll(quoted[1], `""`, `"`), id[len(quoted[0]):], quoted[2] != ""
		case last:
			part, more = id, false
		default:
			part, id, more = strings.Cut(id, identifierSeparator)
		}
		parts = append(parts, part)
	}
	return parts
}

func (n *Node) parseText(text string) (value.Value, error) {
	v, err := value.ParseString(text)
	if err == nil {
		v, err = value.Convert(v, n.Kind)
	}
	if err != nil {
		return value.Value{}, err
	}
	return v, n.Refuse(v)
}

// KeepIdentifier restores the identifying fields that an answer left empty, so that the object is not lost.
func (m *Model) KeepIdentifier(known, answer value.Value) {
	for _, field := range slices.Concat(m.Identifier, m.Identity) {
		if had := known.At(field.Index); !field.IsPrivate() && had.IsPresent() && field.IsZero(answer.At(field.Index)) && (!field.Is(Optional) || field.Is(Mandatory|Supplied)) {
			answer.Elems()[field.Index] = had
		}
	}
}
