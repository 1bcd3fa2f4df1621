package schema

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// IsSlipFor reports whether two names differ only in case and in one letter, or in the order of two.
func IsSlipFor(written, meant string) bool {
	a, b := strings.ToLower(written), strings.ToLower(meant)
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && b == a[1:]+a[:1]
}

// MethodsLike returns the names of t's methods that have the signature of the one method of an interface.
func MethodsLike(t, wanted reflect.Type) (names []string) {
	signature := wanted.Method(0).Type
	for method := range t.Methods() {
		ins := slices.Collect(method.Type.Ins())
		if t.Kind() != reflect.Interface {
			ins = ins[1:] // the receiver
		}
		if slices.Equal(ins, slices.Collect(signature.Ins())) && slices.Equal(slices.Collect(method.Type.Outs()), slices.Collect(signature.Outs())) {
			names = append(names, method.Name)
		}
	}
	return names
}

// A suspect is a method that looks meant for Describe. It is a helper if the author's own code calls it.
type suspect struct {
	node   *Node
	owner  reflect.Type
	method string
}

var describeLookalikes sync.Map // reflect.Type to []string

// suspectLookalikes notes the lookalikes of a type that has no Describe of its own.
func (s *Scope) suspectLookalikes(n *Node, ptr reflect.Type) {
	// The resource's options may call it, and are not run for these.
	if s.options.SharedWithResource && s.options.Purpose != ForResource || s.options.Purpose == ForStoredState {
		return
	}
	known, found := describeLookalikes.Load(ptr)
	if !found {
		known = slices.DeleteFunc(MethodsLike(ptr, s.options.Language.Describer), func(name string) bool {
			return name == "Describe" || isPromoted(ptr, name) && isPromotedOrAbsent(ptr.Elem(), name) || !slices.ContainsFunc(
				[]string{"Describe", "DescribeSchema", "Description", "Schema", "GetSchema", "Attributes", "Declare", "Define"},
				func(likely string) bool { return IsSlipFor(name, likely) })
		})
		describeLookalikes.Store(ptr, known)
	}
	names, _ := known.([]string)
	for _, name := range names {
		s.suspects = append(s.suspects, suspect{n, ptr.Elem(), name})
	}
}

func isPromotedOrAbsent(t reflect.Type, name string) bool {
	_, found := t.MethodByName(name)
	return !found || isPromoted(t, name)
}

// clearCallers drops the suspects that are running now.
func (s *Scope) clearCallers() {
	if len(s.suspects) == 0 {
		return
	}
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		function := strings.NewReplacer("(*", "", ")", "", "[...]", "").Replace(frame.Function)
		s.suspects = slices.DeleteFunc(s.suspects, func(m suspect) bool {
			owner, _, _ := strings.Cut(m.owner.Name(), "[")
			return strings.HasSuffix(function, "."+owner+"."+m.method)
		})
	}
}

func (s *Scope) refuseSuspects() {
	for _, m := range s.suspects {
		s.Failf(m.node, "nothing calls the %s method of %s, so what it declares would be lost; name it Describe, or call it from one", m.method, m.owner)
	}
}
