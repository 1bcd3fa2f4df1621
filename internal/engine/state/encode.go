package state

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// A stray byte from a provider is no reason to lose its object, so writing tolerates bad UTF-8.
var writing = json.JoinOptions(json.Deterministic(true), jsontext.AllowDuplicateNames(true),
	jsontext.AllowInvalidUTF8(true), jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true))

// Encode returns s as a state file holds it.
func Encode(s *State) ([]byte, error) {
	out := bufferFor(s)
	err := encodeFile(out, s)
	return out.Bytes(), err
}

// EncodeCompact is [Encode] on one line.
func EncodeCompact(s *State) ([]byte, error) {
	out := bufferFor(s)
	err := encode(out, s, jsontext.Multiline(false))
	return out.Bytes(), err
}

// bufferFor guesses a size that spares most regrowth.
func bufferFor(s *State) *bytes.Buffer {
	size := 0
	for _, o := range s.Objects {
		size += len(o.Attributes)*3/2 + 400
	}
	return bytes.NewBuffer(make([]byte, 0, size))
}

func encodeFile(out io.Writer, s *State) error {
	if err := encode(out, s, jsontext.WithIndent("  ")); err != nil {
		return err
	}
	_, err := io.WriteString(out, "\n")
	return err
}

func encode(out io.Writer, s *State, layout json.Options) error {
	file := fileJSON{
		Version: formatVersion, TerraformVersion: contract.TerraformVersion, Serial: s.Serial, Lineage: s.Lineage,
		Outputs: make(map[string]outputJSON, len(s.Outputs)), Checks: encodeChecks(s.Checks),
	}
	for name, output := range s.Outputs {
		encoded, err := encodeOutput(output)
		if err != nil {
			return fmt.Errorf("output %q cannot be stored: %w", name, err)
		}
		file.Outputs[name] = encoded
	}
	addresses := s.Addresses()
	instances := make([]instanceJSON, len(addresses))
	first, extra := 0, ""
	for i, at := range addresses {
		instances[i] = encodeInstance(at, s.Objects[at])
		extra = cmp.Or(extra, s.Objects[at].ResourceExtra)
		if i+1 == len(addresses) || addresses[i+1].AbsResource != at.AbsResource {
			file.Resources = append(file.Resources, encodeResource(at.AbsResource, s.Objects[addresses[first]].Provider, extra, instances[first:i+1]))
			first, extra = i+1, ""
		}
	}
	return json.MarshalWrite(out, &file, writing, layout)
}

func encodeOutput(output Output) (outputJSON, error) {
	known := cty.UnknownAsNull(output.Value)
	value, err := ctyjson.Marshal(known, known.Type())
	if err != nil {
		return outputJSON{}, err
	}
	ty, err := ctyjson.MarshalType(known.Type())
	return outputJSON{value, ty, output.Sensitive}, err
}

func encodeResource(at addr.AbsResource, provider addr.ProviderConfig, extra string, instances []instanceJSON) resourceJSON {
	return resourceJSON{
		Module: at.Module.String(), Mode: at.Mode.String(), Type: at.Type, Name: at.Name, Provider: provider.String(),
		Instances: instances, Extra: present([]byte(extra)),
	}
}

func encodeInstance(at addr.Object, o *Object) instanceJSON {
	instance := instanceJSON{
		Key: encodeKey(at.Key), Deposed: at.Deposed, SchemaVersion: o.SchemaVersion,
		Attributes: present(o.Attributes), FlatAttributes: o.FlatAttributes, Sensitive: encodePaths(o.Sensitive),
		IdentityVersion: o.IdentityVersion, Identity: present(o.Identity), Private: o.Private,
		CreateBeforeDestroy: o.CreateBeforeDestroy, SkipDestroy: o.SkipDestroy, Extra: present([]byte(o.Extra)),
	}
	if o.Tainted {
		instance.Status = taintedStatus
	}
	for _, dependency := range o.Dependencies {
		instance.Dependencies = append(instance.Dependencies, dependency.String())
	}
	slices.Sort(instance.Dependencies)
	return instance
}

// present returns nil for JSON that is absent or null.
func present(value []byte) []byte {
	if len(value) == 0 || string(value) == "null" {
		return nil
	}
	return value
}

func encodeKey(key addr.Key) jsontext.Value {
	switch key.Kind {
	case addr.Numbered:
		return strconv.AppendInt(nil, int64(key.Index), 10)
	case addr.Named:
		return quote(key.Name)
	}
	return nil
}

func quote(text string) jsontext.Value {
	quoted, _ := jsontext.AppendQuote(nil, text) // it mends the bad UTF-8 that it reports
	return quoted
}

func encodePaths(paths []cty.Path) [][]stepJSON {
	encoded := make([][]stepJSON, len(paths))
	for i, path := range paths {
		for _, step := range path {
			next, err := encodeStep(step)
			if err != nil {
				break // the whole collection is then sensitive
			}
			encoded[i] = append(encoded[i], next)
		}
	}
	return encoded
}

func encodeStep(step cty.PathStep) (stepJSON, error) {
	if attribute, ok := step.(cty.GetAttrStep); ok {
		return stepJSON{attributeStep, quote(attribute.Name)}, nil
	}
	key, err := ctyjson.Marshal(step.(cty.IndexStep).Key, cty.DynamicPseudoType)
	return stepJSON{indexStep, key}, err
}

func encodeChecks(checks []Check) []checkJSON {
	encoded := make([]checkJSON, len(checks))
	for i, check := range checks {
		encoded[i] = checkJSON{Kind: check.Kind, Block: check.Block, Status: check.Status}
		for _, instance := range check.Instances {
			encoded[i].Instances = append(encoded[i].Instances, checkInstanceJSON(instance))
		}
		slices.SortFunc(encoded[i].Instances, func(a, b checkInstanceJSON) int { return cmp.Compare(a.Address, b.Address) })
	}
	slices.SortFunc(encoded, func(a, b checkJSON) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Block, b.Block)) })
	return encoded
}
