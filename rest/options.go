package rest

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// Option adds to a [Client]. One that authenticates does nothing if its credential is empty, so a
// provider can pass one for each scheme that it offers.
type Option struct {
	apply func(context.Context, *Client) error
}

// BasePath is the path of the API on its server. It is used if the endpoint has no path.
func BasePath(path string) Option {
	return Option{func(_ context.Context, c *Client) error {
		if strings.Trim(c.endpoint.Path, "/") == "" {
			c.endpoint.Path = "/" + strings.Trim(path, "/")
		}
		return nil
	}}
}

// HeaderKey sends an API key in a header.
func HeaderKey(name, key string) Option {
	return credential(key, func(r *http.Request) { r.Header.Set(name, strings.TrimSpace(key)) })
}

// QueryKey sends an API key as a query parameter.
func QueryKey(name, key string) Option {
	return credential(key, func(r *http.Request) { r.URL = withQuery(r.URL, url.Values{name: {key}}) })
}

// CookieKey sends an API key as a cookie.
func CookieKey(name, key string) Option {
	return credential(key, func(r *http.Request) { r.AddCookie(&http.Cookie{Name: name, Value: key}) })
}

// Bearer sends a token in the Authorization header.
func Bearer(token string) Option {
	return credential(token, func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+strings.TrimSpace(token)) })
}

// Basic sends a user's name and password in the Authorization header.
func Basic(user, password string) Option {
	secret := password
	if password == "" {
		secret = user // some APIs take a key as the name, with no password
	}
	return credential(secret, func(r *http.Request) { r.SetBasicAuth(user, password) })
}

// OAuth2 gets bearer tokens with client credentials, and renews them. tokenURL may be relative to the endpoint.
func OAuth2(tokenURL, clientID, clientSecret string, scopes ...string) Option {
	return Option{func(ctx context.Context, c *Client) error {
		if clientID == "" && clientSecret == "" {
			return nil
		}
		issuer, err := c.endpoint.Parse(tokenURL)
		if err != nil || tokenURL == "" {
			return errors.New("OAuth2 client credentials need the URL that issues tokens, such as https://login.example.com/oauth/token")
		}
		config := clientcredentials.Config{ClientID: clientID, ClientSecret: clientSecret, TokenURL: issuer.String(), Scopes: scopes}
		tokens := config.TokenSource(context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, newHTTPClient(c.transport.base)))
		c.secrets.Add(clientSecret)
		c.transport.signers = append(c.transport.signers, func(r *http.Request) error {
			token, err := tokens.Token()
			if err != nil {
				return fmt.Errorf("cannot get an OAuth2 token: %w", err)
			}
			c.secrets.Add(token.AccessToken)
			token.SetAuthHeader(r)
			return nil
		})
		return nil
	}}
}

func credential(secret string, sign func(*http.Request)) Option {
	return Option{func(_ context.Context, c *Client) error {
		if secret == "" {
			return nil
		}
		c.secrets.Add(secretParts(secret)...)
		c.transport.signers = append(c.transport.signers, func(r *http.Request) error {
			sign(r)
			return nil
		})
		return nil
	}}
}

// secretParts returns a credential and what a server may quote of it: the token of "Bearer TOKEN",
// and the password of "Basic BASE64".
func secretParts(secret string) []string {
	parts := []string{secret}
	if _, token, found := strings.Cut(secret, " "); found {
		parts = append(parts, token)
		decoded, _ := base64.StdEncoding.DecodeString(token)
		if _, password, found := strings.Cut(string(decoded), ":"); found {
			parts = append(parts, password)
		}
	}
	return parts
}
