package secret

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/redact"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Where returns the paths of the strings and numbers of v, which has no marks, whose text passes a test.
// A map's path stands for its keys.
func Where(v cty.Value, test func(text string) bool) (paths []cty.Path) {
	_ = cty.Walk(v, func(path cty.Path, part cty.Value) (bool, error) {
		text := Text(part)
		found := text != "" && test(text)
		if part.Type().IsMapType() && part.IsKnown() && !part.IsNull() {
			for key := range part.Elements() {
				found = found || test(key.AsString())
			}
		}
		if found {
			paths = append(paths, slices.Clone(path))
		}
		return !found, nil
	})
	return paths
}

// Object is the value of a resource instance, without marks, and where it is sensitive.
type Object struct {
	Value     cty.Value
	Sensitive []cty.Path
}

// Copies returns the paths at which a provider has put a secret of an object in a computed attribute,
// as when it makes the id from a sensitive name. The versions are those of one object.
func Copies(body *schema.Object, versions ...Object) (paths []cty.Path) {
	var secrets redact.Redactor
	for _, o := range versions {
		if len(o.Sensitive) > 0 {
			secrets.Add(InBlock(marks.Apply(o.Value, marks.Sensitive, o.Sensitive), body)...)
		}
	}
	if !slices.ContainsFunc(versions, func(o Object) bool { return len(o.Sensitive) > 0 }) {
		return nil
	}
	for _, o := range versions {
		for _, path := range Where(o.Value, secrets.Holds) {
			if isChosenByProvider(body, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// isChosenByProvider leaves out ordinary arguments. To hide one that happens to match would keep a
// change from its reviewer, and give the secret away to whoever has the configuration.
func isChosenByProvider(body *schema.Object, path cty.Path) bool {
	return slices.ContainsFunc(body.Along(path), func(f *schema.Field) bool { return f != nil && (f.IsReadOnly() || f.Computed && f.Name == "id") })
}
