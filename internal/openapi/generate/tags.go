package generate

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/model"
)

// tfOptions returns the options of a field's tf tag.
func tfOptions(f *field, in scope) (options []string) {
	a := f.attribute
	option := func(name string, when bool) {
		if when {
			options = append(options, name)
		}
	}
	option("optional", a.Optional && a.Default == nil && (a.Computed || !f.isPointer()))
	// Within a computed attribute the tag is for package rest, which then tells a null from a zero.
	option("computed", a.Computed && (a.Optional || !a.Volatile) && (!in.output || f.isPointer()))
	option("volatile", a.Volatile)
	option("replace", a.Replace)
	option("unordered", a.Unordered)
	option("noread", a.NoRead)
	option("writeonly", a.WriteOnly)
	option("sensitive", a.Sensitive)
	return options
}

// apiTag returns the key that tells package rest where the attribute is, unless that is under its own name everywhere.
func apiTag(a *model.Attribute, in scope) []string {
	if in.isList && !a.IsArgument() {
		return []string{`api:",items"`}
	}
	usual := a.Read
	if a.IsArgument() && (a.Create != "" || a.Update != "") {
		usual = cmp.Or(a.Create, a.Update)
	} else if a.IsArgument() && in.isResource {
		usual = "" // it is only in a route
	}
	parts := []string{cmp.Or(usual, "-")}
	if usual == a.Name {
		parts[0] = ""
	}
	differs := func(stage, path string, matters bool) {
		if matters && path != usual {
			parts = append(parts, stage+"="+cmp.Or(path, "-"))
		}
	}
	if a.IsArgument() {
		differs("create", a.Create, in.isResource)
		differs("update", a.Update, in.updatable)
		differs("read", a.Read, a.Read != "" || !a.NoRead && !a.WriteOnly)
	} else {
		differs("create", a.Created, a.Created != "")
		if a.Update != "" {
			parts = append(parts, "update="+a.Update)
		}
	}
	if a.Clear != "" && a.Clear != "zero" {
		parts = append(parts, "clear="+a.Clear)
	}
	if a.IfChanged {
		parts = append(parts, "ifchanged")
	}
	if text := strings.Join(parts, ","); text != "" {
		return []string{"api:" + strconv.Quote(text)}
	}
	return nil
}
