package probe

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/plumb-tf/plumb/internal/learn/sample"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// observe looks at each answer for fields that the document lacks, or gives the wrong type.
func (s *study) observe(o *object) {
	fields, _ := o.fields().(map[string]any)
	for _, a := range s.Attributes {
		v, _ := wire.Path(a.Read).Get(fields)
		if a.Read == "" || fits(a.Type, v) {
			continue
		}
		name := typeName(v)
		evidence := fmt.Sprintf("The document says %s, and %s returns %s.", a.Type.Kind, s.api.Read.Route, name)
		switch facts := s.about(a.Name); {
		case a.IsArgument():
			s.misfits[a.Name] = learned.Known(name, evidence)
		case facts.Type != nil && facts.Type.Value != name:
			facts.Type.Value = "json"
		default:
			facts.Type = learned.Known(name, evidence)
		}
	}
	for _, a := range s.arguments {
		_, found := o.get(a)
		s.answered[a] = s.answered[a] || found
	}
	for key, v := range fields {
		path := string(wire.Path("").Child(key))
		isKnown := slices.ContainsFunc(s.Attributes, func(a *model.Attribute) bool {
			return a.Read == path || a.Create == path || a.Update == path || a.Name == model.AttributeName(key)
		}) || slices.ContainsFunc(s.arguments, func(a *argument) bool { return a.read == path })
		name := typeName(v)
		switch seen := s.facts.Outputs[path]; {
		case isKnown || v == nil || isBlank(v) && v != "":
		case seen == nil:
			s.facts.Outputs[path] = learned.Known(name, s.api.Read.Route+" returns it.")
		case seen.Value != name:
			seen.Value = "json"
		}
	}
}

// dropOutputAt leaves out the output that an argument is read from. It would repeat the argument, even a secret one.
func (s *study) dropOutputAt(a *argument) {
	delete(s.facts.Outputs, a.read)
	for _, output := range s.Attributes {
		if !output.IsArgument() && !output.InRoute && output.Read == a.read {
			s.about(output.Name).Unsupported = learned.Known("it is another name for "+a.name, a.name+" is read from it.")
		}
	}
}

// outputs returns the paths of the computed attributes, by their names.
func (s *study) outputs() map[string]wire.Path {
	paths := map[string]wire.Path{}
	for _, a := range s.Attributes {
		if !a.IsArgument() && a.Read != "" {
			paths[a.Name] = wire.Path(a.Read)
		}
	}
	for path := range s.facts.Outputs {
		paths[model.AttributeName(wire.Path(path).Keys()[0])] = wire.Path(path)
	}
	return paths
}

// noteChangedOutputs compares the reads before and after an update.
func (s *study) noteChangedOutputs(before, after any, cause string) {
	s.updates++
	for name, path := range s.outputs() {
		was, _ := path.Get(before)
		now, _ := path.Get(after)
		if facts := s.about(name); wire.JSON(was) != wire.JSON(now) && facts.Volatile == nil {
			facts.Volatile = learned.Known(true, "It changed in an update of "+cause+".")
		}
	}
}

// steadyName is an output that does not move between a plan and its apply, as a status or a counter may.
var steadyName = regexp.MustCompile(`(?:^|_)(?:url|uri|name|path|type|kind|fingerprint|accessor|slug|number|index)$|^login$|^created|^creation`)

// findSteadyOutputs records the outputs that no update changed, and that are not of a kind which moves by itself.
func (s *study) findSteadyOutputs() {
	for name, path := range s.outputs() {
		v, _ := path.Get(s.control.fields())
		isSteady := isScalar(v) && !isBlank(v) && (sample.IsReference(name) || steadyName.MatchString(name))
		if facts := s.about(name); facts.Volatile == nil && s.updates > 0 && isSteady && !s.hasUntried {
			facts.Volatile = learned.Known(false, "No update changed it.")
		}
	}
}

// findShownOnce finds the outputs that the answer to a create has, and a read has not.
func (s *study) findShownOnce(o *object, created any) {
	fields, _ := created.(map[string]any)
	for _, a := range s.Attributes {
		shown, _ := wire.Path(a.Read).Get(fields)
		read, _ := wire.Path(a.Read).Get(o.fields())
		if text, _ := shown.(string); a.IsArgument() || a.Read == "" || a.InRoute || text == "" || !isHidden(read) || isHidden(shown) {
			continue
		}
		evidence := fmt.Sprintf("The answer to %s has it, and that to %s does not.", s.api.Create.Route, s.api.Read.Route)
		s.about(a.Name).ShownOnce = learned.Known(true, evidence)
		s.shown[a] = shown
	}
}

// findRotated looks at the answer to an update for new values of what was shown once.
func (s *study) findRotated(o *object) {
	for a, first := range s.shown {
		shown, _ := wire.Path(a.Read).Get(o.writtenFields(s.api.Update))
		if !isHidden(shown) && shown != first {
			s.about(a.Name).Volatile = learned.Known(true, "The answer to an update that changed nothing has a new value.")
		}
	}
}

var mask = regexp.MustCompile(`(?i)\*{3}|•{3}|^x{6,}$|redacted|hidden|masked`)

// isHidden reports whether an answer has nothing, or a mask, in the place of a value.
func isHidden(v any) bool {
	text, _ := v.(string)
	return isBlank(v) || mask.MatchString(text)
}

func isMoment(v any) bool {
	_, err := time.Parse(time.RFC3339, wire.Text(v))
	return err == nil
}
