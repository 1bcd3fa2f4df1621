package plan

import (
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/redact"
)

// Phase is the kind of work that an [Event] tells of.
type Phase uint8

// The phases.
const (
	Applying Phase = iota // a create, update or delete, or the read of a data source
	Refreshing
	Importing
	Provisioning
	Leasing // an ephemeral resource is opened, renewed or closed
)

// Status is how far the work has come.
type Status uint8

// The statuses.
const (
	Started Status = iota
	Printed        // a provisioner wrote a line
	Finished
	Failed
)

// Event tells of progress while a plan is made or applied.
type Event struct {
	Phase   Phase
	Status  Status
	Addr    addr.Object
	Action  Action        // when Applying: Create, Read, Update or Delete; when Leasing: Open, Renew or Close
	Value   cty.Value     // the object before a start or after a finish, with its sensitive parts marked; may be null
	Text    string        // the line that was Printed, or the identifier when Importing
	Elapsed time.Duration // when Finished or Failed
	// Secrets knows what else of Value must not be shown. It may be nil.
	Secrets *redact.Redactor
}
