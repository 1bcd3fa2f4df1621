package modelgen

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/plan"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// reflect.StructOf makes no methods, so no generated type is a describer.
var language = &attrtree.Language{
	Describer: reflect.TypeFor[interface{ Describe(*attrtree.Scope) }](),
	Timeouts:  reflect.TypeFor[struct{ NoTimeouts bool }](),
	Dynamic:   reflect.TypeFor[any](),
}

func (s *shape) has(option string) bool { return slices.Contains(s.options, option) }

func (s *shape) isConfigurable() bool {
	return s.has("optional") || !s.has("computed") && !s.has("volatile") && s.changesWith == nil
}

// build makes the Go type.
func (s *shape) build() reflect.Type {
	switch {
	case s.leaf != nil:
		s.goType = s.leaf.goType
	case s.kind == value.Dynamic:
		s.goType = reflect.TypeFor[any]()
	case s.kind == value.Map:
		s.goType = reflect.MapOf(reflect.TypeFor[string](), s.elem.build())
	case s.kind == value.List:
		s.goType = reflect.SliceOf(s.elem.build())
	default:
		fields := make([]reflect.StructField, len(s.fields))
		for i, f := range s.fields {
			fields[i] = reflect.StructField{Name: strings.ToUpper(f.name), Type: f.build(), Tag: reflect.StructTag(fmt.Sprintf("tf:%q", f.tag()))}
		}
		s.goType = reflect.StructOf(fields)
	}
	if s.pointer {
		return reflect.PointerTo(s.goType)
	}
	return s.goType
}

func (s *shape) tag() string { return "," + strings.Join(s.options, ",") }

// describe does what a Describe method would.
func (m *Model) describe(scope *attrtree.Scope, root any) {
	m.root.describe(m, scope, scope.Resolve(root))
}

func (s *shape) describe(m *Model, scope *attrtree.Scope, n *attrtree.Node) {
	for i, f := range s.fields {
		f.describe(m, scope, n.Fields[i])
	}
	if s.elem != nil {
		scope.Tag(n.Elem, s.elem.tag())
		s.elem.describe(m, scope, n.Elem)
	}
	follow(m.advice, scope, n)
	if s.leaf != nil && s.leaf.form != nil && s != m.unknownTo {
		scope.AddCanonical(n, s.leaf.form.Canonical)
	}
	if s.changesWith != nil {
		scope.AddSources(n, []*attrtree.Node{n.Parent.Field(s.changesWith.name)})
	}
	for _, name := range s.declares {
		s.declare(name, scope, n)
		if s != m.unknownTo {
			declareQuirk(name, scope, n)
		}
	}
}

func (s *shape) declare(name string, scope *attrtree.Scope, n *attrtree.Node) {
	switch name {
	case "default":
		scope.SetDefault(n, s.sample(n, func(int) int { return 0 }))
	case "keep prior":
		scope.Mark(n, attrtree.KeepPrior)
	case "replace":
		scope.AddTrigger(n, attrtree.Replacement{}, "")
	case "replace if configured":
		scope.AddTrigger(n, attrtree.Replacement{IfConfigured: true}, "")
	case "replace if it grows":
		scope.AddTrigger(n, attrtree.Replacement{If: func(prior, planned value.Value) bool {
			return planned.Len() > prior.Len() || n.Canonical(planned).Text() > n.Canonical(prior).Text()
		}}, "")
	case "idle modifier":
		// It sets what is planned already, which must come to the same as having none.
		scope.AddModifier(n, attrtree.Modifier{Hook: plan.Hook(func(_ context.Context, at plan.Site) error {
			if !at.Config.IsNull() {
				at.Plan(at.Planned())
			}
			return nil
		})}, "")
	}
}

func (s *shape) bind(n *attrtree.Node) {
	s.node = n
	for i, f := range s.fields {
		f.bind(n.Fields[i])
	}
	if s.elem != nil {
		s.elem.bind(n.Elem)
	}
}

// sample returns a Go value that a default or a server might give. choose(n) returns a number below n.
func (s *shape) sample(n *attrtree.Node, choose func(int) int) reflect.Value {
	v := reflect.New(s.goType).Elem()
	switch {
	case s.leaf != nil:
		// Every listed spelling decodes.
		_ = n.Decode(s.leaf.value(s.leaf.meanings[choose(len(s.leaf.meanings))][0]), v)
	case s.kind == value.Dynamic:
		v.Set(reflect.ValueOf([]any{"made", choose(3)}))
	case s.kind == value.List:
		v.Set(reflect.Append(v, s.elem.sample(n.Elem, choose)))
	case s.kind == value.Map:
		v.Set(reflect.MakeMap(s.goType))
		v.SetMapIndex(reflect.ValueOf("k"), s.elem.sample(n.Elem, choose))
	default:
		for i, f := range s.fields {
			v.Field(i).Set(f.sample(n.Fields[i], choose))
		}
	}
	if s.pointer {
		return v.Addr()
	}
	return v
}

func (l *leaf) value(text string) value.Value {
	v, _ := value.Convert(value.NewString(text), l.kind) // every listed spelling converts
	return v
}
