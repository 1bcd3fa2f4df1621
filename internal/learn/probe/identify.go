package probe

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/wire"
)

// identifierName is a field that may identify its object.
var identifierName = regexp.MustCompile(`(?i)(?:id|number|index|key|slug|name|sha|code|handle|token|path)$`)

func (o *object) isIdentified() bool { return len(o.missingParams()) == 0 }

func (o *object) missingParams() []string {
	return slices.DeleteFunc(o.resource.params(), func(name string) bool { return o.params[name] != "" })
}

// identify finds the address of a new object, and proves that what is there is that object: its address or
// its answer has its marker, or it has no returned place for one and lies beneath a parent of this run.
func (o *object) identify(hasOwnParent bool) error {
	unknown := o.missingParams()
	o.takeParams(unknown)
	var err error
	if o.isIdentified() {
		if err = o.settle(o.api.Create); err == nil && (o.showsMarker() || hasOwnParent && !o.hasMarker(o.written.body)) {
			o.takeParams(o.missingParams())
			return nil
		}
	}
	for _, name := range unknown {
		if o.searchIdentifier(name) {
			return nil
		}
	}
	switch {
	case err != nil && len(unknown) == 0 && (hasOwnParent || o.hasMarker(o.String())):
		o.unreadable = err // its address is its own, so it can still be deleted
		return nil
	case err != nil:
		return fmt.Errorf("%s succeeded, but the object cannot be read: %w", o.api.Create.Route, err)
	case !o.isIdentified():
		return fmt.Errorf("%s succeeded, but its answer does not give the object's %s", o.api.Create.Route, strings.Join(o.missingParams(), " or "))
	}
	return fmt.Errorf("%s succeeded, but what %s returns lacks the marker that was sent, and may be an object that existed", o.api.Create.Route, o.api.Read.Route)
}

func (o *object) hasMarker(v any) bool {
	return strings.Contains(strings.ToLower(wire.JSON(v)), o.marker)
}

func (o *object) showsMarker() bool { return o.hasMarker(o.String()) || o.hasMarker(o.answer) }

// takeParams fills placeholders from where the provider would: the answers, and the Location header.
func (o *object) takeParams(names []string) {
	location, _ := url.Parse(o.written.location)
	for _, name := range names {
		path := o.facts.Identifier[name].Or(cmp.Or(o.Attributes.Named(name).Created, o.Attributes.Named(name).Read))
		if v, _ := wire.Path(path).Get(o.writtenFields(o.api.Create)); path != "" && v != nil {
			o.params[name] = wire.Text(v)
		} else if location != nil {
			o.params[name] = wire.Route(o.api.Read.Route).Match(location.EscapedPath())[name]
		}
	}
}

// searchIdentifier tries the fields of the create's answer as the value of a placeholder. It only reads.
func (o *object) searchIdentifier(name string) bool {
	const maxTries = 12
	guessed := maps.Clone(o.params)
	fields := leaves(o.written.body, 3)
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(path wire.Path) bool {
		return !identifierName.MatchString(string(path)) || isBlank(fields[path]) || !isScalar(fields[path])
	})
	slices.SortStableFunc(paths, func(a, b wire.Path) int { return cmp.Compare(len(a.Keys()), len(b.Keys())) })
	for _, path := range paths[:min(len(paths), maxTries)] {
		o.params[name] = wire.Text(fields[path])
		if !o.isIdentified() || o.refresh() != nil || !o.hasMarker(o.answer) {
			continue
		}
		evidence := fmt.Sprintf("%s finds the new object under the %s of the answer to %s", o.api.Read.Route, path, o.api.Create.Route)
		envelope, field := splitLast(path)
		if _, isInEnvelope := wire.Path(field).Get(o.writtenFields(o.api.Create)); envelope != "" && (!isInEnvelope || o.api.Create.Unwrap != "") {
			o.api.Create.Unwrap, o.facts.CreateUnwrap = envelope, learned.Known(envelope, evidence)
		}
		if a := o.Attributes.Named(name); field != cmp.Or(a.Created, a.Read) {
			o.facts.Identifier[name] = learned.Known(field, evidence)
		}
		return true
	}
	o.params, o.answer = guessed, nil
	return false
}

func splitLast(path wire.Path) (outer, last string) {
	i := strings.LastIndex(string(path), ".")
	return string(path[:max(i, 0)]), string(path[i+1:])
}

// leaves returns the members of an object down to some depth, objects among them. It passes through lists of objects as a path does.
func leaves(v any, depth int) map[wire.Path]any {
	found := map[wire.Path]any{}
	var walk func(part any, at wire.Path, depth int)
	walk = func(part any, at wire.Path, depth int) {
		if list, isList := part.([]any); isList && len(list) > 0 {
			part = list[0]
		}
		object, _ := part.(map[string]any)
		for key, member := range object {
			found[at.Child(key)], _ = at.Child(key).Get(v)
			if depth > 1 {
				walk(member, at.Child(key), depth-1)
			}
		}
	}
	walk(v, "", depth)
	return found
}
