package planner

import (
	"bytes"
	"encoding/json"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// updatesMetadata reports whether the refresh changed an object's identity, private state, sensitive paths or
// create_before_destroy. That is no drift, but Terraform holds it worth applying. New dependencies alone are not.
func (p *planner) updatesMetadata() bool {
	for at, now := range p.plan.Prior.Objects {
		was := p.Stored.Objects[at]
		if at.Mode != addr.Managed || was == nil {
			continue
		}
		same := bytes.Equal(was.Private, now.Private) && compact(was.Identity) == compact(now.Identity) &&
			len(was.Sensitive) == len(now.Sensitive) && was.CreateBeforeDestroy == now.CreateBeforeDestroy
		if !same {
			return true
		}
	}
	return false
}

// compact takes the layout out of JSON, which a state file indents.
func compact(text []byte) string {
	var plain bytes.Buffer
	_ = json.Compact(&plain, text)
	return plain.String()
}
