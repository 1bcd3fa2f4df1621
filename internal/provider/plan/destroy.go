package plan

import (
	"context"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// GuardDestroy runs the destroy checks of a stored object, the inner ones first.
func GuardDestroy(ctx context.Context, model *attrtree.Model, prior value.Value, report *diag.Report) {
	var visit func(*cursor.Cursor)
	visit = func(c *cursor.Cursor) {
		stored := c.Planned()
		if stored.IsPresent() {
			c.Children(attrtree.HasDestroyChecks, visit)
		}
		for _, check := range c.Node.DestroyChecks {
			if err := diag.Guard(func() error { return check(ctx, stored) }); err != nil {
				report.Fail(c.Path(), "Cannot destroy this object", err)
			}
		}
	}
	visit(cursor.New(model.Root, value.Value{}, prior, value.Value{}, false))
}
