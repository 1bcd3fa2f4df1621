package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

const (
	lockFile   = ".terraform.lock.hcl"
	lockHeader = "# This file is maintained by \"plumb init\", \"terraform init\" and \"tofu init\".\n\n"
)

// locks is the dependency lock file.
type locks struct {
	header  string // whatever comes before the first block
	entries map[addr.Provider]*lock
}

type lock struct {
	version     *version.Version
	constraints string
	hashes      []string
}

func (l *lock) describe() string { return l.version.String() + ", which " + lockFile + " selects" }

func conflict(p addr.Provider, locked *lock, wanted constraints) string {
	return fmt.Sprintf("%s selects %s %s, which does not meet the configuration's %q. Run `plumb init -upgrade` to select again.",
		lockFile, p.ForDisplay(), locked.version, wanted)
}

// holders returns the addresses under which a provider is locked.
func (l *locks) holders(p addr.Provider) []addr.Provider {
	return slices.DeleteFunc(aliases(p), func(alias addr.Provider) bool { return l.entries[alias] == nil })
}

func (f *Finder) readLocks() (*locks, error) {
	text, err := os.ReadFile(f.resolve(lockFile))
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		var parsed *locks
		if parsed, err = parseLocks(text); err == nil {
			return parsed, nil
		}
	}
	return nil, errorf("Failed to read dependency lock file", "%s. Repair the file, or remove it and run `plumb init`.", strings.TrimSuffix(err.Error(), "."))
}

func parseLocks(text []byte) (*locks, error) {
	file, diags := hclsyntax.ParseConfig(text, lockFile, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	var content struct {
		Providers []struct {
			Source      string    `hcl:"source,label"`
			Version     string    `hcl:"version"`
			Constraints string    `hcl:"constraints,optional"`
			Hashes      []string  `hcl:"hashes,optional"`
			Range       hcl.Range `hcl:",def_range"`
		} `hcl:"provider,block"`
	}
	if diags := gohcl.DecodeBody(file.Body, nil, &content); diags.HasErrors() {
		return nil, diags
	}
	parsed := &locks{header: lockHeader, entries: map[addr.Provider]*lock{}}
	for i, block := range content.Providers {
		if i == 0 {
			parsed.header = strings.ReplaceAll(string(text[:block.Range.Start.Byte]), "\r\n", "\n")
		}
		p, badSource := tfaddr.ParseProviderSource(block.Source)
		v, badVersion := version.NewSemver(block.Version)
		switch err := cmp.Or(badSource, badVersion); {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", block.Range, err)
		case !p.HasKnownNamespace():
			return nil, fmt.Errorf("%s: %q is not a whole source address", block.Range, block.Source)
		case parsed.entries[p] != nil:
			return nil, fmt.Errorf("%s: %s is locked twice", block.Range, p)
		}
		parsed.entries[p] = &lock{version: v, constraints: block.Constraints, hashes: block.Hashes}
	}
	return parsed, nil
}

func sortedProviders[T any](m map[addr.Provider]T) []addr.Provider {
	return slices.SortedFunc(maps.Keys(m), func(a, b addr.Provider) int {
		return cmp.Or(cmp.Compare(a.Hostname, b.Hostname), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Type, b.Type))
	})
}

// render lays the file out as the CLIs do, so that taking turns with them makes no diff.
func (l *locks) render() []byte {
	quote := func(s string) []byte { return hclwrite.TokensForValue(cty.StringVal(s)).Bytes() }
	var blocks [][]byte
	for _, p := range sortedProviders(l.entries) {
		entry := l.entries[p]
		block := fmt.Appendf(nil, "provider %s {\nversion = %s\n", quote(p.String()), quote(entry.version.String()))
		if entry.constraints != "" {
			block = fmt.Appendf(block, "constraints = %s\n", quote(entry.constraints))
		}
		if len(entry.hashes) > 0 {
			block = append(block, "hashes = [\n"...)
			for _, sum := range slices.Compact(slices.Sorted(slices.Values(entry.hashes))) {
				block = fmt.Appendf(block, "%s,\n", quote(sum))
			}
			block = append(block, "]\n"...)
		}
		blocks = append(blocks, append(block, "}\n"...))
	}
	return append([]byte(l.header), hclwrite.Format(bytes.Join(blocks, []byte("\n")))...)
}

func (f *Finder) writeLocks(text []byte) error {
	if err := maybe.WriteFile(f.resolve(lockFile), text, 0o644); err != nil {
		return errorf("Failed to update dependency lock file", "%v.", err)
	}
	return nil
}

// Selections returns the versions that the lock file selects.
func (f *Finder) Selections() (map[addr.Provider]string, error) {
	l, err := f.readLocks()
	if err != nil {
		return nil, err
	}
	selections := map[addr.Provider]string{}
	for provider, entry := range l.entries {
		selections[provider] = entry.version.String()
	}
	return selections, nil
}
