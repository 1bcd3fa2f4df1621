package example

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// edit replaces a range of a file.
type edit struct {
	at   hcl.Range
	text string
}

func (e *Example) source(at hcl.Range, edits ...edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.at.Start.Byte, b.at.Start.Byte) })
	var text strings.Builder
	file, from := e.files[at.Filename], at.Start.Byte
	for _, change := range edits {
		if change.at.Filename != at.Filename || change.at.Start.Byte < from || change.at.End.Byte > at.End.Byte {
			continue // it is elsewhere, or in what has been replaced
		}
		text.Write(file[from:change.at.Start.Byte])
		text.WriteString(change.text)
		from = change.at.End.Byte
	}
	text.Write(file[from:at.End.Byte])
	return strings.ReplaceAll(text.String(), "\r\n", "\n")
}

// text returns a declaration as it is written, but with the provider under the local name that reproducers use,
// and with the check's names. A resource loses its provisioners, and its lifecycle, which may forbid a destroy.
func (e *Example) text(node hclsyntax.Node, edits ...edit) string {
	block, isBlock := node.(*hclsyntax.Block)
	edits = append(edits, e.edits...)
	if isBlock && (block.Type == "resource" || node == e.target) {
		for _, inner := range block.Body.Blocks {
			if inner.Type == "lifecycle" || inner.Type == "provisioner" {
				edits = append(edits, edit{inner.Range(), strings.Repeat("\n", strings.Count(e.source(inner.Range()), "\n"))})
			}
		}
	}
	local := e.job.Source.Type
	switch {
	case !isBlock:
		if node.Range().End.Line > node.Range().Start.Line {
			return "locals {\n" + e.source(node.Range()) + "\n}"
		}
		return "locals { " + e.source(node.Range()) + " }"
	case block.Type == "provider":
		edits = append(edits, edit{block.LabelRanges[0], strconv.Quote(local)})
	case block.Type == "variable" || implied(block) == "terraform":
	case block.Body.Attributes["provider"] != nil:
		edits = append(edits, edit{block.Body.Attributes["provider"].Expr.Range(), e.providerOf(block)})
	case implied(block) != local:
		edits = append(edits, edit{block.OpenBraceRange, "{\nprovider = " + local + "\n"}, edit{block.CloseBraceRange, "\n}"})
	}
	return e.source(block.Range(), edits...)
}

// providerOf returns the provider configuration that a block uses, such as aws.west.
func (e *Example) providerOf(block *hclsyntax.Block) string {
	if chosen := block.Body.Attributes["provider"]; chosen != nil {
		if _, alias, aliased := strings.Cut(e.source(chosen.Expr.Range()), "."); aliased {
			return e.job.Source.Type + "." + alias
		}
	}
	return e.job.Source.Type
}

// snapshot returns the example's files with only what is needed, each part on its own line, so that
// errors name the right one. No variable is ephemeral, so that an example may use one in any argument.
func (e *Example) snapshot() map[string]string {
	parts := map[hcl.Range]string{e.target.Range(): e.text(e.target)}
	order := []hcl.Range{e.target.Range()}
	for _, d := range e.needed {
		var lasting []edit
		if block, _ := d.node.(*hclsyntax.Block); block != nil && block.Type == "variable" && block.Body.Attributes["ephemeral"] != nil {
			lasting = []edit{{block.Body.Attributes["ephemeral"].Expr.Range(), "false"}}
		}
		at := d.node.Range()
		parts[at], order = e.text(d.node, lasting...), append(order, at)
	}
	slices.SortFunc(order, func(a, b hcl.Range) int { return cmp.Compare(a.Start.Byte, b.Start.Byte) })
	files := map[string]string{}
	for _, at := range order {
		name := filepath.Base(at.Filename)
		missing := at.Start.Line - 1 - strings.Count(files[name], "\n")
		files[name] += strings.Repeat("\n", max(missing, 0)) + parts[at] + "\n"
	}
	return files
}
