package jsonout

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

type stateDocument struct {
	FormatVersion    string       `json:"format_version"`
	TerraformVersion string       `json:"terraform_version,omitempty"`
	Values           *stateValues `json:"values,omitempty"`
	Checks           []check      `json:"checks,omitempty"`
}

type stateValues struct {
	Outputs map[string]stateOutput `json:"outputs,omitempty"`
	Root    *module                `json:"root_module"`
}

// stateOutput differs from output in the order of its members.
type stateOutput struct {
	Sensitive bool            `json:"sensitive"`
	Value     json.RawMessage `json:"value"`
	Type      cty.Type        `json:"type"`
}

type module struct {
	Resources []resource `json:"resources,omitempty"`
	Address   string     `json:"address,omitempty"`
	Children  []*module  `json:"child_modules,omitempty"`
}

// instance is how every document names a resource instance, after its address.
type instance struct {
	Mode     string          `json:"mode"`
	Type     string          `json:"type"`
	Name     string          `json:"name"`
	Index    json.RawMessage `json:"index,omitempty"`
	Provider string          `json:"provider_name"`
}

func newInstance(at addr.Instance, provider addr.ProviderConfig) instance {
	return instance{at.Mode.String(), at.Type, at.Name, keyJSON(at.Key), provider.Provider.String()}
}

type resource struct {
	Address string `json:"address"`
	instance
	SchemaVersion   int64           `json:"schema_version"`
	Values          json.RawMessage `json:"values,omitempty"`
	Sensitive       json.RawMessage `json:"sensitive_values"`
	IdentityVersion *int64          `json:"identity_schema_version,omitempty"`
	Identity        json.RawMessage `json:"identity,omitempty"`
	DependsOn       []string        `json:"depends_on,omitempty"`
	Tainted         bool            `json:"tainted,omitempty"`
	Deposed         string          `json:"deposed_key,omitempty"`
}

func (r *resource) setIdentity(identity []byte, version int64) {
	if len(identity) > 0 {
		r.Identity, r.IdentityVersion = identity, &version
	}
}

// modules gathers resources into the tree of module instances.
type modules map[addr.ModuleInstance]*module

func (ms modules) at(path addr.ModuleInstance) *module {
	m := ms[path]
	if m == nil {
		m = &module{Address: path.String()}
		ms[path] = m
		if path != addr.Root {
			parent := ms.at(path.Parent())
			parent.Children = append(parent.Children, m)
		}
	}
	return m
}

func (ms modules) add(path addr.ModuleInstance, r resource) {
	m := ms.at(path)
	m.Resources = append(m.Resources, r)
}

func (ms modules) root() *module {
	for _, m := range ms {
		slices.SortFunc(m.Children, func(a, b *module) int { return cmp.Compare(a.Address, b.Address) })
	}
	return ms.at(addr.Root)
}

// State writes "show -json" for a state, which may be nil.
func State(w io.Writer, s *state.State, schemas render.Schemas) error {
	document, err := newStateDocument(s, schemas)
	if err != nil {
		return err
	}
	return write(w, document)
}

func newStateDocument(s *state.State, schemas render.Schemas) (*stateDocument, error) {
	document := &stateDocument{FormatVersion: "1.0"}
	if s == nil || len(s.Objects)+len(s.Outputs) == 0 {
		return document, nil
	}
	all := modules{}
	for _, at := range s.Addresses() {
		object := s.Objects[at]
		value, _, err := render.Decode(schemas, at, object)
		if err != nil {
			return nil, err
		}
		r := resource{
			Address:       at.Instance.String(),
			instance:      newInstance(at.Instance, object.Provider),
			SchemaVersion: object.SchemaVersion,
			Values:        value.AppendJSON(nil),
			Sensitive:     value.AppendSensitive(nil),
			Tainted:       object.Tainted,
			Deposed:       at.Deposed,
		}
		r.setIdentity(object.Identity, object.IdentityVersion)
		if at.Deposed != "" {
			r.IdentityVersion = nil // Terraform gives it only for a current object
		}
		for _, dependency := range object.Dependencies {
			r.DependsOn = append(r.DependsOn, dependency.String())
		}
		slices.Sort(r.DependsOn)
		all.add(at.Module, r)
	}
	document.TerraformVersion, document.Checks = contract.TerraformVersion, newChecks(s.Checks)
	document.Values = &stateValues{Outputs: map[string]stateOutput{}, Root: all.root()}
	for name, stored := range s.Outputs {
		document.Values.Outputs[name] = stateOutput{stored.Sensitive, valueJSON(stored.Value), stored.Value.Type()}
	}
	return document, nil
}
