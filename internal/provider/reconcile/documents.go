package reconcile

import (
	"encoding/json"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// keyRules say which keys of JSON text or a dynamic value the API adds, and which it withholds.
type keyRules struct {
	extras   *attrtree.Extras
	withheld func(path string) bool // nil for none
}

// apply returns got without the keys that the API has added, and with those that it withholds, at any depth.
func (r keyRules) apply(n *attrtree.Node, asked, got value.Value) value.Value {
	switch {
	case !r.extras.All && len(r.extras.Keys) == 0 && r.withheld == nil:
		return got
	case r.extras.All && n.MeansNull(asked):
		return asked
	case n.Kind == value.Dynamic:
		return r.rewrite("", asked, got)
	}
	askedJSON, _ := value.ParseUntypedJSON([]byte(asked.Text())) // null if nothing was asked
	gotJSON, err := value.ParseUntypedJSON([]byte(got.Text()))
	rewritten := r.rewrite("", askedJSON, gotJSON)
	if err != nil || rewritten.Identical(gotJSON) {
		return got
	}
	if !asked.IsPresent() && rewritten.IsBlank() {
		return value.Value{}
	}
	text, _ := json.Marshal(rewritten.Untyped()) // of what was parsed as JSON
	return value.NewString(string(text))
}

// rewrite is apply for parsed values. path has the keys that lead here, each followed by a dot.
func (r keyRules) rewrite(path string, asked, got value.Value) value.Value {
	if asked.IsUnknown() {
		return got
	}
	if got.Kind() != value.Map {
		return got.Rebuild(func(i int, elem value.Value) value.Value { return r.rewrite(path, asked.At(i), elem) })
	}
	isWithheld := func(key string) bool { return r.withheld != nil && r.withheld(path+key) }
	var entries []value.Entry
	for i, key := range asked.Keys() {
		// An API that writes a document anew also leaves out the keys that hold nothing.
		part := asked.At(i)
		isDropped := r.extras.All && part.IsBlank() && part.Kind() != value.String && got.Find(key) < 0
		if isWithheld(key) || isDropped {
			entries = append(entries, value.Entry{Key: key, Value: part})
		}
	}
	// An object that stands where none was asked for is drift as a whole, or goes with its key.
	all := r.extras.All && asked.Kind() == value.Map
	for i, key := range got.Keys() {
		j := asked.Find(key)
		if !isWithheld(key) && (j >= 0 || !all && !r.extras.IgnoresKey(path+key)) {
			entries = append(entries, value.Entry{Key: key, Value: r.rewrite(path+key+".", asked.At(j), got.At(i))})
		}
	}
	rewritten, _ := value.NewMap(entries)
	return rewritten
}
