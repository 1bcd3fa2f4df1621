package example

import (
	"strings"
	"testing"
)

func TestHostsWithoutAScheme(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"host", "db", "db"},
		{"hosts", "db1", "db1"},
		{"hostname", "db", "db"},
		{"db_host", "fe80::1", "fe80::1"},
		{"endpoint", "db:5432", "db"},
		{"address", "10.0.0.5:5432", "10.0.0.5"},
		{"bootstrap_servers", "a.theirs.de:9092, b.theirs.de:9092", "a.theirs.de b.theirs.de"},
		{"nameservers", "8.8.8.8", "8.8.8.8"},
		{"url", "1.theirs.com/a/b", "1.theirs.com"},
		{"server", ".theirs.com", "theirs.com"},
		{"ldap", "ldap.theirs.de:389", "ldap.theirs.de"},
		{"mirror", "git.theirs.com", "git.theirs.com"},
		{"cname", "theirs.com.", "theirs.com"},

		{"remote", "origin", ""},
		{"address", "10.0.0.5", ""},
		{"destination", "0.0.0.0/0", ""},
		{"service", "ec2.amazonaws.com", ""},
		{"image", "nginx:1", ""},
		{"table", "public.orders", ""},
		{"file", "notes.txt", ""},
		{"host", "any host will do", ""},
		{"description", "theirs.com", ""},
	} {
		if got := strings.Join(hostsIn(c.name, c.text, true), " "); got != c.want {
			t.Errorf("%s = %q has the hosts %q, want %q", c.name, c.text, got, c.want)
		}
	}
}
