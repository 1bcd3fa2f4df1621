// Package validate checks a configuration in which anything may be unknown.
package validate

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

const invalidValue = "Invalid attribute value"

// Config reports what is already certain to be wrong with a configuration.
func Config(model *attrtree.Model, config value.Value, writeOnlyAllowed bool, report *diag.Report) {
	v := validator{report: report, writeOnlyAllowed: writeOnlyAllowed, decodings: decodings{}}
	if model.Root.Deprecation != "" {
		report.Add(diag.Diagnostic{Warning: true, Summary: "Deprecated", Detail: model.Root.Deprecation})
	}
	root := cursor.Completed(model.Root, config)
	v.visit(root)
	Conditions(root, report)
}

// Unsupplied returns a configuration in which all that may be supplied is unknown. Terraform
// validates without configuring the provider, and possibly in another environment than it plans in.
func Unsupplied(n *attrtree.Node, config value.Value) value.Value {
	return cursor.Supply(n, config, func(*cursor.Cursor) value.Value { return value.NewUnknown() })
}

type validator struct {
	report           *diag.Report
	writeOnlyAllowed bool
	decodings        decodings
}

func (v validator) visit(c *cursor.Cursor) {
	n, completed := c.Node, c.Planned()
	if !v.admits(c, completed) || !completed.IsPresent() {
		return
	}
	if n.IsLeaf() {
		if err := n.Refuse(completed); err != nil {
			v.report.Fail(c.Path(), invalidValue, err)
			return
		}
	}
	if !n.IsLeaf() {
		c.ChildrenReusingCursor(0, v.visit)
	}
	switch {
	case n.Kind == value.Map:
		v.mapKeys(c)
	case n.Elem != nil:
		v.duplicates(c)
	case n.Is(attrtree.Timeouts) && n.IsLeaf():
		v.timeout(c)
	}
	for _, check := range n.Checks {
		v.run(c, check)
	}
}

// admits checks whether the place may be set, or left out, as it is.
func (v validator) admits(c *cursor.Cursor, completed value.Value) bool {
	n := c.Node
	set, decided := n.IsSet(c.Config)
	switch {
	case c.Parent == nil:
	case n.Is(attrtree.ReadOnly):
		if c.Config.IsPresent() {
			v.report.Errorf(c.Path(), "Read-only attribute", "is set by the provider and cannot be configured. Remove it.")
		}
		return false
	case n.Is(attrtree.TooDeep) && set && (n.Elem == nil || !c.Config.IsBlank()):
		v.report.Errorf(c.Path(), "Nested too deeply", "%s Flatten the configuration.", n.WhyTooDeep())
		return false
	case n.Is(attrtree.ResetsWhenRemoved) && !n.Is(attrtree.SDKBlankIsUnset) && n.Go.Kind() == reflect.String && set && c.Config.IsBlank():
		// The handler is given "" for both, and would leave the choice to the server.
		v.report.Errorf(c.Path(), invalidValue, "must not be empty. To have the server choose it, leave it out or set it to null.")
		return false
	case c.Parent.Node.Elem != nil && completed.IsNull() && !n.AllowsNullElement():
		v.report.Errorf(c.Path(), "Null element", "must not be null. Remove the element, with compact() or a for expression if it is computed.")
		return false
	case n.Is(attrtree.Required) && n.Is(attrtree.Block) && decided && !set && c.Parent.Config.IsPresent():
		v.report.Errorf(c.Path(), "Missing required block", "add a %s block.", n.Name)
		return false
	case n.Is(attrtree.Required) && completed.IsNull():
		v.report.Errorf(c.Path(), "Missing required argument", "is required, but is null or not set. Give it a value.")
		return false
	case n.Is(attrtree.Mandatory) && !n.Is(attrtree.Conditional) && completed.IsNull():
		v.report.Errorf(c.Path(), "Missing required argument", "is required. Give it a value, or set %s.", n.Source(plain))
		return false
	case n.Is(attrtree.WriteOnly) && c.Config.IsPresent() && !v.writeOnlyAllowed:
		v.report.Errorf(c.Path(), "Write-only attribute not supported", "is write-only, which needs Terraform 1.11 or OpenTofu 1.11. Upgrade, or remove it.")
		return false
	case n.Deprecation != "" && set:
		v.report.Add(diag.Diagnostic{Warning: true, Path: c.Path(), Summary: "Deprecated attribute", Detail: n.Deprecation})
	}
	return true
}

