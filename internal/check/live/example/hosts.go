package example

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/redact"
)

// This file finds the hosts in a text. A provider or its server may connect to one: to clone a mirror, to
// deliver a webhook, or to send mail.

var (
	// Each of these captures a host.
	embeddedHosts = []*regexp.Regexp{
		regexp.MustCompile(`(?i)\b[a-z][a-z0-9+]*://(?:[^/\s"@]*@)?([a-z0-9][\w.-]*|\[[0-9a-f:.]+\])`),
		regexp.MustCompile(`(?i)\bgit@([a-z0-9][\w.-]*):`),
		regexp.MustCompile(`(?i)\b(?:host(?:addr)?=|server=|tcp\()([a-z0-9][\w.-]*)`),
	}
	mailHost   = regexp.MustCompile(`(?i)@([a-z0-9][\w-]*\.[\w.-]*\w)`)
	dottedHost = regexp.MustCompile(`(?i)^((?:[\w-]+\.)+[a-z]{2,}|\d+\.\d+\.\d+\.\d+|localhost)(?::\d+)?(?:/|$)`)
	bareHost   = regexp.MustCompile(`(?i)^([a-z][\w-]*|[0-9a-f]*:[0-9a-f]*:[0-9a-f:]+)(?::\d+)?$`)

	// In these the "host" is a bucket or a name.
	hostlessScheme = regexp.MustCompile(`(?i)^(?:s3|gs|file|spiffe|unix|urn|api)://`)
	// The names of arguments.
	connectsName = regexp.MustCompile(`(?i)(?:^|_)(?:host|hostname|server|endpoint|remote|url|uri|broker|proxy)s?$`)
	addressName  = regexp.MustCompile(`(?i)(?:^|_)(?:addr|address|addresses|targets?|destination)$`)
	inertName    = regexp.MustCompile(`(?i)(?:^|_)(?:description|comment|scopes?|policy|schema|audiences?|namespace)$`)
)

// hostRanges returns the start and the end of each host in the value of an argument.
func hostRanges(name, text string) (ranges [][2]int) {
	if inertName.MatchString(name) {
		return nil
	}
	patterns := slices.Clone(embeddedHosts)
	// An address is often one that an object is given in a network of its own.
	address, _ := netip.ParseAddr(text)
	if connectsName.MatchString(name) || addressName.MatchString(name) && !address.IsPrivate() && !strings.Contains(text, "/") {
		patterns = append(patterns, dottedHost)
	}
	if name == "host" || strings.HasSuffix(name, "_host") {
		patterns = append(patterns, bareHost)
	}
	if strings.Contains(name, "mail") || addressName.MatchString(name) {
		patterns = append(patterns, mailHost)
	}
	for _, pattern := range patterns {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			if !hostlessScheme.MatchString(text[match[0]:]) {
				ranges = append(ranges, [2]int{match[2], match[3]})
			}
		}
	}
	slices.SortFunc(ranges, func(a, b [2]int) int { return a[0] - b[0] })
	return slices.CompactFunc(ranges, func(a, b [2]int) bool { return a[0] == b[0] })
}

func hostsIn(name, text string) (hosts []string) {
	for _, at := range hostRanges(name, text) {
		hosts = append(hosts, strings.ToLower(text[at[0]:at[1]]))
	}
	return hosts
}

var (
	// A value with a dot in it is no host in an argument of such a name, or with such an ending.
	personalName  = regexp.MustCompile(`(?i)(?:user|username|login|key|auth|id)$`)
	fileExtension = regexp.MustCompile(`(?i)\.(?:json|ya?ml|toml|ini|conf|cfg|txt|pem|crt|cer|key|pub|sock|db|log)$`)
	withPort      = regexp.MustCompile(`(?i)^[a-z][\w-]*:\d{1,5}$`)
)

// providerHostsIn is hostsIn for the provider's own configuration. There a host is one that it connects to, whatever
// the argument is called, and also in a private network.
func providerHostsIn(name, text string) []string {
	if hosts := hostsIn(name, text); len(hosts) > 0 || inertName.MatchString(name) || personalName.MatchString(name) || redact.IsCredentialName(name) {
		return hosts
	}
	text = strings.TrimPrefix(text, ".") // as in "${var.tenant}.example.com"
	if connectsName.MatchString(name) || addressName.MatchString(name) || withPort.MatchString(text) {
		return hostsIn("host", text)
	}
	return slices.DeleteFunc(hostsIn("url", text), fileExtension.MatchString)
}

// reservedHost matches the names and addresses that RFC 2606, 5737 and 3849 keep for documentation.
var reservedHost = regexp.MustCompile(`(?:^|\.)(?:example\.(?:com|net|org)|example|test|invalid)\.?$|^(?:192\.0\.2|198\.51\.100|203\.0\.113)\.\d+$|^\[?2001:db8:`)

func isReserved(host string) bool { return reservedHost.MatchString(host) }

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(strings.Trim(host, "[]"))
	return host == "localhost" || address.IsLoopback()
}

// reservedFor returns a host that is nobody's, and of the form of another.
func reservedFor(host string) string {
	switch address, _ := netip.ParseAddr(strings.Trim(host, "[]")); {
	case address.Is4():
		return netip.AddrFrom4([4]byte{192, 0, 2, address.As4()[3]}).String()
	case address.Is6():
		return strings.Replace(host, strings.Trim(host, "[]"), "2001:db8::1", 1)
	}
	const longestLabel = 40
	label := notInWord.ReplaceAllString(host, "-")
	return strings.Trim(label[:min(len(label), longestLabel)], "-") + ".example.com"
}

// hostLike matches the words of a text that could be hosts.
var hostLike = regexp.MustCompile(`[\w.-]+`)

// hostSet holds the words of texts that the check trusts, in lower case.
type hostSet map[string]bool

func (s hostSet) add(text string) {
	for _, word := range hostLike.FindAllString(strings.ToLower(text), -1) {
		s[word] = true
	}
}
