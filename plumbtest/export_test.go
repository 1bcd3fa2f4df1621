package plumbtest

// NewUnder is New with the CLI given, which parallel tests cannot put in the environment.
var NewUnder = newUnder

// RunScript is what Scripts does for each file, on any testing.TB.
var RunScript = (*Workspace).runScript
