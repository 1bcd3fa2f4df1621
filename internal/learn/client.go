package learn

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/rest"
)

// newClient returns the client that the provider would make from the environment. No address comes from the document.
func newClient(ctx context.Context, provider *model.Provider, getenv func(string) string) (*rest.Client, error) {
	variable := func(argument string) string { return provider.EnvPrefix + "_" + strings.ToUpper(argument) }
	get := func(argument string) string { return getenv(variable(argument)) }
	if get("endpoint") == "" {
		return nil, fmt.Errorf("set %s to the URL of the API on a test server, and %s to its credentials, as in 'Authorization: Bearer TOKEN'. The servers that the document names are never used", variable("endpoint"), variable("header"))
	}
	insecure, _ := strconv.ParseBool(get("insecure_skip_verify"))
	config := rest.Config{
		Endpoint: get("endpoint"), Header: get("header"), Proxy: get("proxy"), InsecureSkipVerify: &insecure,
		CACertificate: get("ca_certificate"), ClientCertificate: get("client_certificate"), ClientKey: get("client_key"),
	}
	options := []rest.Option{rest.BasePath(provider.BasePath)}
	keys := map[string]func(name, key string) rest.Option{"header": rest.HeaderKey, "query": rest.QueryKey, "cookie": rest.CookieKey}
	for _, c := range provider.Credentials {
		switch first := get(c.Arguments[0]); {
		case c.Kind == document.APIKey && keys[c.In] != nil:
			options = append(options, keys[c.In](c.Parameter, first))
		case c.Kind == document.Bearer:
			options = append(options, rest.Bearer(first))
		case c.Kind == document.Basic:
			options = append(options, rest.Basic(first, get(c.Arguments[1])))
		case c.Kind == document.OAuth2 && first == "" && get(c.Arguments[1])+get(c.Arguments[2]) != "":
			return nil, fmt.Errorf("set %s too. The address for tokens that the document names is never used", variable(c.Arguments[0]))
		case c.Kind == document.OAuth2:
			options = append(options, rest.OAuth2(first, get(c.Arguments[1]), get(c.Arguments[2])))
		}
	}
	client, err := rest.NewClient(ctx, config, options...)
	if err != nil {
		return nil, fmt.Errorf("in the variables that start with %s: %w", variable(""), err)
	}
	return client, nil
}
