package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

// resource explains an instance, or a part of its value v.
func (t *tracer) resource(s subject, v cty.Value) *step {
	c := t.changes[s.at]
	unknown := unknownAt(v, s.path)
	switch whole := len(s.path) == 0; {
	case s.at.Mode == addr.Ephemeral:
		return t.ephemeral(s, unknown)
	case c != nil && whole && s.asked && c.Action == plan.Create && unknown:
		return t.step(s.block(), t.unknowns(s, v, c), "%s is created", s)
	case c != nil && whole && s.asked && c.Action != plan.NoOp:
		return t.action(s, c)
	case c != nil && unknown:
		return t.oneOrMany(s, howUnknown(v, s.path), t.unknowns(s, v, c))
	case whole && s.asked:
		return t.step(s.block(), nil, "%s is known and does not change", s)
	}
	s.secret = s.secret || markedAt(v, s.path)
	switch {
	case s.at.Mode == addr.Data:
		return t.step(s.block(), nil, "%s is known, as read during the plan: %s", s, t.show(v, s.path, s.secret))
	case c != nil && c.Action == plan.Create && s.node.Schema.WriteOnlyAt(s.path):
		at, causes := t.sources(s, true)
		return t.step(at, causes, "%s is write-only, and so reads as null", s)
	case c != nil && c.Action == plan.Create:
		at, causes := t.sources(s, true)
		return t.step(at, causes, "%s is known: %s", s, t.show(v, s.path, s.secret))
	case c != nil:
		if changed := t.changed(s, c, s.path); len(changed) > 0 {
			return t.oneOrMany(s, "changed", changed)
		}
	}
	return t.step(s.block(), t.drifted(s), "%s is known and does not change: %s", s, t.show(v, s.path, s.secret))
}

// ephemeral explains a part of an ephemeral resource. All of one is unknown while any argument is.
func (t *tracer) ephemeral(s subject, unknown bool) *step {
	if !unknown {
		return t.step(s.block(), nil, "%s is known, as opened during the plan", s)
	}
	_, causes := t.sources(subject{place: s.place, secret: true}, false)
	return t.step(s.block(), causes, "%s is unknown, because %s is not opened during the plan", s, s.at)
}

func (t *tracer) oneOrMany(s subject, state string, parts []*step) *step {
	if len(parts) == 1 {
		return parts[0]
	}
	return t.step(s.block(), parts, "%s is %s", s, state)
}

// unknowns explains each unknown part of the subject: it is configured so, or left to the provider.
func (t *tracer) unknowns(s subject, v cty.Value, c *plan.Change) (steps []*step) {
	config := t.frame(s.place).configuration()
	var computed, configured []subject
	for _, path := range unknownParts(v, nil, s.path) {
		part := subject{place: s.place, path: path, secret: s.secret || markedAt(v, path)}
		if unknownAt(config, path) {
			configured = append(configured, part)
		} else {
			computed = append(computed, part)
		}
	}
	steps = t.several(configured, func(part subject) *step {
		at, causes := t.sources(part, false)
		return t.step(at, causes, "%s is %s", part, howUnknown(v, part.path))
	})
	if len(computed) == 0 {
		return steps
	}
	names := []string{computed[0].String()}
	for _, part := range computed[1:] {
		names = append(names, spell(part.path))
	}
	verb := "is"
	if len(names) > 1 {
		verb = "are"
	}
	return append(steps, t.step(s.block(), t.reasons(s, c), "%s %s computed by the provider, because %s is %s", enumerate(names), verb, s.at, outcome(c)))
}

var outcomes = map[plan.Action]string{
	plan.NoOp: "unchanged", plan.Create: "created", plan.Read: "read during the apply", plan.Update: "updated",
	plan.DeleteThenCreate: "replaced", plan.CreateThenDelete: "replaced", plan.Delete: "destroyed", plan.Forget: "forgotten",
}

func outcome(c *plan.Change) string { return outcomes[c.Action] }

