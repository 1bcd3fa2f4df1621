// Command terraform-provider-gitea manages the users, organizations and repositories of a Gitea server.
// All but this file and plumb.hcl is written by plumb generate and plumb learn.
package main

import (
	"context"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/rest"
)

func main() { newProvider().Main() }

func newProvider() *plumb.Provider {
	return plumb.NewProvider(address, configure, generatedTypes(nil)...)
}

func configure(ctx context.Context, config Config) (*rest.Client, error) {
	return rest.NewClient(ctx, config.Config, config.clientOptions()...)
}
