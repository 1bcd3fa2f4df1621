package driver

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/plumb-tf/plumb/internal/engine/plan"
)

// NewActivity returns one with nothing pending.
func NewActivity() *Activity { return &Activity{pending: map[string]string{}} }

// Activity knows which operations on objects have begun and not ended.
type Activity struct {
	mu      sync.Mutex
	pending map[string]string // operations, by address
}

// Pending returns phrases such as "the create of edge_policy.logs".
func (a *Activity) Pending() (phrases []string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, address := range slices.Sorted(maps.Keys(a.pending)) {
		phrases = append(phrases, "the "+a.pending[address]+" of "+address)
	}
	return phrases
}

func (a *Activity) note(address, operation string, begins bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pending[address] = operation
	if !begins {
		delete(a.pending, address)
	}
}

// end forgets the operations of a command that is over. A CLI does not say that a read has failed.
func (a *Activity) end() {
	a.mu.Lock()
	defer a.mu.Unlock()
	clear(a.pending)
}

var (
	operations = map[plan.Action]string{
		plan.Create: "create", plan.Read: "read", plan.Update: "update", plan.Delete: "delete", plan.Open: "open", plan.Renew: "renew", plan.Close: "close",
	}
	phases = map[plan.Phase]string{plan.Refreshing: "read", plan.Importing: "import"}
)

func (a *Activity) observe(e plan.Event) {
	operation, found := phases[e.Phase]
	if !found {
		operation = operations[e.Action]
	}
	if e.Phase != plan.Provisioning {
		a.note(e.Addr.String(), operation, e.Status == plan.Started)
	}
}

// follow notes the operation that a line of a CLI's output tells of.
func (a *Activity) follow(line []byte) {
	var message struct {
		Type string
		Hook struct {
			Resource struct{ Addr string }
			Action   string
		}
	}
	if json.Unmarshal(line, &message) != nil || message.Hook.Resource.Addr == "" || strings.HasPrefix(message.Type, "provision_") {
		return
	}
	if strings.HasPrefix(message.Type, "refresh_") {
		message.Hook.Action = "read"
	}
	a.note(message.Hook.Resource.Addr, message.Hook.Action, strings.HasSuffix(message.Type, "_start") || strings.HasSuffix(message.Type, "_progress"))
}