func (v validator) mapKeys(c *cursor.Cursor) {
	n, entries := c.Node, c.Planned()
	if len(n.MapKey.Checks) == 0 && !n.MapKey.Is(attrtree.HasCanonicalForm) {
		return
	}
	spellings := make(map[string]string, entries.Len())
	for i, name := range entries.Keys() {
		key := value.NewString(name)
		path := func() value.Path { return c.Path().With(n.Step(entries, i)) }
		if err := n.MapKey.Refuse(key); err != nil {
			v.report.Fail(path(), "Invalid map key", err)
			continue
		}
		for _, check := range n.MapKey.Checks {
			if err := diag.Guard(func() error { return check.Run([]value.Value{key}) }); err != nil {
				v.fail(path(), "Invalid map key", check, err)
			}
		}
		canonical := match.CanonicalKey(n, name)
		if first, repeated := spellings[canonical]; repeated {
			v.report.Errorf(path(), "Duplicate key", "is another spelling of the key %s. Remove one of them.", n.MapKey.Render(value.NewString(first)))
		}
		spellings[canonical] = name
	}
}

func (v validator) duplicates(c *cursor.Cursor) {
	n, elems := c.Node, c.Planned()
	switch {
	case elems.Len() < 2:
		return
	case n.IsKeyed():
		for _, pair := range match.Duplicates(n, elems, attrtree.NotKey) {
			v.duplicateKey(c, pair[0], pair[1])
		}
	case n.Elem.OptionalKeyField() != nil:
		v.duplicateOptionalKeys(c)
	}
	if n.Kind == value.Set && !n.IsKeyed() {
		// The API, or Terraform once defaults are in, would merge them, and the count would not be the planned one.
		for _, pair := range match.Duplicates(n, elems, 0) {
			v.report.Errorf(c.Path(), "Duplicate element", "%s and %s mean the same. Remove one of them.",
				n.Elem.Render(c.Config.At(pair[0])), n.Elem.Render(c.Config.At(pair[1])))
		}
	}
}

func (v validator) duplicateOptionalKeys(c *cursor.Cursor) {
	field, firsts := c.Node.Elem.OptionalKeyField(), map[string]int{}
	for i, elem := range c.Planned().Elems() {
		key, set := match.OptionalKey(field, elem)
		if first, repeated := firsts[key]; repeated {
			v.duplicateKey(c, first, i)
		} else if set {
			firsts[key] = i
		}
	}
}

func (v validator) duplicateKey(c *cursor.Cursor, first, second int) {
	v.report.Errorf(c.Element(second).Path(), "Duplicate key", "has the same key as %s. Each element needs its own; change or remove one.",
		c.Node.Root().PublicPath(c.Element(first).Path()))
}

func (v validator) timeout(c *cursor.Cursor) {
	if c.Node.Duration(c.Planned()) <= 0 {
		v.report.Errorf(c.Path(), invalidValue, "must be longer than zero%s.", c.Node.ActualValueClause(c.Planned()))
	}
}

func (v validator) run(at *cursor.Cursor, check *attrtree.Check) {
	inputs := make([]value.Value, len(check.Inputs))
	for i, n := range check.Inputs {
		place := at.Reach(n)
		inputs[i] = place.Planned()
		switch {
		case check.Needs == attrtree.Presence:
			inputs[i] = place.Config
		case check.Needs == attrtree.Values && check.Decode == nil && !isWhole(n, inputs[i]):
			return
		}
	}
	err := diag.Guard(func() error {
		if check.Decode == nil {
			return check.Run(inputs)
		}
		if check.Inspect != nil {
			return v.inspect(at, check)
		}
		return runDecoded(check, func(i int) (any, bool) { return v.decodings.get(check, i, inputs[i]) })
	})
	if err == nil {
		return
	}
	summary, blamed := invalidValue, check.Inputs[0]
	if len(check.Inputs) > 1 {
		summary = "Invalid combination of attributes"
	}
	if conflict, ok := errors.AsType[*combinationError](err); ok {
		blamed = conflict.blamed
	}
	v.fail(at.Reach(blamed).Path(), summary, check, err)
}

func (v validator) fail(path value.Path, summary string, check *attrtree.Check, err error) {
	if _, panicked := errors.AsType[*diag.Panic](err); check.Advice && !panicked {
		v.report.Add(diag.Diagnostic{Warning: true, Path: path, Summary: "Questionable attribute value", Detail: fmt.Sprint(err)})
		return
	}
	v.report.Fail(path, summary, err)
}

// isWhole reports whether v can be given to an author's function with no zero standing in for an
// unknown, or for a null that is reported on its own.
func isWhole(n *attrtree.Node, v value.Value) bool {
	if n.IsLeaf() || !v.IsPresent() {
		return !v.HasUnknown() && (!v.IsNull() || !n.Is(attrtree.Required) || n.Is(attrtree.InReadOnly)) && (!v.IsPresent() || n.Refuse(v) == nil)
	}
	for i, part := range v.Elems() {
		if !isWhole(n.Part(i), part) || n.Elem != nil && part.IsNull() && !n.Elem.AllowsNullElement() {
			return false
		}
	}
	return true
}
