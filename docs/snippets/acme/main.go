// Command terraform-provider-acme holds the resources that the reference pages quote.
package main

import (
	"cmp"
	"context"
	"os"

	"github.com/plumb-tf/plumb"
)

// Config is the provider block.
type Config struct {
	Endpoint string `tf:",optional"`
}

func configure(_ context.Context, config Config) (*Client, error) {
	return &Client{endpoint: cmp.Or(config.Endpoint, os.Getenv("ACME_ENDPOINT"), "api")}, nil
}

func main() {
	plumb.NewProvider("example.com/plumb/acme", configure,
		plumb.Resource("acme_firewall", storing(serveFirewall)),
		plumb.Resource("acme_record", storing(serveRecord)),
		plumb.Resource("acme_server", storing(serveServer)),
		plumb.Resource("acme_site", storing(func(*Site) {})),
		plumb.Resource("acme_user", storing(serveUser)),
		plumb.DataSource("acme_user", storing(serveUser)),
		plumb.Resource("acme_volume", newVolumes, plumb.Upgrade(0, upgradeVolume)),
	).Main()
}
