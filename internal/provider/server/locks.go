package server

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// lock waits until no other write holds a lock that one of these objects names.
func (r *request) lock(objects ...value.Value) (unlock func(), err error) {
	var locks []attrtree.Lock
	for _, object := range objects {
		locks = r.model.Root.AppendLocks(locks, object)
	}
	// All writes take their locks in one order, so none can wait for another in a circle.
	slices.SortFunc(locks, func(a, b attrtree.Lock) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Value, b.Value))
	})
	var held []chan struct{}
	unlock = func() {
		for _, turn := range held {
			<-turn
		}
	}
	for _, lock := range slices.Compact(locks) {
		shared, _ := r.server.locks.LoadOrStore(lock, make(chan struct{}, 1))
		turn, _ := shared.(chan struct{})
		select {
		case turn <- struct{}{}:
			held = append(held, turn)
		case <-r.ctx.Done():
		}
		if err := r.ctx.Err(); err != nil {
			unlock()
			return nil, fmt.Errorf("nothing was sent, as the wait for another write to the same %s was interrupted: %w", lock.Group, err)
		}
	}
	return unlock, nil
}
