package plumbtest

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/plumbtest/internal/inspect"
)

var scriptSteps = map[string]func(s *script, line *scriptLine, rest string) error{
	"apply": func(s *script, line *scriptLine, name string) error {
		config, err := s.file(name)
		line.kind, line.run = applyStep, func(options ...Option) { s.w.Apply(config, options...) }
		return err
	},
	"plan": func(s *script, line *scriptLine, name string) error {
		config, err := s.file(name)
		line.kind, line.run = planStep, func(options ...Option) { s.w.Plan(config, options...) }
		return err
	},
	"import": func(s *script, line *scriptLine, address string) error {
		line.kind, line.run = importStep, func(options ...Option) { s.w.Import(address, options...) }
		_, err := addr.ParseInstance(address)
		return err
	},
	"destroy": func(s *script, line *scriptLine, rest string) error {
		line.kind, line.run = destroyStep, s.w.Destroy
		return requireEnd(rest)
	},
	"disable-checks": func(s *script, line *scriptLine, checks string) error {
		line.run = func(...Option) { s.w.Disable(strings.Fields(checks)...) }
		if checks == "" {
			return errors.New("write the names of the checks after disable-checks")
		}
		return nil
	},
	"load-state": func(s *script, line *scriptLine, name string) error {
		content, err := s.file(name)
		line.run = func(...Option) { s.w.LoadState([]byte(content)) }
		return err
	},
	"store": func(s *script, line *scriptLine, rest string) error {
		address := storedAddress.FindString(rest)
		version, attributes, err := s.versioned("store ADDRESS", strings.Fields(rest[len(address):]))
		line.kind, line.run = storeStep, func(options ...Option) { s.w.Store(address, version, attributes, options...) }
		return err
	},
	"call": func(s *script, line *scriptLine, rest string) error {
		expr, err := parseExpression(rest)
		if left, want, isEquation := splitEquation(expr, rest); isEquation {
			rest, line.options = left, []Option{returns(want)}
		}
		line.kind, line.run = callStep, func(options ...Option) { s.w.Call(rest, options...) }
		return err
	},
}

// storedAddress ends at the first space outside the quotes of a key.
var storedAddress = regexp.MustCompile(`^("(\\.|[^"\\])*"|[^\s"])*`)

// versioned reads the words VERSION FILE, which follow start on a line.
func (s *script) versioned(start string, words []string) (version int64, content string, err error) {
	if len(words) != 2 {
		return 0, "", fmt.Errorf("write %s VERSION FILE", start)
	}
	version, err = strconv.ParseInt(words[0], 10, 64)
	if err != nil {
		return 0, "", fmt.Errorf("write %s VERSION FILE, with a number for VERSION", start)
	}
	content, err = s.file(words[1])
	return version, content, err
}

// optionParser reads the rest of an option's line.
type optionParser func(s *script, rest string) (Option, error)

var scriptOptions = map[string]optionParser{
	"creates": takesText(Creates), "updates": takesText(Updates), "replaces": takesText(Replaces), "deletes": takesText(Deletes), "keeps": takesText(Keeps),
	"gone": takesText(Gone), "lingers": takesText(Lingers),
	"null": takesText(Null), "unknown": takesText(Unknown), "error": takesText(Error), "warning": takesText(Warning), "stored-by": takesText(StoredBy),
	"no-changes": takesNothing(NoChanges), "no-warnings": takesNothing(NoWarnings), "unsettled": takesNothing(Unsettled),
	"skip-unknowns": takesWords(SkipUnknowns), "ignore": takesWords(Ignore), "exposes": takesWords(Exposes),
	"equal": takesEquation("Equal", equal), "planned": takesEquation("Planned", planned),
	"import-id": takesExpression(importID), "import-identity": takesExpression(importIdentity), "returns": takesExpression(returns),
	"var": func(_ *script, rest string) (Option, error) {
		name, text, found := strings.Cut(rest, "=")
		if !found {
			return Option{}, errors.New("write NAME = VALUE")
		}
		expr, err := parseExpression(text)
		if err != nil {
			return Option{}, errors.New("the value is not an expression; a string needs its quotes")
		}
		v, err := inspect.Scope{}.Eval(expr)
		return variable(strings.TrimSpace(name), v, nil), err
	},
	"moves": func(_ *script, rest string) (Option, error) {
		list, _ := parseExpression("[" + rest + "]")
		pair, isList := list.(*hclsyntax.TupleConsExpr)
		if !isList || len(pair.Exprs) != 2 {
			return Option{}, errors.New("write FROM, TO")
		}
		source := []byte("[" + rest + "]")
		return Moves(string(pair.Exprs[0].Range().SliceBytes(source)), string(pair.Exprs[1].Range().SliceBytes(source))), nil
	},
	"stored-identity": func(s *script, rest string) (Option, error) {
		version, identity, err := s.versioned("stored-identity", strings.Fields(rest))
		return StoredIdentity(version, identity), err
	},
}

func takesText(option func(string) Option) optionParser {
	return func(_ *script, rest string) (Option, error) { return option(rest), nil }
}

func takesWords(option func(...string) Option) optionParser {
	return func(_ *script, rest string) (Option, error) { return option(strings.Fields(rest)...), nil }
}

func takesNothing(option func() Option) optionParser {
	return func(_ *script, rest string) (Option, error) { return option(), requireEnd(rest) }
}

func requireEnd(rest string) error {
	if rest != "" {
		return fmt.Errorf("%q is left over at the end of the line", rest)
	}
	return nil
}

func takesExpression(option func(wanted) Option) optionParser {
	return func(_ *script, rest string) (Option, error) {
		expr, err := parseExpression(rest)
		return option(evaluated(expr)), err
	}
}

func takesEquation(name string, option func(name, expression string, want wanted) Option) optionParser {
	return func(_ *script, rest string) (Option, error) {
		expr, err := parseExpression(rest)
		if err != nil {
			return Option{}, err
		}
		left, want, isEquation := splitEquation(expr, rest)
		if !isEquation {
			return Option{}, errors.New("write EXPRESSION == VALUE")
		}
		return option(name, left, want), nil
	}
}

// splitEquation takes "==" apart, since Terraform's own would find a list unequal to the tuple that spells it.
func splitEquation(expr hcl.Expression, source string) (left string, right wanted, isEquation bool) {
	operation, ok := expr.(*hclsyntax.BinaryOpExpr)
	if !ok || operation.Op != hclsyntax.OpEqual {
		return "", nil, false
	}
	return string(operation.LHS.Range().SliceBytes([]byte(source))), evaluated(operation.RHS), true
}

func evaluated(expr hcl.Expression) wanted {
	return func(scope inspect.Scope) (cty.Value, error) { return scope.Eval(expr) }
}
