package attrtree

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Purpose is what a model describes.
type Purpose uint8

const (
	// ForResource is a managed resource.
	ForResource Purpose = iota
	// ForDataSource is a data source.
	ForDataSource
	// ForProvider is the provider block.
	ForProvider
	// ForStoredState is an old version of a resource, which is only ever decoded.
	ForStoredState
	// ForEphemeral is an ephemeral resource.
	ForEphemeral
	// ForList is the arguments of a list resource.
	ForList
	// ForAction is an action.
	ForAction
	// ForMeta is the provider_meta block.
	ForMeta
	// ForFunction holds one parameter of a function, or its result.
	ForFunction
)

// isInput reports whether the model has only arguments, and nothing that a provider plans or returns.
func (p Purpose) isInput() bool {
	return p == ForProvider || p == ForList || p == ForAction || p == ForMeta
}

// Language is how the public package appears in authors' types. It cannot be imported from here.
type Language struct {
	Describer reflect.Type // the interface with the Describe method
	Timeouts  reflect.Type
	Dynamic   reflect.Type
	Describe  func(s *Scope, describer any)
	// Schema returns what a Describe method is given.
	Schema func(s *Scope) any
}

// Options say how to compile a model.
type Options struct {
	Language *Language
	Purpose  Purpose
	// Extra describes the root from outside, after its own Describe.
	Extra []func(s *Scope, root any)
	// Immutable says that a resource has no Update, so that every change replaces it.
	Immutable bool
	// SharedWithResource says that a data source's struct is also a resource's, and Resource is that one's model if it compiles.
	SharedWithResource bool
	Resource           *Model
	// Provider is the model of the provider block, for a type that is served with one.
	Provider *Model

	tried lookalike // is called as if it were Describe
}

// Model is a compiled struct.
type Model struct {
	Root *Node
	// Identifier holds the fields that an import identifier fills, in order.
	Identifier []*Node
	// Singleton says that there is only one object, so that an import needs no identifier.
	Singleton bool
	// Consistency is how long a write may take to show in reads, or zero.
	Consistency time.Duration
	// Identity holds the fields of a resource's identity, private ones too.
	Identity        []*Node
	MutableIdentity bool
	// FromSDK says that ZeroIsNull was declared, so that SDKv2 may have written the states.
	FromSDK bool
	// Private holds the fields that live in private state.
	Private []*Node
	// Timeouts is the timeouts object, or nil. Its defaults are never planned, only used.
	Timeouts        *Node
	DefaultTimeouts value.Value
	// Type returns the type of the model's values.
	Type func() *value.Type

	purpose   Purpose
	byAddress map[any]*Node
}

// Compile builds the model of a struct type, or reports every wrong declaration in it.
func Compile(t reflect.Type, options Options) (*Model, error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("the model is %s, which is not a struct; take and return the struct itself, by value", t)
	}
	depths := map[goField]int{}
	for {
		s := &Scope{options: options, model: &Model{purpose: options.Purpose, byAddress: map[any]*Node{}}, depths: depths, lookalikes: map[lookalike]*Node{}}
		err := s.compile(t)
		switch {
		case s.outdated:
		case err != nil:
			return nil, err
		default:
			return s.model, nil
		}
	}
}

func (s *Scope) compile(t reflect.Type) error {
	m := s.model
	m.Root = &Node{Go: t, Base: t, Kind: value.Object, model: m, probe: reflect.New(t).Elem()}
	m.Type = sync.OnceValue(m.Root.wireType)
	s.register(m.Root.probe, m.Root)
	s.buildFields(m.Root, m.Root.probe, nil, "")
	if s.outdated {
		return nil
	}

	err := diag.Guard(func() error {
		s.describeAll(m.Root)
		for _, extra := range s.options.Extra {
			extra(s, m.Root.probe.Addr().Interface())
		}
		s.settle()
		return nil
	})
	if panicked, ok := errors.AsType[*diag.Panic](err); ok && panicked.ByRuntime {
		err = fmt.Errorf("%w\n\nThe value that Describe is shown holds no data; name the elements of a slice with plumb.Each", err)
	}
	if err == nil && len(s.problems) == 0 && !s.outdated && s.options.tried == (lookalike{}) {
		s.refuseLookalikes()
	}
	return errors.Join(append(s.problems, err)...)
}
