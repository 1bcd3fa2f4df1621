package plumbtest

import "time"

// NewUnder is New with the CLI given, which parallel tests cannot put in the environment.
var NewUnder = newUnder

// RunScript is what Scripts does for each file, on any testing.TB.
var RunScript = (*Workspace).runScript

// SetPatience spares a test the wait for an object that will never go.
func (w *Workspace) SetPatience(d time.Duration) { w.patience = d }
