// Package source finds the HCL in a provider's repository, reads it one block at a time, and edits it.
package source

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/config"
)

// Declaration is one top-level block. Each local value is a locals block of its own.
type Declaration struct {
	*hclsyntax.Block        // its ranges are in Text
	Address          string // as a reference to it begins, such as data.x_user.me or provider.x.west
	Text             string
	File             string
	Line             int // of File, where Text starts
}

// Parse returns the declarations of a text that starts at a line of a file.
func Parse(file string, line int, text string) (all []Declaration, _ hcl.Diagnostics) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	parsed, diags := config.Parse(file, []byte(text))
	if diags.HasErrors() {
		for _, d := range diags {
			if d.Subject != nil {
				d.Subject = &hcl.Range{Filename: file, Start: hcl.Pos{Line: line + d.Subject.Start.Line - 1}}
			}
		}
		return nil, diags
	}
	for _, block := range parsed.Body.(*hclsyntax.Body).Blocks {
		d := Declaration{File: file, Line: line + block.Range().Start.Line - 1}
		if block.Type != "locals" {
			all = append(all, d.WithText(Slice(text, block.Range())))
			continue
		}
		for _, local := range Attributes(block.Body) {
			d.Line = line + local.Range().Start.Line - 2 // the line before it opens its block
			all = append(all, d.WithText("locals {\n"+Slice(text, local.Range())+"\n}"))
		}
	}
	return all, nil
}

// WithText returns the declaration of another block, at the same place.
func (d Declaration) WithText(text string) Declaration {
	parsed, _ := hclsyntax.ParseConfig([]byte(text), d.File, hcl.Pos{Line: d.Line, Column: 1})
	if blocks := parsed.Body.(*hclsyntax.Body).Blocks; len(blocks) > 0 {
		d.Block = blocks[0]
	}
	parts := slices.Concat([]string{d.Type}, d.Labels)
	switch alias := d.Constant("alias"); {
	case d.Type == "resource":
		parts = d.Labels
	case d.Type == "variable":
		parts[0] = "var"
	case d.Type == "locals":
		parts = slices.AppendSeq([]string{"local"}, maps.Keys(d.Body.Attributes))
	case d.Type == "provider" && alias != "":
		parts = append(parts, alias)
	}
	d.Text, d.Address = text, strings.Join(parts, ".")
	return d
}

// With returns the declaration after some edits.
func (d Declaration) With(edits ...Edit) Declaration { return d.WithText(Splice(d.Text, edits)) }

// WithArgument returns the declaration with an argument set to an expression, or without it if that is empty.
func (d Declaration) WithArgument(name, expression string) Declaration {
	switch old := d.Body.Attributes[name]; {
	case old != nil && expression == "":
		return d.With(Remove(old))
	case old != nil:
		return d.With(Edit{old.Expr.Range(), expression})
	case expression == "":
		return d
	case d.OpenBraceRange.Start.Line == d.CloseBraceRange.Start.Line:
		return d.With(Edit{d.OpenBraceRange, "{\n"}, Edit{d.CloseBraceRange, "\n" + name + " = " + expression + "\n}"})
	}
	return d.With(Edit{d.CloseBraceRange, name + " = " + expression + "\n}"})
}

// Place returns FILE:LINE.
func (d Declaration) Place() string { return fmt.Sprintf("%s:%d", d.File, d.Line) }

// Arguments returns a resource's type and its body, on one line. Blocks that differ only in label and layout have the same.
func (d Declaration) Arguments() string {
	return strings.Join(slices.Concat(d.Labels[:min(len(d.Labels), 1)], strings.Fields(d.Text[d.OpenBraceRange.Start.Byte:])), " ")
}

// IsValue reports whether the declaration is that of a variable or a local value.
func (d Declaration) IsValue() bool { return d.Type == "variable" || d.Type == "locals" }

// Value returns the expression of a local value, the default of a variable, or nil.
func (d Declaration) Value() hclsyntax.Expression {
	for name, attribute := range d.Body.Attributes {
		if d.Type == "locals" || d.Type == "variable" && name == "default" {
			return attribute.Expr
		}
	}
	return nil
}

// Constant returns an argument as text, or "" if it is not set to a constant.
func (d Declaration) Constant(name string) string {
	if attribute := d.Body.Attributes[name]; attribute != nil {
		return Constant(attribute.Expr)
	}
	return ""
}

// Constant returns the value of an expression as text, or "" if it is no constant string, number or bool.
func Constant(expression hclsyntax.Expression) string {
	v, _ := expression.Value(nil)
	return ctyvalue.Text(v)
}

// Body parses a text that is known to be sound.
func Body(text string) *hclsyntax.Body {
	file, _ := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	return file.Body.(*hclsyntax.Body)
}

