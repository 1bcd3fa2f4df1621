package unknowns

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/config"
)

// draft is a configuration with some sites unknown.
type draft struct {
	original  *config.Config
	sites     []site
	rewritten func() (*config.Config, hcl.Diagnostics)
}

func newDraft(c *config.Config, sites []site) draft {
	return draft{c, sites, sync.OnceValues(func() (*config.Config, hcl.Diagnostics) { return rewrite(c, sites) })}
}

// draftAhead returns a draft for each round. The later ones are parsed while the earlier are planned.
func draftAhead(c *config.Config, rounds [][]site) []draft {
	var drafts []draft
	for _, round := range rounds {
		drafts = append(drafts, newDraft(c, round))
	}
	go func() {
		for _, d := range slices.Backward(drafts) {
			_, _ = d.rewritten()
		}
	}()
	return drafts
}

func (d draft) without(places []string) draft {
	if rest := without(d.sites, places); len(rest) < len(d.sites) {
		return newDraft(d.original, rest)
	}
	return d
}
