package state

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Foreign is what only other programs store about an object. It stays with the object for as long as that exists.
type Foreign struct {
	SkipDestroy bool // OpenTofu's lifecycle { destroy = false }
	// The fields that Plumb does not know, of the instance and of its resource: each a JSON object, or empty.
	Extra, ResourceExtra string
}

// UnknownFields returns the names of the fields that Plumb does not know.
func (f Foreign) UnknownFields() []string {
	fields := map[string]jsontext.Value{}
	for _, object := range []string{f.Extra, f.ResourceExtra} {
		if object != "" {
			_ = json.Unmarshal([]byte(object), &fields, reading) // it was decoded before
		}
	}
	delete(fields, "depends_on") // of Terraform 0.12 and OpenTofu 1.13; it only orders operations
	return slices.Sorted(maps.Keys(fields))
}
