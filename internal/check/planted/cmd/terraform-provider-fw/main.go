// Command terraform-provider-fw serves the planted provider on the framework, over the service in PLANTED_DIR.
package main

import (
	"log"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/plumb-tf/plumb/internal/check/planted/onframework"
	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

func main() {
	if err := tf6server.Serve("example.com/plumb/fw", onframework.Server(service.FromEnvironment())); err != nil {
		log.Fatal(err)
	}
}
