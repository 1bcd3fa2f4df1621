package command

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/term"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/render"
)

const (
	consoleFile = "<console-input>"
	consoleHelp = `Type an expression to see its value, such as var.name or max(1, 2). An open bracket continues on the next line.
To leave, type "exit" or press Ctrl-D.`
)

// Console evaluates expressions from stdin against the state. Off a terminal it prints only the
// last value, and stops at the first error.
var Console = Command{do: func(r *run) hcl.Diagnostics {
	r.keepStdoutClean()
	r.quiet = true
	if errs := r.loadConfig(); errs != nil {
		return errs
	}
	at, stored, errs := r.readState()
	if errs != nil {
		return errs
	}
	given, errs := r.inputs()
	if errs != nil {
		return errs
	}
	if errs := r.startEngine(at.workspace); errs != nil {
		return errs
	}
	evaluate, diags := r.engine.Console(r.ctx, stored, given)
	if evaluate == nil {
		return diags
	}
	r.pending = append(r.pending, diags...)
	r.flush()
	return r.converse(evaluate)
}}

func (r *run) converse(evaluate func(hcl.Expression) (cty.Value, hcl.Diagnostics)) hcl.Diagnostics {
	read, interactive := r.consoleLines()
	var source, last string
	for {
		line, err := read(source != "")
		if err != nil && !errors.Is(err, io.EOF) {
			return failed("Failed to read the input", err)
		}
		if source += line + "\n"; err == nil && unfinished(source) {
			continue
		}
		var diags hcl.Diagnostics
		switch text := strings.TrimSpace(strings.TrimPrefix(source, "\ufeff")); text {
		case "":
		case "exit":
			err = io.EOF
		case "help":
			last = consoleHelp
		default:
			last, diags = answer(source, evaluate)
		}
		r.view.Diagnostics(diags, map[string]*hcl.File{consoleFile: {Bytes: []byte(source)}})
		source = ""
		switch {
		case interactive && err == nil:
			if errs := r.printLine(last); errs != nil {
				return errs
			}
			last = ""
		case diags.HasErrors():
			r.outcome = Failed
			return nil
		case err != nil:
			return r.printLine(last)
		}
	}
}

func answer(source string, evaluate func(hcl.Expression) (cty.Value, hcl.Diagnostics)) (string, hcl.Diagnostics) {
	expr, diags := config.ParseExpression(consoleFile, []byte(source))
	if diags.HasErrors() {
		return "", diags
	}
	value, diags := evaluate(expr)
	if diags.HasErrors() {
		return "", diags
	}
	return render.Value(value), diags
}

// unfinished reports whether source leaves a bracket or a heredoc open.
func unfinished(source string) bool {
	tokens, _ := hclsyntax.LexExpression([]byte(source), consoleFile, hcl.InitialPos)
	depth := 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOParen, hclsyntax.TokenOBrack, hclsyntax.TokenOBrace, hclsyntax.TokenOHeredoc:
			depth++
		case hclsyntax.TokenCParen, hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenCHeredoc:
			depth--
		}
	}
	return depth > 0
}

// consoleLines returns a source of lines, with editing and history on a terminal.
func (r *run) consoleLines() (read func(continued bool) (string, error), interactive bool) {
	in, typed := terminal(r.env.Stdin)
	out, seen := terminal(r.env.Stdout)
	if !typed || !seen {
		if r.env.Stdin != nil {
			r.env.Stdin = bufio.NewReader(r.env.Stdin)
		}
		return func(bool) (string, error) { return r.readLine() }, false
	}
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{r.env.Stdin, r.env.Stdout}, "")
	return func(continued bool) (string, error) {
		if editor.SetPrompt("> "); continued {
			editor.SetPrompt("  ")
		}
		if width, height, err := term.GetSize(out); err == nil && width > 0 {
			_ = editor.SetSize(width, height)
		}
		cooked, err := term.MakeRaw(in)
		if err != nil {
			return "", err
		}
		defer term.Restore(in, cooked) //nolint:errcheck // nothing else could restore it
		return r.await(editor.ReadLine)
	}, true
}
