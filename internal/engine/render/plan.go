package render

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render/diff"
	"github.com/plumb-tf/plumb/internal/engine/render/tree"
	"github.com/plumb-tf/plumb/internal/engine/secret"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Plan implements [View].
func (t *Text) Plan(p *plan.Plan, schemas Schemas) error {
	return t.ShowPlan(p, schemas)
}

// ShowPlan writes a saved plan, for the show command.
func (t *Text) ShowPlan(shown *plan.Plan, schemas Schemas) error {
	drift, err := withSchemas(shown.Drift, schemas)
	if err != nil {
		return err
	}
	changes, err := withSchemas(shown.Changes, schemas)
	if err != nil {
		return err
	}
	t.print(func(p page) { p.plan(shown, drift, changes) })
	return nil
}

type typedChange struct {
	*plan.Change
	body *schema.Object
}

// withSchemas returns the changes to show.
func withSchemas(changes []*plan.Change, schemas Schemas) ([]typedChange, error) {
	var typed []typedChange
	for _, change := range changes {
		if !IsShown(change) {
			continue
		}
		found, err := SchemaOf(schemas, change.Provider.Provider, change.Addr.Resource)
		if err != nil {
			return nil, err
		}
		typed = append(typed, typedChange{change, found.Object})
	}
	return typed, nil
}

func (c typedChange) compare(relevant *diff.Paths) *diff.Change {
	copies := slices.Concat(c.FromImportID, secret.Copies(c.body, secret.Object{Value: c.Before, Sensitive: c.BeforeSensitive}, secret.Object{Value: c.After, Sensitive: c.AfterSensitive}))
	before, after := tree.NewObject(c.Before, slices.Concat(c.BeforeSensitive, copies), c.body), tree.NewObject(c.After, slices.Concat(c.AfterSensitive, copies), c.body)
	if c.Action == plan.Forget {
		after = before
	}
	return diff.Resource(c.body, before, after, diff.NewPaths(c.ReplacePaths), relevant)
}

func (p page) plan(shown *plan.Plan, drift, changes []typedChange) {
	outputs := changedOutputs(shown.Outputs)
	drifted := p.drift(shown, drift)
	if len(changes)+len(outputs) == 0 {
		p.noChanges(shown, drifted)
		return
	}
	if drifted {
		p.rule()
	}
	if len(changes) > 0 {
		p.legend(changes)
		if shown.Errored {
			p.paragraph("Plumb planned the following actions, but then encountered a problem:")
		} else {
			p.paragraph("Plumb will perform the following actions:")
		}
		for _, change := range changes {
			p.resource(change, change.compare(diff.Everything), false)
		}
		p.Text("\n")
		p.Styled(diff.Bold, "Plan:")
		p.Text(strings.TrimPrefix(Planned(shown).PlanLine(), "Plan:"), "\n")
	}
	p.outputChanges(outputs, shown.Outputs)
	switch {
	case len(changes) > 0:
		p.moves(shown.Moves)
	case shown.Errored:
		p.paragraph("Planning failed, so these changes are incomplete and cannot be applied.")
	default:
		p.paragraph("Applying this plan saves these output values to the state, and changes no real infrastructure.")
	}
}

func (p page) noChanges(shown *plan.Plan, drifted bool) {
	if drifted && shown.Mode == plan.RefreshOnly && !shown.Errored {
		return
	}
	if drifted {
		p.rule()
	}
	p.Text("\n")
	if shown.Errored {
		p.Styled(diff.Bold+diff.Red, "Planning failed.")
		p.Text(" Plumb encountered an error while generating this plan.\n")
		return
	}
	p.Styled(diff.Bold+diff.Green, "No changes.")
	switch shown.Mode {
	case plan.RefreshOnly:
		p.Styled(diff.Bold, " Your infrastructure still matches the configuration.")
	case plan.Destroy:
		p.Styled(diff.Bold, " No objects need to be destroyed.")
	default:
		p.Styled(diff.Bold, " Your infrastructure matches the configuration.")
	}
	p.Text("\n")
}

