package config

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/syntax"
)

// ReadFile reads a file for [Parse], and stops once it has more than Parse accepts.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxFileSize+1))
}

// Parse parses a file within the limits, as JSON if its name ends in .json. The file is never nil.
func Parse(name string, src []byte) (*hcl.File, hcl.Diagnostics) {
	isJSON := strings.HasSuffix(name, ".json")
	if isJSON {
		src = bytes.TrimPrefix(src, []byte("\uFEFF"))
	}
	refusal := cmp.Or(checkSize(name, src), checkEncoding(name, src, isJSON))
	if refusal != nil {
		return &hcl.File{Body: hcl.EmptyBody()}, hcl.Diagnostics{refusal}
	}
	if isJSON {
		refusal = checkJSON(name, src, IsFile(name))
	} else {
		refusal = checkNative(name, src, hcl.InitialPos, true)
	}
	if refusal != nil {
		return &hcl.File{Body: hcl.EmptyBody(), Bytes: src}, explain(hcl.Diagnostics{refusal}, src)
	}
	if isJSON {
		file, diags := hcljson.Parse(src, name)
		return file, explain(diags, src)
	}
	file, diags := syntax.ParseConfig(src, name, hcl.InitialPos)
	if refusal := budget.CheckConstants(file.Body.(*hclsyntax.Body), src); refusal != nil {
		return &hcl.File{Body: hcl.EmptyBody(), Bytes: src}, refusal
	}
	return file, explain(diags, src)
}

// ParseExpression parses one expression within the limits. The expression is never nil.
func ParseExpression(name string, src []byte) (hcl.Expression, hcl.Diagnostics) {
	expr, diags := parseExpressionAt(name, src, hcl.InitialPos)
	return expr, explain(diags, src)
}

func parseExpressionAt(name string, src []byte, start hcl.Pos) (hcl.Expression, hcl.Diagnostics) {
	refusal := checkSize(name, src)
	if refusal == nil {
		refusal = checkNative(name, src, start, false)
	}
	unknown := hcl.StaticExpr(cty.DynamicVal, hcl.Range{Filename: name, Start: start, End: start})
	if refusal != nil {
		return unknown, hcl.Diagnostics{refusal}
	}
	expr, diags := syntax.ParseExpression(src, name, start)
	if refusal := budget.CheckConstants(expr, src); refusal != nil {
		return unknown, refusal
	}
	return expr, diags
}

const (
	badEncoding = "Invalid character encoding"
	notUTF8     = "This text is not UTF-8; it may be in a legacy encoding such as Windows-1252. Save the file as UTF-8."
)

// checkEncoding catches what the parsers would misreport: wide text, as PowerShell's > writes it,
// line ends with which one comment swallows the file, and bytes that the JSON parser replaces.
func checkEncoding(name string, src []byte, isJSON bool) *hcl.Diagnostic {
	head := src[:min(len(src), 2)]
	if string(head) == "\xff\xfe" || string(head) == "\xfe\xff" || bytes.IndexByte(head, 0) >= 0 {
		return failure(rangeAt(name, src, 0), badEncoding, "%s is encoded as UTF-16 or UTF-32. Save it as UTF-8.", name)
	}
	text := bytes.TrimRight(src, "\r\n")
	if first := bytes.IndexByte(text, '\r'); !isJSON && first >= 0 && bytes.IndexByte(text, '\n') < 0 {
		return failure(rangeAt(name, src, first), "Invalid character", "The lines of %s end in a carriage return alone. Save it with LF or CRLF line ends.", name)
	}
	if !isJSON || utf8.Valid(src) {
		return nil
	}
	valid := 0
	for {
		r, size := utf8.DecodeRune(src[valid:])
		if r == utf8.RuneError && size == 1 {
			return failure(rangeAt(name, src, valid), badEncoding, notUTF8)
		}
		valid += size
	}
}

// rangeAt returns the range of one byte.
func rangeAt(name string, src []byte, offset int) hcl.Range {
	before := src[:offset]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	start := hcl.Pos{Line: bytes.Count(before, []byte("\n")) + 1, Column: utf8.RuneCount(line) + 1, Byte: offset}
	return hcl.Range{Filename: name, Start: start, End: hcl.Pos{Line: start.Line, Column: start.Column + 1, Byte: offset + 1}}
}

// explain replaces the details that name a symptom with ones that name the cause.
func explain(diags hcl.Diagnostics, src []byte) hcl.Diagnostics {
	diags = diags[:min(len(diags), manyErrors)]
	for _, diag := range diags {
		switch diag.Summary {
		case badEncoding:
			diag.Detail = notUTF8
		case "Missing key/value separator", "Missing attribute value", "Missing item separator":
			diag.Detail = cmp.Or(blockInValue(src, diag.Subject.Start.Byte), diag.Detail)
		}
	}
	return diags
}

var blockOpening = regexp.MustCompile(`^(?:"([^"\n]*)"[ \t]*)*\{`)

// blockInValue returns a hint if the parser stopped at offset because a block's type precedes it.
func blockInValue(src []byte, offset int) string {
	offset = min(offset, len(src))
	before := bytes.TrimRight(src[:offset], " \t")
	name := string(before[len(bytes.TrimRightFunc(before, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-'
	})):])
	opening := blockOpening.FindSubmatch(src[offset:])
	switch {
	case opening == nil || !hclsyntax.ValidIdentifier(name):
		return ""
	case name == "dynamic" && len(opening[1]) > 0:
		return fmt.Sprintf("A dynamic block cannot stand inside a value. Use a for expression:\n\n  %s = [for item in ITEMS : { ... }]", opening[1])
	}
	return fmt.Sprintf("%[1]q is written as a block, but after an equals sign all is a value, and a value holds no blocks. Write\n\n"+
		"  %[1]s = { ... }\n\nor, for a list or set,\n\n  %[1]s = [{ ... }, { ... }]\n\n"+
		"If what surrounds it is a block, remove that block's equals sign instead.", name)
}
