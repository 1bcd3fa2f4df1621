// Package vary takes out of a variation what would make a provider wait, or a destroy leave its object.
package vary

import (
	"time"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

const longestExtraPause = time.Second

// Brief returns a variation with the example's value for each time that a provider might wait, and that is
// much longer than the example's.
func Brief(config, example *values.Tree) *values.Tree {
	for name, place := range config.Parts() {
		if path := (values.Path{name}); phrases.PauseName.MatchString(name) && duration(place) > duration(example.Get(path))+longestExtraPause {
			config = config.With(path, example.Get(path))
		}
	}
	return config
}

func duration(place *values.Tree) time.Duration {
	if place == nil {
		return 0
	}
	d, _ := time.ParseDuration(ctyvalue.Text(place.Value()))
	return d
}
