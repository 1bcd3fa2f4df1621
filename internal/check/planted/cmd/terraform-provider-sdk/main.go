// Command terraform-provider-sdk serves the planted provider on SDKv2, over the service in PLANTED_DIR.
package main

import (
	"log"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"

	"github.com/plumb-tf/plumb/internal/check/planted/onsdk"
	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

func main() {
	if err := tf5server.Serve("example.com/plumb/sdk", onsdk.Server(service.FromEnvironment())); err != nil {
		log.Fatal(err)
	}
}
