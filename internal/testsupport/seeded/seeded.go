// Package seeded, once imported, makes property tests repeat themselves unless -rapid.seed says otherwise.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
