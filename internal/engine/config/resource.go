package config

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

type resourceBlock struct {
	Resource
	provider *providerRef // nil if the type implies it
}

// finish settles what an override file could still have changed.
func (r *resourceBlock) finish() {
	r.LocalProvider.Name, _, _ = strings.Cut(r.Addr.Type, "_")
	if r.provider != nil {
		r.LocalProvider = r.provider.LocalProvider
	}
	inheritConnection(r.Provisioners, r.Connection)
}

// resourceKinds holds what differs between resource, data and ephemeral blocks.
var resourceKinds = map[addr.Mode]struct {
	keyword, badType, badName, noBase string
	schema                            *hcl.BodySchema
}{
	addr.Managed: {
		"resource", "Invalid resource type name", "Invalid resource name", "Missing resource to override",
		schema("count for_each provider depends_on", "lifecycle", "locals", "_", "connection", "provisioner type"),
	},
	addr.Data: {
		"data", "Invalid data source name", "Invalid data resource name", "Missing data resource to override",
		schema("count for_each provider depends_on", "lifecycle", "locals", "_"),
	},
	addr.Ephemeral: {
		"ephemeral", "Invalid ephemeral resource type", "Invalid ephemeral resource name", "Missing ephemeral resource to override",
		schema("count for_each provider depends_on", "lifecycle", "locals", "_"),
	},
}

func (d *directory) resource(block *hcl.Block, mode addr.Mode) {
	r := d.newResource(block, mode)
	switch first := d.resources[r.Addr.Resource]; {
	case !d.overriding:
		d.declareResource(r)
	case first != nil:
		r = first
	default:
		nothingToOverride(d.report, r.Range, resourceKinds[mode].noBase, r.Addr.String(), d.resources)
	}
	content := d.resourceBody(r, block)
	if lifecycle := d.single(content, "lifecycle", "Duplicate lifecycle block"); lifecycle != nil {
		d.lifecycle(&r.Resource, lifecycle)
	}
	if provisioners := d.provisioners(content); len(provisioners) > 0 {
		r.Provisioners = provisioners
	}
	if connections := content.Blocks.OfType("connection"); len(connections) > 0 {
		r.Connection = connections[0].Body
	}
}

func (d *directory) newResource(block *hcl.Block, mode addr.Mode) *resourceBlock {
	d.identifier(block.Labels[0], block.LabelRanges[0], resourceKinds[mode].badType)
	d.identifier(block.Labels[1], block.LabelRanges[1], resourceKinds[mode].badName)
	return &resourceBlock{Resource: Resource{
		Addr:      addr.ConfigResource{Resource: addr.Resource{Mode: mode, Type: block.Labels[0], Name: block.Labels[1]}},
		Range:     block.DefRange,
		TypeRange: block.LabelRanges[0],
	}}
}

func (d *directory) declareResource(r *resourceBlock) bool {
	if first := d.resources[r.Addr.Resource]; first != nil {
		summary := fmt.Sprintf("Duplicate %s %q configuration", resourceKinds[r.Addr.Mode].keyword, r.Addr.Type)
		d.duplicate(summary, r.Addr.String(), first.Range, r.Range)
		return false
	}
	d.resources[r.Addr.Resource] = r
	return true
}

// resourceBody reads the meta-arguments, and returns them for the sake of their blocks.
func (d *directory) resourceBody(r *resourceBlock, block *hcl.Block) *hcl.BodyContent {
	content, rest := d.split(block, resourceKinds[r.Addr.Mode].schema)
	r.Body = overlay(r.Body, rest)
	d.reserved(content, block.Type, "locals")
	d.repetition(content, &r.Repetition)
	d.dependsOn(content, &r.DependsOn)
	if attr := content.Attributes["provider"]; attr != nil {
		r.provider = d.providerRef(attr.Expr)
	}
	return content
}
