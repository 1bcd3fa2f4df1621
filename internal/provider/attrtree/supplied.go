package attrtree

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// This file holds the declarations by which a value that the configuration leaves out comes from
// somewhere else: the environment, or the provider block.

// AddEnv records the environment variables from which n is taken.
func (s *Scope) AddEnv(n *Node, names []string) {
	invalid := func(name string) bool { return name == "" || strings.ContainsAny(name, "=\x00") }
	switch {
	case len(names) == 0 || slices.ContainsFunc(names, invalid):
		s.Failf(n, "Env needs the names of environment variables; give one or more, without $ or =")
	case s.options.Purpose != ForProvider:
		s.Failf(n, "only an argument of the provider block comes from the environment; declare Env there, and plumb.DefaultFrom here")
	default:
		n.Env = append(n.Env, names...)
		n.traits |= Supplied
	}
}

// ParseEnv returns the value of n that an environment variable spells. The error does not quote it.
func (n *Node) ParseEnv(text string) (value.Value, error) {
	switch {
	case n.Kind == value.Bool:
		on, err := strconv.ParseBool(strings.TrimSpace(text))
		if err != nil {
			return value.Value{}, errors.New("must be true or false")
		}
		return value.NewBool(on), nil
	case n.Kind == value.Number:
		number, err := value.Convert(value.NewString(strings.ToValidUTF8(strings.TrimSpace(text), "?")), value.Number)
		if err != nil {
			return value.Value{}, errors.New("must be a number")
		}
		return number, nil
	case n.Kind == value.String:
		return value.ParseString(text)
	case n.isCommaSeparated():
		var elems []value.Value
		for part := range strings.SplitSeq(text, ",") {
			elem, err := n.Elem.ParseEnv(strings.TrimSpace(part))
			if err != nil {
				return value.Value{}, err
			}
			elems = append(elems, elem)
		}
		return value.NewSequence(n.Kind, elems), nil
	}
	decoded, err := n.DecodeJSON([]byte(text))
	if err != nil {
		return value.Value{}, errors.New("must be JSON of the argument's type")
	}
	return decoded, nil
}

func (n *Node) isCommaSeparated() bool {
	return (n.Kind == value.List || n.Kind == value.Set) && n.Elem.Kind.IsScalar()
}

// Argument returns the provider's argument that pick selects in the provider's model, whose type is
// config. It is nil after a failure, and for a model that is not served with a provider block.
func (s *Scope) Argument(n *Node, function string, config reflect.Type, pick func(model any) any) *Node {
	block := s.options.Provider
	if block == nil {
		return nil
	}
	if block.Root.Go != config {
		s.Failf(n, "plumb.%s was given a function for %s, and the provider block is a %s; change the function's parameter", function, config, block.Root.Go)
		return nil
	}
	argument := block.Root.ByAddress(pick(block.Root.probe.Addr().Interface()))
	if argument == nil || !block.Root.CanRead(argument) || argument == block.Root {
		s.Failf(n, "plumb.%s was given a function that does not return the address of an argument of %s", function, config)
		return nil
	}
	return argument
}

// DefaultFrom records the provider's argument from which n is taken.
func (s *Scope) DefaultFrom(n, argument *Node) {
	n.Argument = argument
	n.set(Supplied, argument != nil)
}

// MergeFrom records that the map all holds the provider's argument, and over it the map own.
func (s *Scope) MergeFrom(all, own, argument *Node) {
	all.traits |= Computed
	if argument != nil {
		all.Argument, all.Merges, own.mergedInto = argument, own, all
	}
}

// settleSupplied runs before n's traits are derived.
func (s *Scope) settleSupplied(n *Node) {
	isResult := n.Is(ReadOnly) || n.under(func(above *Node) bool { return above.Is(ReadOnly) })
	switch {
	case n.Merges != nil && !isResult && s.options.Purpose == ForResource:
		// Only Terraform takes it for computed. To Plumb it is an argument that is always supplied.
		n.traits = n.traits&^Computed | Optional | Supplied
		n.Extras = cmp.Or(n.Extras, n.Merges.Extras)
	case n.mergedInto != nil:
		n.Extras = cmp.Or(n.Extras, n.mergedInto.Extras)
	}
	if isResult {
		n.traits &^= Supplied
	}
}

// MergedArguments returns the provider's arguments that the model merges into a map.
func (m *Model) MergedArguments() (arguments []*Node) {
	m.Root.walk(func(n *Node) {
		if n.Merges != nil {
			arguments = append(arguments, n.Argument)
		}
	})
	return arguments
}

func (s *Scope) wrongSupplied(n *Node) string {
	switch {
	case n.Is(NoWait) && (s.options.Purpose != ForProvider || n.enclosingElement() != s.model.Root):
		return "nowait applies to an argument of the provider block, outside its collections; remove the option"
	case n.Merges != nil && (n.Merges == n || n.Merges.Parent != n.Parent || n.Kind != value.Map || n.IsNested() || n.Merges.isDropped()):
		return "MergeFrom takes two maps of strings, numbers or bools that are fields of one struct; name others"
	case !n.Is(Supplied):
	case !n.isField() || n.Is(Block|WriteOnly|Timeouts|ReadOnly) || n.Is(InPlainValue) && n.Argument != nil:
		return "only an argument that could have a Default can come from the environment or the provider block; remove the declaration"
	case len(n.Env) > 0 && n.enclosingElement() != s.model.Root:
		return "one environment variable cannot fill a field of every element; declare Env on the whole collection"
	case n.Argument == nil:
	case !n.ProtocolType(false).Equal(n.Argument.ProtocolType(false)):
		return "the provider's argument " + n.Argument.GoName() + " has another type in Terraform; tag both alike"
	case n.Argument.Holds(Secret) && !n.Holds(Secret):
		return "the provider's argument " + n.Argument.GoName() + " is sensitive, and would be shown here; tag the field sensitive"
	}
	return ""
}

// Source words where a value of n comes from when it is left out, with each name passed through code.
func (n *Node) Source(code func(string) string) string {
	if n.Argument != nil {
		return "the provider's " + code(n.Argument.Path().String())
	}
	names := make([]string, len(n.Env))
	for i, name := range n.Env {
		names[i] = code(name)
	}
	return "the environment variable " + strings.Join(names, " or ")
}
