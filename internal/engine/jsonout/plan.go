package jsonout

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/render/tree"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

type planDocument struct {
	FormatVersion    string              `json:"format_version"`
	TerraformVersion string              `json:"terraform_version"`
	Variables        map[string]variable `json:"variables,omitempty"`
	Planned          struct {
		Outputs map[string]output `json:"outputs,omitempty"`
		Root    *module           `json:"root_module"`
	} `json:"planned_values"`
	Drift         []resourceChange  `json:"resource_drift,omitempty"`
	Changes       []resourceChange  `json:"resource_changes,omitempty"`
	Outputs       map[string]change `json:"output_changes,omitempty"`
	Prior         *stateDocument    `json:"prior_state,omitempty"`
	Configuration *configuration    `json:"configuration"`
	Relevant      []attribute       `json:"relevant_attributes,omitempty"`
	Checks        []check           `json:"checks,omitempty"`
	Timestamp     string            `json:"timestamp"`
	Applyable     bool              `json:"applyable"`
	Complete      bool              `json:"complete"`
	Errored       bool              `json:"errored"`
}

type variable struct {
	Value json.RawMessage `json:"value"`
}

type attribute struct {
	Resource string            `json:"resource"`
	Path     []json.RawMessage `json:"attribute"`
}

type resourceChange struct {
	Address  string `json:"address"`
	Previous string `json:"previous_address,omitempty"`
	Module   string `json:"module_address,omitempty"`
	instance
	Deposed string      `json:"deposed,omitempty"`
	Change  change      `json:"change"`
	Reason  plan.Reason `json:"action_reason,omitempty"`
}

type change struct {
	Actions         []string            `json:"actions"`
	Before          json.RawMessage     `json:"before"`
	After           json.RawMessage     `json:"after,omitempty"`
	AfterUnknown    json.RawMessage     `json:"after_unknown"`
	BeforeSensitive json.RawMessage     `json:"before_sensitive"`
	AfterSensitive  json.RawMessage     `json:"after_sensitive"`
	ReplacePaths    [][]json.RawMessage `json:"replace_paths,omitempty"`
	Importing       *importing          `json:"importing,omitempty"`
	BeforeIdentity  json.RawMessage     `json:"before_identity,omitempty"`
	AfterIdentity   json.RawMessage     `json:"after_identity,omitempty"`
}

type importing struct {
	ID       string          `json:"id,omitempty"`
	Identity json.RawMessage `json:"identity,omitempty"`
}

func importOf(c *plan.Change) *importing {
	if c.ImportID == "" {
		return nil
	}
	if c.ImportIdentity != nil {
		return &importing{Identity: c.ImportIdentity}
	}
	return &importing{ID: c.ImportID}
}

var actions = [...][]string{
	plan.NoOp: {"no-op"}, plan.Create: {"create"}, plan.Read: {"read"}, plan.Update: {"update"}, plan.Delete: {"delete"},
	plan.DeleteThenCreate: {"delete", "create"}, plan.CreateThenDelete: {"create", "delete"}, plan.Forget: {"forget"},
}

// Plan writes "show -json" for a saved plan and the configuration that it was made from.
func Plan(w io.Writer, p *plan.Plan, c *config.Config, schemas render.Schemas) error {
	document := &planDocument{
		FormatVersion:    "1.2",
		TerraformVersion: contract.TerraformVersion,
		Variables:        map[string]variable{},
		Checks:           newChecks(plannedChecks(p)),
		Timestamp:        p.Time.UTC().Format(time.RFC3339),
		Applyable:        !p.Errored && (!p.Empty() && !p.OnlyLosesOutputs() || p.UpdatesMetadata),
		Complete:         !p.Errored && len(p.Targets) == 0,
		Errored:          p.Errored,
	}
	for name, value := range p.Variables {
		document.Variables[name] = variable{valueJSON(value)}
	}
	if c != nil {
		for name, v := range c.Root.Variables {
			if v.Ephemeral && v.Default != cty.NilVal { // the plan does not hold the value that was given
				document.Variables[name] = variable{valueJSON(v.Default)}
			}
		}
	}
	for _, relevant := range p.Relevant {
		document.Relevant = append(document.Relevant, attribute{relevant.Instance.String(), pathJSON(relevant.Path)})
	}
	document.addOutputs(p.Outputs)
	if err := document.addResources(p, schemas); err != nil {
		return err
	}
	prior, err := newStateDocument(priorState(p, c), schemas)
	if err != nil {
		return err
	}
	if prior.Values != nil {
		document.Prior = prior
	}
	if document.Configuration, err = newConfiguration(c, schemas); err != nil {
		return err
	}
	return write(w, document)
}

// plannedChecks leaves check blocks without a result in a plan to destroy, which does not run them.
func plannedChecks(p *plan.Plan) []state.Check {
	checks := slices.Clone(p.Checks)
	for i, c := range checks {
		if p.Mode == plan.Destroy && c.Kind == "check" {
			checks[i] = state.Check{Kind: c.Kind, Block: c.Block, Status: state.Unknown}
		}
	}
	return checks
}

