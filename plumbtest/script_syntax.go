package plumbtest

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
	"github.com/plumb-tf/plumb/plumbtest/internal/values"
)

// script is read whole before any of it runs, so that a mistake costs no remote object.
type script struct {
	w     *Workspace
	files map[string]string
	named map[string]bool // the files that are the input of a step
	lines []*scriptLine
}

type scriptLine struct {
	number  int
	kind    stepKind // zero for a step without options
	run     func(...Option)
	options []Option
}

func parseScript(w *Workspace, path string, content []byte) (*script, error) {
	if !utf8.Valid(content) || slices.Contains(content, 0) {
		return nil, fmt.Errorf("%s is not UTF-8 text; save it in that encoding", path)
	}
	archive := txtar.Parse([]byte(strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")))
	s := &script{w: w, files: map[string]string{}, named: map[string]bool{}}
	for _, file := range archive.Files {
		if _, twice := s.files[file.Name]; twice || !filepath.IsLocal(file.Name) {
			return nil, fmt.Errorf("%s: the file %s needs a name of its own, inside the workspace", path, file.Name)
		}
		s.files[file.Name] = string(file.Data)
	}
	for i, text := range strings.Split(string(archive.Comment), "\n") {
		if err := s.parseLine(i+1, text); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	if len(s.lines) == 0 {
		return nil, fmt.Errorf("%s has no step; write one, such as \"apply main.tf\", above the files", path)
	}
	return s, nil
}

func (s *script) parseLine(number int, text string) error {
	words := strings.Fields(text)
	if len(words) == 0 || strings.HasPrefix(words[0], "#") {
		return nil
	}
	name, rest := words[0], strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), words[0]))
	if !strings.HasPrefix(text, name) {
		return s.parseOption(name, rest)
	}
	line := &scriptLine{number: number}
	s.lines = append(s.lines, line)
	if parse := scriptSteps[name]; parse != nil {
		return parse(s, line, rest)
	}
	if scriptOptions[name] != nil && s.w.commands[name] == nil {
		return fmt.Errorf("%s is an option; indent it below its step", name)
	}
	return s.parseCommand(line, name, rest)
}

func (s *script) parseOption(name, rest string) error {
	parse := scriptOptions[name]
	if parse == nil {
		return fmt.Errorf("there is no option %q.%s", name, suggest.Closest(name, slices.Collect(maps.Keys(scriptOptions))))
	}
	if len(s.lines) == 0 || s.lines[len(s.lines)-1].kind == 0 {
		return fmt.Errorf("%s is not below an apply, plan, import or destroy", name)
	}
	option, err := parse(rest)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	line := s.lines[len(s.lines)-1]
	line.options = append(line.options, option)
	return new(expectations).gather(line.kind, []Option{option})
}

func (s *script) parseCommand(line *scriptLine, name, rest string) error {
	run := s.w.commands[name]
	if run == nil {
		known := slices.AppendSeq(slices.Collect(maps.Keys(scriptSteps)), maps.Keys(s.w.commands))
		return fmt.Errorf("there is no step %q; add one with Workspace.Command.%s", name, suggest.Closest(name, known))
	}
	list, err := parseExpression("[" + rest + "]")
	line.run = func(...Option) {
		s.w.t.Helper()
		v, err := s.w.eval(list)
		s.w.end(name, err)
		v, _ = v.UnmarkDeep()
		var args []string
		for _, arg := range v.Elements() {
			text, isText := asText(arg)
			if !isText {
				text = string(values.ToJSON(arg))
			}
			args = append(args, text)
		}
		s.w.end(name, run(args...))
	}
	if _, isList := list.(*hclsyntax.TupleConsExpr); err == nil && !isList {
		return errors.New("write expressions with commas between them")
	}
	return err
}

func (s *script) file(name string) (string, error) {
	content, found := s.files[name]
	if s.named[name] = true; !found {
		return "", fmt.Errorf("the script has no file %q.%s", name, suggest.Closest(name, slices.Collect(maps.Keys(s.files))))
	}
	return content, nil
}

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
		return nothing(rest)
	},
	"load-state": func(s *script, line *scriptLine, name string) error {
		content, err := s.file(name)
		line.run = func(...Option) { s.w.LoadState([]byte(content)) }
		return err
	},
	"store": func(s *script, line *scriptLine, rest string) error {
		const form = "write store ADDRESS VERSION FILE"
		words := strings.Fields(rest)
		if len(words) != 3 {
			return errors.New(form)
		}
		version, err := strconv.ParseInt(words[1], 10, 64)
		if err != nil {
			return errors.New(form + ", with a number for VERSION")
		}
		attributes, err := s.file(words[2])
		line.run = func(...Option) { s.w.Store(words[0], version, attributes) }
		return err
	},
}

var scriptOptions = map[string]func(rest string) (Option, error){
	"creates": whole(Creates), "updates": whole(Updates), "replaces": whole(Replaces), "deletes": whole(Deletes), "keeps": whole(Keeps),
	"null": whole(Null), "unknown": whole(Unknown), "error": whole(Error), "warning": whole(Warning),
	"no-changes": bare(NoChanges), "no-warnings": bare(NoWarnings), "unsettled": bare(Unsettled),
	"skip-unknowns": words(SkipUnknowns), "ignore": words(Ignore),
	"equal": equation("Equal", equal), "planned": equation("Planned", planned),
	"var": func(rest string) (Option, error) {
		name, text, found := strings.Cut(rest, "=")
		if !found {
			return Option{}, errors.New("write NAME = VALUE")
		}
		expr, err := parseExpression(text)
		if err != nil {
			return Option{}, errors.New("the value is not an expression; a string needs its quotes")
		}
		v, err := values.Scope{}.Eval(expr)
		return variable(strings.TrimSpace(name), v, nil), err
	},
	"import-id": func(rest string) (Option, error) {
		expr, err := parseExpression(rest)
		return importID(func(w *Workspace) (string, error) {
			v, err := w.eval(expr)
			if err != nil {
				return "", err
			}
			if id, isText := asText(v); isText {
				return id, nil
			}
			return "", errors.New("the import-id is not a string")
		}), err
	},
}

func whole(option func(string) Option) func(string) (Option, error) {
	return func(rest string) (Option, error) { return option(rest), nil }
}

func words(option func(...string) Option) func(string) (Option, error) {
	return func(rest string) (Option, error) { return option(strings.Fields(rest)...), nil }
}

func bare(option func() Option) func(string) (Option, error) {
	return func(rest string) (Option, error) { return option(), nothing(rest) }
}

func nothing(rest string) error {
	if rest != "" {
		return fmt.Errorf("%q is left over at the end of the line", rest)
	}
	return nil
}

// equation takes "==" apart, since Terraform's own would find a list unequal to the tuple that spells it.
func equation(name string, option func(name, expression string, want wanted) Option) func(string) (Option, error) {
	return func(rest string) (Option, error) {
		expr, err := parseExpression(rest)
		if err != nil {
			return Option{}, err
		}
		sides, ok := expr.(*hclsyntax.BinaryOpExpr)
		if !ok || sides.Op != hclsyntax.OpEqual {
			return Option{}, errors.New("write EXPRESSION == VALUE")
		}
		return option(name, string(sides.LHS.Range().SliceBytes([]byte(rest))), func(scope values.Scope) (cty.Value, error) { return scope.Eval(sides.RHS) }), nil
	}
}
