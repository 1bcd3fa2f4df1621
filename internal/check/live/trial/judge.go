package trial

import (
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/crash"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/example"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/summaries"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Fault is a finding as a scenario showed it.
type Fault struct {
	Rule                  finding.Rule
	Path, Summary, Detail string

	stage     int
	moment    moment
	tolerated bool          // Terraform goes on
	probed    bool          // the API may be entitled to it, so it is only a warning
	site      string        // where a crash happened
	derived   bool          // the path is one that only the provider sets
	wholesale bool          // it stands for many such paths
	target    string        // the type that the object was moved to
	look      []string      // commands that show what Terraform does not report
	refreshed bool          // they need the state that a refresh saves
	logged    bool          // they look in the provider's log
	hold      time.Duration // how long an ephemeral resource must stay open; zero unless it is renewed
	retry     *values.Tree  // what collides with a lost object
}

// place stands for the path in a summary.
const place = "{path}"

// moment is the command of a stage at which a fault shows.
type moment uint8

const (
	atPlan moment = iota
	atApply
	atNextPlan
	atImport
	atIdentityImport
	atMove
	afterDeletion
	atDestroy
	whileOpen
)

// Repeats reports whether both are, as far as can be told, the same mistake in the provider.
func (f Fault) Repeats(other Fault) bool {
	switch {
	case other.Rule != f.Rule || other.target != f.target:
		return false
	case f.Rule == finding.Crash:
		return f.site == other.site
	}
	return overlap(f.Path, other.Path) || f.derived && other.derived && (f.wholesale || other.wholesale)
}

// judge returns the faults in the calls of one command. diags are the engine's, which hide secrets.
func (l *Lab) judge(calls []call, diags hcl.Diagnostics, stage Stage) []Fault {
	faults := crashes(calls, diags)
	for _, c := range calls {
		faults = append(faults, l.judgeIdentity(c, diags)...)
		faults = append(faults, admitted(c, diags)...)
		switch _, differs := c.said(summaries.DifferentValue); {
		case differs && c.Method == client.Apply && !c.refused():
			faults = append(faults, l.judgeDifferentValue(c, diags, stage)...)
		case c.Method.Validates() || c.cutShort(): // a refusal in validation is the offline half's business
		case c.refused():
			if d, malformed := c.Diagnostics.Find(client.InvalidObject); malformed && c.Method == client.OpenEphemeral {
				faults = append(faults, Fault{Rule: finding.InvalidEphemeral, Path: ctyvalue.Pattern(d.Path), Summary: "The result of Open does not fit the schema", Detail: workspace.Describe(diags)})
			}
			faults = append(faults, l.conversions(c, diags, stage)...)
		case c.Method == client.OpenEphemeral:
			faults = append(faults, l.judgeOpened(c)...)
		case c.Method == client.Plan && !c.Config.IsNull():
			faults = append(faults, l.judgePlan(c)...)
		case c.Method == client.Apply && !c.Config.IsNull():
			faults = append(faults, l.judgeResult(c)...)
		}
	}
	if len(faults) == 0 && workspace.HasCause(diags, client.InvalidPlan) {
		return []Fault{{Rule: finding.InvalidPlan, Summary: "The plan is one that Terraform refuses", Detail: workspace.Describe(diags)}}
	}
	return faults
}

func (l *Lab) breached(rule finding.Rule, when string, breaches []contract.Breach, seen ...cty.Value) (faults []Fault) {
	var secrets []cty.Path
	for _, v := range seen {
		secrets = append(secrets, l.root.Object.SensitivePaths(v)...)
	}
	var derived []string
	for _, b := range breaches {
		f := Fault{Rule: rule, Path: ctyvalue.Pattern(b.Path), Summary: when + place + " " + b.Problem, Detail: b.Describe(secrets)}
		f.derived = slices.ContainsFunc(l.root.Object.Along(b.Path), func(field *schema.Field) bool { return field != nil && field.Computed && !field.Optional })
		if faults = append(faults, f); f.derived && !slices.Contains(derived, f.Path) {
			derived = append(derived, f.Path)
		}
	}
	if len(derived) >= manyDerived {
		first := &faults[slices.IndexFunc(faults, func(f Fault) bool { return f.derived })]
		first.wholesale = true
		first.Detail += "\nThe same goes for " + strings.Join(derived[1:], ", ") + "."
	}
	return faults
}

// manyDerived is how many computed attributes must go wrong at once to count as one mistake.
const manyDerived = 3

func (l *Lab) judgePlan(c call) []Fault {
	if c.Legacy {
		return l.judgeLegacyPlan(c)
	}
	o, planned := l.root.Object, c.Result.Value
	if breaches := contract.JudgePlan(o, c.Prior.Value, c.Config, planned); len(breaches) > 0 {
		return l.breached(finding.InvalidPlan, "In the plan, ", breaches, c.Config, planned)
	}
	faults := l.breached(finding.InvalidPlan, "In the plan, ", contract.JudgePlanStrictly(o, c.Prior.Value, c.Config, planned), c.Config, planned)
	for i := range faults {
		faults[i].tolerated = true
		faults[i].Detail += "\nTerraform does not check the elements of a set, and applies what was planned."
	}
	return faults
}

func (l *Lab) judgeResult(c call) []Fault {
	o, result := l.root.Object, c.Result.Value
	if !result.IsWhollyKnown() {
		return l.breached(finding.UnknownAfterApply, "After apply, ", contract.JudgeKnown(o, o.NullWriteOnly(result)), result)
	}
	if c.Legacy && !result.IsNull() {
		return nil // the next plan tells whether it matters
	}
	return l.breached(finding.InconsistentResult, "After apply, ", contract.JudgeResult(o, c.Planned.Value, result), c.Planned.Value, result)
}

// judgeReplan compares the plan made during an apply with the saved one.
func (l *Lab) judgeReplan(calls []call, diags hcl.Diagnostics, saved *plan.Change, stage Stage) []Fault {
	// The first plan is the one against the prior object. A second is that of its replacement.
	first := slices.IndexFunc(calls, func(c call) bool { return c.Method == client.Plan && !c.Config.IsNull() })
	if first < 0 || !workspace.HasCause(diags, client.InconsistentPlan) {
		return nil
	}
	c := calls[first]
	breaches := contract.JudgeFinalPlan(l.root.Object, saved.After, c.Result.Value)
	if c.Legacy {
		breaches = slices.DeleteFunc(breaches, func(b contract.Breach) bool { return l.isSDKsOwn(ctyvalue.Pattern(b.Path), b.Want, b.Got, stage) })
	}
	if again, _ := last(calls, client.Plan); saved.Action != plan.Update || !again.Prior.Value.IsNull() {
		return l.breached(finding.InconsistentPlan, "When it is planned again during apply, ", breaches, saved.After, c.Result.Value)
	}
	fault := Fault{Rule: finding.InconsistentPlan, Summary: "An update turns into a replacement during apply", Detail: workspace.Describe(diags)}
	var causes []string
	for _, path := range c.RequiresReplace {
		if pattern := ctyvalue.Pattern(path); pattern != "id" {
			causes = append(causes, pattern)
		}
	}
	if len(causes) > 0 {
		fault.Path = slices.Min(causes)
	}
	if late := l.root.Pattern(stage.Late); c.Legacy && fault.Path != late && example.Within(fault.Path, late) {
		return nil // SDKv2 does not look for ForceNew inside what is unknown
	}
	return []Fault{fault}
}

// isFrameworksOwn reports whether a wrong plan comes from terraform-plugin-framework, which plans the
// defaults of an unknown object's children as though they were left out. Nor is the provider to blame
// for an unknown object with write-only children, which no plan can hold.
func (l *Lab) isFrameworksOwn(f Fault, stage Stage) bool {
	if stage.Late == nil || f.Rule != finding.InvalidPlan && f.Rule != finding.InconsistentPlan {
		return false
	}
	late := l.root.At(stage.Late)
	if holds := late.Field.Object; holds != nil && holds.Contains(schema.WriteOnlyField) && !late.IsScalar() && f.Rule == finding.InvalidPlan {
		return true
	}
	return late.Object != nil && !late.IsBlock() && late.Object.Contains(schema.ComputedField) && overlap(f.Path, l.root.Pattern(stage.Late))
}

// conversions finds the framework's errors for a value that the provider's Go type cannot hold.
func (l *Lab) conversions(c call, diags hcl.Diagnostics, stage Stage) (faults []Fault) {
	for _, d := range c.Diagnostics {
		f := Fault{Path: ctyvalue.Pattern(d.Path), Detail: workspace.Describe(diags)}
		switch {
		case d.Summary != "Value Conversion Error":
			continue
		case strings.Contains(d.Detail, "Received unknown value"):
			f.Rule, f.Summary = finding.UnknownValue, "The provider cannot decode "+place+" while it is unknown"
			if stage.Late != nil {
				f.Path = l.root.Pattern(stage.Late)
			}
		case strings.Contains(d.Detail, "Received null value"):
			f.Rule, f.Summary = finding.NullElement, "The provider cannot decode "+place+" when it is null"
		default:
			continue
		}
		faults = append(faults, f)
	}
	return faults
}

func crashes(calls []call, diags hcl.Diagnostics) []Fault {
	for _, c := range calls {
		if !slices.ContainsFunc(c.Diagnostics, isCrash) {
			continue
		}
		trace := workspace.Describe(diags)
		return []Fault{{Rule: finding.Crash, Summary: "The provider crashes in " + c.name(), Detail: crash.Excerpt(trace), site: crash.Parse(trace).Site()}}
	}
	return nil
}

func (c call) name() string {
	switch {
	case c.Method != client.Apply:
		return map[client.Method]string{
			client.ValidateResource: "validation", client.ValidateEphemeral: "validation", client.Upgrade: "the state upgrade",
			client.Read: "Read", client.Plan: "the plan", client.Import: "the import", client.ImportByIdentity: "the import",
			client.Move: "the move", client.OpenEphemeral: "Open", client.RenewEphemeral: "Renew", client.CloseEphemeral: "Close",
		}[c.Method]
	case c.Prior.Value.IsNull():
		return "Create"
	case c.Config.IsNull():
		return "Delete"
	}
	return "Update"
}
