package learn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/learn/probe"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/summaries"
	"github.com/plumb-tf/plumb/internal/wire"
)

// settingsCheck has the provider set, change and remove each argument with the values that the probes saw kept.
// It gives one object as many as it can at once, and divides them only to find the one that fails.
type settingsCheck struct {
	*run
	*candidate
	build

	lifecycles int
	passed     []probe.Setting
	faults     []fault
	left       []finding.Leftover
	// control has the faults of an object with no setting, once one has been made.
	control    []fault
	hasControl bool
}

// maxSettingsLifecycles bounds the search in one type. The arguments that it does not reach are left to the live check.
const maxSettingsLifecycles = 24

// subjectLabel is the name of the block that has the settings.
const subjectLabel = "subject"

func (r *run) checkSettings(ctx context.Context, b build, c *candidate) *settingsCheck {
	s := &settingsCheck{run: r, candidate: c, build: b}
	for _, group := range compatibleGroups(slices.DeleteFunc(slices.Clone(c.Settings), s.isUnusable)) {
		s.try(ctx, group)
	}
	return s
}

// isUnusable reports whether a setting has an argument that is left out, or needs a parent that is not known to work.
func (s *settingsCheck) isUnusable(setting probe.Setting) bool {
	for name := range setting.Start {
		if attributeAt(s.provider.Resource(s.name), name) == nil {
			return true
		}
	}
	_, _, parents := s.subjects(s.provider, s.name, setting.Start, probe.Values{setting.Name: setting.Changed})
	return slices.ContainsFunc(parents, func(parent string) bool {
		return s.project.Learned.Resources[parent] == nil || !s.provider.Resource(parent).Served
	})
}

// compatibleGroups puts each setting in the first group that wants no other value for any of its arguments.
func compatibleGroups(settings []probe.Setting) (groups [][]probe.Setting) {
	for _, setting := range settings {
		conflicts := func(other probe.Setting) bool {
			for name, v := range setting.Start {
				// An argument that another depends on keeps its value.
				isChanged := name == setting.Name && setting.Changed != nil || name == other.Name && other.Changed != nil
				if wanted, isWanted := other.Start[name]; isWanted && (isChanged && !strings.Contains(name, ".") || wire.JSON(wanted) != wire.JSON(v)) {
					return true
				}
			}
			return false
		}
		i := slices.IndexFunc(groups, func(group []probe.Setting) bool { return !slices.ContainsFunc(group, conflicts) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], setting)
	}
	return groups
}

// stages returns the values of an object that has all of the settings, then their second values, and then only those that cannot be removed.
func (s *settingsCheck) stages(group []probe.Setting) []probe.Values {
	full, changes, bare := maps.Clone(s.Least), probe.Values{}, maps.Clone(s.Least)
	for _, setting := range group {
		maps.Copy(full, setting.Start)
		if setting.Changed != nil {
			changes[setting.Name] = setting.Changed
		}
		if setting.IsFixed {
			maps.Copy(bare, setting.Start)
		}
	}
	// Another's condition may be an argument that no update changes, such as the kind of object.
	for name, v := range full {
		if a := attributeAt(s.provider.Resource(s.name), name); a != nil && (a.Replace || a.Refuse) {
			bare[name] = v
		}
	}
	// The example's change makes sure of an update, which sends the fixed arguments again.
	changed := maps.Clone(full)
	if len(changes) == 0 {
		changes = s.Change
	}
	maps.Copy(changed, changes)
	return slices.CompactFunc([]probe.Values{full, changed, bare}, func(a, b probe.Values) bool { return wire.JSON(a) == wire.JSON(b) })
}

func (s *settingsCheck) try(ctx context.Context, group []probe.Setting) {
	if len(group) == 0 || s.lifecycles >= maxSettingsLifecycles || len(s.left) > 0 || ctx.Err() != nil || slices.ContainsFunc(s.faults, s.isOfOutput) {
		return
	}
	failure, faults := s.applyStages(ctx, s.stages(group)...)
	if failure == nil {
		s.passed = append(s.passed, group...)
		return
	}
	isBlamed := func(setting probe.Setting) bool {
		return slices.ContainsFunc(faults, func(f fault) bool { return f.attribute == topLevel(setting.Name) })
	}
	others := slices.DeleteFunc(slices.Clone(group), isBlamed)
	switch {
	case slices.ContainsFunc(faults, s.isOfOutput):
		s.faults = append(s.faults, slices.DeleteFunc(faults, func(f fault) bool { return !s.isOfOutput(f) })...)
	case len(group) > 1 && len(others) > 0 && len(others) < len(group):
		s.try(ctx, others)
		s.try(ctx, slices.DeleteFunc(slices.Clone(group), func(setting probe.Setting) bool { return !isBlamed(setting) }))
	case len(group) > 1:
		s.try(ctx, group[:len(group)/2])
		s.try(ctx, group[len(group)/2:])
	case len(faults) > 0:
		for _, f := range faults {
			// The type cannot do without that one, so the setting that disturbs it must go.
			if own := topLevel(group[0].Name); f.attribute != own && s.isNeeded(s.provider.Resource(s.name), f.attribute) && !s.failsAnyway(ctx, f.attribute) {
				f.attribute, f.isSet, f.summary = own, true, "with it, the server changes "+f.attribute
			}
			s.faults = append(s.faults, f)
		}
	case failure.step > 0:
		s.passed = append(s.passed, group...) // the server refuses the change, and says why
	case s.isRefused(failure):
		s.faults = append(s.faults, fault{
			attribute: topLevel(group[0].Name), isSet: true, summary: "the provider cannot create an object with it",
			evidence: brief(s.markers.Hide(failure.Error())),
		})
	}
}

