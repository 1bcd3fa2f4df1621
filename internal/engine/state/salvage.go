package state

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// RecoveredSuffix ends the name of a state file of objects that a journal had and the state could not take.
const RecoveredSuffix = ".recovered"

// startsFrom reports whether s is the state that the journal's edits were made to.
func (h *history) startsFrom(s *State) bool {
	for at, was := range h.was {
		if fingerprint(s.Objects[at]) != was {
			return false
		}
	}
	return h.base == baseJSON{s.Lineage, s.Serial}
}

// salvage is for a state file that was written without the journal's edits: by another program
// beside a journal of format 1, or by someone who put a backup over a marked file. Every object of
// the file stands. One of the journal is added only if it is certainly new, and else set aside.
func (f *stored) salvage(path string) {
	h, file := f.journal, f.state
	final := New()
	final.Apply(h.edits...)
	owners, nameless := map[remoteObject]*Object{}, map[string]bool{}
	for at, o := range file.Objects {
		owners[identify(at, o)] = o
		nameless[at.Type] = nameless[at.Type] || at.Mode == addr.Managed && o.ID() == ""
	}
	f.state = file.Clone()
	aside := New()
	for at, o := range final.Objects {
		owner := owners[identify(at, o)]
		created := file.Lineage == h.base.Lineage && h.was[at] == "" && at.Deposed == ""
		switch {
		case at.Mode == addr.Data:
		case owner != nil && owner.Provider.Alias == o.Provider.Alias: // in another region, say, the same id is another object
		case created && file.Objects[at] == nil && owner == nil && !nameless[at.Type]:
			f.state.Objects[at], f.behind = o, true
		default:
			aside.Objects[at] = o
		}
	}
	f.warning = fmt.Sprintf("A run of Plumb was cut short, and %s has been written since without its operations. The objects in that file stand, and the next refresh finds those that the run changed or destroyed.", path)
	if f.behind {
		f.state.Serial++
		f.warning += fmt.Sprintf(" Those that only the run created are taken from %s.", journalPath(path))
	}
	if len(aside.Objects) > 0 {
		aside.Lineage, aside.Serial = h.base.Lineage, h.base.Serial+1
		f.aside = aside
		f.warning += fmt.Sprintf("\n\nThe run also recorded objects for %s, which the state cannot take. The next command that locks the state moves them to %s. "+
			`Compare them with the state's, using "plumb show FILE": each may be one that the state has under other attributes, or one that nothing manages, which you can import.`,
			list(aside.Addresses()), asidePath(path, aside))
	}
}

// remoteObject is what tells one remote object from another, at whatever address it is stored.
type remoteObject struct {
	mode     addr.Mode
	typeName string
	id       string // or the fingerprint, if it has none
}

func identify(at addr.Object, o *Object) remoteObject {
	id := o.ID()
	if id == "" {
		id = fingerprint(o)
	}
	return remoteObject{at.Mode, at.Type, id}
}

// ID returns the attribute "id", or "" if there is no such string.
func (o *Object) ID() string {
	attributes := struct {
		ID string `json:"id"`
	}{o.FlatAttributes["id"]}
	_ = json.Unmarshal(o.Attributes, &attributes, reading)
	return attributes.ID
}

// asidePath is named after the content, so that it replaces no other recovered objects.
func asidePath(path string, aside *State) string {
	data, _ := EncodeCompact(aside)
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%s.%x%s", path, sum[:6], RecoveredSuffix)
}

func list(addresses []addr.Object) string {
	const most = 10
	var names []string
	for _, at := range addresses[:min(most, len(addresses))] {
		names = append(names, at.String())
	}
	if len(addresses) > most {
		names = append(names, fmt.Sprintf("%d more", len(addresses)-most))
	}
	return strings.Join(names, ", ")
}
