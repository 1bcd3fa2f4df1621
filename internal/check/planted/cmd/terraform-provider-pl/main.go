// Command terraform-provider-pl serves the planted provider on Plumb, over the service in PLANTED_DIR.
package main

import (
	"github.com/plumb-tf/plumb/internal/check/planted/onplumb"
	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

func main() { onplumb.Provider(service.FromEnvironment()).Main() }
