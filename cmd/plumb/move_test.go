package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func surgeryState(t *testing.T) string {
	s := state.New()
	s.Lineage = "fixed"
	for text, dependency := range map[string]string{
		"x.a": "", "x.n[0]": "x.a", "x.n[1]": "x.a", `x.k["a"]`: "x.n", "data.x.d": "", "y.a": "module.m.x.a", "y.b": "module.c.x.a", "y.c": "module.m.module.i.x.a",
		"module.m.x.a": "", "module.m.module.i.x.a": "", "module.c[0].x.a": "", "module.c[1].x.a": "x.k", "module.hollow.module.i.x.a": "",
	} {
		instance, err := addr.ParseInstance(text)
		check(t, err)
		object := &state.Object{Provider: addr.ProviderConfig{Provider: addr.Builtin, Alias: instance.Name}, Attributes: fmt.Appendf(nil, `{"id":%q}`, text)}
		if on, err := addr.ParseInstance(dependency); err == nil {
			object.Dependencies = []addr.ConfigResource{on.Config()}
		}
		if s.Objects[instance.Current()] = object; text == "x.n[0]" {
			s.Objects[addr.Object{Instance: instance, Deposed: "0badcafe"}] = object
		}
	}
	data, err := state.Encode(s)
	check(t, err)
	return string(data)
}

func sortLines(text string) string { return strings.Join(slices.Sorted(strings.Lines(text)), "") }

func TestCLIStateSurgeryMatchesTerraform(t *testing.T) {
	terraform, before := testenv.Program(t, "terraform"), surgeryState(t)
	for _, line := range []string{
		"mv x.a x.b", "mv x.a x.n", "mv x.a x.n[0]", "mv x.a x.n[2]", "mv x.a x.a[0]", "mv x.a x.a", "mv x.a y.z", "mv x.a data.x.z", "mv x.a module.z", "mv x.a module.z[0].x.a",
		"mv x.n x.z", "mv x.n x.a", "mv x.n x.z[0]", "mv x.n[0] x.z", `mv x.n[0] x.n["s"]`, "mv x.n[7] x.z", "mv x.z x.y", "mv data.x.d data.x.e",
		"mv module.m module.z", "mv module.m module.m[0]", "mv module.m module.c[0]", "mv module.m module.m.module.z", "mv module.m.module.i module.z", "mv module.m x.z",
		"mv module.c module.z", "mv module.c[0] module.z", "mv module.c[0] module.c[1]", "mv module.c[0].x.a x.z", "mv module.hollow module.z", "mv module.c[0] module.hollow",
		"rm x.n", "rm x.n[0]", "rm x.a x.z", "rm x.z", "rm module.m", "rm module.c", "rm module.c[1]", "rm module.c.x.a", "rm module.hollow",
		"list", "list module.c", "list module.m", "list x.n x.a", "list x.z", "list -id=x.a",
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			args := append([]string{"state"}, strings.Fields(line)...)
			ours, theirs := directory(t, map[string]string{"terraform.tfstate": before}), directory(t, map[string]string{"terraform.tfstate": before})
			got, complaint, code := inProcess(t, ours, args...)
			reference := exec.Command(terraform, args...)
			reference.Dir = theirs
			want, _ := reference.Output()
			if args[1] == "mv" { // Terraform moves nested modules in no fixed order
				got, want = sortLines(got), []byte(sortLines(string(want)))
			}
			if code != reference.ProcessState.ExitCode() || code == 0 && got != string(want) {
				t.Fatalf("exit %d, want %d:\n%s%s\nwant:\n%s", code, reference.ProcessState.ExitCode(), got, complaint, want)
			}
			a, err := state.Read(filepath.Join(ours, "terraform.tfstate"))
			check(t, err)
			b, err := state.Read(filepath.Join(theirs, "terraform.tfstate"))
			check(t, err)
			for at, object := range b.Objects {
				if fmt.Sprint(a.Objects[at]) != fmt.Sprint(object) {
					t.Errorf("%s is %v, want %v", at, a.Objects[at], object)
				}
			}
			if len(a.Objects) != len(b.Objects) || a.Serial != b.Serial {
				t.Errorf("%d objects at serial %d, want %d at %d", len(a.Objects), a.Serial, len(b.Objects), b.Serial)
			}
		})
	}
}
