package command

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/hcl/v2"
	"golang.org/x/term"

	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/install"
	"github.com/plumb-tf/plumb/internal/engine/jsonout"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// abortGrace is how long a command has, once an abort has ended its providers, to save the state and
// remove its temporary files.
const abortGrace = 2 * time.Second

// run is one execution of a command.
type run struct {
	Options
	ctx  context.Context
	env  Env
	args []string
	dir  string // of the root module

	view    render.View
	text    *render.Text // nil with a JSON log
	quiet   bool         // progress is not shown
	pending hcl.Diagnostics
	outcome Outcome

	config        *config.Config
	variableFiles map[string]*hcl.File
	finder        *install.Finder
	reuseSchemas  bool // see install.Options
	warned        int  // how many of the finder's warnings were gathered
	engine        *engine.Engine
	started       instances
	stores        []*state.Store
	claimed       []string // the paths that the command writes
}

// Run runs a command to its end, reports on the streams, and leaves no lock and no provider behind.
// The caller has checked the number of args.
func Run(ctx context.Context, env Env, command Command, options Options, args ...string) Outcome {
	r := &run{Options: options, ctx: ctx, env: env, args: args, dir: resolve(env.Dir, options.Chdir)}
	if r.JSON && command.logs {
		r.view = jsonout.NewLog(env.Stdout, Release())
	} else {
		r.text = r.newText(env.Stdout)
		r.view = r.text
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		r.execute(command)
	}()
	select {
	case <-done:
		return r.outcome
	case <-env.Abort:
		r.started.abort()
		select {
		case <-done:
		case <-time.After(abortGrace):
		}
		return Failed
	}
}

// Refuse reports a mistake on the command line, as a command would.
func Refuse(env Env, options Options, summary, detail string) Outcome {
	refusal := Command{do: func(*run) hcl.Diagnostics { return failure(summary, "%s", detail) }}
	return Run(context.Background(), env, refusal, Options{NoColor: options.NoColor})
}

func (r *run) newText(out io.Writer) *render.Text {
	options := render.Options{CompactWarnings: r.CompactWarnings}
	if fd, ok := terminal(out); ok {
		options.Color = !r.NoColor && r.env.Getenv("NO_COLOR") == "" && r.env.Getenv("TERM") != "dumb"
		options.Width, _, _ = term.GetSize(fd)
	}
	return render.NewText(out, r.env.Stderr, options)
}

func terminal(stream any) (fd int, ok bool) {
	f, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(f.Fd()), term.IsTerminal(int(f.Fd()))
}

type stage string

func (s stage) String() string { return string(s) }

func (r *run) execute(command Command) {
	// Each stage runs whatever became of the last, so that even after a panic the journal is folded.
	for _, step := range []func() hcl.Diagnostics{
		func() hcl.Diagnostics {
			if info, err := os.Stat(r.dir); r.Chdir != "" && (err != nil || !info.IsDir()) {
				return failure("Invalid -chdir option", "%s is not a directory.", r.dir)
			}
			return command.do(r)
		},
		r.closeStores,
		r.closeProviders,
		func() hcl.Diagnostics { r.flush(); return nil },
	} {
		r.pending = append(r.pending, problem.Guard(stage("this command"), step)...)
	}
	r.config = nil // if anything is left, showing its excerpts panicked
	r.flush()
	err := r.view.Close()
	if r.text != nil && r.view != r.text {
		err = errors.Join(err, r.text.Close())
	}
	if err != nil {
		if r.outcome = Failed; !errors.Is(err, syscall.EPIPE) {
			_, _ = io.WriteString(r.env.Stderr, "Error: the output cannot be written: "+err.Error()+"\n")
		}
	}
}

// check keeps warnings for the end of the command. It returns diagnostics only if they have an error.
func (r *run) check(diags hcl.Diagnostics) hcl.Diagnostics {
	if diags.HasErrors() {
		return diags
	}
	r.pending = append(r.pending, diags...)
	return nil
}

func (r *run) warn(summary, format string, args ...any) {
	r.pending = append(r.pending, problem.Warning(summary, nil, format, args...)...)
}

// flush shows the diagnostics so far.
func (r *run) flush() {
	r.gatherWarnings()
	diags := r.pending
	if r.pending = nil; diags.HasErrors() {
		r.outcome = Failed
	}
	if len(diags) > 0 {
		r.view.Diagnostics(diags, r.files())
	}
}

// keepStdoutClean is for commands whose output a program reads: their warnings go to stderr too.
func (r *run) keepStdoutClean() {
	r.view = r.newText(r.env.Stderr)
}

func (r *run) files() map[string]*hcl.File {
	if r.config == nil {
		return nil
	}
	files := maps.Clone(r.config.Files)
	maps.Copy(files, r.variableFiles)
	return files
}

const unwritable = "Failed to write the output"

// printLine is print for text that may lack its last line break, or be empty.
func (r *run) printLine(text string) hcl.Diagnostics {
	if text == "" {
		return nil
	}
	return r.print(strings.TrimSuffix(text, "\n") + "\n")
}

// print writes a command's result to stdout as it is.
func (r *run) print(text string) hcl.Diagnostics {
	_, err := io.WriteString(r.env.Stdout, text)
	return failed(unwritable, err)
}

// path resolves a path that the user gave, other than a provider's.
func (r *run) path(name string) string { return resolve(r.dir, name) }

func (r *run) dataPath(name string) string {
	return filepath.Join(r.path(cmp.Or(r.env.Getenv("TF_DATA_DIR"), ".terraform")), name)
}

func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

func failure(summary, format string, args ...any) hcl.Diagnostics {
	return problem.Error(summary, nil, format, args...)
}

// failed turns an error, if there is one, into a diagnostic.
func failed(summary string, err error) hcl.Diagnostics {
	if err == nil {
		return nil
	}
	return problem.Diagnose(summary, err)
}
