// Package modsource reads the source argument of a module block. It fetches nothing: its purpose is
// to tell whether the source in a configuration is still the one that an init installed.
package modsource

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// Kind says where a module comes from.
type Kind uint8

// The kinds of source.
const (
	Local    Kind = iota // a directory beside the caller
	Registry             // the only kind that has versions
	Remote               // a repository, an archive, a bucket or an absolute path
)

// Source is a source in one spelling, so that two which name the same module are equal.
type Source struct {
	Kind Kind

	protocol string // what stands before "::"
	address  string
	subdir   string
	query    string
}

// The errors of [Parse]. They do not quote the source, which may hold a password.
var (
	ErrBarePath = errors.New(`it is neither a URL nor a registry address, and the path of a directory starts with "./" or "../"`)
	ErrEscapes  = errors.New(`the directory after "//" leads out of the package`)
)

var (
	localPrefix    = regexp.MustCompile(`^\.\.?[/\\]`)
	protocolPrefix = regexp.MustCompile(`^([A-Za-z0-9]+)::`)
	schemePrefix   = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)
)

// shorthands are the addresses without a scheme that Terraform and OpenTofu accept. Their init
// records the URL that each stands for.
var shorthands = []struct {
	pattern               *regexp.Regexp
	protocol, url, subdir string
}{
	{regexp.MustCompile(`^(github\.com/[^/]+/[^/]+?)(?:\.git)?(?:/(.*))?$`), "git", "https://$1.git", "$2"},
	{regexp.MustCompile(`^git@([^:]+):/?(.+)$`), "git", "ssh://git@$1/$2", ""},
	{regexp.MustCompile(`^(bitbucket\.org/.+?)(?:\.git)?$`), "git", "https://$1.git", ""},
	{regexp.MustCompile(`^[^/]*googleapis\.com/[^/]+/([^/]+/[^/]+/.+)$`), "gcs", "https://www.googleapis.com/storage/$1", ""},
	{regexp.MustCompile(`^([^./]+\.amazonaws\.com/.+)$`), "s3", "https://$1", ""},
	{regexp.MustCompile(`^([^./]+)\.((?:s3\.)?[^./]+\.amazonaws\.com)/(.+)$`), "s3", "https://$2/$1/$3", ""},
}

// Parse reads a source as a configuration or the list of installed modules spells it.
func Parse(text string) (Source, error) {
	if localPrefix.MatchString(text) {
		return Source{Kind: Local, address: path.Clean(strings.ReplaceAll(text, `\`, "/"))}, nil
	}
	if module, err := tfaddr.ParseModuleSource(text); err == nil {
		// An address without a host means the registry of whichever program ran init.
		address := module.Package.ForDisplay()
		return Source{Kind: Registry, address: strings.TrimPrefix(address, openTofuRegistry+"/"), subdir: module.Subdir}, nil
	}
	return parseRemote(text)
}

const openTofuRegistry = "registry.opentofu.org"

// Dir returns the path of a Local source, from the directory of the module that names it.
func (s Source) Dir() string { return s.address }

// parseRemote reads [PROTOCOL::]ADDRESS[//SUBDIR][?QUERY].
func parseRemote(text string) (Source, error) {
	s := Source{Kind: Remote}
	if match := protocolPrefix.FindStringSubmatch(text); match != nil {
		s.protocol, text = match[1], text[len(match[0]):]
	}
	text, s.query, _ = strings.Cut(text, "?")
	if values, err := url.ParseQuery(s.query); err == nil {
		s.query = values.Encode() // in order of name
	}
	s.address, s.subdir = cutSubdir(text)
	if !s.expand() {
		return Source{}, ErrBarePath
	}
	if s.subdir = path.Clean(s.subdir); strings.HasPrefix(s.subdir, "../") {
		return Source{}, ErrEscapes
	}
	if unescaped, err := url.PathUnescape(s.address); err == nil {
		s.address = unescaped
	}
	return s, nil
}

// cutSubdir splits at the first "//" that is not the scheme's.
func cutSubdir(text string) (address, subdir string) {
	start := 0
	if at := strings.Index(text, "://"); at >= 0 {
		start = at + len("://")
	}
	rest, subdir, _ := strings.Cut(text[start:], "//")
	return text[:start] + rest, subdir
}

// expand makes the address a URL, and reports whether it could.
func (s *Source) expand() bool {
	if filepath.IsAbs(s.address) {
		s.address = "file://" + filepath.ToSlash(s.address)
	}
	if schemePrefix.MatchString(s.address) {
		return true
	}
	for _, short := range shorthands {
		if short.pattern.MatchString(s.address) {
			s.protocol = cmp.Or(s.protocol, short.protocol)
			s.subdir = path.Join(short.pattern.ReplaceAllString(s.address, short.subdir), s.subdir)
			s.address = short.pattern.ReplaceAllString(s.address, short.url)
			return true
		}
	}
	return false
}
