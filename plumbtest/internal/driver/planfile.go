package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
)

var actions = map[string]plan.Action{
	"[no-op]": plan.NoOp, "[create]": plan.Create, "[read]": plan.Read, "[update]": plan.Update, "[delete]": plan.Delete,
	"[delete create]": plan.DeleteThenCreate, "[create delete]": plan.CreateThenDelete, "[forget]": plan.Forget,
}

// readPlan converts what "show -json" printed for a plan file.
func (c CLI) readPlan(ctx context.Context, mode plan.Mode, shown, file []byte) (*plan.Plan, error) {
	var document struct {
		Changes []tfjson.ResourceChange  `json:"resource_changes"`
		Outputs map[string]tfjson.Change `json:"output_changes"`
	}
	decoder := json.NewDecoder(bytes.NewReader(shown))
	decoder.UseNumber()
	if err := decoder.Decode(&document); err != nil {
		return nil, fmt.Errorf("the plan is not JSON: %w", err)
	}
	prior, err := priorState(file)
	if err != nil {
		return nil, fmt.Errorf("the plan file has no state: %w", err)
	}
	private, err := plannedPrivate(file)
	if err != nil {
		return nil, fmt.Errorf("the plan file has no changes: %w", err)
	}
	p := &plan.Plan{Mode: mode, Prior: prior}
	for _, entry := range document.Changes {
		if entry.Mode == "ephemeral" { // OpenTofu lists what it will open
			continue
		}
		change, err := convertChange(entry, func(provider addr.Provider) (*client.Schema, error) { return c.Providers.Schema(ctx, provider) })
		if err != nil {
			return nil, fmt.Errorf("in the plan of %s: %w", entry.Address, err)
		}
		change.Private = private[[2]string{entry.Address, entry.DeposedKey}]
		p.Changes = append(p.Changes, change)
	}
	slices.SortFunc(p.Changes, func(a, b *plan.Change) int { return a.Addr.Compare(b.Addr) })
	for _, name := range slices.Sorted(maps.Keys(document.Outputs)) {
		diff, err := convertDiff(document.Outputs[name], cty.DynamicPseudoType)
		if err != nil {
			return nil, fmt.Errorf("in the plan of output %q: %w", name, err)
		}
		p.Outputs = append(p.Outputs, &plan.OutputChange{Name: name, Diff: diff})
	}
	return p, nil
}

func convertChange(r tfjson.ResourceChange, schemas render.Schemas) (*plan.Change, error) {
	at, err := addr.ParseInstance(r.Address)
	if err != nil {
		return nil, err
	}
	c := &plan.Change{Addr: addr.Object{Instance: at, Deposed: r.DeposedKey}, Previous: at, Reason: plan.Reason(r.ActionReason)}
	if r.PreviousAddress != "" {
		if c.Previous, err = addr.ParseInstance(r.PreviousAddress); err != nil {
			return nil, err
		}
	}
	if c.Provider.Provider, err = tfaddr.ParseProviderSource(r.ProviderName); err != nil {
		return nil, err
	}
	schema, err := render.SchemaOf(schemas, c.Provider.Provider, at.Resource)
	if err != nil {
		return nil, err
	}
	if r.Change.Importing != nil {
		c.ImportID = r.Change.Importing.ID
	}
	for _, steps := range r.Change.ReplacePaths {
		c.ReplacePaths = append(c.ReplacePaths, convertPath(steps))
	}
	c.Diff, err = convertDiff(*r.Change, schema.Type)
	return c, err
}

func convertDiff(c tfjson.Change, ty cty.Type) (plan.Diff, error) {
	action, known := actions[fmt.Sprint(c.Actions)]
	if !known {
		return plan.Diff{}, fmt.Errorf("the action %v is unknown", c.Actions)
	}
	return plan.Diff{
		Action: action, Before: convertValue(c.Before, nil, ty), After: convertValue(c.After, c.AfterUnknown, ty),
		BeforeSensitive: maskedPaths(c.BeforeSensitive, nil), AfterSensitive: maskedPaths(c.AfterSensitive, nil),
	}, nil
}