// drift shows what refresh found, and reports whether there was anything to show.
func (p page) drift(shown *plan.Plan, drift []typedChange) (drifted bool) {
	relevant := map[addr.Instance][]cty.Path{}
	for _, attribute := range shown.Relevant {
		relevant[attribute.Instance] = append(relevant[attribute.Instance], attribute.Path)
	}
	for _, change := range drift {
		paths := diff.Everything
		if shown.Mode != plan.RefreshOnly {
			paths = diff.NewPaths(slices.Concat(relevant[change.Addr.Instance], relevant[change.Addr.AbsResource.Instance(addr.NoKey)]))
		}
		if paths == nil {
			continue
		}
		compared := change.compare(paths)
		if compared.Action == plan.NoOp && shown.Mode != plan.RefreshOnly {
			continue
		}
		if !drifted {
			p.Text("\n")
			p.Styled(diff.Bold+diff.Cyan, "Note:")
			p.Styled(diff.Bold, " Objects have changed outside of Plumb")
			p.Text("\n")
		}
		drifted = true
		p.resource(change, compared, true)
	}
	switch {
	case !drifted:
	case shown.Mode == plan.RefreshOnly:
		p.paragraph("This plan only refreshes. Applying it records these changes in the state, and changes no remote object.")
	default:
		p.paragraph("The plan below may undo or respond to these changes, unless the configuration agrees with them or lists them in ignore_changes.")
	}
	return drifted
}

var meanings = []struct {
	action plan.Action
	text   string
}{
	{plan.Create, "create"},
	{plan.Update, "update in-place"},
	{plan.Delete, "destroy"},
	{plan.DeleteThenCreate, "destroy and then create replacement"},
	{plan.CreateThenDelete, "create replacement and then destroy"},
	{plan.Read, "read (data resources)"},
}

func (p page) legend(changes []typedChange) {
	first := true
	for _, meaning := range meanings {
		if !slices.ContainsFunc(changes, func(c typedChange) bool { return c.Action == meaning.action }) {
			continue
		}
		if first {
			p.paragraph("Resource actions are indicated with the following symbols:")
		}
		first = false
		p.Symbol(meaning.action)
		p.Text(meaning.text, "\n")
	}
}

func (p page) resource(change typedChange, compared *diff.Change, drift bool) {
	p.Text("\n")
	p.header(change.Change, drift)
	p.Symbol(change.Action)
	p.blockHeader(change.Addr.Resource)
	p.Change(compared, change.ImportID != "")
	p.Text("\n")
}

func (p page) blockHeader(resource addr.Resource) {
	keyword := "resource "
	if resource.Mode == addr.Data {
		keyword = "data "
	}
	p.Text(keyword, addr.Quote(resource.Type), " ", addr.Quote(resource.Name), " ")
}

type outputChange struct {
	name string
	*diff.Change
}

func changedOutputs(outputs []*plan.OutputChange) []outputChange {
	var changed []outputChange
	for _, output := range outputs {
		before, after := tree.New(output.Before, nil), tree.New(output.After, nil)
		before.Sensitive, after.Sensitive = IsSensitive(output), IsSensitive(output)
		if compared := diff.Output(before, after); compared.Action != plan.NoOp {
			changed = append(changed, outputChange{diff.Name(output.Name), compared})
		}
	}
	slices.SortFunc(changed, func(a, b outputChange) int { return strings.Compare(a.name, b.name) })
	return changed
}

func (p page) outputChanges(outputs []outputChange, all []*plan.OutputChange) {
	if len(outputs) == 0 {
		return
	}
	p.Text("\nChanges to Outputs:\n")
	width := 0
	for _, output := range all {
		width = max(width, utf8.RuneCountInString(diff.Name(output.Name)))
	}
	for _, output := range outputs {
		p.Symbol(output.Action)
		p.Text(output.name)
		p.Spaces(width - utf8.RuneCountInString(output.name))
		p.Text(" = ")
		p.Change(output.Change, false)
		p.Text("\n")
	}
}

func (p page) moves(moves []plan.Move) {
	if len(moves) == 0 {
		return
	}
	p.paragraph("This plan destroys objects and creates matching ones at new addresses. To keep them instead, add this to the root module:")
	for _, move := range moves {
		p.Text("\nmoved {\n  from = ", move.From.String(), "\n  to   = ", move.To.String(), "\n}\n")
	}
}
