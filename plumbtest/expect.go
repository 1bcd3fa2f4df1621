package plumbtest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
	"github.com/plumb-tf/plumb/internal/oneline"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
	"github.com/plumb-tf/plumb/plumbtest/internal/inspect"
)

// stepKind is a kind of step, or a set of them.
type stepKind uint8

const (
	applyStep stepKind = 1 << iota
	planStep
	importStep
	destroyStep
	callStep
	storeStep
	// anyStep is each that calls a provider.
	anyStep = applyStep | planStep | importStep | destroyStep | callStep
)

func (k stepKind) String() string {
	var names []string
	for i, name := range []string{"Apply", "Plan", "Import", "Destroy", "Call", "Store"} {
		if k>>i&1 == 1 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// expectations is what a step's options come to.
type expectations struct {
	variables               map[string]cty.Value
	actions                 []expectedAction
	planValues, stateValues []expectedValue
	errors, warnings        []string
	skipUnknowns, ignore    []string
	exposed, lingering      []string
	gone                    []addr.Instance
	moves                   []plan.Move
	results                 []wanted
	importKeys              []wanted // each gives an identifier, which is a string, or an identity
	stored                  state.Object

	noChanges, noWarnings, unsettled, skipAllUnknowns, storedByName bool
}

type expectedAction struct {
	at   addr.Instance
	want plan.Action
}

type expectedValue struct {
	text string
	expr hcl.Expression
	want wanted // nil for an unknown
}

// wanted gives an expected value, which in a script may refer to others.
type wanted func(inspect.Scope) (cty.Value, error)

func literal[T any](want T) wanted {
	v, err := inspect.FromGo(want)
	return func(inspect.Scope) (cty.Value, error) { return v, err }
}

func parseExpression(text string) (hcl.Expression, error) {
	expr, diags := config.ParseExpression("expression", []byte(text))
	if diags.HasErrors() {
		hint := ""
		if strings.HasSuffix(text, ".#") || strings.HasSuffix(text, ".%") {
			hint = " To count elements, write length(...)."
		}
		return nil, fmt.Errorf("%s is not an expression: %s%s", text, diags[0].Detail, hint)
	}
	return expr, nil
}

func expectValue(list *[]expectedValue, text string, want wanted) error {
	expr, err := parseExpression(text)
	*list = append(*list, expectedValue{text, expr, want})
	return err
}

func (e *expectations) applyOptions(kind stepKind, options []Option) error {
	e.variables = map[string]cty.Value{}
	for _, option := range options {
		if option.add == nil {
			continue // so that a table of cases may leave one out
		}
		if option.steps&kind == 0 {
			return fmt.Errorf("%s is not for this step, but for %s", option.name, option.steps)
		}
		if err := option.add(e); err != nil {
			return fmt.Errorf("%s: %w", option.name, err)
		}
	}
	for _, move := range e.moves {
		if !slices.ContainsFunc(e.actions, func(a expectedAction) bool { return a.at == move.To }) {
			e.actions = append(e.actions, expectedAction{move.To, plan.NoOp})
		}
	}
	if e.unsettled && len(e.errors) > 0 {
		return errors.New("after an Error there is no plan for Unsettled to look at; take a Plan step next")
	}
	return nil
}

// errIfUnchecked fails a step whose expected error came before what its other options look at.
func (e *expectations) errIfUnchecked() error {
	if len(e.errors) > 0 && (e.noChanges || len(e.actions)+len(e.gone)+len(e.planValues)+len(e.stateValues)+len(e.results) > 0) {
		return errors.New("the error came before there was a plan or a result, so the expected actions and values cannot be checked")
	}
	return nil
}

var verbs = map[plan.Action]string{
	plan.NoOp: "kept", plan.Create: "created", plan.Read: "read", plan.Update: "updated", plan.Delete: "deleted",
	plan.DeleteThenCreate: "replaced", plan.CreateThenDelete: "replaced", plan.Forget: "forgotten",
}

func (e *expectations) judgePlan(p *driver.Plan, scope inspect.Scope) error {
	var failures []error
	if e.noChanges && !p.Empty() {
		failures = append(failures, errors.New("the plan has changes, want none"))
	}
	for _, move := range e.moves {
		switch change := p.Change(move.To); {
		case change == nil || change.Previous == move.From: // its action is judged below
		case change.Moved():
			failures = append(failures, fmt.Errorf("%s is moved from %s, want it moved from %s", move.To, change.Previous, move.From))
		default:
			failures = append(failures, fmt.Errorf("%s is not moved, want it moved from %s", move.To, move.From))
		}
	}
	for _, expected := range e.actions {
		switch change := p.Change(expected.at); {
		case change == nil:
			var known []string
			for _, c := range p.Changes {
				known = append(known, c.Addr.String())
			}
			failures = append(failures, fmt.Errorf("%s is not in the plan, want it %s.%s", expected.at, verbs[expected.want], closest(expected.at, known)))
		case verbs[change.Action] != verbs[expected.want]:
			failures = append(failures, fmt.Errorf("%s is %s, want it %s", expected.at, verbs[change.Action], verbs[expected.want]))
		}
	}
	return errors.Join(append(failures, judgeValues(e.planValues, scope))...)
}

func closest(at addr.Instance, known []string) string {
	for _, address := range known {
		if strings.HasPrefix(address, at.String()+"[") {
			return " Name one instance, such as " + address + "."
		}
	}
	return suggest.Closest(at.String(), known)
}

func judgeValues(list []expectedValue, scope inspect.Scope) error {
	var failures []error
	for _, expected := range list {
		if err := expected.judge(scope); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", expected.text, err))
		}
	}
	return errors.Join(failures...)
}

func (e expectedValue) judge(scope inspect.Scope) error {
	got, err := scope.Eval(e.expr)
	if err != nil {
		return err
	}
	if e.want == nil {
		if got.IsKnown() {
			return fmt.Errorf("got %s, want (known after apply)", compare.Show(got))
		}
		return nil
	}
	return e.want.judge(got, scope)
}

func (w wanted) judge(got cty.Value, scope inspect.Scope) error {
	want, err := w(scope)
	if err != nil {
		return err
	}
	switch lines := compare.Exact.Explain(got, want); len(lines) {
	case 0:
		return nil
	case 1:
		return errors.New(lines[0])
	default:
		return errors.New("differs:\n  " + strings.Join(lines, "\n  "))
	}
}

// judgeReported judges errors and warnings. A step that was cut short may have had more to come.
func (s *step) judgeReported(complete bool) error {
	errs, warnings := driver.Only(hcl.DiagError, s.reported), driver.Only(hcl.DiagWarning, s.reported)
	if len(errs) > 0 && len(s.errors) == 0 {
		return errors.New("failed:\n" + driver.Describe(errs, s.files))
	}
	if !complete && len(errs) == 0 {
		return nil
	}
	failures := []error{s.missing("an error", s.errors, errs), s.missing("a warning", s.warnings, warnings)}
	if s.noWarnings && len(warnings) > 0 {
		failures = append(failures, errors.New("want no warnings, got:\n"+driver.Describe(warnings, s.files)))
	}
	return errors.Join(failures...)
}

func (s *step) missing(kind string, texts []string, got hcl.Diagnostics) error {
	for _, text := range texts {
		hasText := func(d *hcl.Diagnostic) bool {
			return strings.Contains(oneline.Of(d.Summary+": "+d.Detail), oneline.Of(text))
		}
		switch {
		case len(got) == 0:
			return fmt.Errorf("want %s with %q, got none", kind, text)
		case !slices.ContainsFunc(got, hasText):
			return fmt.Errorf("want %s with %q, got:\n%s", kind, text, driver.Describe(got, s.files))
		}
	}
	return nil
}
