package finding

import (
	"slices"
	"strings"
)

// Trigger is the kind of configuration that shows a fault.
type Trigger string

// The triggers.
const (
	ByExample  Trigger = "example"  // the example as it is
	ByEdit     Trigger = "edit"     // an argument is added, removed or changed as a user would
	ByInvented Trigger = "invented" // a value that few would write: another letter case, an empty or an odd one
)

// Rank says how soon a finding deserves attention. The first is the most urgent.
type Rank int

// The ranks.
const (
	ExampleFails Rank = iota
	DataLoss
	OrdinaryEdit
	InventedValue
)

// Rank returns the finding's.
func (f Finding) Rank() Rank {
	switch {
	case f.Trigger == ByExample:
		return ExampleFails
	case f.LosesData:
		return DataLoss
	case f.Trigger == ByInvented:
		return InventedValue
	}
	return OrdinaryEdit
}

// Flatten returns findings together with those that they hold in Also.
func Flatten(findings []Finding) (all []Finding) {
	for _, f := range findings {
		also := f.Also
		f.Also = nil
		all = append(append(all, f), also...)
	}
	return all
}

// Library is what a provider is written with.
type Library string

// The libraries.
const (
	Framework Library = "framework"
	SDKv2     Library = "sdkv2"
	Plumb     Library = "plumb"
)

// Explanation returns the cause and the fixes for some libraries, or for all if none is given, a line each.
func (a Advice) Explanation(libraries ...Library) string {
	kept := []string{"Why: " + a.Why}
	for _, fix := range []struct {
		library Library
		text    string
	}{{Framework, "Fix in the framework: " + a.Framework}, {SDKv2, "Fix in SDKv2: " + a.SDK}, {Plumb, "Fix in Plumb: " + a.Plumb}} {
		if len(libraries) == 0 || slices.Contains(libraries, fix.library) {
			kept = append(kept, fix.text)
		}
	}
	return strings.Join(kept, "\n")
}
