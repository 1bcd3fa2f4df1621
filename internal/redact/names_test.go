package redact

import (
	"strings"
	"testing"
)

func TestCredentialNames(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "password PGPASSWORD db_pass pin password_wo private_key_pem client_secret GITHUB_TOKEN authToken apikey API_KEY credentials license_key tokens",
		false: "compass spin key public_key token_url password_length secret_name PATH user",
	} {
		for name := range strings.FieldsSeq(names) {
			if IsCredentialName(name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}
