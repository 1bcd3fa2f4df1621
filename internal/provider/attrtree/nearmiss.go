package attrtree

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/plumb-tf/plumb/internal/provider/erased"
)

// IsTypoOf reports whether two names differ only in case and in one letter, or in the order of two.
func IsTypoOf(written, meant string) bool {
	a, b := strings.ToLower(written), strings.ToLower(meant)
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && b == a[1:]+a[:1]
}

// A lookalike is a method that has the signature of Describe and a name that looks meant for it.
type lookalike struct {
	owner  reflect.Type
	method string
}

var describeLookalikes sync.Map // reflect.Type to []string

// noteLookalikes notes the lookalikes of a type that has no Describe of its own, and calls the one that is being tried.
func (s *Scope) noteLookalikes(n *Node, probe reflect.Value) {
	ptr := probe.Type()
	// The resource's options may call it, and are not run for these.
	if s.options.SharedWithResource && s.options.Purpose != ForResource || s.options.Purpose == ForStoredState {
		return
	}
	known, found := describeLookalikes.Load(ptr)
	if !found {
		describe := erased.Signature{In: slices.Collect(s.options.Language.Describer.Method(0).Type.Ins())}
		known = slices.DeleteFunc(describe.Methods(ptr), func(name string) bool {
			return name == "Describe" || isPromoted(ptr, name) && isPromotedOrAbsent(ptr.Elem(), name) || !slices.ContainsFunc(
				[]string{"Describe", "DescribeSchema", "Description", "Schema", "GetSchema", "Attributes", "Declare", "Define"},
				func(likely string) bool { return IsTypoOf(name, likely) })
		})
		describeLookalikes.Store(ptr, known)
	}
	names, _ := known.([]string)
	for _, name := range names {
		found := lookalike{ptr.Elem(), name}
		if _, noted := s.lookalikes[found]; !noted {
			s.lookalikes[found] = n
		}
		if found == s.options.tried {
			probe.MethodByName(name).Call([]reflect.Value{reflect.ValueOf(s.options.Language.Schema(s))})
		}
	}
}

func isPromotedOrAbsent(t reflect.Type, name string) bool {
	_, found := t.MethodByName(name)
	return !found || isPromoted(t, name)
}

// refuseLookalikes compiles the model again with each lookalike called as if it were Describe. If that
// changes the model, nothing else calls it. If it changes nothing, it is a helper, and nothing is lost.
func (s *Scope) refuseLookalikes() {
	for candidate, n := range s.lookalikes {
		options := s.options
		options.tried = candidate
		described, err := Compile(s.model.Root.Go, options)
		if err != nil || described.declarations() != s.model.declarations() {
			s.Failf(n, "nothing calls the %s method of %s, so what it declares would be lost; name it Describe, or call it from one", candidate.method, candidate.owner)
		}
	}
}

// declarations spells all that is declared of a model, in such a way that a repeated declaration changes nothing.
func (m *Model) declarations() string {
	var text strings.Builder
	fmt.Fprintln(&text, Names(m.Identifier, Code), m.MutableIdentity, m.FromSDK)
	m.Root.walk(func(n *Node) { fmt.Fprintln(&text, n.Name, n.traits, n.Deprecation, n.Description(), n.Default.Text()) })
	return text.String()
}
