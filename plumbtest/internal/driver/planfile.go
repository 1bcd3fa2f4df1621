package driver

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// A CLI's plan file is a zip archive of the refreshed state and a protocol buffer. Unlike "show -json",
// it has private state and the exact type of each value. Both CLIs have this version of the format, and
// promise another for any change that would mislead a reader.
const planFormat = 3

// The numbers of the fields that are read, one message on each line.
const (
	planVersion, planResources, planOutputs                                 = 1, 3, 4
	resourceDeposed, resourceProvider, resourceChange, resourcePrivate      = 7, 8, 9, 10
	resourceReplacePaths, resourceReason, resourceAddress, resourcePrevious = 11, 12, 13, 14
	outputName, outputChange, outputSensitive                               = 1, 2, 3
	changeAction, changeValues, changeSensitiveBefore, changeSensitiveAfter = 1, 2, 3, 4
	changeImport, importID                                                  = 5, 1
	pathSteps, stepAttribute, stepKey                                       = 1, 1, 2
	valueMsgpack                                                            = 1
)

var (
	actions = map[uint64]plan.Action{
		0: plan.NoOp, 1: plan.Create, 2: plan.Read, 3: plan.Update, 5: plan.Delete, 6: plan.DeleteThenCreate, 7: plan.CreateThenDelete, 8: plan.Forget,
	}
	reasons = map[uint64]plan.Reason{
		1: plan.ReplaceTainted, 2: plan.ReplaceRequested, 3: plan.ReplaceCannotUpdate, 9: plan.ReplaceTriggered,
		4: plan.DeleteNoConfig, 5: plan.DeleteWrongKind, 6: plan.DeleteCountIndex, 7: plan.DeleteEachKey, 8: plan.DeleteNoModule, 12: plan.DeleteNoMoveTarget,
		10: plan.ReadConfigUnknown, 11: plan.ReadDependencyChange, 13: plan.ReadInCheck,
	}
)

// readPlan converts a CLI's plan file.
func readPlan(file []byte, mode plan.Mode, schemas render.Schemas) (*plan.Plan, error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, err
	}
	stored, noState := fs.ReadFile(archive, "tfstate")
	encoded, noPlan := fs.ReadFile(archive, "tfplan")
	prior, badState := state.Decode(stored)
	if err := cmp.Or(noState, noPlan, badState); err != nil {
		return nil, err
	}
	saved := message(encoded)
	if version := saved.number(planVersion); version != planFormat {
		return nil, fmt.Errorf("its format is %d, and plumbtest reads %d; use an earlier release of the program, or a later one of Plumb", version, planFormat)
	}
	p := &plan.Plan{Mode: mode, Prior: prior}
	for _, entry := range saved.all(planResources) {
		change, err := readChange(entry, schemas)
		if err != nil {
			return nil, fmt.Errorf("in the plan of %s: %w", entry.field(resourceAddress), err)
		}
		if change != nil {
			p.Changes = append(p.Changes, change)
		}
	}
	for _, entry := range saved.all(planOutputs) {
		output := &plan.OutputChange{Name: string(entry.field(outputName))}
		output.Diff, err = readDiff(entry.field(outputChange), cty.DynamicPseudoType)
		if err != nil {
			return nil, fmt.Errorf("in the plan of output %q: %w", output.Name, err)
		}
		if entry.number(outputSensitive) != 0 {
			output.BeforeSensitive, output.AfterSensitive = []cty.Path{nil}, []cty.Path{nil}
		}
		p.Outputs = append(p.Outputs, output)
	}
	slices.SortFunc(p.Changes, func(a, b *plan.Change) int { return a.Addr.Compare(b.Addr) })
	slices.SortFunc(p.Outputs, func(a, b *plan.OutputChange) int { return strings.Compare(a.Name, b.Name) })
	return p, nil
}

// readChange returns nil for what the engine's plans leave out: an ephemeral resource that OpenTofu
// will open, and a data source that is dropped from the state.
func readChange(entry message, schemas render.Schemas) (*plan.Change, error) {
	address, change := string(entry.field(resourceAddress)), entry.field(resourceChange)
	at, badAddress := addr.ParseInstance(address)
	if at.Mode == addr.Ephemeral || at.Mode == addr.Data && actions[change.number(changeAction)] == plan.Delete {
		return nil, nil
	}
	previous, badPrevious := addr.ParseInstance(cmp.Or(string(entry.field(resourcePrevious)), address))
	provider, badProvider := addr.ParseProviderConfig(string(entry.field(resourceProvider)))
	if err := cmp.Or(badAddress, badPrevious, badProvider); err != nil {
		return nil, err
	}
	found, err := render.SchemaOf(schemas, provider.Provider, at.Resource)
	if err != nil {
		return nil, err
	}
	diff, err := readDiff(change, found.Type)
	return &plan.Change{
		Addr:         addr.Object{Instance: at, Deposed: string(entry.field(resourceDeposed))},
		Previous:     previous,
		Provider:     provider,
		Diff:         diff,
		Reason:       reasons[entry.number(resourceReason)],
		ReplacePaths: readPaths(entry.all(resourceReplacePaths)),
		Private:      entry.field(resourcePrivate),
		ImportID:     string(change.field(changeImport).field(importID)),
	}, err
}

func readDiff(change message, ty cty.Type) (plan.Diff, error) {
	action, known := actions[change.number(changeAction)]
	values := change.all(changeValues)
	if !known || len(values) == 0 {
		return plan.Diff{}, fmt.Errorf("the action %d is unknown", change.number(changeAction))
	}
	// A create, a delete and a no-op have one value, which is read for both sides.
	before, badBefore := ctymsgpack.Unmarshal(values[0].field(valueMsgpack), ty)
	after, badAfter := ctymsgpack.Unmarshal(values[len(values)-1].field(valueMsgpack), ty)
	switch action {
	case plan.Create:
		before = cty.NullVal(ty)
	case plan.Delete, plan.Forget:
		after = cty.NullVal(ty)
	}
	return plan.Diff{
		Action: action, Before: before, After: after,
		BeforeSensitive: readPaths(change.all(changeSensitiveBefore)), AfterSensitive: readPaths(change.all(changeSensitiveAfter)),
	}, errors.Join(badBefore, badAfter)
}

func readPaths(encoded []message) (paths []cty.Path) {
	for _, steps := range encoded {
		var path cty.Path
		for _, step := range steps.all(pathSteps) {
			if step.field(stepKey) == nil {
				path = path.GetAttr(string(step.field(stepAttribute)))
				continue
			}
			packed := step.field(stepKey).field(valueMsgpack)
			ty, _ := ctymsgpack.ImpliedType(packed)
			if !ty.IsPrimitiveType() {
				break // an element of a set, for which the whole set stands
			}
			key, _ := ctymsgpack.Unmarshal(packed, ty)
			path = path.Index(key)
		}
		paths = append(paths, path)
	}
	return paths
}

// message is an encoded protocol buffer, or the value of one of its fields.
type message []byte

// all returns the values of a repeated field.
func (m message) all(field protowire.Number) (values []message) {
	for {
		number, kind, length := protowire.ConsumeField(m)
		if length < 0 {
			return values
		}
		value := m[protowire.SizeTag(number):length]
		if kind == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		if number == field {
			values = append(values, value)
		}
		m = m[length:]
	}
}

// field returns the value of a field, or nil.
func (m message) field(field protowire.Number) message {
	if values := m.all(field); len(values) > 0 {
		return values[0]
	}
	return nil
}

func (m message) number(field protowire.Number) uint64 {
	number, _ := protowire.ConsumeVarint(m.field(field))
	return number
}
