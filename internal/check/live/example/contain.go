package example

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// This file keeps an example, which may be a stranger's, from reaching past the provider's API: to other
// hosts, to the user's files, or to a shell. What is written out is replaced before the example runs. What is
// only computed is caught in the calls to the provider, and costs the example.

// literal is a piece of text in an argument.
type literal struct {
	name    string // of the argument, the variable, or the nearest key of an object
	written string
	at      hcl.Range
}

func (c *Catalog) textsOf(d source.Declaration) (all []literal) {
	for _, attribute := range source.Nodes[*hclsyntax.Attribute](d.Body) {
		name := attribute.Name
		if d.Type == "variable" && name == "default" {
			name = strings.TrimPrefix(d.Address, "var.")
		}
		objects := source.Nodes[*hclsyntax.ObjectConsExpr](attribute.Expr)
		for _, part := range source.Nodes[*hclsyntax.LiteralValueExpr](attribute.Expr) {
			text := literal{name, source.Slice(d.Text, part.Range()), part.Range()}
			for _, object := range objects {
				for _, item := range object.Items {
					if item.ValueExpr.Range().Overlaps(text.at) && !inertName.MatchString(text.name) {
						text.name = source.Constant(item.KeyExpr)
					}
				}
			}
			if part.Val.Type() == cty.String {
				all = append(all, text)
			}
		}
	}
	return all
}

var (
	commandName = regexp.MustCompile(`^(?:\w+_)?(?:commands?|program|interpreter)$`)
	commandType = regexp.MustCompile(`(?:^|_)(?:command|exec|shell|script|external|local)(?:_|$)`)
	sleepType   = regexp.MustCompile(`_(?:sleep|wait|delay)$`)
)

// contained returns a declaration whose hosts are nobody's, and whose paths are in the check's own directory.
func (b *builder) contained(d source.Declaration) source.Declaration {
	var edits []source.Edit
	for _, a := range b.arguments(d) {
		// A resource's command mostly runs in a container or on a server. That of a data source runs here.
		top, _, _ := strings.Cut(a.path, ".")
		if commandName.MatchString(top) && (d.Type != "resource" || commandType.MatchString(d.Labels[0])) {
			b.err = Unusable(fmt.Sprintf("%s: %s may run a program on this machine. To allow that, write an example in a file that you name with -config", d.Place(), d.Address))
		}
		// Each lifecycle would wait this long.
		if pause, _ := time.ParseDuration(source.Constant(a.Expr)); pause > time.Second && sleepType.MatchString(d.Labels[0]) {
			edits = append(edits, source.Edit{At: a.Expr.Range(), Text: `"10ms"`})
		}
		edits = append(edits, b.scratchPaths(d, a)...)
	}
	for _, text := range b.textsOf(d) {
		replaced := text.written
		for _, at := range slices.Backward(hostRanges(text.name, text.written, !b.IsOwn())) {
			if host := strings.ToLower(text.written[at[0]:at[1]]); !b.isAllowed(host) {
				replaced = replaced[:at[0]] + reservedFor(host) + replaced[at[1]:]
			}
		}
		if replaced != text.written {
			edits = append(edits, source.Edit{At: text.at, Text: replaced})
		}
	}
	b.Adapted = b.Adapted || len(edits) > 0 && !b.IsOwn() // the user's own example must work all the same
	return d.With(edits...)
}

// isAllowed reports whether the example may name a host. Only an example that is meant to be checked may name
// this machine, as for a mock.
func (e *Example) isAllowed(host string) bool {
	return isReserved(host) || e.settings.hosts[strings.Trim(host, ".")] || e.IsMain() && isLoopback(host)
}

var (
	// An argument with such a name is a path on this machine, whatever its value.
	localName = regexp.MustCompile(`^(?:filename|(?:local|source|output)_(?:file|path|dir|directory))$`)
	// One with such a name may as well be a path in the API.
	pathName  = regexp.MustCompile(`(?:^|_)(?:file|filename|dir|directory|folder|path|source|destination)s?$`)
	inputName = regexp.MustCompile(`source|input`)
)