// action says what happens to an instance, and why.
func (t *tracer) action(s subject, c *plan.Change) *step {
	return t.step(s.block(), t.reasons(s, c), "%s is %s", s.at, outcome(c))
}

var plainReasons = map[plan.Reason]string{
	plan.ReplaceTainted:     "it is tainted: an earlier create failed, or it was marked so",
	plan.ReplaceRequested:   "-replace asks for it",
	plan.DeleteNoConfig:     "its block is not in the configuration",
	plan.DeleteNoModule:     "its module instance is not in the configuration",
	plan.DeleteNoMoveTarget: "it is moved to an address that is not in the configuration",
	plan.DeleteWrongKind:    "its key is not of the kind that the block now gives",
	plan.DeleteCountIndex:   "its index is beyond count",
	plan.DeleteEachKey:      "its key is not in for_each",
}

// reasons explains the action for an instance, once.
func (t *tracer) reasons(of subject, c *plan.Change) []*step {
	s := subject{place: of.place, secret: of.secret}
	q := s.question()
	q.path = "reasons"
	if t.traced[q] == nil {
		t.traced[q] = &step{causes: t.findReasons(s, c)}
	}
	return t.traced[q].causes
}

func (t *tracer) findReasons(s subject, c *plan.Change) (steps []*step) {
	if reason, plain := plainReasons[c.Reason]; plain {
		steps = append(steps, t.step(hcl.Range{}, nil, "%s", reason))
	}
	switch {
	case c.Reason == plan.ReadConfigUnknown:
		at, causes := t.sources(s, false)
		return []*step{t.step(at, causes, "its configuration is partly unknown")}
	case c.Reason == plan.ReadDependencyChange:
		return t.awaited(s)
	case c.Action == plan.Create && t.drift[s.at] != nil && t.drift[s.at].Action == plan.Delete:
		return []*step{t.step(hcl.Range{}, nil, "the stored object no longer exists")}
	case c.Action == plan.Update:
		return t.changed(s, c, nil)
	case c.Action.IsReplace() && c.Reason == plan.ReplaceTriggered:
		steps = t.triggers(s)
	}
	var forcing []subject
	for _, path := range c.ReplacePaths {
		parts := t.changedParts(s, c, path)
		if len(parts) == 0 { // write-only, or the plan for the new object has the old value
			parts = []subject{{place: s.place, path: path, secret: s.secret}}
		}
		forcing = append(forcing, parts...)
	}
	return append(steps, t.several(forcing, func(part subject) *step { return t.difference(part, c, "forces replacement") })...)
}

func before(c *plan.Change) cty.Value {
	return marks.Apply(c.Before, marks.Sensitive, c.BeforeSensitive)
}

func after(c *plan.Change) cty.Value { return marks.Apply(c.After, marks.Sensitive, c.AfterSensitive) }

func (t *tracer) changedParts(s subject, c *plan.Change, within cty.Path) (parts []subject) {
	for _, path := range differences(before(c), after(c), within) {
		parts = append(parts, subject{place: s.place, path: path, secret: s.secret})
	}
	return parts
}

// changed explains what differs within a path, apart from what the provider computes as a result.
func (t *tracer) changed(s subject, c *plan.Change, within cty.Path) []*step {
	config := t.frame(s.place).configuration()
	parts := slices.DeleteFunc(t.changedParts(s, c, within), func(part subject) bool {
		return unknownAt(c.After, part.path) && !unknownAt(config, part.path) && !configures(config, part.path)
	})
	return t.several(parts, func(part subject) *step {
		if slices.ContainsFunc(c.ReplacePaths, func(path cty.Path) bool { return startsWith(part.path, path) }) {
			return t.difference(part, c, "forces replacement")
		}
		return t.difference(part, c, "changes")
	})
}

