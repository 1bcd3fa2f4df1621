package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// overridden is a body under that of an override file. An argument replaces the argument of its
// name, and a block all the blocks of its type, dynamic or not.
type overridden struct {
	base, override hcl.Body
}

// overlay returns body over base, which is nil outside override files.
func overlay(base, body hcl.Body) hcl.Body {
	if base == nil {
		return body
	}
	return overridden{base, body}
}

func (b overridden) Content(s *hcl.BodySchema) (*hcl.BodyContent, hcl.Diagnostics) {
	base, diags := b.base.Content(s)
	override, more := b.override.Content(allOptional(s))
	return mergeContent(base, override), append(diags, more...)
}

func (b overridden) PartialContent(s *hcl.BodySchema) (*hcl.BodyContent, hcl.Body, hcl.Diagnostics) {
	base, baseRest, diags := b.base.PartialContent(s)
	override, overrideRest, more := b.override.PartialContent(allOptional(s))
	return mergeContent(base, override), overridden{baseRest, overrideRest}, append(diags, more...)
}

func (b overridden) JustAttributes() (hcl.Attributes, hcl.Diagnostics) {
	base, diags := b.base.JustAttributes()
	override, more := b.override.JustAttributes()
	return mergeAttributes(base, override), append(diags, more...)
}

func (b overridden) MissingItemRange() hcl.Range { return b.base.MissingItemRange() }

func allOptional(s *hcl.BodySchema) *hcl.BodySchema {
	attributes := slices.Clone(s.Attributes)
	for i := range attributes {
		attributes[i].Required = false
	}
	return &hcl.BodySchema{Attributes: attributes, Blocks: s.Blocks}
}

func mergeAttributes(base, override hcl.Attributes) hcl.Attributes {
	merged := make(hcl.Attributes, len(base)+len(override))
	maps.Copy(merged, base)
	maps.Copy(merged, override)
	return merged
}

func mergeContent(base, override *hcl.BodyContent) *hcl.BodyContent {
	replaced := map[string]bool{}
	for _, block := range override.Blocks {
		replaced[generatedType(block)] = true
	}
	kept := slices.DeleteFunc(slices.Clone(base.Blocks), func(block *hcl.Block) bool { return replaced[generatedType(block)] })
	return &hcl.BodyContent{
		Attributes:       mergeAttributes(base.Attributes, override.Attributes),
		Blocks:           append(kept, override.Blocks...),
		MissingItemRange: base.MissingItemRange,
	}
}

func generatedType(block *hcl.Block) string {
	if block.Type == "dynamic" && len(block.Labels) > 0 {
		return block.Labels[0]
	}
	return block.Type
}
