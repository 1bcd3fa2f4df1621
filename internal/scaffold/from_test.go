package scaffold

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func describe(t *testing.T, program string) *client.Schema {
	provider := must(client.Binary(program, client.BinaryOptions{})(t.Context(), client.StartOptions{}))
	defer provider.Close()
	schemas, diags := provider.Schema(t.Context())
	if diags.HasErrors() {
		t.Fatalf("%.5000s", fmt.Sprint(diags))
	}
	return schemas
}

// ported writes and builds the provider with this schema.
func ported(t *testing.T, from *client.Schema) (p Project, program string, gaps []string) {
	p = project(t, "ported")
	p.From, program = from, filepath.Join(t.TempDir(), p.Module()+".exe")
	gaps = must(p.Write(t.Context()))
	goCommand(t, p, "build", "-buildvcs=false", "-gcflags=-N -l -dwarf=false", "-ldflags=-s -w", "-o", program)
	return p, program, gaps
}

// outline spells all that a port must keep, as lines for each type.
func outline(d *client.Schema) map[string][]string {
	types := map[string][]string{"provider": outlineOf(d.Config(), "", false)}
	for _, name := range d.ResourceNames() {
		r := d.Resource(name)
		types["resource "+name] = append(outlineOf(r.Object, "", false), fmt.Sprint("version ", r.Version))
		if identity := d.Identity(name); identity != nil {
			types["identity "+name] = append(outlineOf(identity.Object, "identity.", false), fmt.Sprint("version ", identity.Version))
		}
	}
	for _, name := range d.DataSourceNames() {
		types["data source "+name] = outlineOf(d.DataSource(name).Object, "", false)
	}
	for _, name := range d.EphemeralNames() {
		types["ephemeral "+name] = outlineOf(d.Ephemeral(name).Object, "", false)
	}
	for _, name := range d.ListNames() {
		types["list "+name] = outlineOf(d.List(name).Object, "", false)
	}
	for _, name := range d.ActionNames() {
		types["action "+name] = outlineOf(d.Action(name).Object, "", false)
	}
	if d.ProviderMeta != nil {
		types["provider_meta"] = outlineOf(d.ProviderMeta.Object, "", false)
	}
	for _, name := range d.FunctionNames() {
		s := d.Signature(name)
		lines, parameters := []string{s.Return.GoString()}, s.Params
		if s.Variadic != nil {
			lines, parameters = append(lines, "variadic"), append(slices.Clip(parameters), *s.Variadic)
		}
		for i, p := range parameters {
			lines = append(lines, fmt.Sprintf("%d %#v %t", i, p.Type, p.AllowNull || p.Type == cty.DynamicPseudoType))
		}
		types["function "+name] = lines
	}
	return types
}

func outlineOf(o *schema.Object, prefix string, output bool) (lines []string) {
	for _, f := range o.Fields {
		flags := map[string]bool{"block": f.Block, "sensitive": f.Sensitive, "write-only": f.WriteOnly, "deprecated": f.Deprecated,
			"required": f.IsRequired() && !output, "optional": f.Optional && !output && prefix+f.Name != "id", "computed": f.Computed || output}
		maps.DeleteFunc(flags, func(_ string, set bool) bool { return !set })
		line := fmt.Sprint(prefix, f.Name, " nesting ", f.Nesting, slices.Sorted(maps.Keys(flags)))
		if f.IsCollection() {
			line += fmt.Sprintf(" %d to %d", f.MinItems, f.MaxItems)
		}
		if f.Object == nil {
			lines = append(lines, line+" "+schema.TypeName(f.Type))
		} else {
			lines = append(append(lines, line), outlineOf(f.Object, prefix+f.Name+".", output || f.IsReadOnly())...)
		}
	}
	return lines
}

func requireSameSchema(t *testing.T, original, port *client.Schema) {
	want, got := outline(original), outline(port)
	same, lines := 0, 0
	for _, name := range slices.Sorted(maps.Keys(want)) {
		lines += len(want[name])
		if served, found := got[name]; found && slices.Equal(served, want[name]) {
			same++
			continue
		}
		only := func(these, those []string) []string {
			these = slices.DeleteFunc(slices.Clone(these), func(line string) bool { return slices.Contains(those, line) })
			return these[:min(len(these), 2)]
		}
		t.Errorf("%s has %q, want %q", name, only(got[name], want[name]), only(want[name], got[name]))
	}
	if t.Logf("%d of %d schemas are the same, with %d facts", same, len(want), lines); len(got) != len(want) {
		t.Errorf("the port has %d schemas, want %d", len(got), len(want))
	}
}

// requirePort ports a third party's program, which runs with no network.
func requirePort(t *testing.T, program string) {
	if runtime.GOOS != "linux" {
		t.Skip("needs network namespaces")
	}
	flags := "-n"
	if os.Geteuid() != 0 {
		flags = "-rn"
	}
	isolated := filepath.Join(t.TempDir(), "isolated")
	script := fmt.Sprintf("#!/bin/sh\nexec %s %s \"$0.real\"\n", testenv.Program(t, "unshare"), flags)
	if err := os.WriteFile(isolated, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(must(filepath.Abs(program)), isolated+".real"); err != nil {
		t.Fatal(err)
	}
	original := describe(t, isolated)
	_, port, gaps := ported(t, original)
	if len(gaps) > 0 {
		t.Errorf("%d gaps:\n%.2000s", len(gaps), strings.Join(gaps, "\n"))
	}
	requireSameSchema(t, original, describe(t, port))
}

func TestCLIPortsRealProviders(t *testing.T) {
	for _, name := range []string{"tls", "helm", "github", "kubernetes"} {
		t.Run(name, func(t *testing.T) {
			programs := must(filepath.Glob(filepath.Join(testenv.Mirror(t), "*", "*", name, "*", "*", prefix+name+"*")))
			if len(programs) == 0 {
				t.Fatalf("the mirror lacks %s", prefix+name)
			}
			requirePort(t, programs[0])
		})
	}
}

// Google's provider takes minutes and gigabytes, and so is tried only on request.
func TestPortsGivenProvider(t *testing.T) {
	program := os.Getenv("PLUMB_TEST_PORT")
	if program == "" {
		t.Skip("PLUMB_TEST_PORT names no provider's program")
	}
	requirePort(t, program)
}
