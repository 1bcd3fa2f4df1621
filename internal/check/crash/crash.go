// Package crash reads the report of a provider's crash: the Go runtime's, or that of a library that recovered.
package crash

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Report is what two runs of one crash have in common.
type Report struct {
	Cause   string  // one line, such as "panic: no such key"
	Message string  // all that a panic said, which may tell what value was expected
	Frames  []Frame // the innermost first, without those of the runtime and of the transport
}

// Frame is one call in a stack trace.
type Frame struct{ Function, Line string }

var (
	recovered = regexp.MustCompile(`(?im)(?:^|: )panic: |runtime error: |interface conversion: `)
	causeLine = regexp.MustCompile(`(?:panic|fatal error): .*|runtime error: .*`)
	frame     = regexp.MustCompile(`(?m)^ *(\S+?)(?:\([^()]*\))?\n\s+(\S.*\.go:\d+)`)
	plumbing  = regexp.MustCompile(`^(?:(?:internal/)?runtime[./]|panic$|reflect\.|google\.golang\.org/grpc|github\.com/plumb-tf/plumb/internal/client\.)`)
	preamble  = regexp.MustCompile(`(?m)^(?:goroutine \d+ |\[signal ).*\n?`)
	address   = regexp.MustCompile(`\b0x[0-9a-f]{6,}`)
	// The first element of a standard package's path has no dot or dash, and a dependency's folder has its version.
	standard   = regexp.MustCompile(`^[a-z0-9]+(?:/|\.[^/]*$)`)
	dependency = regexp.MustCompile(`@v\d|/vendor/`)
	unnamed    = regexp.MustCompile(`\[\.\.\.\]|\.(?:func|gowrap|deferwrap)?\d+\b|-range\d+`)
)

// IsRecovered reports whether an ordinary error tells of a panic.
func IsRecovered(text string) bool {
	// Most texts have neither phrase, and looking for them is much quicker than the pattern.
	lower := strings.ToLower(text)
	return (strings.Contains(lower, "panic: ") || strings.Contains(lower, "runtime error: ")) && recovered.MatchString(text)
}

// Parse reads a diagnostic's summary and detail. If they name no cause, it is the first line of the detail.
func Parse(text string) Report {
	_, detail, _ := strings.Cut(text, "\n\n")
	firstLine, _, _ := strings.Cut(cmp.Or(detail, text), "\n")
	_, message, _ := strings.Cut(text, "panic: ")
	message, _, _ = strings.Cut(message, "\ngoroutine ")
	r := Report{Cause: cmp.Or(causeLine.FindString(text), firstLine), Message: message}
	for _, match := range frame.FindAllStringSubmatch(text, -1) {
		if !plumbing.MatchString(match[1]) {
			r.Frames = append(r.Frames, Frame{match[1], match[2]})
		}
	}
	return r
}

// Site returns the file and line of the innermost frame in the provider's own code, or nothing if there is none.
func (r Report) Site() string {
	if len(r.Frames) == 0 {
		return ""
	}
	return r.Frames[r.own()].Line
}

// Function returns the innermost function of the provider's own code, such as random.CreateString, or
// nothing if there is no trace. Unlike a line, it stays the same while the code around it is edited.
// A function literal counts as the function that it is in.
func (r Report) Function() string {
	if len(r.Frames) == 0 {
		return ""
	}
	return unnamed.ReplaceAllString(path.Base(r.Frames[r.own()].Function), "")
}

// own returns the index of the innermost frame in the provider's own code, or 0 if none seems to be.
func (r Report) own() int {
	return max(0, slices.IndexFunc(r.Frames, func(f Frame) bool {
		return !dependency.MatchString(f.Line) && (!standard.MatchString(f.Function) || strings.HasPrefix(f.Function, "main."))
	}))
}

// Trace lists the innermost frames, at least up to the first of the provider's own.
func (r Report) Trace() string {
	const most = 6
	var lines []string
	for _, f := range r.Frames[:min(len(r.Frames), max(most, r.own()+1))] {
		lines = append(lines, f.Function, "    "+f.Line)
	}
	return strings.Join(lines, "\n")
}

// Excerpt returns the start of a report's text and its innermost frames, without the arguments, addresses
// and numbers that differ between runs. Parse reads it as it reads the whole.
func Excerpt(text string) string {
	const most = 12
	head := text
	if at := frame.FindStringIndex(text); at != nil {
		head = text[:at[0]]
	}
	lines := strings.Split(strings.TrimSpace(address.ReplaceAllString(preamble.ReplaceAllString(head, ""), "ADDRESS")), "\n")
	return strings.TrimSpace(strings.Join(lines[:min(len(lines), most)], "\n") + "\n\n" + Parse(text).Trace())
}
