package port

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
	"github.com/plumb-tf/plumb/internal/schema"
)

// signature is a Go function, and the calls on its builder.
type signature struct {
	Parameters []member
	Variadic   int // its position, or -1
	Result     member
	Calls      []string
}

func (m *modeller) signature(from *client.Signature) *signature {
	s := &signature{Variadic: -1, Result: m.value("result", "result", from.Return)}
	if from.Summary != "" {
		s.Calls = append(s.Calls, fmt.Sprintf("Summary(%q)", from.Summary))
	}
	if calls := documentation(from.Docs); calls != "" {
		s.Calls = append(s.Calls, calls[1:])
	}
	parameters := from.Params
	if from.Variadic != nil {
		s.Variadic, parameters = len(parameters), append(slices.Clip(parameters), *from.Variadic)
	}
	names, goNames := gosource.Namespace{}, gosource.Reserving("result", "err")
	for i, parameter := range parameters {
		name := parameter.Name // which is only for people to read
		if !attrtree.IsValidName(name) {
			name = "arg" + strconv.Itoa(i+1)
		}
		name = names.Claim(name)
		goName := gosource.Unexported(name)
		if token.IsKeyword(goName) || types.Universe.Lookup(goName) != nil || goName == "notImplemented" {
			goName += "Arg"
		}
		value := m.value(goNames.Claim(goName), name, parameter.Type)
		value.pointer = parameter.AllowNull && parameter.Type != cty.DynamicPseudoType
		s.Parameters, s.Calls = append(s.Parameters, value), append(s.Calls, fmt.Sprintf("Param(%q, %q)", name, asMarkdown(schema.Docs{Description: parameter.Description, Markdown: from.Markdown})))
	}
	return s
}

// value returns a parameter or a result. These have no tag, so a set needs a type to describe it.
func (m *modeller) value(goName, name string, ty cty.Type) member {
	value := m.member(goName, &schema.Field{Name: name, Type: ty}, place{})
	if !slices.Contains(value.layers, schema.Set) {
		return value
	}
	named := &structure{Collection: &value, path: []string{name}, word: []string{name}}
	named.tagSets("m", value.layers, 0)
	return member{Name: goName, inner: named}
}
