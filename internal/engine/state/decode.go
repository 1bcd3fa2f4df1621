package state

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

var reading = jsontext.AllowDuplicateNames(true)

// Decode reads a state file's content. Blank content is an empty state. An error quotes no value.
// The state refers to data, which must not change afterwards.
func Decode(data []byte) (*State, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(bytes.TrimSpace(data)) == 0 {
		return New(), nil
	}
	var file fileJSON
	if err := json.Unmarshal(data, &file, reading, withoutCopies(data)); err != nil || file.Version != formatVersion {
		return nil, diagnose(data, err)
	}
	s := New()
	s.Lineage, s.Serial, s.Checks = file.Lineage, file.Serial, decodeChecks(file.Checks)
	for name, output := range file.Outputs {
		value, err := decodeValue(output.Value, output.Type)
		if err != nil {
			return nil, damaged("the value of output %q does not have the type that is stored with it", name)
		}
		s.Outputs[name] = Output{value, output.Sensitive}
	}
	count := 0
	for _, resource := range file.Resources {
		count += len(resource.Instances)
	}
	s.Objects = make(map[addr.Object]*Object, count)
	d := newDecoder()
	for _, resource := range file.Resources {
		for i := range resource.Instances {
			edit, err := d.object(&resource, &resource.Instances[i])
			if err != nil {
				return nil, damaged("in resource %q, %v", resource.Type+"."+resource.Name, err)
			}
			if s.Objects[edit.Addr] != nil {
				return nil, damaged("it holds %s twice", edit.Addr)
			}
			s.Objects[edit.Addr] = edit.Object
		}
	}
	return s, nil
}

// withoutCopies makes each raw value a part of data. A store keeps that anyway, for the backup.
func withoutCopies(data []byte) json.Options {
	return json.WithUnmarshalers(json.UnmarshalFromFunc(func(from *jsontext.Decoder, v *jsontext.Value) error {
		raw, err := from.ReadValue()
		if end := int(from.InputOffset()); err == nil {
			*v = data[end-len(raw) : end : end]
		}
		return err
	}))
}

func decodeValue(value, typeJSON []byte) (v cty.Value, err error) {
	defer func() {
		if recover() != nil { // cty panics on a collection whose elements differ in type
			err = errors.New("malformed value")
		}
	}()
	ty := cty.DynamicPseudoType
	if typeJSON != nil {
		if ty, err = ctyjson.UnmarshalType(typeJSON); err != nil {
			return cty.NilVal, err
		}
	}
	return ctyjson.Unmarshal(value, ty)
}

// decoder parses each distinct address once.
type decoder struct {
	module     func(string) (addr.ModuleInstance, error)
	provider   func(string) (addr.ProviderConfig, error)
	dependency func(string) (addr.Instance, error)
}

func newDecoder() decoder {
	return decoder{Memo(addr.ParseModuleInstance), Memo(addr.ParseProviderConfig), Memo(addr.ParseInstance)}
}

// Memo returns a function that calls parse once for each text that it accepts.
func Memo[T any](parse func(string) (T, error)) func(string) (T, error) {
	seen := map[string]T{}
	return func(text string) (T, error) {
		if parsed, ok := seen[text]; ok {
			return parsed, nil
		}
		parsed, err := parse(text)
		if err == nil {
			seen[text] = parsed
		}
		return parsed, err
	}
}

func (d decoder) address(resource *resourceJSON, instance *instanceJSON) (at addr.Object, err error) {
	at.Type, at.Name, at.Deposed = resource.Type, resource.Name, instance.Deposed
	switch resource.Mode {
	case addr.Managed.String():
	case addr.Data.String():
		at.Mode = addr.Data
	default:
		return at, fmt.Errorf("the mode %q is neither managed nor data", resource.Mode)
	}
	if at.Type == "" || at.Name == "" {
		return at, errors.New("the type or the name is missing")
	}
	if at.Deposed != "" && len(at.Deposed) != 8 {
		return at, fmt.Errorf("the deposed key %q does not have eight characters", at.Deposed)
	}
	if at.Key, err = decodeKey(instance.Key); err != nil {
		return at, errors.New("an index_key is neither a string nor a whole number")
	}
	at.Module, err = d.module(resource.Module)
	return at, err
}

func decodeKey(key jsontext.Value) (addr.Key, error) {
	if present(key) == nil {
		return addr.NoKey, nil
	}
	if key.Kind() == '"' {
		name, err := jsontext.AppendUnquote(nil, key)
		return addr.StringKey(string(name)), err
	}
	index, err := strconv.Atoi(string(key))
	return addr.IntKey(index), err
}

func (d decoder) object(resource *resourceJSON, instance *instanceJSON) (Edit, error) {
	at, err := d.address(resource, instance)
	if err != nil {
		return Edit{}, err
	}
	o := &Object{
		SchemaVersion: instance.SchemaVersion, Attributes: present(instance.Attributes), FlatAttributes: instance.FlatAttributes,
		Private: instance.Private, Identity: present(instance.Identity), IdentityVersion: instance.IdentityVersion,
		Tainted: instance.Status == taintedStatus, CreateBeforeDestroy: instance.CreateBeforeDestroy,
		Foreign: Foreign{instance.SkipDestroy, string(present(instance.Extra)), string(present(resource.Extra))},
	}
	if instance.Status != "" && !o.Tainted {
		return Edit{}, fmt.Errorf("the status %q is unknown", instance.Status)
	}
	if o.Attributes == nil && o.FlatAttributes == nil {
		o.Attributes = []byte("{}")
	} else if o.Attributes != nil && instance.Attributes.Kind() != '{' {
		return Edit{}, errors.New("the attributes are not a JSON object")
	}
	if o.Provider, err = d.provider(resource.Provider); err != nil {
		return Edit{}, err
	}
	if o.Sensitive, err = decodePaths(instance.Sensitive); err != nil {
		return Edit{}, errors.New("a path in sensitive_attributes is malformed")
	}
	for _, text := range instance.Dependencies {
		dependency, err := d.dependency(text)
		if err != nil {
			return Edit{}, fmt.Errorf("among the dependencies, %w", err)
		}
		o.Dependencies = append(o.Dependencies, dependency.Config())
	}
	return Edit{at, o}, nil
}

func decodePaths(encoded [][]stepJSON) ([]cty.Path, error) {
	var paths []cty.Path
	for _, steps := range encoded {
		path := make(cty.Path, len(steps))
		for i, step := range steps {
			var err error
			if path[i], err = decodeStep(step); err != nil {
				return nil, err
			}
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func decodeStep(step stepJSON) (cty.PathStep, error) {
	switch step.Type {
	case attributeStep:
		name, err := jsontext.AppendUnquote(nil, step.Value)
		return cty.GetAttrStep{Name: string(name)}, err
	case indexStep:
		key, err := decodeValue(step.Value, nil)
		return cty.IndexStep{Key: key}, err
	}
	return nil, errors.New("unknown step")
}

func decodeChecks(encoded []checkJSON) []Check {
	var checks []Check
	for _, c := range encoded {
		check := Check{Kind: c.Kind, Block: c.Block, Status: c.Status}
		for _, instance := range c.Instances {
			check.Instances = append(check.Instances, CheckInstance(instance))
		}
		checks = append(checks, check)
	}
	return checks
}
