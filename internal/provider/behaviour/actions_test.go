package behaviour

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

type Restart struct {
	Server string
	Tries  int
	Key    string `tf:",optional,writeonly"`
}

func (r *Restart) Describe(s *plumb.Schema) {
	plumb.Int(s, &r.Tries).Default(1).Between(1, 3)
}

type restarts struct{ fleet *fleet }

func (h restarts) Invoke(ctx context.Context, restart Restart) error {
	plumb.Progress(ctx, "Stopping "+restart.Server)
	return h.fleet.Restart(ctx, restart)
}

type fleet struct{ calls journal }

func (f *fleet) Restart(ctx ctx, restart Restart) error {
	f.calls.add("%+v", restart)
	plumb.Progress(ctx, "Using "+restart.Key)
	if restart.Server == "stuck" {
		return errRefused
	}
	return nil
}

func (restarts) Plan(ctx ctx, restart Restart) error {
	if restart.Server == "absent" && !plumb.Defer(ctx) {
		return plumb.FieldError(ctx, &restart, &restart.Server, fmt.Errorf("there is no server %s", restart.Server))
	}
	return nil
}

func TestCLIActions(t *testing.T) {
	clitest.Only(t, onlyTerraform, func(t *testing.T, w *workspace) {
		f := &fleet{}
		w.Serve(address, provider(new(fake[named]).resource(), plumb.Action("test_restart", always(restarts{f}))).Server)
		w.Env = []string{"TF_VAR_key=hunter2"}
		w.Write(config(`
variable "key" { ephemeral = true }
locals { server = <<"web">> }
# docs:begin action
action "test_restart" "web" {
  config {
    server = local.server
    key    = var.key
  }
}

resource "test_thing" "it" {
  name = "a"

  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.test_restart.web]
    }
  }
}
# docs:end
`)).Apply().Says("Stopping web", "Using (sensitive value)", "1 invoked").Omits("hunter")
		equal(t, "the calls", f.calls.take(), []string{"{Server:web Tries:1 Key:hunter2}"})

		invoke := func(arguments string) *clitest.Result {
			return w.Write("variable \"tries\" { default = 4 }\naction \"test_restart\" \"it\" {\n config {\n" + arguments + "\n}\n}").TryApply("-invoke=action.test_restart.it")
		}
		invoke(`server = "absent"`).Fails("server: there is no server absent")
		invoke("server = \"web\"\ntries = var.tries").Fails("tries: must be between 1 and 3")
		equal(t, "the calls of actions that failed to plan", f.calls.take(), nil)
		invoke(`server = "stuck"`).Fails(errRefused.Error())
	})
}

// slowAction runs until it is interrupted, and then ends in its own way.
type slowAction struct {
	started chan struct{}
	end     func(ctx) error
}

func (h slowAction) Invoke(ctx ctx, _ none) error {
	close(h.started)
	<-ctx.Done()
	plumb.Progress(ctx, "Cleaning up")
	return h.end(ctx)
}

func TestCLIInterruptedActionFails(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(ctx) error
		says string
	}{
		"with its own error": {func(ctx) error { return errRefused }, errRefused.Error()},
		"with no error":      {func(ctx) error { return nil }, ""},
		"much later":         {func(ctx) error { time.Sleep(3 * time.Second); return nil }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			clitest.Only(t, onlyTerraform, func(t *testing.T, w *workspace) {
				action := slowAction{make(chan struct{}), c.end}
				w.Serve(address, provider(plumb.Action("test_slow", always(action))).Server)
				w.Write("provider \"test\" {}\naction \"test_slow\" \"it\" {}").
					Interrupt(action.started, "apply", "-no-color", "-auto-approve", "-invoke=action.test_slow.it").
					Fails("The action was stopped", c.says).Omits("Apply complete")
			})
		})
	}
}

// chatter reports from many goroutines, and keeps its context to report once more afterwards.
type chatter struct{ kept *ctx }

func (h chatter) Invoke(ctx ctx, _ none) error {
	var group sync.WaitGroup
	for range 20 {
		group.Go(func() { plumb.Progress(ctx, "busy") })
	}
	group.Wait()
	*h.kept = ctx
	panic("worn out")
}

func TestActionEndsWithOneCompletion(t *testing.T) {
	var kept ctx
	r := newRig(t, provider(new(fake[named]).resource(), plumb.Action("test_chat", always(chatter{&kept}))), inJSON("{}"))
	var events []tfprotov6.InvokeActionEventType
	for event := range must(r.server.(tfprotov6.ActionServer).InvokeAction(r.ctx, &tfprotov6.InvokeActionRequest{ActionType: "test_chat"})).Events {
		events = append(events, event.Type)
	}
	plumb.Progress(kept, "late")
	equal(t, "the number of events", len(events), 21)
	last, _ := events[20].(tfprotov6.CompletedInvokeActionEventType)
	r.outcome(nil, nil, last.Diagnostics).fails("panic: worn out")
}

func TestProgressIsAlwaysUTF8(t *testing.T) {
	r := newRig(t, provider(new(fake[named]).resource(), plumb.Action("test_tail", always(tail("caf\xc3")))), inJSON("{}"))
	events := slices.Collect(must(r.server.(tfprotov6.ActionServer).InvokeAction(r.ctx, &tfprotov6.InvokeActionRequest{ActionType: "test_tail"})).Events)
	equal[any](t, "the first event", events[0].Type, tfprotov6.ProgressInvokeActionEventType{Message: "caf\uFFFD"})
}

// tail reports a program's output.
type tail string

func (h tail) Invoke(ctx ctx, _ none) error {
	plumb.Progress(ctx, string(h))
	return nil
}

type misnamed struct{}

func (misnamed) Open(_ ctx, want named) (named, error) { return want, nil }
func (misnamed) Close() error                          { return nil }
func (misnamed) Invoke(ctx, named) error               { return nil }
func (misnamed) Plan(named)                            {}

func TestWrongActionsAndEphemeralsAreRefused(t *testing.T) {
	refused(t, provider(plumb.Ephemeral("a", always(misnamed{}))).Validate(), "ephemeral resource a: ", "declare Close(ctx context.Context, have behaviour.named) error")
	refused(t, provider(plumb.Action("a", always(misnamed{}))).Validate(), "action a: ", "Plan has the wrong signature", "named.ID: this model holds only arguments")
	timed := plumb.ProviderMeta[one[plumb.Timeouts]]()
	refused(t, provider().With(timed).Validate(), ".F: only a resource or data source has plumb.Timeouts", "context.WithTimeout")
}
