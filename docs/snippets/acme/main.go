// Command terraform-provider-acme holds the resources that the reference pages quote.
package main

import (
	"context"

	"github.com/plumb-tf/plumb"
)

// Config is the provider block.
type Config struct {
	Endpoint    string
	Region      string            `tf:",optional,nowait"`
	DefaultTags map[string]string `tf:",optional"`
}

func (c *Config) Describe(s *plumb.Schema) {
	plumb.String(s, &c.Endpoint).Env("ACME_ENDPOINT").Default("api")
	plumb.String(s, &c.Region).Env("ACME_REGION")
}

func configure(_ context.Context, config Config) (*Client, error) {
	return &Client{endpoint: config.Endpoint}, nil
}

func main() {
	plumb.NewProvider("example.com/plumb/acme", configure,
		plumb.Resource("acme_bucket", storing(serveBucket)),
		plumb.Resource("acme_members", func(api *Client) members { return members{api} }),
		plumb.Resource("acme_settings", storing(func(*Settings) {})),
		plumb.Resource("acme_firewall", storing(serveFirewall)),
		plumb.Resource("acme_record", storing(serveRecord)),
		plumb.Resource("acme_server", storing(serveServer)),
		plumb.Resource("acme_site", storing(func(*Site) {})),
		plumb.Resource("acme_user", storing(serveUser)),
		plumb.DataSource("acme_user", storing(serveUser)),
		plumb.Resource("acme_volume", newVolumes, plumb.Upgrade(0, upgradeVolume)),
	).Main()
}
