package config

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

var provisionerSchema = schema("when on_failure", "connection", "lifecycle", "_")

// provisioners reads those of a resource or removed block.
func (d *directory) provisioners(content *hcl.BodyContent) []*Provisioner {
	var provisioners []*Provisioner
	for _, block := range content.Blocks.OfType("provisioner") {
		if p := d.provisioner(block); p != nil {
			provisioners = append(provisioners, p)
		}
	}
	d.connection(content, slices.ContainsFunc(provisioners, func(p *Provisioner) bool { return p.AtDestroy }))
	return provisioners
}

func (d *directory) provisioner(block *hcl.Block) *Provisioner {
	switch name := block.Labels[0]; name {
	case "local-exec", "remote-exec", "file":
	case "chef", "habitat", "puppet", "salt-masterless":
		d.fail(block.DefRange, fmt.Sprintf("The %q provisioner has been removed", name), "Run the tool with a local-exec provisioner instead.")
		return nil
	default:
		// The summary, and its lack of a place, are Terraform's.
		d.fail(hcl.Range{}, "Missing required provisioner plugin", "At %s: the provisioners are local-exec, remote-exec and file. There is no %q.%s",
			line(block.DefRange), name, suggest.Closest(name, []string{"local-exec", "remote-exec", "file"}))
		return nil
	}
	content, rest := d.split(block, provisionerSchema)
	p := &Provisioner{
		Type:              block.Labels[0],
		Body:              rest,
		AtDestroy:         d.choice(content.Attributes["when"], "create", "destroy"),
		ContinueOnFailure: d.choice(content.Attributes["on_failure"], "fail", "continue"),
		Range:             block.DefRange,
	}
	d.reserved(content, "provisioner", "lifecycle")
	p.Connection = d.connection(content, p.AtDestroy)
	if p.AtDestroy {
		d.checkDestroyReferences(rest)
	}
	return p
}

// choice reports whether an argument is the second of its two keywords.
func (d *directory) choice(attr *hcl.Attribute, usual, other string) bool {
	if attr == nil {
		return false
	}
	expr, _ := d.unquote(attr.Expr, "keywords")
	keyword := hcl.ExprAsKeyword(expr)
	if keyword != usual && keyword != other {
		d.fail(expr.Range(), fmt.Sprintf("Invalid %q keyword", attr.Name), "Write %[1]s = %[2]s or %[1]s = %[3]s.", attr.Name, usual, other)
	}
	return keyword == other
}

// connection returns the body of the connection block, or nil.
func (d *directory) connection(content *hcl.BodyContent, atDestroy bool) hcl.Body {
	block := d.single(content, "connection", "Duplicate connection block")
	if block == nil {
		return nil
	}
	if atDestroy {
		d.checkDestroyReferences(block.Body)
	}
	return block.Body
}

// inheritConnection gives each provisioner the arguments of its resource's connection block that it does not set itself.
func inheritConnection(provisioners []*Provisioner, shared hcl.Body) {
	for _, p := range provisioners {
		if p.Connection == nil {
			p.Connection = shared
		} else {
			p.Connection = overlay(shared, p.Connection)
		}
	}
}

func (d *directory) checkDestroyReferences(body hcl.Body) {
	attrs, _ := body.JustAttributes() // a stray block is reported against the provisioner's schema
	for _, attr := range attrs {
		for _, traversal := range attr.Expr.Variables() {
			ref, _ := addr.ParseRef(traversal)
			switch {
			case ref.Kind == addr.SelfRef, ref.Kind == addr.PathRef, ref.Kind == addr.TerraformRef:
			case ref.Kind == addr.CountRef && ref.Name == "index", ref.Kind == addr.EachRef && ref.Name == "key":
			default:
				d.fail(attr.Expr.Range(), "Invalid reference from destroy provisioner",
					"By the time this runs, other objects may be gone, so it can use only self, count.index, each.key, path and terraform. "+
						"Keep the value in an attribute of the resource, and read it from self.")
			}
		}
	}
}
