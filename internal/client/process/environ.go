package process

import (
	"runtime"
	"slices"
	"strings"
)

// Names compares the names of environment variables as one system does.
type Names struct{ IgnoreCase bool }

// Host is the way of the system that this program runs on. Only Windows ignores case.
var Host = Names{IgnoreCase: runtime.GOOS == "windows"}

// Getenv returns a variable of an environment. The last of several wins, as it does for a process.
func (n Names) Getenv(environ []string, name string) string {
	for _, pair := range slices.Backward(environ) {
		if n.hasPrefix(pair, name+"=") {
			return pair[len(name)+1:]
		}
	}
	return ""
}

// Without returns a copy of an environment that lacks the variables with these prefixes. A prefix that
// ends in "=" is a whole name.
func (n Names) Without(environ []string, prefixes ...string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(pair string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return n.hasPrefix(pair, prefix) })
	})
}

func (n Names) hasPrefix(pair, prefix string) bool {
	if n.IgnoreCase && len(pair) >= len(prefix) {
		return strings.EqualFold(pair[:len(prefix)], prefix)
	}
	return strings.HasPrefix(pair, prefix)
}
