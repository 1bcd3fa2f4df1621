package plumbtest

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
)

const mostIdentifierParts = 6

// deriveIdentifier finds out which attributes the provider's import fills from an identifier, and spells the
// object's. It returns nothing if that cannot be told.
func (s *step) deriveIdentifier(job driver.Job, at addr.Instance) (id string) {
	s.engine().Visit(s.ctx, job, engine.Visit{Addr: at.Current(), Object: job.State.Objects[at.Current()], Do: func(provider client.Provider, object client.Object) {
		var names, parts []string
		for len(parts) < mostIdentifierParts {
			parts = append(parts, strconv.Itoa(101+len(parts))) // which suits a string or a number
			stubs, diags := provider.Import(s.ctx, at.Type, strings.Join(parts, "/"))
			if filled := holders(stubs, parts); !diags.HasErrors() && filled != nil {
				names = filled
			} else if names != nil {
				break
			}
		}
		id = spellIdentifier(object.Value, names)
		if names == nil && s.ignoresIdentifier(provider, at.Type) {
			id = "any"
		}
	}})
	return id
}

// ignoresIdentifier reports whether different identifiers import the same stub, as for a singleton.
func (s *step) ignoresIdentifier(provider client.Provider, typeName string) bool {
	first, firstDiags := provider.Import(s.ctx, typeName, "101")
	second, secondDiags := provider.Import(s.ctx, typeName, "102")
	return !firstDiags.HasErrors() && !secondDiags.HasErrors() && len(first) == 1 && len(second) == 1 &&
		first[0].Value.RawEquals(second[0].Value) && bytes.Equal(first[0].Private, second[0].Private)
}

// holders returns the attribute of an import's stub that has each part, or nil if one has none.
func holders(stubs []client.Imported, parts []string) []string {
	if len(stubs) != 1 || stubs[0].Value.IsNull() || !stubs[0].Value.IsKnown() {
		return nil
	}
	names := make([]string, len(parts))
	for name, v := range stubs[0].Value.Elements() {
		text, _ := asText(v)
		if i := slices.Index(parts, text); i >= 0 {
			names[i] = name.AsString()
		}
	}
	if slices.Contains(names, "") {
		return nil
	}
	return names
}

// spellIdentifier quotes as Schema.ImportBy asks, and leaves out the parts from the first that is not set.
func spellIdentifier(object cty.Value, names []string) string {
	var parts []string
	for i, name := range names {
		part, _ := asText(object.GetAttr(name))
		if part == "" {
			break
		}
		if len(names) > 1 && (part[0] == '"' || i < len(names)-1 && strings.Contains(part, "/")) {
			part = `"` + strings.ReplaceAll(part, `"`, `""`) + `"`
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "/")
}
