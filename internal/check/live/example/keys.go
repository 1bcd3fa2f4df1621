package example

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"regexp"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
)

// keys makes the keys and certificates that examples read from files which are not in the repository. They all
// belong to one key, which is new in each run, so that nobody else has it.
type keys map[*regexp.Regexp]string // by the words that ask for each

type keyKind struct {
	words *regexp.Regexp
	make  func(*ecdsa.PrivateKey) string
}

// keyKinds is in the order in which a hint is tried. With a key of this curve, none of the calls can fail.
var keyKinds = []keyKind{
	{regexp.MustCompile(`\bcsr\b|cert\w* (?:signing )?request`), func(key *ecdsa.PrivateKey) string {
		der, _ := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{Subject: pkix.Name{CommonName: "example.com"}}, key)
		return encodePEM("CERTIFICATE REQUEST", der)
	}},
	{regexp.MustCompile(`private key (?:\w+ )?openssh|ssh private key`), func(key *ecdsa.PrivateKey) string {
		block, _ := ssh.MarshalPrivateKey(key, "")
		return string(pem.EncodeToMemory(block))
	}},
	{regexp.MustCompile(`public key pem`), func(key *ecdsa.PrivateKey) string {
		der, _ := x509.MarshalPKIXPublicKey(key.Public())
		return encodePEM("PUBLIC KEY", der)
	}},
	{regexp.MustCompile(`private key|key pem`), func(key *ecdsa.PrivateKey) string {
		der, _ := x509.MarshalECPrivateKey(key)
		return encodePEM("EC PRIVATE KEY", der)
	}},
	{regexp.MustCompile(`ssh (?:public )?key|public key|\bpub\b`), func(key *ecdsa.PrivateKey) string {
		public, _ := ssh.NewPublicKey(key.Public())
		return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public))) + " check@example.com" // a marker can go in the comment
	}},
	{regexp.MustCompile(`\b(?:cert|certificate|crt|pem)\b`), func(key *ecdsa.PrivateKey) string {
		template := &x509.Certificate{
			Subject: pkix.Name{CommonName: "example.com"}, DNSNames: []string{"example.com"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0),
			IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
		}
		der, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
		return encodePEM("CERTIFICATE", der)
	}},
}

func encodePEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

// aboutKey is an argument that may speak of a key, and holds none.
var aboutKey = regexp.MustCompile(`(?:^|_)(?:id|arn|name|path|file|algorithm|type|fingerprint|password|passphrase)$`)

func newKeys() keys {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	made := keys{}
	for _, kind := range keyKinds {
		made[kind.words] = kind.make(key)
	}
	return made
}

// forHint returns what a name, a reference or a description asks for, or "".
func (k keys) forHint(hint string) string {
	for _, kind := range keyKinds {
		if kind.words.MatchString(notInWord.ReplaceAllString(strings.ToLower(hint), " ")) {
			return k[kind.words]
		}
	}
	return ""
}
