package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func TestInstanceLimitComesBeforeAnyPlanning(t *testing.T) {
	for _, source := range []string{
		block("count = 1e12"),
		"module \"m\" {\nsource = \"./m\"\ncount = 1000\n}\n-- m/main.tf --\n" + block("count = 100000"),
	} {
		w := newWorld(t)
		contains(t, describe(w.try(source)), "Too many instances", "250000")
		w.called("validate")
	}
}

// nested has n locals, each of which is step with the one before in place of @.
func nested(first, step string, n int) string {
	source := "locals {\nv0 = " + first + "\n"
	for i := range n {
		source += fmt.Sprintf("v%d = %s\n", i+1, strings.ReplaceAll(step, "@", fmt.Sprint("local.v", i)))
	}
	return source + "}\n"
}

func TestValuesThatRepeatEachOtherAreRefused(t *testing.T) {
	testenv.Slow(t)
	for name, c := range map[string]struct{ source, want string }{
		"tuples":    {nested("1", "[@, @]", 60), "local.v25 holds more than the limit of 50000000 values"},
		"objects":   {nested(`sensitive("s")`, "{ a = { b = @, c = @ } }", 60), "limit of 50000000 values"},
		"for":       {nested("1", "{ a = [for i in range(1000) : @] }", 6), "local.v3 holds"},
		"text":      {nested(`format("%1000000s", "")`, "[@, @]", 60), "local.v10 holds more than the limit of 512 MiB of text"},
		"in module": {"module \"m\" {\nsource = \"./m\"\n}\n-- m/main.tf --\n" + nested("1", "[@, @]", 24) + `output "o" { value = [local.v24, local.v24] }`, "output.o holds"},
	} {
		t.Run(name, func(t *testing.T) {
			got := describe(newWorld(t).try(c.source))
			contains(t, got, "Value too large", c.want)
			if strings.Count(got, "Value too large") != 1 {
				t.Errorf("want one error:\n%s", got)
			}
		})
	}
	newWorld(t).apply(nested("1", "[@, @]", 24))
}
