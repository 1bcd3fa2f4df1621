// Command terraform-provider-edge is an example provider, for a stand-in CDN that lives in a directory.
package main

import (
	"cmp"
	"context"
	"os"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/examples/terraform-provider-edge/api"
)

const address = "example.com/plumb/edge"

func main() { newProvider(cmp.Or(os.Getenv("EDGE_DIR"), ".edge")).Main() }

func newProvider(dir string) *plumb.Provider {
	// The provider block has no arguments, so its model is the empty struct.
	configure := func(context.Context, struct{}) (*api.Client, error) { return api.NewClient(dir), nil }
	return plumb.NewProvider(address, configure,
		plumb.Resource("edge_policy", endpointFor[Policy](api.Policies)),
		plumb.Resource("edge_collection", endpointFor[Collection](api.Collections)),
		plumb.Resource("edge_site", endpointFor[Site](api.Sites)),
		// Any resource's model and handler can also serve a data source, which looks up by id.
		plumb.DataSource("edge_policy", endpointFor[Policy](api.Policies)),
	)
}
