package syntax

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Copy returns a copy of one node, and the places of its operands in the copy, for the caller to
// replace. A node without operands is returned as it is.
func Copy(e hclsyntax.Expression) (hclsyntax.Expression, []*hclsyntax.Expression) {
	switch e := e.(type) {
	case *hclsyntax.FunctionCallExpr:
		c := new(*e)
		return c, each(&c.Args)
	case *hclsyntax.IndexExpr:
		c := new(*e)
		return c, present(&c.Collection, &c.Key)
	case *hclsyntax.RelativeTraversalExpr:
		c := new(*e)
		return c, present(&c.Source)
	case *hclsyntax.SplatExpr:
		c := new(*e)
		return c, present(&c.Source, &c.Each)
	case *hclsyntax.ParenthesesExpr:
		c := new(*e)
		return c, present(&c.Expression)
	case *hclsyntax.ConditionalExpr:
		c := new(*e)
		return c, present(&c.Condition, &c.TrueResult, &c.FalseResult)
	case *hclsyntax.BinaryOpExpr:
		c := new(*e)
		return c, present(&c.LHS, &c.RHS)
	case *hclsyntax.UnaryOpExpr:
		c := new(*e)
		return c, present(&c.Val)
	case *hclsyntax.TemplateWrapExpr:
		c := new(*e)
		return c, present(&c.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		c := new(*e)
		return c, present(&c.Tuple)
	case *hclsyntax.TemplateExpr:
		c := new(*e)
		return c, each(&c.Parts)
	case *hclsyntax.TupleConsExpr:
		c := new(*e)
		return c, each(&c.Exprs)
	case *hclsyntax.ForExpr:
		c := new(*e)
		return c, present(&c.CollExpr, &c.KeyExpr, &c.ValExpr, &c.CondExpr)
	case *hclsyntax.ObjectConsKeyExpr:
		c := new(*e)
		return c, present(&c.Wrapped)
	case *hclsyntax.ObjectConsExpr:
		return copyObject(e)
	case *distinctKeys:
		c, operands := copyObject(e.ObjectConsExpr)
		return &distinctKeys{c}, operands
	}
	return e, nil
}

func copyObject(e *hclsyntax.ObjectConsExpr) (c *hclsyntax.ObjectConsExpr, operands []*hclsyntax.Expression) {
	c = new(*e)
	c.Items = slices.Clone(c.Items)
	for i := range c.Items {
		operands = append(operands, &c.Items[i].KeyExpr, &c.Items[i].ValueExpr)
	}
	return c, operands
}

func each(list *[]hclsyntax.Expression) (operands []*hclsyntax.Expression) {
	*list = slices.Clone(*list)
	for i := range *list {
		operands = append(operands, &(*list)[i])
	}
	return operands
}

func present(operands ...*hclsyntax.Expression) []*hclsyntax.Expression {
	return slices.DeleteFunc(operands, func(operand *hclsyntax.Expression) bool { return *operand == nil })
}
