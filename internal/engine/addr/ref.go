package addr

import "github.com/hashicorp/hcl/v2"

// RefKind says what sort of thing an expression refers to.
type RefKind uint8

// The kinds of reference.
const (
	ResourceRef RefKind = iota
	VariableRef
	LocalRef
	ModuleRef
	CountRef
	EachRef
	PathRef
	TerraformRef
	SelfRef
	ActionRef // its Name is TYPE.NAME
)

var refKinds = map[string]RefKind{
	"var": VariableRef, "local": LocalRef, "module": ModuleRef, "count": CountRef,
	"each": EachRef, "path": PathRef, "terraform": TerraformRef,
}

// isReserved reports whether the language keeps a name for later use.
func isReserved(name string) bool { return name == "template" || name == "lazy" || name == "arg" }

// isKeyword reports whether a reference that starts with this name is to something other than a resource.
func isKeyword(name string) bool {
	_, named := refKinds[name]
	return named || name == "self" || isReserved(name)
}

// Ref is a reference in an expression, relative to its module.
type Ref struct {
	Kind     RefKind
	Name     string   // what follows var., local., module., count., each., path. or terraform.
	Resource Resource // for a ResourceRef
	Key      Key      // a literal key after a resource or module
	Output   string   // the output after a module, if one is named
	Rest     hcl.Traversal
	Whole    hcl.Traversal
}

// Range returns the place of the part that names the object, without Rest.
func (r Ref) Range() hcl.Range { return r.Whole[:len(r.Whole)-len(r.Rest)].SourceRange() }

// String names the object, without key, output or Rest.
func (r Ref) String() string {
	if r.Kind == ResourceRef {
		return r.Resource.String()
	}
	return r.Whole.RootName() + suffix(r.Name)
}

// ParseRef reads a reference. It does not check that its object is declared.
func ParseRef(traversal hcl.Traversal) (Ref, hcl.Diagnostics) {
	r, at := &reader{traversal}, traversal.SourceRange()
	ref := Ref{Whole: traversal}
	root := r.name()
	switch kind, named := refKinds[root]; {
	case root == "self":
		ref.Kind = SelfRef
	case root == "action":
		kind, name := r.name(), r.name()
		if name == "" {
			return ref, invalid("Invalid reference", at, `"action" must be followed by a type and a name, as in action.TYPE.NAME.`)
		}
		ref.Kind, ref.Name = ActionRef, kind+"."+name
	case isReserved(root):
		return ref, invalid("Reserved symbol name", at, "The name %q is reserved. If it is a resource type, write resource.%s.NAME.", root, root)
	case named:
		if ref.Kind, ref.Name = kind, r.name(); ref.Name == "" {
			return ref, invalid("Invalid reference", at, "%q is not a value of its own. Name one thing in it, as in %s.NAME.", root, root)
		}
	default:
		ref.Resource.Type = root
		if mode, prefixed := modes[root]; prefixed {
			ref.Resource.Mode, ref.Resource.Type = mode, r.name()
		}
		if ref.Resource.Name = r.name(); ref.Resource.Name == "" {
			return ref, incomplete(root, at)
		}
	}
	if ref.Kind == ResourceRef || ref.Kind == ModuleRef || ref.Kind == ActionRef {
		var err error
		if ref.Key, err = r.key(); err != nil {
			return ref, invalid("Invalid index key", at, "The key after %s is not valid: %s.", ref, err)
		}
	}
	if ref.Kind == ModuleRef {
		if ref.Output = r.name(); ref.Output == "" && len(r.rest) > 0 {
			return ref, invalid("Invalid reference", at, "An instance of %s has outputs, not elements. Name one, as in %s%s.NAME.", ref, ref, ref.Key)
		}
	}
	ref.Rest = r.rest
	return ref, nil
}

func incomplete(root string, at hcl.Range) hcl.Diagnostics {
	if _, prefixed := modes[root]; prefixed {
		return invalid("Invalid reference", at, "%q must be followed by a type and a name, as in %s.TYPE.NAME.", root, root)
	}
	return invalid("Invalid reference", at,
		"A bare name is read as a resource type, which needs a name after it: %s.NAME. For a string, write \"%s\"; for a variable, var.%s.", root, root, root)
}
