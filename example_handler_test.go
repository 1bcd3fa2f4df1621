package plumb_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/plumb-tf/plumb"
)

func ExampleChanged() {
	type Model struct {
		Name string
		Note string `tf:",optional"`
	}
	// docs:begin patch
	update := func(ctx context.Context, have, want Model) (Model, error) {
		patch := map[string]string{}
		if plumb.Changed(ctx, &want, &want.Name) {
			patch["name"] = want.Name
		}
		if plumb.Changed(ctx, &want, &want.Note) {
			patch["note"] = want.Note // empty if it was removed
		}
		fmt.Printf("PATCH %q\n", patch)
		return want, nil
	}
	// docs:end
	apply(handler[Model]{update: update}.thing(), `name = "a"; note = "x"`, `name = "a"`)
	// Output:
	// create {"name":"a","note":"x"}
	// update {"name":"a"}
	// PATCH map["note":""]
}

func ExampleConfigured() {
	type Model struct {
		Note string `tf:",optional"`
	}
	create := func(ctx context.Context, want Model) (Model, error) {
		fmt.Printf("%q, configured: %t\n", want.Note, plumb.Configured(ctx, &want, &want.Note))
		return want, nil
	}
	apply(handler[Model]{create: create}.thing(), `note = ""`)
	// Output:
	// create {"note":""}
	// "", configured: true
}

func ExampleFieldError() {
	type Model struct{ Hosts []string }
	create := func(ctx context.Context, want Model) (Model, error) {
		return Model{}, plumb.FieldError(ctx, &want, &want.Hosts[1], errors.New("is taken"))
	}
	apply(handler[Model]{create: create}.thing(), `hosts = ["a", "b"]`)
	// Output:
	// create {"hosts":["a","b"]}
	// error: hosts[1]: is taken
}

func ExampleWarn() {
	create := func(ctx context.Context, want Grant) (Grant, error) {
		plumb.Warn(ctx, "Not yet in effect", "Open sessions keep their old rights.")
		return want, nil
	}
	apply(handler[Grant]{create: create}.thing(), `role = "reader"; table = "orders"`)
	// Output:
	// create {"role":"reader","table":"orders"}
	// warning: Open sessions keep their old rights.
}

func ExampleErrNotFound() {
	read := func(_ context.Context, have Grant) (Grant, error) {
		return Grant{}, fmt.Errorf("role %s: %w", have.Role, plumb.ErrNotFound)
	}
	apply(handler[Grant]{read: read}.thing(), `role = "reader"; table = "orders"`, `role = "reader"; table = "orders"`)
	// Output:
	// create {"role":"reader","table":"orders"}
	// create {"role":"reader","table":"orders"}
}

func ExamplePartial() {
	create := func(_ context.Context, want Bucket) (Bucket, error) {
		want.ID = "b1"
		return want, plumb.Partial(errors.New("the bucket exists, but has no copies"))
	}
	apply(handler[Bucket]{create: create}.thing(), `name = "a"`, `name = "a"`)
	// Output:
	// create {"copies":2,"id":"?","name":"a"}
	// error: the bucket exists, but has no copies
	// replace {"copies":2,"id":"?","name":"a"}
	// error: the bucket exists, but has no copies
}

func ExampleCheckpoint() {
	type Model struct {
		ID string `tf:",computed"`
	}
	create := func(ctx context.Context, _ Model) (Model, error) {
		plumb.Checkpoint(ctx, Model{ID: "m1"})
		return Model{}, errors.New("it did not start")
	}
	apply(handler[Model]{create: create}.thing(), ``, ``)
	// Output:
	// create {"id":"?"}
	// error: it did not start
	// replace {"id":"?"}
	// error: it did not start
}

func ExamplePrivateKey() {
	type Model struct{ Name string }
	// docs:begin key
	const etag = plumb.PrivateKey[string]("etag")
	create := func(ctx context.Context, want Model) (Model, error) {
		etag.Set(ctx, "v1")
		return want, nil
	}
	update := func(ctx context.Context, have, want Model) (Model, error) {
		if tag, found := etag.Get(ctx); found {
			fmt.Println("If-Match:", tag)
		}
		return want, nil
	}
	// docs:end
	apply(handler[Model]{create: create, update: update}.thing(), `name = "a"`, `name = "b"`)
	// Output:
	// create {"name":"a"}
	// update {"name":"b"}
	// If-Match: v1
}

func ExampleTimeouts() {
	type Model struct {
		Timeouts plumb.Timeouts `tf:",block"`
	}
	create := func(ctx context.Context, want Model) (Model, error) {
		<-ctx.Done()
		return want, ctx.Err()
	}
	apply(handler[Model]{create: create}.thing(), `timeouts { create = "1ms" }`)
	// Output:
	// create {"timeouts":{"create":"1ms"}}
	// error: Create did not finish within 1ms: context deadline exceeded
}

func ExampleWait() {
	statuses := []string{"pending", "starting", "running"}
	status, err := plumb.Wait(context.Background(), func(context.Context) (status string, err error) {
		if status, statuses = statuses[0], statuses[1:]; status != "running" {
			err = fmt.Errorf("%w: it is %s", plumb.ErrNotReady, status)
		}
		return status, err
	}, plumb.Backoff(time.Millisecond, time.Second))
	fmt.Println(status, err)
	// Output:
	// running <nil>
}

func ExampleWaitGone() {
	polls := 0
	err := plumb.WaitGone(context.Background(), func(context.Context) (string, error) {
		if polls++; polls < 3 {
			return "deleting", nil
		}
		return "", plumb.ErrNotFound
	}, plumb.Backoff(time.Millisecond, time.Second))
	fmt.Println(polls, err)
	// Output:
	// 3 <nil>
}
