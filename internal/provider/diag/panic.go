package diag

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

const maxFrames = 8

// plumbing matches the frames that tell the author nothing: Go's own, and those of a call through reflection.
var plumbing = regexp.MustCompile(`^runtime\.|^reflect\.Value\.[cC]all$|/provider/erased\.`)

// Panic is a recovered panic.
type Panic struct {
	// ByRuntime says that Go raised it, as for an index out of range or a nil pointer.
	ByRuntime bool

	message string
	stack   string
}

func (p *Panic) Error() string {
	return fmt.Sprintf("panic: %s\n\nThis is a bug in the provider; please report it to its authors.\n%s", p.message, p.stack)
}

// Guard runs f, and turns a panic into an error. Code that has no way to return an error, such as
// a comparison, panics with a *value.Error; that one is returned as it is.
func Guard(f func() error) (err error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case *value.Error:
			err = recovered
		default:
			_, byRuntime := recovered.(runtime.Error)
			err = &Panic{ByRuntime: byRuntime, message: fmt.Sprint(recovered), stack: panickingFrames()}
		}
	}()
	return f()
}

// panickingFrames lists functions and lines but, unlike debug.Stack, no arguments, which may be secret.
func panickingFrames() string {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	var b strings.Builder
	for shown, more := 0, true; more && shown < maxFrames; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasSuffix(frame.Function, "/diag.Guard") {
			break
		}
		if !plumbing.MatchString(frame.Function) {
			fmt.Fprintf(&b, "\n  %s\n    %s:%d", frame.Function, frame.File, frame.Line)
			shown++
		}
	}
	return b.String()
}