// difference shows a part before and after, and where its new value comes from.
func (t *tracer) difference(s subject, c *plan.Change, verb string) *step {
	old, planned := before(c), after(c)
	if s.node.Schema.WriteOnlyAt(s.path) {
		s.secret = true
		at, causes := t.sources(s, true)
		return t.step(at, causes, "%s %s, and is write-only", s, verb)
	}
	s.secret = s.secret || markedAt(old, s.path) || markedAt(planned, s.path)
	at, causes := t.sources(s, !unknownAt(t.frame(s.place).configuration(), s.path))
	return t.step(at, slices.Concat(t.drifted(s), causes), "%s %s: %s -> %s", s, verb, t.show(old, s.path, s.secret), t.show(planned, s.path, s.secret))
}

func (t *tracer) drifted(s subject) []*step {
	c := t.drift[s.at]
	if c == nil || c.Action != plan.Update || len(differences(c.Before, c.After, s.path)) == 0 {
		return nil
	}
	secret := s.secret || markedAt(before(c), s.path) || markedAt(after(c), s.path)
	return []*step{t.step(hcl.Range{}, nil, "it was changed outside Plumb, from %s", t.show(c.Before, s.path, secret))}
}

// sources follows the arguments that make a part of an instance, and returns the place of the first.
func (t *tracer) sources(s subject, known bool) (hcl.Range, []*step) {
	s.secret = s.secret || t.setsWriteOnly(s)
	w := t.walker(s, known)
	at := w.body(t.frame(s.place), s.node.Resource.Body, s.node.Schema.Object, s.path)
	steps := w.steps()
	if known && len(steps) == 0 && !configures(t.frame(s.place).configuration(), s.path) {
		steps = []*step{t.step(hcl.Range{}, nil, "the configuration does not set it")}
	}
	return cmp.Or(at, s.block()), steps
}

// setsWriteOnly reports whether the configuration of a part gives a value to a write-only argument.
func (t *tracer) setsWriteOnly(s subject) bool {
	config, _ := t.frame(s.place).configuration().UnmarkDeep()
	o := s.node.Schema
	return o.WriteOnlyAt(s.path) || slices.ContainsFunc(differences(o.NullWriteOnly(config), config, s.path), o.WriteOnlyAt)
}

func (t *tracer) subjectOf(at addr.Instance) subject {
	return subject{place: place{t.Graph.Resource(at.Config()), t.Scope(at.Module), at}}
}

// awaited names the changes that put off the read of a data source.
func (t *tracer) awaited(data subject) (steps []*step) {
	seen := map[addr.ConfigResource]bool{}
	for _, block := range t.Graph.Awaited(data.node) {
		i := slices.IndexFunc(t.pending[block], func(c *plan.Change) bool {
			return c.Addr.Module == data.at.Module || block.Module != data.node.Module.Path
		})
		if i >= 0 && !seen[block] {
			c := t.pending[block][i]
			s := t.subjectOf(c.Addr.Instance)
			s.secret, seen[block] = data.secret, true
			steps = append(steps, t.step(s.block(), t.reasons(s, c), "it depends on %s, which is %s", c.Addr, outcome(c)))
		}
	}
	return steps
}

// triggers names the elements of replace_triggered_by that fire.
func (t *tracer) triggers(s subject) (steps []*step) {
	for _, trigger := range s.node.Triggers {
		traversal, diags := s.scope.Address(trigger.Address, t.frame(s.place).bindings, "")
		if diags.HasErrors() {
			continue // the plan stopped at an earlier trigger
		}
		ref, _ := addr.ParseRef(traversal)
		var causes []subject
		for _, cause := range t.instances(s.scope, ref.Resource, pathOf(traversal[2:])) {
			c := t.changes[cause.at]
			if c != nil && (c.Action == plan.Update || c.Action.IsReplace()) && (len(cause.path) == 0 || len(differences(c.Before, c.After, cause.path)) > 0) {
				cause.asked, cause.secret = true, s.secret
				causes = append(causes, cause)
			}
		}
		if len(causes) > 0 {
			name := strings.TrimPrefix(spell(pathOf(traversal)), ".")
			steps = append(steps, t.step(trigger.Range, t.steps(causes), "replace_triggered_by names %s", name))
		}
	}
	return steps
}
