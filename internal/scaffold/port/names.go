package port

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

func words(name string) []string {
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

// joined turns user_ids into UserIDs.
func joined(name string) string {
	var b strings.Builder
	for _, word := range words(name) {
		b.WriteString(capitalized(word))
	}
	return b.String()
}

// exported is joined for the start of an identifier, which a digit cannot be.
func exported(name string) string {
	if name = joined(name); name == "" || !unicode.IsLetter(rune(name[0])) {
		return "X" + name
	}
	return name
}

// unexported turns ip_range into ipRange.
func unexported(name string) string {
	parts := words(name)
	if len(parts) == 0 || !unicode.IsLetter(rune(parts[0][0])) {
		return "x" + joined(name)
	}
	return parts[0] + joined(strings.Join(parts[1:], "_"))
}

var english = sync.OnceValue(pluralize.NewClient)

// singular names one element of the collection called name.
func singular(name string) string {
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

// namespace hands out each name once.
type namespace map[string]bool

func reserving(names ...string) namespace {
	n := namespace{}
	for _, name := range names {
		n[name] = true
	}
	return n
}

// claim takes the first candidate that is free, or else numbers the last.
func (n namespace) claim(candidates ...string) string {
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
