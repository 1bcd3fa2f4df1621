// Command framework-provider serves the benchmark's framework provider.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"github.com/plumb-tf/plumb/bench/internal/api"
	"github.com/plumb-tf/plumb/bench/internal/onframework"
)

func main() {
	create := func() provider.Provider { return onframework.New(api.ExtraTypes()) }
	if err := providerserver.Serve(context.Background(), create, providerserver.ServeOpts{Address: api.Address}); err != nil {
		log.Fatal(err)
	}
}
