package apply

import (
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

// narrow skips the operations that no target waits for. As in Terraform, a plan has every instance
// of a resource that a target refers to, and the apply only those that the reference names. Unlike
// there, a replacement that is begun is finished.
func (s *Schedule) narrow() {
	if len(s.plan.Targets) == 0 || s.plan.Mode == plan.Destroy {
		return
	}
	var queue []int
	halves := map[*plan.Change][]int{}
	for part, op := range s.operations {
		if halves[op.Change] = append(halves[op.Change], part); addr.Targeted(s.plan.Targets, op.Addr.Instance) {
			queue = append(queue, part)
		}
	}
	for _, n := range s.graph.Nodes {
		if n.IsTarget(s.plan.Targets) {
			queue = append(queue, n.ID)
		}
	}
	needed := make([]bool, len(s.needs))
	for ; len(queue) > 0; queue = queue[1:] {
		if part := queue[0]; !needed[part] {
			needed[part], queue = true, append(append(queue, s.needs[part]...), halves[s.operations[part].Change]...)
		}
	}
	s.skipped = map[int]bool{}
	for part := range s.operations {
		s.skipped[part] = !needed[part]
	}
}
