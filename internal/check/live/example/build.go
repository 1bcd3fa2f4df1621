package example

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/schema"
)

// builder turns a block as it was found into an example that can run with one provider and no inputs.
type builder struct {
	*Example
	scope    []source.Declaration
	resolved map[string]string // the address to use for one that is written; "" if it needs a stand-in
	err      error
}

func (c *Catalog) build(ctx context.Context, subject finding.Subject, found source.Found) (*Example, error) {
	e := &Example{Subject: subject, Origin: found.Origin, Catalog: c, target: found.Declaration, needed: slices.Clone(c.providers)}
	if found.Err != nil {
		return e, found.Err
	}
	e.Name = found.Labels[len(found.Labels)-1]
	// The user's variables come first, so that they give values to those of any example.
	given := slices.DeleteFunc(slices.Clone(c.settings.declared), func(d source.Declaration) bool { return d.Type != "variable" })
	b := &builder{Example: e, scope: slices.Concat(given, found.Scope, c.settings.declared, c.shared), resolved: map[string]string{found.Address: found.Address}}
	e.target, _ = b.complete(ctx, found.Declaration)
	if b.err != nil {
		return e, b.err
	}
	return e.withOwnParents(ctx), nil
}

// complete returns a declaration that can run, and adds what it needs to the example. It reports false for a
// variable or a local that has no value here.
func (b *builder) complete(ctx context.Context, d source.Declaration) (source.Declaration, bool) {
	trusted := b.isUsers(d) || slices.Contains(b.shared, d)
	if d.Type == "variable" && len(source.References(d.Value())) > 0 {
		return d, false // a test fills its default in
	}
	d = b.runnable(d)
	if !trusted {
		d = b.contained(d)
	}
	d = b.withSettings(b.unprotected(d))
	if b.Origin > source.MainExample {
		d = b.fitted(d)
	}
	d = b.withoutMissingMeta(ctx, d)
	var edits []source.Edit
	missing := map[hcl.Range]bool{}
	for _, r := range source.Mentions(d.Block) {
		switch address := b.resolve(ctx, r.Address); {
		case address == "" || strings.HasPrefix(r.Address, "each.") && d.Body.Attributes["for_each"] == nil:
			missing[r.Whole] = true
		case address != source.Slice(d.Text, r.Head):
			edits = append(edits, source.Edit{At: r.Head, Text: address})
		}
	}
	if len(missing) > 0 {
		b.Adapted = true
		standIns, ok := b.standIns(d, missing)
		if !ok {
			return d, false
		}
		edits = append(standIns, edits...)
	}
	return d.With(edits...), !d.IsValue() || d.Value() != nil
}

func (c *Catalog) isUsers(d source.Declaration) bool { return d.File != "" && d.File == c.job.Config }

// runnable returns a declaration without what the check must not run: provisioners, a lifecycle, which may
// forbid a destroy, and the choice of a provider configuration that the user has not given.
func (b *builder) runnable(d source.Declaration) source.Declaration {
	var edits []source.Edit
	for _, inner := range d.Body.Blocks {
		if inner.Type == "lifecycle" || inner.Type == "provisioner" || inner.Type == "connection" && b.field(d, "connection") == nil || d.Type == "variable" {
			edits = append(edits, source.Remove(inner))
		}
	}
	d = d.With(edits...)
	switch local, alias := b.job.Source.Type, aliasOf(d); {
	case d.Type == "variable":
		return d.WithArgument("ephemeral", "") // so that it may be used in any argument
	case b.job.Object(subjectOf(d)) == nil:
		return d
	case alias != "" && source.Declares(b.providers, "provider."+local+alias):
		return d.WithArgument("provider", local+alias)
	case implied(d.Labels[0]) != local:
		return d.WithArgument("provider", local)
	}
	return d.WithArgument("provider", "")
}

// unprotected returns a resource with the switches set that let it be destroyed. Their defaults often forbid that.
func (c *Catalog) unprotected(d source.Declaration) source.Declaration {
	o := c.job.Object(subjectOf(d))
	if o == nil || d.Type != "resource" {
		return d
	}
	for _, f := range o.Fields {
		permits := phrases.PermittingName.MatchString(f.Name)
		if f.Type == cty.Bool && !f.IsReadOnly() && (permits || phrases.ProtectingName.MatchString(f.Name)) {
			d = d.WithArgument(f.Name, fmt.Sprint(permits))
		}
	}
	return d
}

func (c *Catalog) field(d source.Declaration, name string) *schema.Field {
	if o := c.job.Object(subjectOf(d)); o != nil {
		return o.Field(name)
	}
	return nil
}

var metaArguments = []string{"count", "for_each", "depends_on", "provider", "dynamic"}

