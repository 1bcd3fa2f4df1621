package parity

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func TestRefusalComesBeforeMemoryRunsOut(t *testing.T) {
	testenv.Slow(t)
	const kibibyte = `format("%1024s", "")`
	locals, resources := "locals { v0 = "+kibibyte+" }\n", resource("r0", "input = "+kibibyte)
	for i := range 30 {
		locals += fmt.Sprintf("locals { v%d = \"${local.v%d}${local.v%[2]d}\" }\n", i+1, i)
		resources += resource(fmt.Sprint("r", i+1), fmt.Sprintf(`input = "${terraform_data.r%d.input}${terraform_data.r%[1]d.input}"`, i))
	}
	loops := "locals { a = [for a in range(1000) : [for b in range(1000) : [for c in range(1000) : c]]] }"
	for _, text := range []string{locals, resources, loops} {
		w := newWorkspace(t, testenv.Engine(t), only("main.tf", text))
		command := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -v 4194304 && exec "$0" plan`, w.binary)
		command.Dir, command.Env = w.dir, environment(w.dir)
		out, _ := command.CombinedOutput()
		if command.ProcessState.ExitCode() != 1 || !strings.Contains(strings.Join(strings.Fields(string(out)), " "), "more than the limit of") {
			t.Errorf("%s: %.2000s", command.ProcessState, out)
		}
	}
}
