// Package funcs implements the functions built into the Terraform language.
//
// The functions are for an hcl.EvalContext. They take their arguments through HCL's custom
// decoding, so they cannot be called directly with plain values.
package funcs

import (
	"maps"
	"time"

	"github.com/zclconf/go-cty/cty/function"
)

// Options says how the functions that depend on their surroundings behave.
type Options struct {
	BaseDir  string    // relative paths in file functions start here
	Pure     bool      // validate and plan: timestamp, uuid and bcrypt return unknown
	PlanTime time.Time // the result of plantimestamp; zero makes it unknown
	Console  bool      // adds type, whose result is a typeexpr.TypeConstraintVal with marks.Type
}

// library holds functions as cty declares them, before expose guards them.
type library map[string]function.Function

// Table returns every built-in function, by its bare and its core:: name.
// It is safe for concurrent use, and remembers results, so build it once for each command.
func Table(options Options) map[string]function.Function {
	m := new(memo)
	all := builtins(options, m)
	table := make(map[string]function.Function, 2*len(all))
	for name, f := range all {
		table[name] = expose(f, m, callerFor(name, f, options, m))
		table["core::"+name] = table[name]
	}
	return table
}

// TerraformProvider returns the functions of the built-in provider, by their bare names.
func TerraformProvider() map[string]function.Function {
	m := new(memo)
	table := map[string]function.Function{}
	for name, f := range tfvarsFunctions() {
		table[name] = expose(f, m, callerFor(name, f, Options{}, m))
	}
	return table
}

func builtins(options Options, m *memo) library {
	all := library{}
	for _, group := range []library{
		collectionFunctions(),
		conversionFunctions(options),
		cryptoFunctions(options),
		encodingFunctions(),
		fileFunctions(directory(options.BaseDir)),
		markFunctions(),
		networkFunctions(),
		numberFunctions(),
		stringFunctions(),
		templates{dir: directory(options.BaseDir), memo: m}.functions(),
		timeFunctions(options),
		tryFunctions(m),
	} {
		maps.Copy(all, group)
	}
	return all
}
