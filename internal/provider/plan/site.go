package plan

import (
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/value"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// Site is a place as a running modifier sees it.
type Site struct {
	*cursor.Cursor
	planner  *planner
	modifier *attrtree.Modifier
	// missedClient says that the modifier has asked for the client, and that there was none.
	missedClient *atomic.Bool
}

func (s Site) at(c *cursor.Cursor) Site { return Site{c, s.planner, s.modifier, s.missedClient} }

// invalidPlace reports that a modifier asked for a place that does not exist. It returns a place where all is unknown and nothing can be set, so
// that the modifier can run to its end.
func (s Site) invalidPlace(format string, args ...any) Site {
	if !s.isInvalid() {
		s.misuse(fmt.Errorf(format, args...))
	}
	unknown := value.NewUnknown()
	return s.at(cursor.New(s.Node, unknown, unknown, unknown, false))
}

func (s Site) isInvalid() bool { return s.Root() != s.planner.root }

func (s Site) misuse(err error) {
	s.Report(false, summaries.FaultyModifier, fmt.Sprintf("the modifier %q failed: %v.\n\nThis is a bug in the provider; please report it to its authors.", s.modifier.Description, err))
}

// Report adds a diagnostic at the place.
func (s Site) Report(warning bool, summary, detail string) {
	s.planner.report.Add(diag.Diagnostic{Warning: warning, Path: s.Path(), Summary: summary, Detail: detail})
}

// Creating reports whether the resource has no prior state.
func (s Site) Creating() bool { return s.planner.creating() }

// Resource returns the place of the whole resource.
func (s Site) Resource() Site { return s.at(s.planner.root) }

// Render spells one of the place's values.
func (s Site) Render(v value.Value) string {
	if s.Cursor == nil {
		return attrtree.Literal(v)
	}
	return s.Node.Render(v)
}

// Elements returns the places of a collection's planned elements.
func (s Site) Elements() (sites []Site) {
	if s.Node.Elem == nil {
		s.invalidPlace("%s is one value to Terraform and has no elements; use Get", s.Node.GoName())
		return nil
	}
	s.Children(0, func(c *cursor.Cursor) { sites = append(sites, s.at(c)) })
	return sites
}

// Pick returns the place of the field that pick selects in the nearest S at or around s.
func Pick[S, F any](s Site, pick func(*S) *F) Site {
	for c := s.Cursor; c != nil; c = c.Parent {
		erased, found := c.Node.Probe(reflect.TypeFor[S]())
		if !found {
			continue
		}
		probe, _ := erased.(*S)
		if field := c.Node.ByAddress(pick(probe)); field != nil && c.Reach(field) != nil {
			return s.at(c.Reach(field))
		}
		return s.invalidPlace("plumb.Field was given a function that does not return the address of an attribute of %s", reflect.TypeFor[S]())
	}
	return s.invalidPlace("plumb.Field found no %s at or around %s", reflect.TypeFor[S](), s.Node.GoName())
}

// Argument returns the place of the provider's argument that pick selects. Nothing can be set there.
func Argument[Config, F any](s Site, pick func(*Config) *F) Site {
	block := s.planner.provider
	if block.Node.Go != reflect.TypeFor[Config]() {
		return s.invalidPlace("plumb.ProviderArgument was given a function for %s, and the provider block is a %s", reflect.TypeFor[Config](), block.Node.Go)
	}
	argument := Pick(s.at(block), pick)
	if argument.Root() != block {
		return s.invalidPlace("plumb.ProviderArgument was given a function that does not return the address of an argument of %s", block.Node.Go)
	}
	return argument
}

// Named returns the place of the attribute of this name in the nearest object at or around s that has one.
func Named[F any](s Site, name string) Site {
	for c := s.Cursor; c != nil; c = c.Parent {
		field := c.Node.Field(name)
		if field == nil {
			continue
		}
		if wanted := reflect.TypeFor[F](); !field.Accepts(wanted) {
			return s.invalidPlace("plumb.Named was asked for %s as a %s, and it is a %s", name, wanted, field.Go)
		}
		return s.at(c.Field(field))
	}
	return s.invalidPlace("plumb.Named found no attribute %q at or around %s", name, s.Node.GoName())
}

// Get decodes one of the place's values into what a pointer points at, if it is not null and wholly known.
func (s Site) Get(v value.Value, pointer any) bool {
	if v.IsNull() || v.HasUnknown() {
		return false
	}
	into := reflect.ValueOf(pointer).Elem()
	decoded, err := s.Node.As(into.Type(), v)
	if err != nil {
		s.planner.report.Fail(nil, "Cannot plan this change", value.Under(s.Path(), err))
		return false
	}
	into.Set(reflect.ValueOf(decoded))
	return true
}

// RequireReplace asks for replacement.
func (s Site) RequireReplace() {
	if !s.isInvalid() {
		s.planner.requested = append(s.planner.requested, s.Cursor)
	}
}

// KeepPrior plans the prior value, if there is one.
func (s Site) KeepPrior() {
	if !s.Prior.IsNull() {
		s.Plan(s.Prior)
	}
}

// SetGo plans the Go value that a pointer points at. Where it means what was planned already, the planned form stays.
func (s Site) SetGo(pointer any) {
	v := reflect.ValueOf(pointer).Elem()
	if t := v.Type(); t != s.Node.Go && t != s.Node.Base && s.Node.Kind != value.Dynamic {
		s.invalidPlace("Set needs the Go type of %s, which is %s; reach it with plumb.Field or plumb.Named", s.Node.GoName(), s.Node.Go)
		return
	}
	encoded, err := s.Node.Encode(v)
	if err != nil {
		s.misuse(err)
		return
	}
	s.Plan(respell(s.Node, s.Config, s.Planned(), encoded))
}

// Plan makes v the planned value, if Terraform would accept it.
func (s Site) Plan(v value.Value) {
	if !s.Exists() || s.isInvalid() {
		return
	}
	if v.IsUnknown() && s.missedClient.Load() && s.wouldReplaceBlindly() {
		v = s.Prior
	}
	before := s.Planned()
	s.Set(v.Clone())
	if err := refusal(s.Cursor); err != nil {
		s.Set(before)
		if located, ok := errors.AsType[*value.Error](err); ok {
			err = fmt.Errorf("at %s inside it, %w", s.Node.PublicPath(located.Path), err)
		}
		s.misuse(err)
		return
	}
	s.planner.edited = true
	if isUnconfigured(s.Cursor) || s.Node.Is(attrtree.InReadOnly) {
		s.planner.pinned[s.ID()] = true
	} else {
		s.planner.keepModifierEdits(s.Cursor, before)
	}
}

// wouldReplaceBlindly reports whether an unknown here would replace an existing object. The lack of a
// client is no evidence of a change: as the object is not refreshed either, it is taken to stay as it is.
func (s Site) wouldReplaceBlindly() bool {
	return s.Parent != nil && s.Parent.Prior.IsPresent() && s.Node.Holds(attrtree.InReplace)
}

// keepModifierEdits pins the computed places inside a newly set value that differ from what was there.
func (p *planner) keepModifierEdits(c *cursor.Cursor, before value.Value) {
	if !isUnconfigured(c) {
		c.Children(attrtree.Computed, func(child *cursor.Cursor) { p.keepModifierEdits(child, before.At(child.Index())) })
	} else if !c.Planned().Identical(before) {
		p.pinned[c.ID()] = true
	}
}