// isLocalPath reports whether the value of an argument is a path on this machine, outside the check's own directory.
func (c *Catalog) isLocalPath(name, path string) bool {
	slashed := filepath.ToSlash(path)
	top, _, _ := strings.Cut(strings.TrimLeft(slashed, "/"), "/")
	exists := func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	}
	switch {
	case top == "" || !pathName.MatchString(name) || strings.Contains(path, "://"):
		return false
	case c.isPermittedPath(path) || strings.Contains(c.settings.text, quote(path)):
		return false
	case localName.MatchString(name) || top == "." || top == "~" || slices.Contains(strings.Split(slashed, "/"), "..") || filepath.VolumeName(path) != "":
		return true
	case strings.HasPrefix(slashed, "/"):
		return exists("/" + top)
	}
	return inputName.MatchString(name) && exists(path)
}

// isPermittedPath reports whether a path is in the check's own directory, or in one that the user allows.
func (c *Catalog) isPermittedPath(path string) bool {
	return slices.ContainsFunc(append([]string{c.job.Scratch}, c.settings.paths...), func(dir string) bool {
		relative, err := filepath.Rel(dir, path)
		return path != "" && err == nil && filepath.IsLocal(relative)
	})
}

// IsInputFile reports whether a text is the path of a file that the provider is to read, and so no name to change.
func (c *Catalog) IsInputFile(path string) bool {
	info, err := os.Stat(path)
	return c.isPermittedPath(path) && err == nil && info.Mode().IsRegular()
}

// scratchPaths moves the paths in an argument to the check's own directory. A file of the repository is copied
// there, and one that is to be read and is missing is made up.
func (b *builder) scratchPaths(d source.Declaration, a argument) (edits []source.Edit) {
	path := source.Evaluate(a.Expr, b.scope)
	if !b.isLocalPath(a.Name, path) {
		for _, m := range source.Mentions(a.Expr) {
			if strings.HasPrefix(m.Address, "path.") && pathName.MatchString(a.Name) {
				edits = append(edits, source.Edit{At: m.Whole, Text: quote(filepath.ToSlash(b.job.Scratch))})
			}
		}
		return edits
	}
	moved := filepath.Join(b.job.Scratch, strings.TrimLeft(filepath.Base(path), ".~"))
	if original := filepath.Join(filepath.Dir(d.File), path); d.Type != "resource" || a.Name != "filename" && !strings.Contains(a.Name, "output") {
		content, held := b.job.Examples.ReadFile(original)
		if !held {
			content = []byte("example\n")
		}
		if held || !strings.Contains(a.Name, "dir") {
			_ = os.WriteFile(moved, content, 0o600) // the provider will say so if it is missing
		}
	}
	return []source.Edit{{At: a.Expr.Range(), Text: quote(filepath.ToSlash(moved))}}
}

// reachOutside says what a configuration would reach that the example may not, or returns "". The hosts that the
// provider's configuration and its answers have are those of its own API.
func (s *Fixture) reachOutside(config cty.Value) string {
	if s.Origin == source.UserFile || config == cty.NilVal {
		return ""
	}
	for path, v := range cty.DeepValues(config) {
		if !ctyvalue.IsPlain(v, cty.String) {
			continue
		}
		name := ""
		for _, step := range path {
			key := ""
			if attribute, ok := step.(cty.GetAttrStep); ok {
				key = attribute.Name
			} else if index := step.(cty.IndexStep).Key; index.Type() == cty.String && !index.RawEquals(v) {
				key = ctyvalue.Text(index)
			}
			if key != "" && !inertName.MatchString(name) {
				name = key
			}
		}
		text := naming.FillText(s.ledger.Markers.Hide(v.AsString()), "")
		for _, host := range hostsIn(name, text, !s.IsOwn()) {
			if !s.isAllowed(host) && !s.ownHosts[host] {
				return fmt.Sprintf("its %s names the host %s. To allow that, add allow { hosts = [%q] } to a file that you name with -config", name, host, host)
			}
		}
		if _, isKey := path[len(path)-1].(cty.IndexStep); !isKey && s.isLocalPath(name, text) {
			return fmt.Sprintf("its %s is the path %s on this machine. To allow that, add allow { paths = [%q] } to a file that you name with -config", name, text, text)
		}
	}
	return ""
}
