// Package crash reads the report of a provider's crash: the Go runtime's, or that of a library that recovered.
package crash

import (
	"cmp"
	"regexp"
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
	varying   = regexp.MustCompile(`\(?0x[0-9a-f]+\??|goroutine \d+`)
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

// Site returns the file and line of the innermost frame, or nothing if there is none.
func (r Report) Site() string {
	if len(r.Frames) == 0 {
		return ""
	}
	return r.Frames[0].Line
}

// Trace lists the innermost frames.
func (r Report) Trace() string {
	const most = 6
	var lines []string
	for _, f := range r.Frames[:min(len(r.Frames), most)] {
		lines = append(lines, f.Function, "    "+f.Line)
	}
	return strings.Join(lines, "\n")
}

// Excerpt returns the start of a report's text, without the addresses and numbers that differ between runs.
func Excerpt(text string) string {
	const most = 24
	lines := strings.Split(varying.ReplaceAllString(text, "_"), "\n")
	return strings.Join(lines[:min(len(lines), most)], "\n")
}
