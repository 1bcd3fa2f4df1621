// Command plumb-provider serves the benchmark's Plumb provider.
package main

import (
	"github.com/plumb-tf/plumb/bench/internal/api"
	"github.com/plumb-tf/plumb/bench/internal/onplumb"
)

func main() { onplumb.New(api.ExtraTypes()).Main() }
