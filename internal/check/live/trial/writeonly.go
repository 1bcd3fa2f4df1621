package trial

import (
	"fmt"
	"hash/fnv"
	"slices"
	"sync"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/redact"
)

// Marker returns the text by which a write-only path's value is known again. It is in nothing else,
// and needs no escape in JSON, a URL or a shell.
func Marker(pattern string) string {
	sum := fnv.New32a()
	sum.Write([]byte(pattern))
	return fmt.Sprintf("plumb7%08xz", sum.Sum32())
}

// secretsOf returns the markers in the write-only places of a scenario.
func (r *Runner) secretsOf(stages []Stage) (secrets []rules.Secret) {
	for _, stage := range stages {
		for path, part := range stage.Config.All() {
			if !stage.Config.IsWriteOnly(path) {
				continue
			}
			s := rules.Secret{Value: Marker(stage.Config.Pattern(path)), Type: r.Type, Path: stage.Config.Pattern(path)}
			isNew := !slices.ContainsFunc(secrets, func(other rules.Secret) bool { return other.Path == s.Path })
			if isNew && redact.Read(naming.Text(part)).Find(s.Value) != "" {
				secrets = append(secrets, s)
			}
		}
	}
	return secrets
}

// logFilter is given a provider's log, and keeps the first line with each marker.
type logFilter struct {
	mu      sync.Mutex
	unheard []rules.Secret
	kept    string
}

func (f *logFilter) Write(line []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if wanted := len(f.unheard); wanted > 0 {
		text := redact.Read(string(line))
		f.unheard = slices.DeleteFunc(f.unheard, func(s rules.Secret) bool { return text.Find(s.Value) != "" })
		if len(f.unheard) < wanted {
			f.kept += string(line) + "\n"
		}
	}
	return len(line), nil
}

// listenFor changes the markers, and returns the lines with the last ones.
func (f *logFilter) listenFor(secrets []rules.Secret) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	kept := f.kept
	f.unheard, f.kept = slices.Clone(secrets), ""
	return kept
}
