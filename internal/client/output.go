package client

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/plumb-tf/plumb/internal/client/process"
)

// How many bytes are kept of the start of a panic, and of the end of any other output.
const (
	panicLimit = 16 << 10
	tailLimit  = 4 << 10
)

// output passes what a provider prints to the log, and keeps enough of it to explain a crash.
type output struct {
	mu       sync.Mutex
	log      io.Writer // nil if nobody reads it
	file     *os.File  // the log, if it is ours to close
	tail     process.Tail
	panicked []byte
}

// logging keeps the lines of several instances apart on one writer.
var logging sync.Mutex

func openOutput(options BinaryOptions) (*output, error) {
	o := &output{log: options.Log, tail: process.Tail{Limit: tailLimit}}
	if o.log != nil || logLevel(options.Environ) == "OFF" {
		return o, nil
	}
	o.log = os.Stderr
	if path := Getenv(options.Environ, "TF_LOG_PATH"); path != "" {
		var err error
		if o.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
			return nil, fmt.Errorf("TF_LOG_PATH: %w", err)
		}
		o.log = o.file
	}
	return o, nil
}

func (o *output) stream() *process.Lines {
	lines, isEntry := &process.Lines{}, false
	lines.Each = func(line []byte) {
		if !lines.Continues() {
			isEntry = bytes.HasPrefix(line, []byte(`{"@`))
		}
		o.line(line, isEntry)
	}
	return lines
}

func (o *output) line(line []byte, isEntry bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.log != nil {
		logging.Lock()
		_, _ = fmt.Fprintln(o.log, readable(line))
		logging.Unlock()
	}
	if isEntry {
		return // a log entry, which explains no crash and may hold secrets
	}
	o.tail.Add(line)
	if start := panicStart(line); start >= 0 {
		o.panicked, line = make([]byte, 0, panicLimit), line[start:]
	}
	if room := cap(o.panicked) - len(o.panicked); room > 0 {
		o.panicked = append(append(o.panicked, line[:min(len(line), room-1)]...), '\n')
	}
}

// panicStart finds where the Go runtime's report begins, which may be after an unfinished line.
// The runtime indents the further panics of one report.
func panicStart(line []byte) int {
	if bytes.HasPrefix(line, []byte("\t")) {
		return -1
	}
	if start := bytes.Index(line, []byte("panic: ")); start >= 0 {
		return start
	}
	return bytes.Index(line, []byte("fatal error: "))
}

func (o *output) lastWords() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return strings.TrimSpace(cmp.Or(strings.ToValidUTF8(string(o.panicked), ""), o.tail.String()))
}

func (o *output) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.log = nil; o.file != nil {
		return o.file.Close()
	}
	return nil
}

// Getenv returns a variable of an environment, as a process on this system would see it.
func Getenv(environ []string, name string) string { return process.Host.Getenv(environ, name) }

func logLevel(environ []string) string {
	level := strings.ToUpper(cmp.Or(Getenv(environ, "TF_LOG_PROVIDER"), Getenv(environ, "TF_LOG"), "OFF"))
	if slices.Contains([]string{"OFF", "ERROR", "WARN", "INFO", "DEBUG"}, level) {
		return level
	}
	return "TRACE"
}

// logEnviron returns the provider's environment. Its loggers trace unless their own variables say
// otherwise, and leave the filtering to the reader; set here, they write only what will be read.
func logEnviron(path string, options BinaryOptions) []string {
	named, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe"), "terraform-provider-"), "_")
	name := strings.ToUpper(strings.ReplaceAll(cmp.Or(options.Name, named), "-", "_"))
	level := logLevel(options.Environ)
	return append([]string{"TF_LOG_SDK=" + level, "TF_LOG_PROVIDER_" + name + "=" + level}, options.Environ...)
}
