package parity

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the generated scripts")
	seeds     = flag.Uint64("seeds", 8, "how many scripts to generate")
	keep      = flag.String("keep", "", "a directory for the generated scripts that fail")
)

func TestCLIGeneratedScriptsAgreeWithTerraform(t *testing.T) {
	terraform, plumb := testenv.Program(t, "terraform"), testenv.Engine(t)
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			archive := generate(seed)
			t.Cleanup(func() {
				if t.Failed() && *keep != "" {
					_ = os.WriteFile(filepath.Join(*keep, fmt.Sprint(seed, ".txtar")), txtar.Format(archive), 0o644)
				}
			})
			judge, ours := newWorkspace(t, terraform, archive), newWorkspace(t, plumb, archive)
			planned := false
			for line := range strings.Lines(string(archive.Comment)) {
				applies := strings.HasPrefix(line, "apply")
				if applies && !planned {
					continue
				}
				var drawn []byte
				if applies {
					drawn, _ = judge.run("graph", "-plan=tfplan")
				}
				before := judge.text.Len()
				judge.step(strings.TrimSpace(line))
				ours.step(strings.TrimSpace(line))
				planned = !strings.Contains(judge.text.String()[before:], "\nexit 1\n")
				requireSame(t, judge.String(), ours.String())
				requireOrder(t, string(drawn), ours)
			}
		})
	}
}

var arrow = regexp.MustCompile(`"\[root\] (.*)" -> "\[root\] (.*)"`)

// requireOrder holds Plumb's last apply to every ordering in Terraform's graph of the same plan.
func requireOrder(t *testing.T, dot string, ours *workspace) {
	needs := map[string][]string{}
	for _, edge := range arrow.FindAllStringSubmatch(strings.ReplaceAll(dot, `\"`, `"`), -1) {
		needs[edge[1]] = append(needs[edge[1]], edge[2])
	}
	operation := func(node string) string {
		candidates := []string{"create:" + node, "update:" + node, "read:" + node}
		if address, _, destroys := strings.Cut(node, " (destroy"); destroys {
			candidates = []string{"delete:" + address}
			for other := range needs {
				if other != node && strings.HasPrefix(other, address+" (destroy") {
					return "" // the log does not tell an instance's objects apart
				}
			}
		}
		for _, candidate := range candidates {
			if ours.position("apply_start", candidate) >= 0 {
				return candidate
			}
		}
		return ""
	}
	for node := range needs {
		later, seen := operation(node), map[string]bool{}
		for queue := needs[node]; later != "" && len(queue) > 0; queue = queue[1:] {
			if seen[queue[0]] {
				continue
			}
			seen[queue[0]], queue = true, append(queue[:len(queue):len(queue)], needs[queue[0]]...)
			if earlier := operation(queue[0]); earlier != "" && !ours.precedes(earlier, later) {
				t.Fatalf("%s did not wait for %s\n%s", later, earlier, ours)
			}
		}
	}
}
