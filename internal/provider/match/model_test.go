package match

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

type target struct {
	Host string
	Port *int `tf:",optional,computed"`
}

type rule struct {
	Name    string            `tf:",optional"`
	A, B, C *string           `tf:",optional,computed"`
	ID      string            `tf:",computed"`
	Steps   []string          `tf:",optional"`
	Tags    []string          `tf:",optional,unordered"`
	Targets []target          `tf:",optional,unordered"`
	Labels  map[string]string `tf:",optional"`
	Extra   any               `tf:",optional"`
}

type ruleset struct {
	Rules []rule `tf:",block,unordered"`
}

var language = &attrtree.Language{
	Describer: reflect.TypeFor[interface{ Describe(*attrtree.Scope) }](),
	Timeouts:  reflect.TypeFor[struct{ unused bool }](),
}

// compileRules returns the node of ruleset.Rules, in which case does not count. Each use of that
// canonical form adds one to work.
func compileRules(tb testing.TB, work *int) *attrtree.Node {
	lower := func(v value.Value) value.Value {
		*work++
		return value.NewString(strings.ToLower(v.Text()))
	}
	var ignoreCase func(*attrtree.Scope, *attrtree.Node)
	ignoreCase = func(s *attrtree.Scope, n *attrtree.Node) {
		if n == nil {
			return
		}
		if n.Kind == value.String {
			s.AddCanonical(n, lower)
		}
		for _, child := range append([]*attrtree.Node{n.Elem, n.MapKey}, n.Fields...) {
			ignoreCase(s, child)
		}
	}
	describe := func(s *attrtree.Scope, root any) { ignoreCase(s, s.Resolve(root)) }
	model, err := attrtree.Compile(reflect.TypeFor[ruleset](), attrtree.Options{Language: language, Extra: []func(*attrtree.Scope, any){describe}})
	if err != nil {
		tb.Fatal(err)
	}
	return model.Root.Field("rules")
}

// parse reads a value of n from JSON in which "?" is an unknown. In a dynamic value, an array that starts with "set" is a set.
func parse(tb testing.TB, n *attrtree.Node, text string) value.Value {
	v, err := value.ParseUntypedJSON([]byte(text))
	if err != nil {
		tb.Fatalf("%s: %v", text, err)
	}
	return shaped(n, v)
}

func shaped(n *attrtree.Node, v value.Value) value.Value {
	switch {
	case v.Text() == "?":
		return value.NewUnknown()
	case n.Kind == value.Object && v.IsPresent():
		parts := make([]value.Value, len(n.Fields))
		for i, field := range n.Fields {
			parts[i] = shaped(field, v.At(v.Find(field.Name)))
		}
		return value.NewSequence(value.Object, parts)
	case n.Elem != nil:
		n = n.Elem
	case v.Kind() == value.List && v.At(0).Text() == "set":
		v = value.NewSequence(value.Set, v.Elems()[1:])
	}
	return v.Rebuild(func(_ int, part value.Value) value.Value { return shaped(n, part) })
}

// show spells a value for a failure's message.
func show(v value.Value) string {
	if v.Len() == 0 && v.Text() == "" {
		return "(" + v.Kind().String() + ")"
	}
	if v.Len() == 0 {
		return v.Text()
	}
	parts := make([]string, v.Len())
	for i, part := range v.Elems() {
		parts[i] = show(part)
	}
	keys, _ := json.Marshal(v.Keys())
	return v.Kind().String() + strings.TrimPrefix(string(keys), "null") + "{" + strings.Join(parts, " ") + "}"
}
