package output

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/plumb-tf/plumb/internal/check/finding"
)

// longestSilence is how long a log goes without a line.
const longestSilence = 15 * time.Second

const eraseLine = "\r\x1b[K"

// Progress tells how far a check is. A terminal gets one line that is kept up to date, and a log gets that line
// now and then. Both get a lasting line for each type whose lifecycles have been run.
type Progress struct {
	w          io.Writer
	isTerminal bool
	start      time.Time

	mu     sync.Mutex
	status string
	timer  *time.Timer // nil while it is paused
}

// NewProgress returns one that is paused.
func NewProgress(w io.Writer, isTerminal bool) *Progress {
	return &Progress{w: w, isTerminal: isTerminal, start: time.Now(), status: "Starting"}
}

// Resume shows the status until Pause is called.
func (p *Progress) Resume() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(longestSilence, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		switch {
		case p.timer == nil:
		case p.isTerminal:
			p.print("")
		default:
			p.print(p.timed(p.status) + "\n")
		}
	})
	p.print("")
}

// Pause leaves the writer to others.
func (p *Progress) Pause() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer.Stop()
	p.timer = nil
	p.print("")
}

// Note writes a lasting line.
func (p *Progress) Note(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.print(strings.ReplaceAll(text, "\n", "\n    ") + "\n")
}

// Update takes the check's word on how far it is.
func (p *Progress) Update(now finding.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	lasting := ""
	found := count(now.Findings, "finding") + " so far"
	switch c := now.Coverage; {
	case !now.Live:
		p.status = fmt.Sprintf("Offline %d/%d, %s", now.Done, now.Total, found)
	case c == nil:
		p.status = fmt.Sprintf("Live %d/%d %s: running", now.Done+1, now.Total, now.Subject)
	case c.Uncovered != "":
		lasting = p.timed(fmt.Sprintf("Live %d/%d %s: not covered, %s", now.Done, now.Total, now.Subject, found)) + "\n"
	default:
		lasting = p.timed(fmt.Sprintf("Live %d/%d %s: %d of %s in %s, %s", now.Done, now.Total, now.Subject, c.Reached, count(c.Paths, "path"), count(c.Trials, "lifecycle"), found)) + "\n"
	}
	p.print(lasting)
}

func (p *Progress) timed(text string) string {
	return fmt.Sprintf("[%v] %s", time.Since(p.start).Round(time.Second), text)
}

// print writes lasting lines, which may be none, and on a terminal the status below them.
func (p *Progress) print(lasting string) {
	text := Printable(lasting)
	if p.isTerminal {
		text = eraseLine + text
	}
	if p.isTerminal && p.timer != nil {
		text += fmt.Sprintf("%.78s", Printable(p.timed(p.status))) // a longer line would wrap, and could not be erased
	}
	if text != "" && p.timer != nil {
		p.timer.Reset(longestSilence)
	}
	if text != "" {
		_, _ = io.WriteString(p.w, text)
	}
}