// priorState has, as Terraform's does, the new value of each output that planning already knows.
func priorState(p *plan.Plan, c *config.Config) *state.State {
	if p.Prior == nil {
		return nil
	}
	prior := *p.Prior
	prior.Outputs, prior.Checks = map[string]state.Output{}, nil
	maps.Copy(prior.Outputs, p.Prior.Outputs)
	prior.Objects = maps.Clone(p.Prior.Objects)
	for _, change := range p.Changes {
		// An imported object gets its dependencies from the operation that changes it.
		if object := prior.Objects[change.Addr]; object != nil && change.ImportID != "" && change.Action != plan.NoOp {
			imported := *object
			imported.Dependencies = nil
			prior.Objects[change.Addr] = &imported
		}
	}
	for _, o := range p.Outputs {
		switch {
		case o.Action == plan.Delete || !o.After.IsWhollyKnown():
		case o.After.IsNull():
			delete(prior.Outputs, o.Name)
		default:
			sensitive := len(o.AfterSensitive) > 0 // also true of an output that has ceased to be
			if c != nil && c.Root.Outputs[o.Name] != nil {
				sensitive = c.Root.Outputs[o.Name].Sensitive
			}
			prior.Outputs[o.Name] = state.Output{Value: o.After, Sensitive: sensitive}
		}
	}
	return &prior
}

func (d *planDocument) addOutputs(outputs []*plan.OutputChange) {
	d.Outputs, d.Planned.Outputs = map[string]change{}, map[string]output{}
	for _, o := range outputs {
		after, sensitive := tree.New(o.After, nil), render.IsSensitive(o)
		c := newChange(o.Action, tree.New(o.Before, nil), after, "false")
		c.BeforeSensitive = strconv.AppendBool(nil, sensitive)
		c.AfterSensitive = c.BeforeSensitive
		d.Outputs[o.Name] = c
		switch {
		case o.Action == plan.Delete:
		case after.WhollyKnown():
			d.Planned.Outputs[o.Name] = newOutput(o.After, sensitive)
		default:
			d.Planned.Outputs[o.Name] = output{Sensitive: sensitive}
		}
	}
}

func (d *planDocument) addResources(p *plan.Plan, schemas render.Schemas) error {
	for _, c := range p.Drift {
		if c.Action == plan.NoOp && p.Mode != plan.RefreshOnly {
			continue
		}
		entry, _, err := newResourceChange(c, schemas)
		if err != nil {
			return err
		}
		d.Drift = append(d.Drift, entry)
	}
	planned := modules{}
	for _, c := range p.Changes {
		if c.Action == plan.Delete && c.Addr.Mode == addr.Data {
			continue
		}
		entry, version, err := newResourceChange(c, schemas)
		if err != nil {
			return err
		}
		// A tainted object is planned as if it were not there.
		if p.Prior != nil && p.Prior.Objects[c.Addr] != nil && c.Reason != plan.ReplaceTainted && c.Action != plan.Forget {
			entry.Change.BeforeIdentity = p.Prior.Objects[c.Addr].Identity
		}
		entry.Change.AfterIdentity = c.AfterIdentity
		d.Changes = append(d.Changes, entry)
		if c.Action != plan.Delete && c.Addr.Deposed == "" {
			r := resource{Address: entry.Address, instance: entry.instance, SchemaVersion: version, Values: entry.Change.After, Sensitive: entry.Change.AfterSensitive}
			if c.Action == plan.Forget || string(r.Values) == "{}" { // nothing is known
				r.Values = nil
			}
			r.setIdentity(c.AfterIdentity, c.IdentityVersion)
			planned.add(c.Addr.Module, r)
		}
	}
	for _, m := range planned {
		slices.SortFunc(m.Resources, func(a, b resource) int { return cmp.Compare(a.Address, b.Address) })
	}
	d.Planned.Root = planned.root()
	return nil
}

// newResourceChange also returns the version of the resource's schema.
func newResourceChange(c *plan.Change, schemas render.Schemas) (resourceChange, int64, error) {
	found, err := render.SchemaOf(schemas, c.Provider.Provider, c.Addr.Resource)
	if err != nil {
		return resourceChange{}, 0, err
	}
	before, after := tree.NewObject(c.Before, slices.Concat(c.BeforeSensitive, c.FromImportID), found.Object), tree.NewObject(c.After, slices.Concat(c.AfterSensitive, c.FromImportID), found.Object)
	entry := resourceChange{
		Address:  c.Addr.Instance.String(),
		Module:   c.Addr.Module.String(),
		instance: newInstance(c.Addr.Instance, c.Provider),
		Deposed:  c.Addr.Deposed,
		Change:   newChange(c.Action, before, after, "{}"),
		Reason:   c.Reason,
	}
	if c.Moved() {
		entry.Previous = c.Previous.String()
	}
	entry.Change.BeforeSensitive, entry.Change.AfterSensitive = before.AppendSensitive(nil), after.AppendSensitive(nil)
	entry.Change.Importing = importOf(c)
	for _, path := range c.ReplacePaths {
		entry.Change.ReplacePaths = append(entry.Change.ReplacePaths, pathJSON(path))
	}
	slices.SortStableFunc(entry.Change.ReplacePaths, func(a, b []json.RawMessage) int { return cmp.Compare(len(a), len(b)) })
	return entry, found.Version, nil
}

// newChange gives after_unknown as allKnown if nothing is unknown.
func newChange(action plan.Action, before, after *tree.Node, allKnown string) change {
	c := change{Actions: actions[action], Before: before.AppendJSON(nil), AfterUnknown: json.RawMessage(allKnown)}
	if after.Kind != tree.Unknown {
		c.After = after.AppendJSON(nil)
	}
	if !after.WhollyKnown() {
		c.AfterUnknown = after.AppendUnknown(nil)
	}
	return c
}

func pathJSON(path cty.Path) []json.RawMessage {
	steps := make([]json.RawMessage, len(path))
	for i, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			steps[i] = valueJSON(cty.StringVal(step.Name))
		case cty.IndexStep:
			steps[i] = valueJSON(step.Key)
		}
	}
	return steps
}