// Attributes returns those of a body in the order in which they are written.
func Attributes(body *hclsyntax.Body) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(body.Attributes), byPosition)
}

// Nodes returns the nodes of one type in a syntax tree, in the order in which they are written. The tree may be nil.
func Nodes[T hclsyntax.Node](root hclsyntax.Node) (all []T) {
	if root == nil {
		return nil
	}
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		if wanted, ok := node.(T); ok {
			all = append(all, wanted)
		}
		return nil
	})
	slices.SortStableFunc(all, byPosition)
	return all
}

func byPosition[T hclsyntax.Node](a, b T) int { return a.Range().Start.Byte - b.Range().Start.Byte }

// Mention is a place where an expression refers to a declaration.
type Mention struct {
	Address     string
	Head, Whole hcl.Range // of the address, and of the reference with its attributes and indexes
}

// Mentions returns the references in an expression or a block, without those to the iterators of dynamic
// blocks and to providers. The node may be nil.
func Mentions(node hclsyntax.Node) (all []Mention) {
	var traversals []hcl.Traversal
	if expression, ok := node.(hclsyntax.Expression); ok {
		traversals = expression.Variables()
	}
	top, isBlock := node.(*hclsyntax.Block)
	for _, attribute := range Nodes[*hclsyntax.Attribute](node) {
		if !isBlock || top.Type != "variable" && attribute != top.Body.Attributes["provider"] {
			traversals = append(traversals, attribute.Expr.Variables()...)
		}
	}
	for _, traversal := range traversals {
		if !slices.ContainsFunc(Nodes[*hclsyntax.Block](node), func(block *hclsyntax.Block) bool { return iterator(block) == traversal.RootName() }) {
			all = append(all, mention(traversal))
		}
	}
	return all
}

func iterator(block *hclsyntax.Block) string {
	switch named := block.Body.Attributes["iterator"]; {
	case block.Type != "dynamic":
		return ""
	case named != nil:
		return hcl.ExprAsKeyword(named.Expr)
	}
	return strings.Join(block.Labels, ".")
}

func mention(traversal hcl.Traversal) Mention {
	parts, head := []string{traversal.RootName()}, traversal[0].SourceRange()
	length := map[string]int{"data": 3, "ephemeral": 3, "resource": 3}[parts[0]]
	for _, step := range traversal[1:] {
		attribute, ok := step.(hcl.TraverseAttr)
		if !ok || len(parts) == max(length, 2) {
			break
		}
		parts, head = append(parts, attribute.Name), hcl.RangeBetween(head, attribute.SrcRange)
	}
	return Mention{strings.TrimPrefix(strings.Join(parts, "."), "resource."), head, traversal.SourceRange()}
}

// References returns the addresses of a node's Mentions.
func References(node hclsyntax.Node) (addresses []string) {
	for _, m := range Mentions(node) {
		addresses = append(addresses, m.Address)
	}
	return addresses
}

// Find returns the first declaration of an address.
func Find(declared []Declaration, address string) (Declaration, bool) {
	if at := slices.IndexFunc(declared, func(d Declaration) bool { return d.Address == address }); at >= 0 {
		return declared[at], true
	}
	return Declaration{}, false
}

// Declares reports whether one of the declarations has an address.
func Declares(declared []Declaration, address string) bool {
	_, found := Find(declared, address)
	return found
}

// Reachable returns the first declaration of each address, and of those that these refer to at any remove.
func Reachable(declared []Declaration, addresses []string) (found []Declaration) {
	for i := 0; i < len(addresses); i++ {
		if d, declares := Find(declared, addresses[i]); declares && !slices.Contains(found, d) {
			found, addresses = append(found, d), append(addresses, References(d.Block)...)
		}
	}
	return found
}

// Edit replaces a range of a text.
type Edit struct {
	At   hcl.Range
	Text string
}

// Remove returns an edit that leaves only the line breaks of a node, so that errors still name the right lines.
func Remove(node hclsyntax.Node) Edit {
	return Edit{node.Range(), strings.Repeat("\n", node.Range().End.Line-node.Range().Start.Line)}
}

// Splice applies edits. Of two that overlap, the one that starts first wins, and else the one that is given first.
func Splice(text string, edits []Edit) string {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.At.Start.Byte, b.At.Start.Byte) })
	var edited strings.Builder
	from := 0
	for _, edit := range edits {
		if edit.At.Start.Byte >= from {
			edited.WriteString(text[from:edit.At.Start.Byte] + edit.Text)
			from = edit.At.End.Byte
		}
	}
	return edited.String() + text[from:]
}

// Slice returns a range of a text.
func Slice(text string, at hcl.Range) string { return text[at.Start.Byte:at.End.Byte] }
