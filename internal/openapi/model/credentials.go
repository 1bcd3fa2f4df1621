package model

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
)

// credentials names the provider's arguments for each scheme. Of schemes that differ only in name, one is enough.
func credentials(schemes []document.Scheme, describe func(string) string) (all []Credential) {
	// These are the arguments of rest.Config, and Terraform's own.
	names := gosource.Reserving("endpoint", "header", "ca_certificate", "client_certificate", "client_key", "insecure_skip_verify", "proxy", "alias", "version")
	for _, scheme := range schemes {
		isSame := func(c Credential) bool {
			return c.Kind == scheme.Kind && c.In == scheme.In && c.Parameter == scheme.Parameter
		}
		if slices.ContainsFunc(all, isSame) {
			continue
		}
		c := Credential{Scheme: scheme}
		c.Description = describe(scheme.Description)
		for _, name := range map[document.SchemeKind][]string{
			document.APIKey: {nestedName(scheme.Name)}, document.Bearer: {"token"},
			document.Basic: {"username", "password"}, document.OAuth2: {"token_url", "client_id", "client_secret"},
		}[scheme.Kind] {
			c.Arguments = append(c.Arguments, names.Claim(name, string(scheme.Kind)+"_"+name))
		}
		all = append(all, c)
	}
	return all
}
