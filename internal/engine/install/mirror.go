package install

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

const (
	platform     = runtime.GOOS + "_" + runtime.GOARCH
	openTofuHost = "registry.opentofu.org"
)

// aliases returns p, and then its address at the other CLI's default host if it is at one's.
func aliases(p addr.Provider) []addr.Provider {
	tofu := p
	tofu.Hostname = openTofuHost
	switch canonical := addr.Canonical(tofu); p {
	case canonical:
		return []addr.Provider{p, tofu}
	case tofu:
		return []addr.Provider{p, canonical}
	}
	return []addr.Provider{p}
}

// mirror is a directory of packages, as HOST/NAMESPACE/TYPE/VERSION/PLATFORM/ or as
// HOST/NAMESPACE/TYPE/terraform-provider-TYPE_VERSION_PLATFORM.zip.
type mirror struct {
	dir              string
	include, exclude []string // [HOST/]NAMESPACE/TYPE, where a part may be *
}

func (m mirror) serves(p addr.Provider) bool {
	matches := func(pattern string) bool {
		if strings.Count(pattern, "/") == 1 {
			pattern = openTofuHost + "/" + pattern
		}
		return slices.ContainsFunc(aliases(p), func(alias addr.Provider) bool {
			matched, _ := path.Match(strings.ToLower(pattern), alias.String())
			return matched
		})
	}
	return (len(m.include) == 0 || slices.ContainsFunc(m.include, matches)) && !slices.ContainsFunc(m.exclude, matches)
}

// place returns where an unpacked version belongs.
func (m mirror) place(p addr.Provider, v *version.Version) string {
	return filepath.Join(m.dir, filepath.FromSlash(p.String()), v.String(), platform)
}

func (m mirror) packages(p addr.Provider) []*pkg {
	dir := m.dir
	for part := range strings.SplitSeq(p.String(), "/") {
		dir = child(dir, part)
	}
	var found []*pkg
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		candidate := &pkg{provider: p, path: filepath.Join(dir, entry.Name())}
		name := entry.Name()
		if name, candidate.packed = strings.CutSuffix(name, "_"+platform+".zip"); candidate.packed {
			_, name, _ = strings.Cut(name, "_")
		} else if candidate.path = filepath.Join(candidate.path, platform); !isDir(candidate.path) {
			continue
		}
		if candidate.version, _ = version.NewSemver(name); candidate.version != nil {
			found = append(found, candidate)
		}
	}
	return found
}

// child ignores case, as source addresses do.
func child(dir, name string) string {
	if exact := filepath.Join(dir, name); isDir(exact) {
		return exact
	}
	entries, _ := os.ReadDir(dir)
	if i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), name) }); i >= 0 {
		name = entries[i].Name()
	}
	return filepath.Join(dir, name)
}

// search returns a provider's packages, in order of preference.
func search(p addr.Provider, mirrors ...mirror) []*pkg {
	var found []*pkg
	for _, m := range mirrors {
		if m.serves(p) {
			for _, alias := range aliases(p) {
				found = append(found, m.packages(alias)...)
			}
		}
	}
	return found
}

func newest(candidates []*pkg, wanted constraints) *pkg {
	var best *pkg
	for _, p := range candidates {
		if wanted.allow(p.version) && (best == nil || p.version.GreaterThan(best.version)) {
			best = p
		}
	}
	return best
}
