package addr

import "cmp"

// Mode tells a managed resource from a data source and an ephemeral resource.
type Mode uint8

// The modes.
const (
	Managed Mode = iota
	Data
	Ephemeral
)

// modes has the words that start the addresses of all but managed resources.
var modes = map[string]Mode{"data": Data, "ephemeral": Ephemeral, "resource": Managed}

// String returns the mode as state and JSON output spell it.
func (m Mode) String() string {
	return [...]string{"managed", "data", "ephemeral"}[m]
}

// Resource is a resource or data block within its module.
type Resource struct {
	Mode       Mode
	Type, Name string
}

func (r Resource) String() string {
	if r.Mode != Managed {
		return r.Mode.String() + "." + r.Type + "." + r.Name
	}
	return r.Type + "." + r.Name
}

// Compare puts managed resources last, then orders by type and name.
func (r Resource) Compare(other Resource) int {
	return cmp.Or(cmp.Compare(other.Mode, r.Mode), cmp.Compare(r.Type, other.Type), cmp.Compare(r.Name, other.Name))
}

// ConfigResource is a block in the configuration, whatever instances it and its modules have.
type ConfigResource struct {
	Module Module
	Resource
}

func (r ConfigResource) String() string { return r.Module.Prefix() + r.Resource.String() }

// AbsResource is a block in one instance of its module.
type AbsResource struct {
	Module ModuleInstance
	Resource
}

// Config returns the block that r comes from.
func (r AbsResource) Config() ConfigResource { return ConfigResource{r.Module.Module(), r.Resource} }

// Instance returns the instance of r with this key.
func (r AbsResource) Instance(key Key) Instance { return Instance{r, key} }

func (r AbsResource) String() string { return r.Module.Prefix() + r.Resource.String() }

// Compare orders resources as Terraform lists them.
func (r AbsResource) Compare(other AbsResource) int {
	return cmp.Or(r.Module.Compare(other.Module), r.Resource.Compare(other.Resource))
}

// Instance is one instance of a resource.
type Instance struct {
	AbsResource
	Key Key
}

// Current returns the address of the object that the instance stands for now.
func (i Instance) Current() Object { return Object{Instance: i} }

func (i Instance) String() string { return i.AbsResource.String() + i.Key.String() }

// Compare orders instances as Terraform lists them.
func (i Instance) Compare(other Instance) int {
	return cmp.Or(i.AbsResource.Compare(other.AbsResource), i.Key.Compare(other.Key))
}

// Object is one remote object of an instance: its current one, or one that create_before_destroy
// has replaced and not yet destroyed.
type Object struct {
	Instance
	Deposed string // eight hex digits, or empty for the current object
}

func (o Object) String() string {
	if o.Deposed != "" {
		return o.Instance.String() + " (deposed object " + o.Deposed + ")"
	}
	return o.Instance.String()
}

// Compare orders objects by instance, the current one first.
func (o Object) Compare(other Object) int {
	return cmp.Or(o.Instance.Compare(other.Instance), cmp.Compare(o.Deposed, other.Deposed))
}