// applyStages takes one object through the values. The failure is nil if all goes well.
func (s *settingsCheck) applyStages(ctx context.Context, stages ...probe.Values) (*stepError, []fault) {
	s.lifecycles++
	steps, parents, _ := s.subjects(s.provider, s.name, stages...)
	// A parent may be of the object's own type, so it has another marker.
	parents, marker := naming.FillText(parents, s.nextMarker()), s.nextMarker()
	for i := range steps {
		steps[i] = parents + naming.FillText(steps[i], marker)
	}
	left, err := s.lifecycle(ctx, "", steps)
	s.left = append(s.left, left...)
	if failure, failed := errors.AsType[*stepError](err); failed {
		return failure, s.faultsOf(failure, stages[failure.step])
	}
	return nil, nil
}

// failsAnyway is the control for a setting that seems to disturb an attribute: the simplest object may have that fault too.
func (s *settingsCheck) failsAnyway(ctx context.Context, attribute string) bool {
	if !s.hasControl {
		_, s.control = s.applyStages(ctx, s.Least)
		s.hasControl = true
	}
	return slices.ContainsFunc(s.control, func(f fault) bool { return f.attribute == attribute })
}

func (s *settingsCheck) isOfOutput(f fault) bool {
	a := s.provider.Resource(s.name).Attributes.Named(f.attribute)
	return a != nil && !a.IsArgument()
}

func (s *settingsCheck) subject() addr.Instance {
	return addr.AbsResource{Resource: addr.Resource{Type: s.name, Name: subjectLabel}}.Instance(addr.NoKey)
}

// isRefused reports whether the error is the object's own, and no parent's.
func (s *settingsCheck) isRefused(failure *stepError) bool {
	for _, call := range failure.calls {
		if call.Addr.Instance == s.subject() && call.Method == client.Apply && call.Diagnostics.HasErrors() {
			return true
		}
	}
	return false
}

// faultsOf returns the attributes that came back otherwise than planned, or that were planned again.
func (s *settingsCheck) faultsOf(failure *stepError, values probe.Values) (faults []fault) {
	add := func(path, summary, evidence string) {
		f := fault{attribute: topLevel(path), summary: summary, evidence: brief(s.markers.Hide(evidence))}
		f.isSet = slices.ContainsFunc(slices.Collect(maps.Keys(values)), func(name string) bool { return topLevel(name) == f.attribute })
		faults = append(faults, f)
	}
	for _, call := range failure.calls {
		for _, d := range call.Diagnostics {
			if call.Addr.Instance == s.subject() && d.Summary == summaries.DifferentValue {
				add(ctyvalue.Pattern(d.Path), "the server returns another value than was planned", failure.Error())
			}
		}
	}
	if failure.plan == nil || failure.plan.Change(s.subject()) == nil {
		return faults
	}
	change := failure.plan.Change(s.subject())
	for _, d := range compare.Exact.Differences(change.Before, change.After) {
		if path := ctyvalue.Pattern(d.Path); d.B.IsKnown() {
			add(path, "each plan changes it", fmt.Sprintf("The plan after an apply changes %s.", path))
		}
	}
	return faults
}

// pinned returns the arguments that the live check need not vary. Its made-up values would only show again that
// a server drops or refuses what it does not know. Texts stay open to it, for the empty one and for odd characters.
func (s *settingsCheck) pinned() (names []string) {
	for _, setting := range s.passed {
		if !setting.TakesAnyText {
			names = append(names, setting.Name)
		}
	}
	// To add one that no read shows and no update changes is an update that the server can only refuse.
	for _, a := range s.provider.Resource(s.name).Attributes {
		if a.Refuse && a.NoRead {
			names = append(names, a.Name)
		}
	}
	// Another name for a parent is only one that does not exist.
	for _, name := range slices.Sorted(maps.Keys(s.Least)) {
		if _, isParent := s.Least[name].(probe.Ref); isParent {
			names = append(names, name)
		}
	}
	return names
}

// attributeAt returns the attribute with a dotted name, or nil.
func attributeAt(resource *model.Resource, name string) (a *model.Attribute) {
	attributes := resource.Attributes
	for part := range strings.SplitSeq(name, ".") {
		if a = attributes.Named(part); a == nil {
			return nil
		}
		attributes = a.Type.Attributes
	}
	return a
}

func topLevel(path string) string { return path[:strings.IndexAny(path+".", ".[")] }
