package plumbtest

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plumb-tf/plumb/internal/engine/suggest"
	"github.com/plumb-tf/plumb/plumbtest/internal/inspect"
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
		return fmt.Errorf("%s is not below an apply, plan, import, destroy, call or store", name)
	}
	option, err := parse(s, rest)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	line := s.lines[len(s.lines)-1]
	line.options = append(line.options, option)
	return new(expectations).applyOptions(line.kind, []Option{option})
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
		s.w.failIf(name, err)
		v, _ = v.UnmarkDeep()
		var args []string
		for _, arg := range v.Elements() {
			text, isText := asText(arg)
			if !isText {
				text = string(inspect.ToJSON(arg))
			}
			args = append(args, text)
		}
		s.w.failIf(name, run(args...))
	}
	if _, isList := list.(*hclsyntax.TupleConsExpr); err == nil && !isList {
		return errors.New("write expressions with commas between them")
	}
	return err
}

func (s *script) file(name string) (string, error) {
	content, found := s.files[name]
	s.named[name] = true
	if !found {
		return "", fmt.Errorf("the script has no file %q.%s", name, suggest.Closest(name, slices.Collect(maps.Keys(s.files))))
	}
	return content, nil
}
