package attrtree

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// IsPrivate reports whether the field lives in private state, and is no attribute.
func (n *Node) IsPrivate() bool { return n.Is(private) }

// HasPrivateIdentity reports whether a field of the identity lives in private state.
func (m *Model) HasPrivateIdentity() bool { return slices.ContainsFunc(m.Identity, (*Node).IsPrivate) }

// settleIdentity runs while the private fields are still among the root's.
func (s *Scope) settleIdentity() {
	for _, field := range s.model.Root.Fields {
		if field.Is(Identity) && !field.Is(ignored) && field.problem == "" {
			s.model.Identity = append(s.model.Identity, field)
		}
	}
}

func (s *Scope) checkIdentity() {
	if s.options.Purpose != ForResource {
		return
	}
	m := s.model
	if m.MutableIdentity && len(m.Identity) == 0 {
		s.Failf(m.Root, "MutableIdentity is declared, but no top-level field is tagged identity; tag those that identify the object")
	}
	for i, field := range m.Identity {
		problem := m.wrongIdentity(field)
		if slices.ContainsFunc(m.Identity[:i], func(other *Node) bool { return other.Name == field.Name }) {
			problem = "two fields of the identity are named " + field.Name + `; rename one with tf:"name"`
		}
		if problem != "" {
			s.Failf(field, "%s", problem)
		}
	}
}

func (m *Model) wrongIdentity(n *Node) string {
	alwaysReplaces := func(n *Node) bool {
		return slices.ContainsFunc(n.Triggers, func(r Replacement) bool { return r.If == nil && !r.OnSwitch })
	}
	switch {
	case !n.Kind.IsScalar() && (n.Kind != value.List || !n.Elem.Kind.IsScalar() || n.Is(asSet)):
		return "an identity holds strings, numbers, bools and lists of them; remove the identity option"
	case n.Holds(Secret | Sensitive | NoRead):
		return "an identity is stored and shown in the clear, so it cannot be sensitive, noread or writeonly; remove one option"
	case m.MutableIdentity || n.IsPrivate():
	case n.Is(ChangesInUpdates) || !n.Is(ReadOnly) && !alwaysReplaces(n) && !alwaysReplaces(m.Root):
		return "an update could change this part of the identity; tag it replace or computed, or call Schema.MutableIdentity if the object can be renamed"
	}
	return ""
}

// IdentityType returns the type of the resource's identity, with its attributes in the order of Identity.
func (m *Model) IdentityType() *value.Type {
	names, parts := make([]string, len(m.Identity)), make([]*value.Type, len(m.Identity))
	for i, field := range m.Identity {
		names[i], parts[i] = field.Name, field.wireType()
	}
	return value.ObjectType(names, parts)
}

// IsOptionalForImport reports whether an import may leave out this field of the identity.
func (n *Node) IsOptionalForImport() bool { return n.Is(Optional) || n.IsPrivate() && n.IsPointer() }

// IdentityProtocol returns the identity's schema to give Terraform.
func (m *Model) IdentityProtocol(version int64) *tfprotov6.ResourceIdentitySchema {
	identity := &tfprotov6.ResourceIdentitySchema{Version: version}
	for _, field := range m.Identity {
		identity.IdentityAttributes = append(identity.IdentityAttributes, &tfprotov6.ResourceIdentitySchemaAttribute{
			Name:              field.Name,
			Type:              field.ProtocolType(false),
			RequiredForImport: !field.IsOptionalForImport(),
			OptionalForImport: field.IsOptionalForImport(),
			Description:       Sentence(field.Doc),
		})
	}
	return identity
}
