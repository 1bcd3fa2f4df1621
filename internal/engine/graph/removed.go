package graph

import (
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
)

type removal struct {
	block  *config.Removed
	module *config.Module
}

// Removed returns the removed block that names a resource, or else the nearest module around it,
// and the module that holds the block. It returns nil if there is none.
func (g *Graph) Removed(r addr.ConfigResource) (*config.Removed, *config.Module) {
	found := g.removals[r]
	var around addr.Module
	if found.block == nil {
		for _, name := range r.Module.Names() {
			around = around.Child(name)
			if outer, named := g.removals[addr.ConfigResource{Module: around}]; named {
				found = outer
			}
		}
	}
	return found.block, found.module
}

// RemovedProvisioners reads the provisioners of a removed block, which refer only to their own object.
func (g *Graph) RemovedProvisioners(m *config.Module, r *config.Removed, keys addr.KeyKind) []Provisioner {
	return site{graph: g, module: m, keys: keys}.provisioners(r.Provisioners)
}
