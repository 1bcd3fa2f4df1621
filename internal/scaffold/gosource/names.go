// Package gosource spells names, tags and descriptions for the Go source of a provider.
package gosource

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/gertd/go-pluralize"
)

var initialisms = func() map[string]string {
	spellings := map[string]string{}
	for word := range strings.FieldsSeq(`ACL API ARN ASCII ASN AWS BGP CA CDN CIDR CORS CPU CRL CSI CSR CSV DB DER DHCP DNS ECDSA EOF
		FQDN GB GCE GCP GCS GID GKE GPG GPU GRPC GUID HMAC HTML HTTP HTTPS IAM ID IO IOPS IP IPC IPv4 IPv6 ISCSI JSON JWT KMS LDAP MB
		MD5 MFA MTU NAT NFS OAuth OAuth2 OIDC OS PEM PGP PID QPS RAM RBAC RPC RSA SAML SHA SHA1 SHA256 SHA512 SKU SLA SMTP SNI SQL SSD
		SSH SSL SSO SVN TCP TLS TTL UDP UI UID URI URL UTF8 UUID VM VPC VPN XML YAML`) {
		spellings[strings.ToLower(word)] = word
	}
	return spellings
}()

// Words splits a name at all but ASCII letters and digits.
func Words(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func capitalized(word string) string {
	if spelling, found := initialisms[word]; found {
		return spelling
	}
	if spelling, found := initialisms[strings.TrimSuffix(word, "s")]; found {
		return spelling + "s"
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

// Joined turns user_ids into UserIDs.
func Joined(name string) string {
	var b strings.Builder
	for _, word := range Words(name) {
		b.WriteString(capitalized(word))
	}
	return b.String()
}

// Exported is Joined for the start of an identifier, which a digit cannot be.
func Exported(name string) string {
	if name = Joined(name); name == "" || !unicode.IsLetter(rune(name[0])) {
		return "X" + name
	}
	return name
}

// Unexported turns ip_range into ipRange.
func Unexported(name string) string {
	parts := Words(name)
	if len(parts) == 0 || !unicode.IsLetter(rune(parts[0][0])) {
		return "x" + Joined(name)
	}
	return parts[0] + Joined(strings.Join(parts[1:], "_"))
}

var english = sync.OnceValue(pluralize.NewClient)

// Singular names one element of the collection called name.
func Singular(name string) string {
	cut := strings.LastIndex(name, "_") + 1
	last := name[cut:]
	if _, isInitialism := initialisms[last]; isInitialism || len(last) < 3 || !strings.HasSuffix(last, "s") {
		return name
	}
	if _, isInitialism := initialisms[last[:len(last)-1]]; isInitialism {
		return name[:len(name)-1]
	}
	return name[:cut] + english().Singular(last)
}

// Plural names a collection of what is called name.
func Plural(name string) string {
	cut := strings.LastIndex(name, "_") + 1
	return name[:cut] + english().Plural(name[cut:])
}

// EnvPrefix returns what a provider's environment variables start with.
func EnvPrefix(provider string) string {
	return strings.ToUpper(strings.ReplaceAll(provider, "-", "_"))
}

// Namespace hands out each name once.
type Namespace map[string]bool

// Reserving returns a namespace in which these names are taken.
func Reserving(names ...string) Namespace {
	n := Namespace{}
	for _, name := range names {
		n[name] = true
	}
	return n
}

// Claim takes the first candidate that is free, or else numbers the last.
func (n Namespace) Claim(candidates ...string) string {
	last := candidates[len(candidates)-1]
	name := last
	if i := slices.IndexFunc(candidates, func(name string) bool { return !n[name] }); i >= 0 {
		name = candidates[i]
	}
	for number := 2; n[name]; number++ {
		name = last + strconv.Itoa(number)
	}
	n[name] = true
	return name
}
