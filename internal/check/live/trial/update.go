package trial

import (
	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// Update is a change in place that a scenario sent.
type Update struct {
	From, To *values.Tree
	Changed  []string // the arguments that differ in more than order and spelling
	Remote   bool     // one of them is not, by its name, an instruction to the provider
	Refusal  string
}

// noteUpdate leaves out a change of order or spelling alone, for which a provider need not call its API,
// and a failure that is a finding already.
func (l *lifecycle) noteUpdate(c rules.Call) {
	if l.stage == 0 || c.CutShort() || c.Refused() && l.Refusal == "" {
		return
	}
	u := Update{From: l.unnamed[l.stage-1].Config, To: l.unnamed[l.stage].Config}
	for _, f := range l.root.Object.Fields {
		if (f.Optional || f.Required) && !compare.Semantic.Same(f.In(c.Planned.Value), f.In(c.Prior.Value)) {
			u.Changed = append(u.Changed, f.Name)
			u.Remote = u.Remote || f.Sensitive || !phrases.UnreadableName.MatchString(f.Name)
		}
	}
	if c.Refused() {
		u.Refusal = l.Refusal
	}
	if len(u.Changed) > 0 {
		l.Updates = append(l.Updates, u)
	}
}
