package trial

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/workspace"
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
func (r *run) noteUpdate(c call, diags hcl.Diagnostics, faults []Fault) {
	if r.stage == 0 || c.cutShort() || c.refused() && len(faults) > 0 {
		return
	}
	u := Update{From: r.unnamed[r.stage-1].Config, To: r.unnamed[r.stage].Config}
	for _, d := range semantically.between(r.root, c.Planned.Value, c.Prior.Value) {
		if top := r.root.Object.Field(d.top()); top != nil && (top.Optional || top.Required) && !slices.Contains(u.Changed, top.Name) {
			u.Changed, u.Remote = append(u.Changed, top.Name), u.Remote || top.Sensitive || !phrases.UnreadableName.MatchString(top.Name)
		}
	}
	if c.refused() {
		u.Refusal = workspace.Describe(diags)
	}
	if len(u.Changed) > 0 {
		r.Updates = append(r.Updates, u)
	}
}
