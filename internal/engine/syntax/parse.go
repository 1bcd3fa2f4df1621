package syntax

import (
	"bytes"
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// HCL's lexer makes a token of each line of a template, and its parser joins them in quadratic time.
// These functions give what HCL's give, in linear time. They overwrite the text of a long template with
// dots, so that each stretch of it is one token, and parse that. Then they put the text back in the
// tree, and correct its lines and columns, as every byte has stayed where it was.

// ParseConfig is [hclsyntax.ParseConfig].
func ParseConfig(src []byte, name string, start hcl.Pos) (*hcl.File, hcl.Diagnostics) {
	c := cover(hclsyntax.LexConfig, src, name, start, bytes.Contains(src, []byte("<<")))
	file, diags := hclsyntax.ParseConfig(c.covered, name, start)
	c.restore(file.Body, diags)
	file.Bytes = src
	return file, diags
}

// ParseExpression is [hclsyntax.ParseExpression].
func ParseExpression(src []byte, name string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	c := cover(hclsyntax.LexExpression, src, name, start, bytes.Contains(src, []byte("<<")))
	expr, diags := hclsyntax.ParseExpression(c.covered, name, start)
	c.restore(expr, diags)
	return expr, diags
}

// ParseTemplate is [hclsyntax.ParseTemplate].
func ParseTemplate(src []byte, name string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	c := cover(hclsyntax.LexTemplate, src, name, start, true)
	expr, diags := hclsyntax.ParseTemplate(c.covered, name, start)
	c.restore(expr, diags)
	return expr, diags
}

// manyJoins is how many tokens HCL must have to join in one template for it to be covered.
var manyJoins = 256

type lexer func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

// covering is a source whose long templates have been overwritten.
type covering struct {
	src, covered []byte
	name         string
	start        hcl.Pos
	lex          lexer
	tokens       hclsyntax.Tokens // of src
	texts        []text           // in order
}

func cover(lex lexer, src []byte, name string, start hcl.Pos, hasLines bool) *covering {
	c := &covering{src: src, covered: src, name: name, start: start, lex: lex}
	breaks := bytes.Count(src, []byte("$")) + bytes.Count(src, []byte("%")) // where a token of text may end
	if hasLines {
		breaks += bytes.Count(src, []byte("\n"))
	}
	if 2*breaks < manyJoins {
		return c
	}
	c.tokens, _ = lex(src, name, start)
	if c.texts = longTexts(c.tokens); len(c.texts) == 0 {
		return c
	}
	c.covered = slices.Clone(src)
	for _, t := range c.texts {
		stretch := c.covered[t.written.Start.Byte-start.Byte : t.written.End.Byte-start.Byte]
		if t.endsHeredoc {
			stretch = stretch[:len(stretch)-1]
		}
		for i := range stretch {
			stretch[i] = '.'
		}
	}
	return c
}

func (c *covering) restore(root any, diags hcl.Diagnostics) {
	if len(c.texts) == 0 {
		return
	}
	c.walk(reflect.ValueOf(root))
	quoted := regexp.MustCompile(regexp.QuoteMeta(c.name) + `:(\d+),(\d+)-(?:(\d+),)?(\d+)`)
	var places map[[2]int]hcl.Pos
	for _, d := range diags {
		c.walk(reflect.ValueOf(d))
		d.Detail = quoted.ReplaceAllStringFunc(d.Detail, func(place string) string {
			if places == nil {
				places = c.places()
			}
			parts := quoted.FindStringSubmatch(place)
			from, foundFrom := places[[2]int{number(parts[1]), number(parts[2])}]
			to, foundTo := places[[2]int{number(cmp.Or(parts[3], parts[1])), number(parts[4])}]
			if !foundFrom || !foundTo {
				return place
			}
			return hcl.Range{Filename: c.name, Start: from, End: to}.String()
		})
	}
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// places returns the true positions by their lines and columns in the covered source, as messages quote those.
func (c *covering) places() map[[2]int]hcl.Pos {
	places := map[[2]int]hcl.Pos{}
	tokens, _ := c.lex(c.covered, c.name, c.start)
	for _, token := range tokens {
		for _, at := range []hcl.Pos{token.Range.Start, token.Range.End} {
			places[[2]int{at.Line, at.Column}] = c.position(at)
		}
	}
	return places
}

// position corrects a line and a column.
func (c *covering) position(at hcl.Pos) hcl.Pos {
	i, found := slices.BinarySearchFunc(c.tokens, at.Byte, func(t hclsyntax.Token, offset int) int { return t.Range.Start.Byte - offset })
	if found {
		return c.tokens[i].Range.Start
	}
	if i == 0 { // a range that the parser left empty
		return at
	}
	token := c.tokens[i-1]
	if at.Byte >= token.Range.End.Byte {
		return hcl.Pos{Line: token.Range.End.Line, Column: token.Range.End.Column + at.Byte - token.Range.End.Byte, Byte: at.Byte}
	}
	before := token.Bytes[:at.Byte-token.Range.Start.Byte]
	return hcl.Pos{Line: token.Range.Start.Line, Column: token.Range.Start.Column + columns(before), Byte: at.Byte}
}

// textIn returns the text that begins in a range which is known to hold at most one.
func (c *covering) textIn(r hcl.Range) (text, bool) {
	i, _ := slices.BinarySearchFunc(c.texts, r.Start.Byte, func(t text, offset int) int { return t.written.End.Byte - 1 - offset })
	if i == len(c.texts) || c.texts[i].written.Start.Byte >= r.End.Byte {
		return text{}, false
	}
	return c.texts[i], true
}

var (
	positionType = reflect.TypeFor[hcl.Pos]()
	valueType    = reflect.TypeFor[cty.Value]()
)

// walk restores every position and text in a tree. Reflection finds them in any kind of node.
func (c *covering) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		c.walk(v.Elem())
		if !v.IsNil() {
			c.restoreText(v.Interface())
		}
	case reflect.Interface:
		if v.Elem().Kind() != reflect.Struct {
			c.walk(v.Elem())
			return
		}
		step := reflect.New(v.Elem().Type()) // of a traversal, which cannot be changed in place
		step.Elem().Set(v.Elem())
		c.walk(step)
		v.Set(step.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			c.walk(v.Index(i))
		}
	case reflect.Map:
		for _, element := range v.Seq2() {
			c.walk(element)
		}
	case reflect.Struct:
		c.walkStruct(v)
	}
}

func (c *covering) walkStruct(v reflect.Value) {
	switch v.Type() {
	case valueType:
	case positionType:
		at := v.Addr().Interface().(*hcl.Pos)
		if at.Line > 0 {
			*at = c.position(*at)
		}
	default:
		for i := range v.NumField() {
			// An operation is shared by all trees.
			if field := v.Field(i); field.CanSet() && field.Type() != reflect.TypeFor[*hclsyntax.Operation]() {
				c.walk(field)
			}
		}
	}
}

func (c *covering) restoreText(node any) {
	switch node := node.(type) {
	case *hclsyntax.LiteralValueExpr:
		if t, found := c.textIn(node.SrcRange); found && node.Val.Type() == cty.String && node.SrcRange.End == t.written.End {
			node.Val, node.SrcRange.Start = cty.StringVal(t.value), t.start
		}
	case *hcl.TraverseIndex:
		if t, found := c.textIn(node.SrcRange); found && node.Key.Type() == cty.String {
			node.Key = cty.StringVal(t.value)
		}
	case *hclsyntax.Block:
		for i, at := range node.LabelRanges {
			if t, found := c.textIn(at); found {
				node.Labels[i] = t.value
			}
		}
	}
}
