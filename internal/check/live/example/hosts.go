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
	mailHost = regexp.MustCompile(`(?i)@([a-z0-9][\w-]*\.[\w.-]*\w)`)
	// bareHost is one element of a list such as a.com:80,b.com:80. It captures the host, the port and the path.
	bareHost = regexp.MustCompile(`(?i)(?:^\.?|, ?)([0-9a-f]*:[0-9a-f]*:[0-9a-f:]+|\d+\.\d+\.\d+\.\d+|(?:[\w-]+\.)*[a-z][\w-]*)\.?(:\d+)?(/[^,\s]*)?`)

	dottedHost   = regexp.MustCompile(`(?i)\.[a-z]{2,}$|^\d+\.\d+\.\d+\.\d+$|^localhost$`)
	commonDomain = regexp.MustCompile(`(?i)\.(?:com|net|org|io|dev|cloud|internal|local|corp|lan)$`)

	// In these the "host" is a bucket or a name.
	hostlessScheme = regexp.MustCompile(`(?i)^(?:s3|gs|file|spiffe|unix|urn|api)://`)
	// The names of arguments.
	hostName     = regexp.MustCompile(`(?i)(?:^|_)host(?:_?name)?s?$`)
	connectsName = regexp.MustCompile(`(?i)(?:^|_)(?:(?:name)?server|endpoint|remote|url|uri|broker|proxy|upstream|origin|relay|peer)s?$`)
	addressName  = regexp.MustCompile(`(?i)(?:^|_)(?:addr|address|addresses|ips?|targets?|destination)$`)
	// These often look like a domain, as in service = "ec2.amazonaws.com", and must stay as they are.
	constantName = regexp.MustCompile(`(?i)(?:^|_)(?:service|principal|identifier|group|type|kind|version|key|id)s?$`)
	inertName    = regexp.MustCompile(`(?i)(?:^|_)(?:description|comment|scopes?|policy|schema|audiences?|namespace)$`)
)

// hostRanges returns the start and the end of each host in the value of an argument. With anyName, a text that
// can hardly be anything but a host counts whatever the argument is called.
func hostRanges(name, text string, anyName bool) (ranges [][2]int) {
	if inertName.MatchString(name) {
		return nil
	}
	if bareHost.ReplaceAllString(text, "") == "" {
		for _, at := range bareHost.FindAllStringSubmatchIndex(text, -1) {
			if isHost(name, text[at[2]:at[3]], at[4] >= 0, at[6] >= 0, anyName) {
				ranges = append(ranges, [2]int{at[2], at[3]})
			}
		}
	}
	patterns := slices.Clone(embeddedHosts)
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

// isHost judges a word that has the form of a host, and no scheme before it.
func isHost(name, word string, hasPort, hasPath, anyName bool) bool {
	address, _ := netip.ParseAddr(word)
	looksSo := dottedHost.MatchString(word) || address.IsValid()
	switch {
	case hostName.MatchString(name) || connectsName.MatchString(name):
		return looksSo || hasPort || hostName.MatchString(name) && !hasPath
	case addressName.MatchString(name):
		// An address with no port is often one that an object is given in a network of its own.
		return hasPort || looksSo && !hasPath && !address.IsPrivate() && !address.IsUnspecified()
	}
	return anyName && !constantName.MatchString(name) && !hasPath && (commonDomain.MatchString(word) || looksSo && hasPort)
}

func hostsIn(name, text string, anyName bool) (hosts []string) {
	for _, at := range hostRanges(name, text, anyName) {
		hosts = append(hosts, strings.ToLower(text[at[0]:at[1]]))
	}
	return hosts
}

var (
	// A value with a dot in it is no host in an argument of such a name, or with such an ending.
	personalName  = regexp.MustCompile(`(?i)(?:user|username|login|key|auth|id)$`)
	fileExtension = regexp.MustCompile(`(?i)\.(?:json|ya?ml|toml|ini|conf|cfg|txt|pem|crt|cer|key|pub|sock|db|log)$`)
)

// providerHostsIn is hostsIn for the provider's own configuration. There a host is one that it connects to, whatever
// the argument is called, and also in a private network.
func providerHostsIn(name, text string) []string {
	if hosts := hostsIn(name, text, false); len(hosts) > 0 || inertName.MatchString(name) || personalName.MatchString(name) || redact.IsCredentialName(name) {
		return hosts
	}
	if connectsName.MatchString(name) || addressName.MatchString(name) {
		return hostsIn("host", text, false)
	}
	return slices.DeleteFunc(hostsIn("url", text, false), fileExtension.MatchString)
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
