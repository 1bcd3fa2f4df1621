package server

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// The CLIs plan the replacement of a tainted object as a create, without its state or private state,
// and give Delete the private state of that plan. So a handle that is stored there would not arrive.
//
// But they read every object just before they plan it. An object that was read, and has not been
// planned as an existing one, may be tainted. The plan of a new object therefore carries the private
// state of all those, and Delete picks its own by the attributes that it is sent.

const (
	// maxCarried bounds what one plan carries. It is well above the number of objects that the CLIs plan at once.
	maxCarried = 128
	// lookalikeWait is how long a plan waits for an object to be planned that it cannot tell from another.
	lookalikeWait = time.Second
)

var errPrivateLost = errors.New("the object is tainted, and Terraform does not send the private state that is needed to find such an object when it replaces it. " +
	"The provider passes it on from the refresh, but this plan had none, or another object has the very same attributes.\n\n" +
	"The object is still in the state. Plan without -refresh=false; or untaint it and apply with -replace; or destroy it with -target")

// unplanned holds the objects of one type that have been read and not yet planned.
type unplanned struct {
	mu      sync.Mutex
	objects map[uint64]*lookalikes // by the fingerprint of their attributes
	reads   int

	// Most types never have private state, and their objects need not be told apart. So no fingerprint is
	// taken until objects is made, for the first that has some. Until then, these stand for it.
	waiting      int             // how many are unplanned
	fingerprints []func() uint64 // of those, and of some that have been planned since
}

// lookalikes are the objects that have the same attributes.
type lookalikes struct {
	privates map[string]int // how many have each private state
	read     int            // the number of the latest read
	readAt   time.Time
}

func (u *unplanned) add(fingerprint func() uint64, stored []byte) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.objects == nil && len(stored) == 0 {
		u.waiting++
		u.fingerprints = append(u.fingerprints, fingerprint)
		return
	}
	if u.objects == nil {
		u.objects = map[uint64]*lookalikes{}
		for _, earlier := range u.fingerprints {
			u.note(earlier(), nil)
		}
		u.waiting, u.fingerprints = 0, nil
	}
	u.note(fingerprint(), stored)
}

func (u *unplanned) note(fingerprint uint64, stored []byte) {
	same := u.objects[fingerprint]
	if same == nil {
		same = &lookalikes{privates: map[string]int{}}
		u.objects[fingerprint] = same
	}
	u.reads++
	same.privates[string(stored)]++
	same.read, same.readAt = u.reads, time.Now()
}

func (u *unplanned) remove(fingerprint func() uint64, stored []byte) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.waiting > 0 && len(stored) == 0 {
		u.waiting--
	}
	if u.waiting == 0 {
		u.fingerprints = nil
	}
	if len(u.objects) == 0 {
		return
	}
	key := fingerprint()
	same := u.objects[key]
	if same == nil {
		return
	}
	same.privates[string(stored)]--
	if same.privates[string(stored)] <= 0 {
		delete(same.privates, string(stored))
	}
	if len(same.privates) == 0 {
		delete(u.objects, key)
	}
}

// privates returns the private state of the objects that were read last. It leaves out those that
// cannot be told apart, since a guess could delete the wrong one.
func (u *unplanned) privates(ctx context.Context) map[uint64][]byte {
	for {
		privates, settled := u.distinct()
		if settled || ctx.Err() != nil {
			return privates
		}
		time.Sleep(lookalikeWait / 50)
	}
}

func (u *unplanned) distinct() (privates map[uint64][]byte, settled bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.waiting > 0 {
		return map[uint64][]byte{private.AnyObject: nil}, true
	}
	latest := slices.SortedFunc(maps.Keys(u.objects), func(a, b uint64) int { return u.objects[b].read - u.objects[a].read })
	privates, settled = map[uint64][]byte{}, true
	for _, fingerprint := range latest[:min(len(latest), maxCarried)] {
		same := u.objects[fingerprint]
		if len(same.privates) > 1 {
			settled = settled && time.Since(same.readAt) > lookalikeWait
			continue
		}
		for only := range same.privates {
			privates[fingerprint] = []byte(only)
		}
	}
	return privates, settled
}

// unplanned returns the objects of the request's type that may be tainted.
func (r *request) unplanned() *unplanned {
	known, _ := r.session.unplanned.LoadOrStore(r.kind.Definition, &unplanned{})
	objects, _ := known.(*unplanned)
	return objects
}

// fingerprintOf returns the function that takes an object's fingerprint, which is seldom needed.
func (r *request) fingerprintOf(object value.Value) func() uint64 {
	root := r.model.Root
	return func() uint64 { return root.Fingerprint(object, 0) }
}
