// Package schemacache keeps large providers' schemas on the disk.
//
// A schema that has passed its checks is a file named after its checksum. A small file for each way
// of running a provider, by executable, directory and environment, names the schema that it last gave.
// Whatever goes wrong with these files only means that the provider is asked.
package schemacache

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/renameio/v2/maybe"

	"github.com/plumb-tf/plumb/internal/client/process"
	"github.com/plumb-tf/plumb/internal/filestamp"
)

const (
	// Smallest is the size below which a provider gives its schema too quickly for a cache to matter.
	Smallest = 1 << 20
	// mostBytes bounds the directory, and leastCharge the number of its files.
	mostBytes, leastCharge = 128 << 20, 64 << 10
	// format is part of every name. Raise it when a schema is encoded or checked differently.
	format = "1"
)

// Cache is a directory of schemas. It is safe for concurrent use, by several processes too.
type Cache struct {
	Dir string
	// Reuse lets a stored schema stand in for the provider's answer. That may depend on what no key
	// covers, such as a file, so the caller must ask again before it reports a failure. Without Reuse,
	// the cache only spares the checks of a schema that has passed them before.
	Reuse bool

	reused atomic.Bool
}

// Reused reports whether a stored schema has stood in for a provider's answer.
func (c *Cache) Reused() bool { return c.reused.Load() }

// Entry is the place for the schema of one process. A nil Entry holds nothing.
type Entry struct {
	cache      *Cache
	executable string
	stamp      filestamp.Stamp
	key        string
}

// Entry returns the place for a provider that is about to be started. It is nil if c is, or if a change
// of the executable could go unnoticed.
func (c *Cache) Entry(executable, dir string, environ []string) *Entry {
	if c == nil || c.Dir == "" {
		return nil
	}
	now := time.Now()
	stamp, err := filestamp.Of(executable)
	if err != nil || !stamp.Settled(now) {
		return nil
	}
	// A shell changes these by itself, between two runs of one command.
	environ = process.Host.Without(environ, "_=", "OLDPWD=", "SHLVL=")
	slices.SortStableFunc(environ, func(a, b string) int { return strings.Compare(nameOf(a), nameOf(b)) })
	return &Entry{c, executable, stamp, fileName("run", fmt.Appendf(nil, "%q %v %q %q", executable, stamp, dir, environ))}
}

func nameOf(variable string) string {
	name, _, _ := strings.Cut(variable, "=")
	return name
}

func fileName(kind string, content []byte) string {
	return fmt.Sprintf("%s%s-%x", kind, format, sha256.Sum256(content))
}

// unchanged reports whether the process runs the executable that the key was made of.
func (e *Entry) unchanged() bool {
	stamp, err := filestamp.Of(e.executable)
	return err == nil && stamp == e.stamp
}

// Load returns the schema that the provider last gave, or nil.
func (e *Entry) Load() []byte {
	if e == nil || !e.cache.Reuse || !isPrivate(e.cache.Dir) || !e.unchanged() {
		return nil
	}
	name, found := strings.CutPrefix(string(e.cache.read(e.key)), e.key+" ")
	if !found || !filepath.IsLocal(name) {
		return nil
	}
	schema := e.cache.read(name)
	if fileName("schema", schema) != name {
		return nil
	}
	e.cache.reused.Store(true)
	return schema
}

// Checked reports whether this very schema has been stored before.
func (e *Entry) Checked(schema []byte) bool {
	return e != nil && isPrivate(e.cache.Dir) && e.cache.holds(fileName("schema", schema), schema)
}

// Store keeps the provider's answer, which has passed its checks.
func (e *Entry) Store(schema []byte) {
	if e == nil || len(schema) > mostBytes/2 || !e.unchanged() {
		return
	}
	c := e.cache
	if os.MkdirAll(c.Dir, 0o700) != nil || !isPrivate(c.Dir) {
		return
	}
	program := fileName("program", fmt.Append(nil, e.stamp)) // spares the search of the executable
	if !c.holds(program, []byte(program)) && !servesItself(e.executable) {
		return
	}
	c.write(program, []byte(program))
	name := fileName("schema", schema)
	c.write(name, schema)
	c.write(e.key, []byte(e.key+" "+name))
	c.prune(mostBytes)
}

// Forget drops what the provider last gave, because it has since given something that is not stored.
func (e *Entry) Forget() {
	if e != nil && isPrivate(e.cache.Dir) {
		_ = os.Remove(filepath.Join(e.cache.Dir, e.key))
	}
}

// read returns a file's contents, or nil, and marks it as recently used.
func (c *Cache) read(name string) []byte {
	path := filepath.Join(c.Dir, name)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > mostBytes {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now())
	content, _ := os.ReadFile(path)
	return content
}

func (c *Cache) holds(name string, content []byte) bool { return slices.Equal(c.read(name), content) }

func (c *Cache) write(name string, content []byte) {
	if !c.holds(name, content) {
		_ = maybe.WriteFile(filepath.Join(c.Dir, name), content, 0o600)
	}
}

// prune removes the files that were used longest ago, until the rest fit in room.
func (c *Cache) prune(room int64) {
	entries, _ := os.ReadDir(c.Dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		room -= max(file.Size(), leastCharge)
		if room < 0 {
			_ = os.Remove(filepath.Join(c.Dir, file.Name()))
		}
	}
}
