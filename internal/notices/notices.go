// Package notices collects the licences of what a Go program is linked with. Most of them, Go's own among
// them, allow a binary to be passed on only together with their text.
package notices

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// systems are those that releases are built for. Each links some modules that the others do not.
var systems = []string{"linux", "darwin", "windows", "freebsd"}

var noticeName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|copyright|notice|patents)([-_][\w.-]+|\.md|\.txt|\.rst|\.mit|\.bsd|\.apache\w*)?$`)

// Notices are the texts for one program.
type Notices struct {
	Text []byte
	// Missing names the modules in which no licence was found.
	Missing []string
}

// listed is a package as the go command describes it.
type listed struct {
	Dir, ImportPath, Root string
	Standard              bool
	Module                *struct {
		Path, Version string
		Main          bool
	}
}

// Collect returns the notices for the main package that pattern names, as seen from dir.
func Collect(ctx context.Context, dir, pattern string, environ []string) (Notices, error) {
	dirs := map[string][]string{} // for each module, where to look; its root sorts first
	for _, system := range systems {
		packages, err := list(ctx, dir, pattern, slices.Concat(environ, []string{"GOOS=" + system, "GOARCH=amd64", "CGO_ENABLED=0", "PWD=" + dir}))
		if err != nil {
			return Notices{}, err
		}
		for _, p := range packages {
			if p.Standard {
				dirs["Go"] = []string{p.Root}
			} else if p.Module != nil && !p.Module.Main {
				name := p.Module.Path + " " + p.Module.Version
				dirs[name] = append(dirs[name], upToModule(p)...)
			}
		}
	}
	n := Notices{Text: []byte("This program contains the following software. The source of each module is at the address that is its name.\n")}
	for _, name := range slices.Sorted(maps.Keys(dirs)) {
		texts, err := readNotices(dirs[name])
		if err != nil {
			return Notices{}, err
		}
		if len(texts) == 0 {
			n.Missing = append(n.Missing, name)
		}
		n.Text = fmt.Appendf(n.Text, "\n%s\n%s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 80), name, strings.Join(texts, "\n\n"))
	}
	return n, nil
}

func list(ctx context.Context, dir, pattern string, environ []string) (packages []listed, err error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", "list", "-deps", "-buildvcs=false", "-json=Dir,ImportPath,Root,Standard,Module", "--", pattern)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, environ, &stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list %s: %w\n\n%s", pattern, err, bytes.TrimSpace(stderr.Bytes()))
	}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// upToModule returns a package's directory and those above it in its module, as code that was copied into
// a module keeps its licence beside it. The go command does not name the directory of a vendored module.
func upToModule(p listed) []string {
	dirs := []string{p.Dir}
	for range strings.Count(strings.TrimPrefix(p.ImportPath, p.Module.Path), "/") {
		dirs = append(dirs, filepath.Dir(dirs[len(dirs)-1]))
	}
	return dirs
}

func readNotices(dirs []string) (texts []string, err error) {
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !noticeName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			if text := strings.Trim(string(content), "\r\n"); !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	return texts, nil
}
