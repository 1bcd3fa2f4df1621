package render

import (
	"bufio"
	"io"
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/redact"
)

const (
	reminderInterval = 10 * time.Second
	// flushDelay gathers the lines of quick operations into one write.
	flushDelay = 50 * time.Millisecond
)

// Step is an event as a view tells of it.
type Step struct {
	plan.Event
	IDKey, ID string // the attribute that best names the object, unless it holds a secret
	Reminder  bool   // the work has Started and, after Elapsed, still goes on
}

// Stream is the output of a view. It orders what goroutines write, counts finished operations and
// reminds of slow ones.
type Stream struct {
	tell func(*bufio.Writer, Step)

	mu       sync.Mutex
	out      *bufio.Writer
	flusher  *time.Timer // nil unless a flush is due
	reminder map[addr.Object]*time.Timer
	done     Totals
}

// NewStream returns a stream that has tell write each step.
func NewStream(w io.Writer, tell func(*bufio.Writer, Step)) *Stream {
	return &Stream{tell: tell, out: bufio.NewWriterSize(w, 64<<10), reminder: map[addr.Object]*time.Timer{}}
}

// Event reports progress.
func (s *Stream) Event(event plan.Event) {
	step := Step{Event: event}
	step.IDKey, step.ID = identify(event.Value, event.Secrets)
	s.mu.Lock()
	defer s.mu.Unlock()
	if event.Phase == plan.Applying {
		s.track(step)
	}
	s.tell(s.out, step)
	if s.flusher == nil {
		s.flusher = time.AfterFunc(flushDelay, func() { s.Print(func(*bufio.Writer) {}) })
	}
}

func (s *Stream) track(step Step) {
	if timer := s.reminder[step.Addr]; timer != nil {
		timer.Stop()
		delete(s.reminder, step.Addr)
	}
	switch step.Status {
	case plan.Finished:
		s.done.count(step.Action)
	case plan.Started:
		var timer *time.Timer
		timer = time.AfterFunc(reminderInterval, func() {
			s.Print(func(out *bufio.Writer) {
				if s.reminder[step.Addr] == timer {
					step.Reminder = true
					step.Elapsed += reminderInterval
					s.tell(out, step)
					timer.Reset(reminderInterval)
				}
			})
		})
		s.reminder[step.Addr] = timer
	}
}

// Print lets write use the output alone, and flushes it. An error in writing is kept for Close.
func (s *Stream) Print(write func(*bufio.Writer)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.flusher != nil {
		s.flusher.Stop()
		s.flusher = nil
	}
	write(s.out)
	_ = s.out.Flush()
}

// Done counts what the apply of p has done.
func (s *Stream) Done(p *plan.Plan) Totals {
	s.mu.Lock()
	defer s.mu.Unlock()
	done := s.done
	done.Import = Planned(p).Import
	return done
}

// Close ends the reminders, writes what was held back, and returns the first error in writing.
func (s *Stream) Close() (err error) {
	s.Print(func(out *bufio.Writer) {
		for _, timer := range s.reminder {
			timer.Stop()
		}
		clear(s.reminder)
		err = out.Flush()
	})
	return err
}

func identify(object cty.Value, secrets *redact.Redactor) (key, id string) {
	if !isPlain(object) || !object.Type().IsObjectType() {
		return "", ""
	}
	for _, key := range []string{"id", "name"} {
		if object.Type().HasAttribute(key) {
			if v := object.GetAttr(key); isPlain(v) && v.Type() == cty.String && (secrets == nil || !secrets.Holds(v.AsString())) {
				return key, v.AsString()
			}
		}
	}
	return "", ""
}

func isPlain(v cty.Value) bool { return v != cty.NilVal && !v.IsMarked() && v.IsKnown() && !v.IsNull() }

// Label returns " [id=…]", or nothing for an object without one.
func (s Step) Label() string {
	if s.ID == "" {
		return ""
	}
	return " [" + s.IDKey + "=" + s.ID + "]"
}

// Words name the work of an action.
type Words struct {
	Starting, Ongoing, Noun string
}

// Words returns the words for the step's action.
func (s Step) Words() Words {
	switch s.Action {
	case plan.Create:
		return Words{"Creating", "creating", "Creation"}
	case plan.Update:
		return Words{"Modifying", "modifying", "Modifications"}
	case plan.Delete:
		return Words{"Destroying", "destroying", "Destruction"}
	case plan.Read:
		return Words{"Reading", "reading", "Read"}
	case plan.Open:
		return Words{"Opening", "opening", "Opening"}
	case plan.Renew:
		return Words{"Renewing", "renewing", "Renewal"}
	case plan.Close:
		return Words{"Closing", "closing", "Closing"}
	}
	return Words{"Applying", "applying", "Apply"}
}
