package secret

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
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
		if part.Type().IsMapType() && ctyvalue.IsPresent(part) {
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
	secrets := map[string]bool{}
	for _, o := range versions {
		if len(o.Sensitive) > 0 {
			for _, text := range InBlock(marks.Apply(o.Value, marks.Sensitive, o.Sensitive), body) {
				secrets[text] = true
			}
		}
	}
	if len(secrets) == 0 {
		return nil
	}
	all := slices.Collect(maps.Keys(secrets))
	redactor := redact.New(all...)
	// A part of a secret is not enough: a public key shares some with its private key.
	isCopy := func(text string) bool { return secrets[text] || redactor.Holds(text) && holdsWhole(text, all) }
	for _, o := range versions {
		for _, path := range Where(o.Value, isCopy) {
			if isChosenByProvider(body, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func holdsWhole(text string, secrets []string) bool {
	read := redact.Read(text)
	return slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(text, secret) || read.Find(secret) != "" })
}

// isChosenByProvider leaves out ordinary arguments. To hide one that happens to match would keep a
// change from its reviewer, and give the secret away to whoever has the configuration.
func isChosenByProvider(body *schema.Object, path cty.Path) bool {
	return slices.ContainsFunc(body.Along(path), func(f *schema.Field) bool { return f != nil && (f.IsReadOnly() || f.Computed && f.Name == "id") })
}
