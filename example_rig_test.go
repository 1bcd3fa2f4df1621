package plumb_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/command"
	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// API is the client of the examples' provider.
type API struct{ Region, UserAgent string }

// handler is a resource handler made of functions. One that is nil returns what it is given.
type handler[M any] struct {
	create, read func(context.Context, M) (M, error)
	update       func(ctx context.Context, have, want M) (M, error)
}

func callOrEcho[M any](ctx context.Context, f func(context.Context, M) (M, error), object M) (M, error) {
	if f == nil {
		return object, nil
	}
	return f(ctx, object)
}

func (h handler[M]) Create(ctx context.Context, want M) (M, error) {
	return callOrEcho(ctx, h.create, want)
}
func (h handler[M]) Read(ctx context.Context, have M) (M, error) {
	return callOrEcho(ctx, h.read, have)
}
func (handler[M]) Delete(context.Context, M) error { return nil }

func (h handler[M]) Update(ctx context.Context, have, want M) (M, error) {
	if h.update == nil {
		return h.Create(ctx, want)
	}
	return h.update(ctx, have, want)
}

// thing declares the resource demo_thing.
func (h handler[M]) thing(options ...plumb.Option) plumb.Type[*API] {
	return plumb.Resource("demo_thing", func(*API) handler[M] { return h }, options...)
}

// described declares a demo_thing whose API stores what it is sent.
func described[M any](describe func(*plumb.Schema, *M)) plumb.Type[*API] {
	return handler[M]{}.thing(plumb.Describe(describe))
}

// apply applies each body in turn, as the arguments of one demo_thing.
func apply(thing plumb.Type[*API], bodies ...string) {
	w := newWorkspace()
	defer w.close()
	for _, body := range bodies {
		w.apply(resource(body), thing)
	}
}

func resource(body string) string {
	return "resource \"demo_thing\" \"this\" {\n" + strings.ReplaceAll(body, "; ", "\n") + "\n}\n"
}

// workspace is a directory with a state, under the embedded engine.
type workspace struct{ env command.Env }

func newWorkspace() *workspace {
	dir, err := os.MkdirTemp("", "plumb-example")
	if err != nil {
		log.Panic(err)
	}
	return &workspace{command.Env{Dir: dir}}
}

func (w *workspace) close() { os.RemoveAll(w.env.Dir) }

// apply prints what a configuration plans and applies it, or prints why not.
func (w *workspace) apply(config string, types ...plumb.Type[*API]) {
	configure := func(context.Context, struct{}) (*API, error) { return &API{Region: "north"}, nil }
	provider := plumb.NewProvider("example.com/plumb/demo", configure, types...)
	w.env.Providers = map[addr.Provider]client.Factory{addr.ImpliedProvider("demo"): client.InProcess6(provider.Server)}
	if err := os.WriteFile(filepath.Join(w.env.Dir, "main.tf"), []byte(config), 0o600); err != nil {
		log.Panic(err)
	}
	said := map[string]bool{} // an apply repeats the warnings of its plan
	messages, planned := w.run(command.Plan, command.Options{Out: "plan"})
	if printDiagnostics(messages, said); !planned {
		return
	}
	var plan tfjson.Plan
	if shown, _ := w.run(command.Show, command.Options{}, "plan"); json.Unmarshal(shown, &plan) != nil {
		log.Panicf("not a plan: %s", shown)
	}
	for _, resource := range plan.ResourceChanges {
		printChange(resource.Change)
	}
	for name, output := range plan.OutputChanges {
		fmt.Println(name, "=", output.After)
	}
	messages, _ = w.run(command.Apply, command.Options{}, "plan")
	printDiagnostics(messages, said)
}

func (w *workspace) run(c command.Command, options command.Options, args ...string) ([]byte, bool) {
	var output bytes.Buffer
	w.env.Stdout, w.env.Stderr, options.JSON = &output, &output, true
	outcome := command.Run(context.Background(), w.env, c, options, args...)
	return output.Bytes(), outcome == command.Succeeded
}

// printDiagnostics prints the first line of each.
func printDiagnostics(messages []byte, said map[string]bool) {
	for line := range bytes.Lines(messages) {
		var message struct{ Diagnostic *tfjson.Diagnostic }
		if err := json.Unmarshal(line, &message); err != nil {
			log.Panicf("not a message: %s", line)
		}
		if d := message.Diagnostic; d != nil && !said[d.Detail] {
			said[d.Detail] = true
			first, _, _ := strings.Cut(d.Detail, "\n")
			fmt.Printf("%s: %s\n", d.Severity, first)
		}
	}
}

func printChange(change *tfjson.Change) {
	action := string(change.Actions[0])
	switch {
	case change.Importing != nil:
		action = "import"
	case change.Actions.Replace():
		action = "replace"
	}
	values, _ := json.Marshal(withUnknowns(change.After, change.AfterUnknown))
	fmt.Println(action, string(values))
}

// withUnknowns puts "?" where a planned value is known after apply, and drops null attributes.
func withUnknowns(planned, unknown any) any {
	switch planned := planned.(type) {
	case map[string]any:
		parts, _ := unknown.(map[string]any)
		for name, part := range parts {
			planned[name] = withUnknowns(planned[name], part)
		}
		maps.DeleteFunc(planned, func(_ string, part any) bool { return withUnknowns(part, nil) == nil })
	case []any:
		parts, _ := unknown.([]any)
		for i, part := range parts {
			planned[i] = withUnknowns(planned[i], part)
		}
	}
	if unknown == true {
		return "?"
	}
	return planned
}
