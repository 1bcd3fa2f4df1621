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
// and the module that holds the block. One that keeps the objects wins over any that destroys them.
// It returns nil if there is none.
func (g *Graph) Removed(r addr.ConfigResource) (*config.Removed, *config.Module) {
	var found removal
	consider := func(at addr.ConfigResource) {
		if nearer, named := g.removals[at]; named && (found.block == nil || found.block.Destroy) {
			found = nearer
		}
	}
	var around addr.Module
	for _, name := range r.Module.Names() {
		around = around.Child(name)
		consider(addr.ConfigResource{Module: around})
	}
	consider(r)
	return found.block, found.module
}

// RemovedProvisioners reads the provisioners of a removed block, which refer only to their own object.
func (g *Graph) RemovedProvisioners(m *config.Module, r *config.Removed, keys addr.KeyKind) []Provisioner {
	return site{graph: g, module: m, keys: keys}.provisioners(r.Provisioners)
}

// ProvisionerBlocks returns those of a resource's block or, if it has none, of the removed block that names it.
func (g *Graph) ProvisionerBlocks(r addr.ConfigResource) []*config.Provisioner {
	if n := g.resources[r]; n != nil {
		return n.Resource.Provisioners
	}
	if removed, _ := g.Removed(r); removed != nil {
		return removed.Provisioners
	}
	return nil
}
