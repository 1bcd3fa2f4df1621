package port

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
	"github.com/plumb-tf/plumb/internal/schema"
)

// operations are the attributes that plumb.Timeouts has in each role.
var operations = map[role][]string{resource: {"create", "read", "update", "delete", "default"}, dataSource: {"read", "default"}}

// isTimeouts reports whether plumb.Timeouts can stand for the top-level field.
func (m *modeller) isTimeouts(f *schema.Field) bool {
	unusual := func(f *schema.Field) bool {
		return f.Required || f.MinItems > 0 || f.Computed || f.Sensitive || f.WriteOnly || f.Deprecated
	}
	return f.Name == "timeouts" && f.Nesting == schema.Single && !unusual(f) && len(f.Object.Fields) > 0 &&
		!slices.ContainsFunc(f.Object.Fields, func(limit *schema.Field) bool {
			return unusual(limit) || limit.Type != cty.String || !slices.Contains(operations[m.role], limit.Name)
		})
}

func (m *modeller) addTimeouts(s *structure, name string, f *schema.Field) {
	var options []string
	if f.Block {
		options = []string{"block"}
	}
	s.Fields = append(s.Fields, member{Name: name, base: "plumb.Timeouts", Tag: gosource.Tag(name, f.Name, options)})
	for _, operation := range operations[m.role] {
		switch offered := f.Object.Field(operation) != nil; {
		case operation == "default" && offered:
			// Plumb offers it only with a fallback. This is SDKv2's own.
			s.Describe, s.usesTime = append(s.Describe, fmt.Sprintf("plumb.Attr(s, &m.%s).Default(plumb.Timeouts{Default: 20 * time.Minute})", name)), true
		case operation != "default" && !offered:
			s.Describe = append(s.Describe, fmt.Sprintf(`plumb.Attr(s, &m.%s.%s).Tag("-")`, name, gosource.Exported(operation)))
		}
	}
}
