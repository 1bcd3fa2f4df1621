package process

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// maxLine is the length in bytes at which Lines breaks a line.
const maxLine = 64 << 10

// Lines is a writer that hands over each line, without its ending. The bytes are valid only
// during the call.
type Lines struct {
	Each      func(line []byte)
	partial   []byte
	continues bool
}

// Continues reports, during a call of Each, whether it has a later piece of a line that was broken.
func (l *Lines) Continues() bool { return l.continues }

func (l *Lines) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		piece, ended := bytes.CutSuffix(piece, []byte("\n"))
		l.partial = append(l.partial, piece...)
		for len(l.partial) > maxLine {
			cut := maxLine
			for cut > maxLine-utf8.UTFMax && !utf8.RuneStart(l.partial[cut]) {
				cut--
			}
			l.Each(l.partial[:cut])
			l.partial, l.continues = l.partial[cut:], true
		}
		if ended {
			l.emit()
		}
	}
	return len(p), nil
}

// Flush hands over a last line that had no ending.
func (l *Lines) Flush() {
	if len(l.partial) > 0 {
		l.emit()
	}
}

func (l *Lines) emit() {
	l.Each(bytes.TrimSuffix(l.partial, []byte("\r")))
	l.partial, l.continues = l.partial[:0], false
}

// Tail keeps the last Limit bytes of the lines that it is given.
type Tail struct {
	Limit int
	kept  []byte
}

// Add appends a line.
func (t *Tail) Add(line []byte) {
	t.kept = append(append(t.kept, line...), '\n')
	if len(t.kept) > 2*t.Limit {
		t.kept = append(t.kept[:0], t.last()...)
	}
}

func (t *Tail) last() []byte { return t.kept[max(0, len(t.kept)-t.Limit):] }

func (t *Tail) String() string { return strings.ToValidUTF8(string(t.last()), "\uFFFD") }
