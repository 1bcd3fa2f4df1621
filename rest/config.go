package rest

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/plumb-tf/plumb"
)

// Config has the arguments of a provider block that every API needs. Embed it in the block's model.
type Config struct {
	Endpoint           string
	Header             string `tf:",optional,sensitive"`
	CACertificate      string `tf:",optional"`
	ClientCertificate  string `tf:",optional"`
	ClientKey          string `tf:",optional,sensitive"`
	InsecureSkipVerify *bool
	Proxy              string `tf:",optional,sensitive"`
}

// Describe documents and checks the arguments.
func (c *Config) Describe(s *plumb.Schema) {
	plumb.Doc(s, &c.Endpoint, "The URL of the API, such as `https://api.example.com/v1`.")
	plumb.Doc(s, &c.Header, "A header to send with each request, written as `Name: value`.")
	plumb.Doc(s, &c.CACertificate, "Certificates to trust beside those of the system, in PEM.")
	plumb.Doc(s, &c.ClientCertificate, "A certificate to present to the server, in PEM.")
	plumb.Doc(s, &c.ClientKey, "The private key of `client_certificate`, in PEM.")
	plumb.Doc(s, c.InsecureSkipVerify, "Accept any certificate from the server. Anyone on the way to it can then read the credentials.")
	plumb.Doc(s, &c.Proxy, "The URL of a proxy. Without it, `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` apply.")
}

// FromEnv lets each argument come from the environment: with the prefix ACME, endpoint from
// ACME_ENDPOINT, and so on. Call it in the Describe method of the block's model.
func (c *Config) FromEnv(s *plumb.Schema, prefix string) {
	plumb.String(s, &c.Endpoint).Env(prefix + "_ENDPOINT")
	plumb.String(s, &c.Header).Env(prefix + "_HEADER")
	plumb.String(s, &c.CACertificate).Env(prefix + "_CA_CERTIFICATE")
	plumb.String(s, &c.ClientCertificate).Env(prefix + "_CLIENT_CERTIFICATE")
	plumb.String(s, &c.ClientKey).Env(prefix + "_CLIENT_KEY")
	plumb.Bool(s, c.InsecureSkipVerify).Env(prefix + "_INSECURE_SKIP_VERIFY")
	plumb.String(s, &c.Proxy).Env(prefix + "_PROXY")
}

// endpointURL quotes nothing of a wrong value, which may hold a password.
func (c Config) endpointURL() (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(c.Endpoint))
	switch {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("endpoint must be a URL that starts with https:// or http://, such as https://api.example.com/v1")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return nil, errors.New("endpoint may have only a host and a path; give credentials in header")
	}
	return u, nil
}

func (c Config) header() (name, value string, err error) {
	line := strings.TrimSpace(c.Header)
	if line == "" {
		return "", "", nil
	}
	name, value, _ = strings.Cut(line, ":")
	value = strings.TrimSpace(value)
	if value == "" || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
		return "", "", errors.New(`header must be one line of the form "Name: value", such as "Authorization: Bearer TOKEN"`)
	}
	return name, value, nil
}

func (c Config) transport() (*http.Transport, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 10 // Terraform's parallelism
	transport.TLSClientConfig = &tls.Config{InsecureSkipVerify: c.InsecureSkipVerify != nil && *c.InsecureSkipVerify}
	if c.CACertificate != "" {
		roots, err := x509.SystemCertPool()
		if err != nil {
			return nil, fmt.Errorf("cannot read the system's certificates: %w", err)
		}
		if !roots.AppendCertsFromPEM([]byte(c.CACertificate)) {
			return nil, errors.New(`ca_certificate has no certificate in PEM; for a file, write file("ca.pem")`)
		}
		transport.TLSClientConfig.RootCAs = roots
	}
	if c.ClientCertificate != "" || c.ClientKey != "" {
		pair, err := tls.X509KeyPair([]byte(c.ClientCertificate), []byte(c.ClientKey))
		if err != nil {
			return nil, fmt.Errorf("client_certificate and client_key must be a certificate and its key, in PEM: %w", err)
		}
		transport.TLSClientConfig.Certificates = []tls.Certificate{pair}
	}
	if c.Proxy != "" {
		proxy, err := url.Parse(c.Proxy)
		if err != nil || proxy.Host == "" {
			return nil, errors.New("proxy must be a URL, such as http://proxy.example.com:3128")
		}
		transport.Proxy = http.ProxyURL(proxy)
	}
	return transport, nil
}
