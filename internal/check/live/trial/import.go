package trial

import (
	"context"
	"fmt"
	"maps"
	"slices"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/check/identifier"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/workspace"
)

func (r *Runner) importer() identifier.Importer {
	return identifier.Importer{Provider: r.provider, Type: r.Type, Schema: r.root.Object}
}

// importAgain imports the object into a second state, by its identifier and by its identity, and plans from each.
func (l *lifecycle) importAgain(ctx context.Context, original client.Object) {
	if !l.importSought {
		l.importFormat, l.importSought = l.importer().Find(ctx, original.Value), true
	}
	files := l.files(l.Stages[0])
	if l.importFormat != nil {
		second := l.newWorkspace()
		second.Config = l.workspace.Config
		trace := second.Import(ctx, l.address, l.importFormat.Of(original.Value))
		imported := l.newPass(ctx, rules.Imported, nil, trace)
		if !trace.Diagnostics.HasErrors() {
			imported = l.planFiles(ctx, rules.Imported, second, files)
		}
		imported.Original = original
		// If Read cannot tell that an object is gone, the format may only have seemed right.
		if l.detectsGone || !imported.Object.Value.IsNull() {
			l.judge(imported)
		}
	}

	declared := l.job.Schema.Identity(l.Type)
	if declared == nil || slices.ContainsFunc(l.Faults, func(f Fault) bool { return f.Rule == rules.InvalidIdentity.Name }) {
		return
	}
	identity, err := ctyjson.Unmarshal(original.Identity.JSON, declared.Type)
	if err != nil {
		return
	}
	files = maps.Clone(files)
	files[workspace.TrialFile] += importBlock(l.address.String(), ctyvalue.Literal(identity))
	imported := l.planFiles(ctx, rules.ImportedByIdentity, l.newWorkspace(), files)
	imported.Original = original
	c, sent := imported.Last(client.ImportByIdentity)
	hasNoImport := c.Refused() && l.importFormat == nil
	if sent && !hasNoImport && ctx.Err() == nil {
		l.judge(imported)
	}
}

func importBlock(address, identity string) string {
	return fmt.Sprintf("import {\n  to       = %s\n  identity = %s\n}\n", address, identity)
}