// fitted returns a block of the docs or of a test without the arguments that the schema lacks, and with the
// required ones that it leaves out. Those are often out of date, or show only a part.
func (b *builder) fitted(d source.Declaration) source.Declaration {
	o := b.job.Object(subjectOf(d))
	if o == nil {
		return d
	}
	written := d.Text
	for name := range d.Body.Attributes {
		if !values.Root(o).Has(name) && !slices.Contains(metaArguments, name) {
			d = d.WithArgument(name, "")
		}
	}
	for _, f := range o.Fields {
		if f.Required && !f.Block && d.Body.Attributes[f.Name] == nil {
			d = d.WithArgument(f.Name, "missing."+f.Name)
		}
	}
	b.Adapted = b.Adapted || d.Text != written
	return d
}

// withoutMissingMeta gives a block one instance if its count or for_each cannot be known, and drops what it cannot wait for.
func (b *builder) withoutMissingMeta(ctx context.Context, d source.Declaration) source.Declaration {
	isMissing := func(expression hclsyntax.Expression) bool {
		return slices.ContainsFunc(source.References(expression), func(address string) bool { return b.resolve(ctx, address) == "" })
	}
	for _, name := range []string{"count", "for_each"} {
		if attribute := d.Body.Attributes[name]; attribute != nil && !d.IsValue() && isMissing(attribute.Expr) {
			d, b.Adapted = d.WithArgument(name, map[string]string{"count": "1"}[name]), true
		}
	}
	if waits := d.Body.Attributes["depends_on"]; waits != nil && !d.IsValue() {
		var kept []string
		for _, address := range source.References(waits.Expr) {
			if b.resolve(ctx, address) != "" {
				kept = append(kept, address)
			}
		}
		d = d.WithArgument("depends_on", "["+strings.Join(kept, ", ")+"]")
	}
	return d
}

// resolve returns the address to use for a reference, or "" if it needs a stand-in.
func (b *builder) resolve(ctx context.Context, address string) string {
	if known, done := b.resolved[address]; done {
		return known
	}
	b.resolved[address] = address // which ends a cycle; the engine reports it
	parts := strings.Split(address, ".")
	declared := slices.IndexFunc(b.scope, func(d source.Declaration) bool { return d.Address == address && (!d.IsValue() || d.Value() != nil) })
	isResource := b.job.Schema.Resource(parts[0]) != nil
	canRun := isResource || slices.Contains([]string{"var", "local", "terraform_data"}, parts[0]) || parts[0] == "data" && len(parts) > 1 && b.job.Schema.DataSource(parts[1]) != nil
	switch {
	case slices.Contains([]string{"path", "count", "each", "terraform"}, parts[0]):
	case slices.ContainsFunc(b.providers, func(d source.Declaration) bool {
		return d.Address == address && (declared < 0 || d.File == b.scope[declared].File)
	}):
	case declared >= 0 && canRun:
		d, ok := b.complete(ctx, b.apartFromProvider(b.scope[declared]))
		b.resolved[address] = ""
		if ok {
			b.needed, b.resolved[address] = append(b.needed, d), d.Address
		}
	case isResource:
		b.Adapted, b.resolved[address] = true, b.another(ctx, parts[0])
	default:
		b.resolved[address] = ""
	}
	return b.resolved[address]
}

// apartFromProvider renames a variable or a local whose name the provider's file uses too, so that an example cannot change what configures the provider.
func (b *builder) apartFromProvider(d source.Declaration) source.Declaration {
	for source.Declares(b.providers, d.Address) {
		d = relabel(d, "_own")
	}
	return d
}

// another returns the address of a resource for a reference that names none: one of its type that is declared
// nearby, as the name may be misspelt, or else one from that type's own example.
func (b *builder) another(ctx context.Context, typeName string) string {
	for _, d := range b.scope {
		if d.Type == "resource" && strings.HasPrefix(d.Address, typeName+".") && d.Address != b.target.Address && d.File == b.target.File {
			return b.resolve(ctx, d.Address)
		}
	}
	for _, small := range b.smallExamples(ctx, typeName) {
		added := b.copyOf(small, b.scope)
		b.needed = append(b.needed, added...)
		return added[len(added)-1].Address
	}
	return ""
}

// relabel returns a declaration with a suffix after its name.
func relabel(d source.Declaration, suffix string) source.Declaration {
	if d.Type == "locals" {
		local := source.Attributes(d.Body)[0]
		return d.With(source.Edit{At: local.NameRange, Text: local.Name + suffix})
	}
	last := len(d.Labels) - 1
	return d.With(source.Edit{At: d.LabelRanges[last], Text: fmt.Sprintf("%q", d.Labels[last]+suffix)})
}
