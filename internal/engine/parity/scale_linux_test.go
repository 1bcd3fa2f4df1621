package parity

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func resource(name string, arguments ...string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n  %s\n}\n", name, strings.Join(arguments, "\n  "))
}

// Every shape is of terraform_data, so that no provider is measured.
var shapes = []struct {
	name string
	text func(count string) string
}{
	{"flat", func(count string) string { return resource("a", count, `input = "a-${count.index}"`) }},
	{"pairs", func(count string) string {
		return resource("a", count) + resource("b", count, "input = terraform_data.a[count.index].id")
	}},
	{"splat", func(count string) string {
		return resource("a", count) + resource("b", count, "input = element(terraform_data.a[*].id, count.index)")
	}},
	{"modules", func(count string) string {
		return "module \"m\" {\n  source = \"./chain\"\n  " + count + " / 5\n  first = count.index\n}\n"
	}},
}

func chain() string {
	text := "variable \"first\" {}\n" + resource("r0", "input = var.first")
	for i := range 4 {
		text += resource(fmt.Sprint("r", i+1), fmt.Sprintf("input = terraform_data.r%d.id", i))
	}
	return text
}

// BenchmarkScale reports the CPU time and peak memory of whole commands. OpenTofu only plans, and
// only the smaller size, as it grows with the square.
func BenchmarkScale(b *testing.B) {
	tofu, plumb := testenv.Program(b, "tofu"), testenv.Engine(b)
	plan := []string{"plan", "-out=tfplan"}
	for _, shape := range shapes {
		for _, size := range []int{1000, 10000} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				text := shape.text(fmt.Sprint("count = ", size))
				totals := map[string]float64{}
				for b.Loop() {
					dir := prepare(b, plumb, text)
					planning := measure(b, totals, "plan", dir, plumb, plan...)
					measure(b, totals, "apply", dir, plumb, "apply", "tfplan")
					measure(b, totals, "no-op", dir, plumb, "plan", "-detailed-exitcode")
					if size == 1000 {
						totals["ratio"] += float64(measure(b, totals, "tofu-plan", prepare(b, tofu, text), tofu, plan...)) / float64(planning)
					}
				}
				report(b, totals)
			})
		}
	}
}

func prepare(b *testing.B, binary, text string) string {
	dir := b.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "chain"), 0o700); err != nil {
		b.Fatal(err)
	}
	for name, content := range map[string]string{"main.tf": text, "chain/main.tf": chain()} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	measure(b, map[string]float64{}, "init", dir, binary, "init")
	return dir
}

func measure(b *testing.B, totals map[string]float64, name, dir, binary string, args ...string) time.Duration {
	command := exec.Command(binary, args...)
	command.Dir, command.Env = dir, environment(dir)
	if err := command.Run(); err != nil {
		b.Fatalf("%s %s: %v", binary, args, err)
	}
	cpu := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	totals[name+"-cpu-ms"] += float64(cpu.Milliseconds())
	totals[name+"-MiB"] += float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	return cpu
}
