package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// Action is an action block. Plumb validates it, and refuses a plan that would invoke it.
type Action struct {
	Type, Name string
	Repetition
	Body             hcl.Body // of its config block
	LocalProvider    addr.LocalProvider
	Provider         addr.ProviderConfig
	Range, TypeRange hcl.Range
}

func (a *Action) String() string { return "action." + a.Type + "." + a.Name }

// ActionTrigger is an action_trigger block in the lifecycle of a resource.
type ActionTrigger struct {
	OnCreate, OnUpdate bool
	Condition          hcl.Expression // nil if it has none
	Actions            []addr.Ref
	Range              hcl.Range
}

var (
	actionSchema        = schema("count for_each provider", "config")
	actionTriggerSchema = schema("events! actions! condition")
	actionEvents        = []string{"before_create", "after_create", "before_update", "after_update"}
)

func (d *directory) action(block *hcl.Block) {
	d.identifier(block.Labels[0], block.LabelRanges[0], "Invalid action type name")
	d.identifier(block.Labels[1], block.LabelRanges[1], "Invalid action name")
	a := &Action{Type: block.Labels[0], Name: block.Labels[1], Range: block.DefRange, TypeRange: block.LabelRanges[0]}
	a.LocalProvider.Name, _, _ = strings.Cut(a.Type, "_")
	switch first := d.actions[a.String()]; {
	case first != nil && d.overriding:
		a = first
	case first != nil:
		d.duplicate(fmt.Sprintf("Duplicate action %q configuration", a.Type), a.String(), first.Range, a.Range)
	case d.overriding:
		nothingToOverride(d.report, a.Range, "Missing action to override", a.String(), d.actions)
	default:
		d.actions[a.String()] = a
	}
	content := d.content(block.Body, actionSchema)
	d.repetition(content, &a.Repetition)
	if attr := content.Attributes["provider"]; attr != nil {
		if ref := d.providerRef(attr.Expr); ref != nil {
			a.LocalProvider = ref.LocalProvider
		}
	}
	if arguments := d.single(content, "config", "Duplicate config block"); arguments != nil {
		a.Body = overlay(a.Body, arguments.Body)
	}
}

func (d *directory) actionTrigger(block *hcl.Block) *ActionTrigger {
	attrs := d.content(block.Body, actionTriggerSchema).Attributes
	t := &ActionTrigger{Condition: expression(attrs["condition"]), Range: block.DefRange}
	var events []string
	for _, item := range d.list(attrs["events"]) {
		switch event := hcl.ExprAsKeyword(item); {
		case !slices.Contains(actionEvents, event):
			d.fail(item.Range(), `Invalid "event" value `+event, "The events are %s, without quotes.", strings.Join(actionEvents, ", "))
		case slices.Contains(events, event):
			d.fail(item.Range(), fmt.Sprintf("Duplicate %q event", event), "The list has this event already. Remove one of the two.")
		default:
			events = append(events, event)
			t.OnCreate = t.OnCreate || strings.HasSuffix(event, "create")
			t.OnUpdate = t.OnUpdate || strings.HasSuffix(event, "update")
		}
	}
	if len(events) == 0 {
		d.fail(block.DefRange, "No events specified", "Say when the actions run, as in events = [after_create].")
	}
	items := d.list(attrs["actions"])
	if len(items) == 0 {
		d.fail(block.DefRange, noActions, actionForm)
	}
	for _, item := range items {
		if expr, ok := d.native(item, "Invalid reference expression"); ok {
			t.Actions = append(t.Actions, d.triggeredActions(expr)...)
		}
	}
	return t
}

const (
	noActions  = "No actions specified"
	actionForm = "Each element of actions names one action of this module, as in action.TYPE.NAME."
)

// triggeredActions reads an element of a trigger's actions, which must name exactly one.
func (d *directory) triggeredActions(expr hcl.Expression) (actions []addr.Ref) {
	for _, ref := range references(expr) {
		switch ref.Kind {
		case addr.ActionRef:
			actions = append(actions, ref)
		case addr.ModuleRef:
			d.fail(expr.Range(), "Invalid reference to action outside this module", actionForm)
		case addr.ResourceRef:
			d.fail(expr.Range(), "Invalid action argument inside action_triggers", actionForm)
		}
	}
	if len(actions) == 0 {
		d.fail(expr.Range(), noActions, actionForm)
	} else if len(actions) > 1 {
		d.fail(expr.Range(), "Invalid action expression", actionForm)
	}
	return actions
}
