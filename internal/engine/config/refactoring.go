package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

var (
	movedSchema            = schema("from! to!")
	removedSchema          = schema("from!", "lifecycle", "connection", "provisioner type")
	removedLifecycleSchema = schema("destroy")
)

func (d *directory) target(attr *hcl.Attribute) (addr.Target, bool) {
	if attr == nil {
		return addr.Target{}, false
	}
	traversal, diags := hcl.AbsTraversalForExpr(attr.Expr)
	if diags.HasErrors() {
		d.fail(attr.Expr.Range(), "Invalid expression", "%s is an address, such as module.a or TYPE.NAME, without quotes around it and with nothing to compute.", attr.Name)
		return addr.Target{}, false
	}
	target, diags := addr.ParseTarget(traversal)
	for _, diag := range diags {
		diag.Subject = attr.Expr.Range().Ptr() // a traversal from JSON does not know its line
	}
	return target, d.add(diags)
}

func (d *directory) move(block *hcl.Block) {
	if d.cannotOverride(block, "Cannot override 'moved' blocks") {
		return
	}
	attrs := d.content(block.Body, movedSchema).Attributes
	from, fromOK := d.target(attrs["from"])
	to, toOK := d.target(attrs["to"])
	switch {
	case !fromOK || !toOK:
	case from.IsModule() != to.IsModule():
		d.fail(block.DefRange, `Invalid "moved" addresses`, "Of %s and %s, one is a module and the other a resource. To move a resource into a module, write module.NAME.TYPE.NAME.", from, to)
	default:
		d.moved = append(d.moved, &Moved{From: from, To: to, Range: block.DefRange})
	}
}

func (d *directory) removal(block *hcl.Block) {
	content := d.content(block.Body, removedSchema)
	// Unless the block says otherwise, Terraform destroys the objects and OpenTofu forgets them.
	r := &Removed{Destroy: !isTofu(block.DefRange.Filename), Provisioners: d.provisioners(content), Range: block.DefRange}
	for _, lifecycle := range content.Blocks.OfType("lifecycle") {
		destroy := d.content(lifecycle.Body, removedLifecycleSchema).Attributes["destroy"]
		literal(d.report, destroy, &r.Destroy)
		r.Explicit = r.Explicit || destroy != nil
	}
	if from := content.Attributes["from"]; from != nil && namesAttribute(from.Expr) {
		d.fail(from.Expr.Range(), "Resource instance keys not allowed", "A removed block is about a whole resource. End the address at its name.")
		return
	}
	var ok bool
	if r.From, ok = d.target(content.Attributes["from"]); !ok {
		return
	}
	const whole = "A removed block is about all the instances. Write %s."
	switch at := content.Attributes["from"].Expr.Range(); {
	case slices.ContainsFunc(r.From.Modules, func(step addr.Step) bool { return step.Key != addr.NoKey }):
		d.fail(at, "Module instance keys not allowed", whole, withoutKeys(r.From))
	case r.From.Resource.Mode == addr.Data:
		d.fail(at, "Data source address not allowed", "A data source has no object to destroy or to keep. Delete its block, and this one.")
	case r.From.Resource.Mode == addr.Ephemeral:
		// Terraform reads "ephemeral" as a resource type here, hence the summary.
		d.fail(at, "Resource instance keys not allowed", "An ephemeral resource has no object to destroy or to keep. Delete its block, and this one.")
	case r.From.Key != addr.NoKey:
		d.fail(at, "Resource instance keys not allowed", whole, withoutKeys(r.From))
	}
	for _, p := range r.Provisioners {
		if r.From.IsModule() {
			d.fail(p.Range, "Invalid provisioner block", "A provisioner runs for a resource, and %s is a module. Write a removed block for the resource.", r.From)
		} else if !p.AtDestroy {
			d.fail(p.Range, "Invalid provisioner block", "A removed block creates nothing. Add when = destroy.")
		}
	}
	// Terraform checks a removed block in an override file, and then ignores it.
	if !d.overriding {
		d.removed = append(d.removed, r)
	}
}

// namesAttribute reports whether an expression is the address of a resource and one more step.
func namesAttribute(expr hcl.Expression) bool {
	traversal, _ := hcl.AbsTraversalForExpr(expr)
	if len(traversal) < 2 {
		return false
	}
	_, isAttribute := traversal[len(traversal)-1].(hcl.TraverseAttr)
	target, _ := addr.ParseTarget(traversal[:len(traversal)-1])
	return isAttribute && !target.IsModule()
}

func withoutKeys(target addr.Target) string {
	if target.IsModule() {
		return string(target.Config("").Module)
	}
	return target.Config("").String()
}
