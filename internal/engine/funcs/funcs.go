// Package funcs implements the functions built into the Terraform language.
//
// The functions are for an hcl.EvalContext. They take their arguments through HCL's custom
// decoding, so they cannot be called directly with plain values.
package funcs

import (
	"maps"
	"sync"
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

// Table returns every built-in function, by its bare and its core:: name. It is shared, and not to be changed.
func Table(options Options) map[string]function.Function {
	recent.Lock()
	defer recent.Unlock()
	if len(recent.tables) >= mostTables {
		clear(recent.tables)
	}
	return tableFor(options)
}

// tableFor shares the functions that read files, which are the most to make, among the tables of one directory.
func tableFor(options Options) map[string]function.Function {
	if table, found := recent.tables[options]; found {
		return table
	}
	var table map[string]function.Function
	if ofDirectory := (Options{BaseDir: options.BaseDir, Pure: true}); options != ofDirectory {
		table = maps.Clone(tableFor(ofDirectory))
	} else {
		table = maps.Clone(fixedTable())
		inDirectory(options).addTo(table, options)
	}
	inPhase(options).addTo(table, options)
	recent.tables[options] = table
	return table
}

const mostTables = 64

// A test asks for the same few tables dozens of times in a few milliseconds.
var recent = struct {
	sync.Mutex
	tables map[Options]map[string]function.Function
}{tables: map[Options]map[string]function.Function{}}

var fixedTable = sync.OnceValue(func() map[string]function.Function {
	table := map[string]function.Function{}
	fixed().addTo(table, Options{})
	return table
})

func (l library) addTo(table map[string]function.Function, options Options) {
	for name, f := range l {
		table[name] = expose(f, callerFor(name, f, options))
		table["core::"+name] = table[name]
	}
}

// TerraformProvider returns the functions of the built-in provider, by their bare names.
func TerraformProvider() map[string]function.Function {
	table := map[string]function.Function{}
	for name, f := range tfvarsFunctions() {
		table[name] = expose(f, callerFor(name, f, Options{}))
	}
	return table
}

// fixed returns the functions that depend on nothing but their arguments.
func fixed() library {
	return joined(collectionFunctions(), conversionFunctions(), cryptoFunctions(), encodingFunctions(), markFunctions(),
		networkFunctions(), numberFunctions(), stringFunctions(), timeFunctions(), tryFunctions())
}

func inDirectory(options Options) library {
	dir := directory(options.BaseDir)
	return joined(fileFunctions(dir), templates{dir: dir}.functions())
}

func inPhase(options Options) library {
	all := joined(clockFunctions(options), randomFunctions(options))
	if options.Console {
		all["type"] = typeFunc
	}
	return all
}

func joined(groups ...library) library {
	all := library{}
	for _, group := range groups {
		maps.Copy(all, group)
	}
	return all
}
