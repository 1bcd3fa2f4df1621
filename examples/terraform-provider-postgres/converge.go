package main

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pg"
)

// changer is a model that knows the statements which turn it into another.
type changer[Model any] interface{ changeTo(want Model) []string }

// converge runs the first statements, reads the object, changes it into want, and reads it again,
// in one transaction. It starts from the server's object and not from the state, in which an owner
// that this apply has renamed still has its old name.
func converge[Model changer[Model]](ctx context.Context, client *pg.Client, first []string, want Model, read func(pgx.Tx) (Model, error)) (Model, error) {
	return pg.Transact(ctx, client, func(tx pgx.Tx) (got Model, err error) {
		if err = pg.Run(ctx, tx, first...); err != nil {
			return got, err
		}
		if got, err = read(tx); err != nil {
			return got, err
		}
		if err = pg.Run(ctx, tx, got.changeTo(want)...); err != nil {
			return got, err
		}
		return read(tx)
	})
}

func rename(kind string, from, to Name) []string {
	if from == to {
		return nil
	}
	return []string{"ALTER " + kind + " " + from.Quoted() + " RENAME TO " + to.Quoted()}
}

// changeOwner leaves the owner alone if none is wanted.
func changeOwner(alter string, from, to *Name) []string {
	if to == nil || *from == *to {
		return nil
	}
	return []string{alter + " OWNER TO " + to.Quoted()}
}

// defaultsTo is Default for a flag that Read leaves nil when it holds only in part. That must be drift
// whichever value is wanted, and Default would take nil for the default.
func defaultsTo(value bool) (string, func(context.Context, *plumb.Plan[bool]) error) {
	return fmt.Sprintf("Defaults to %t.", value), func(_ context.Context, p *plumb.Plan[bool]) error {
		if p.Config().IsNull() {
			p.Set(value)
		}
		return nil
	}
}
