package syntax

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/apparentlymart/go-textseg/v15/textseg"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// text is a stretch of a template between its interpolations and directives.
type text struct {
	written     hcl.Range
	value       string
	start       hcl.Pos // after the indentation that a heredoc loses
	endsHeredoc bool    // so its last line break must stay
}

// piece is one token of text, or else it stands for an interpolation or a directive.
type piece struct {
	token *hclsyntax.Token
	value string
	start hcl.Pos
}

// template is what has been read of one template.
type template struct {
	opener   []byte // empty for a template that is a whole file
	pieces   []piece
	joins    int
	trimNext bool
	faulty   bool // HCL is to find the fault in it
}

// longTexts returns the texts of the templates in which HCL would join many tokens.
func longTexts(tokens hclsyntax.Tokens) (texts []text) {
	open := []*template{{}}
	for i := range tokens {
		switch token, t := &tokens[i], open[len(open)-1]; token.Type {
		case hclsyntax.TokenOQuote, hclsyntax.TokenOHeredoc:
			open = append(open, &template{opener: token.Bytes})
		case hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc:
			if len(open) > 1 {
				texts, open = append(texts, t.texts()...), open[:len(open)-1]
			}
		default:
			t.read(token)
		}
	}
	for _, t := range open {
		texts = append(texts, t.texts()...)
	}
	slices.SortFunc(texts, func(a, b text) int { return a.written.Start.Byte - b.written.Start.Byte })
	return texts
}

// read adds a token. A ~ trims the one token beside it, and so no more than a line.
func (t *template) read(token *hclsyntax.Token) {
	var last *piece
	if len(t.pieces) > 0 && t.pieces[len(t.pieces)-1].token != nil {
		last = &t.pieces[len(t.pieces)-1]
	}
	switch token.Type {
	case hclsyntax.TokenStringLit, hclsyntax.TokenQuotedLit:
		value, diags := hclsyntax.ParseStringLiteralToken(*token)
		if t.trimNext {
			value = strings.TrimLeftFunc(value, unicode.IsSpace)
		}
		if last != nil {
			t.joins++
		}
		t.faulty = t.faulty || diags.HasErrors() || last != nil && last.token.Range.End.Byte != token.Range.Start.Byte
		t.pieces, t.trimNext = append(t.pieces, piece{token, value, token.Range.Start}), false
	case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
		if last != nil && bytes.HasSuffix(token.Bytes, []byte("~")) {
			last.value = strings.TrimRightFunc(last.value, unicode.IsSpace)
		}
		t.pieces = append(t.pieces, piece{})
	case hclsyntax.TokenTemplateSeqEnd:
		t.trimNext = token.Bytes[0] == '~'
	}
}

func (t *template) texts() (texts []text) {
	if t.joins < manyJoins || t.faulty {
		return nil
	}
	if bytes.HasPrefix(t.opener, []byte("<<-")) {
		t.unindent()
	}
	for rest := t.pieces; len(rest) > 0; {
		length := slices.IndexFunc(rest, func(p piece) bool { return p.token == nil })
		if length < 0 {
			length = len(rest)
		}
		if length > 0 {
			var value strings.Builder
			for _, p := range rest[:length] {
				value.WriteString(p.value)
			}
			first, last := rest[0], rest[length-1].token
			ends := length == len(rest) && bytes.HasPrefix(t.opener, []byte("<<")) && bytes.HasSuffix(last.Bytes, []byte("\n"))
			texts = append(texts, text{hcl.RangeBetween(first.token.Range, last.Range), value.String(), first.start, ends})
		}
		rest = rest[min(length+1, len(rest)):]
	}
	return texts
}

// unindent takes from each line as much space as all have, blank lines aside.
func (t *template) unindent() {
	var lines []*piece
	least := math.MaxInt
	for i := range t.pieces {
		p := &t.pieces[i]
		startsLine := i == 0 || strings.HasSuffix(t.pieces[i-1].value, "\n")
		rest := strings.TrimLeftFunc(p.value, unicode.IsSpace)
		if startsLine && (rest != "" || !strings.HasSuffix(p.value, "\n")) {
			lines, least = append(lines, p), min(least, columns([]byte(p.value[:len(p.value)-len(rest)])))
		}
	}
	for _, p := range lines {
		line := []byte(p.value)
		for range least {
			width, _, _ := textseg.ScanGraphemeClusters(line, true)
			line = line[width:]
		}
		p.start.Column += least
		p.start.Byte += len(p.value) - len(line)
		p.value = string(line)
	}
}

func columns(text []byte) int {
	count, _ := textseg.TokenCount(text, textseg.ScanGraphemeClusters)
	return count
}
