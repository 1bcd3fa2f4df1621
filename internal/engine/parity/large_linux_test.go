package parity

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func report(b *testing.B, totals map[string]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, total := range totals {
		b.ReportMetric(total/float64(b.N), unit)
	}
}

// BenchmarkLargeValues plans with 100,000 elements, and beside Terraform with as many as that can manage.
func BenchmarkLargeValues(b *testing.B) {
	terraform, plumb := testenv.Program(b, "terraform"), testenv.Engine(b)
	const common = "variable \"on\" { default = true }\nlocals { names = [for i, _ in split(\"\", format(\"%SIZEs\", \"\")) : \"n${i}\"] }\n"
	for _, shape := range []struct {
		name string
		size int
		text string
	}{
		{"objects", 4000, `output "o" { value = length(var.on ? [for name in local.names : { name = name }] : []) }`},
		{"resource", 1000, resource("a", "for_each = toset(local.names)") + `output "o" { value = length(var.on ? terraform_data.a : {}) }`},
		{"template", 8000, `output "o" { value = length(templatefile("lines.tpl", {})) }`},
		{"contains", 1000, resource("a", "count = SIZE") + "locals { ids = terraform_data.a[*].id }\n" +
			`output "o" { value = length([for name in local.names : contains(local.ids, name)]) }`},
	} {
		for _, size := range []int{shape.size, 100_000} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				totals := map[string]float64{}
				plan := func(name, binary string) float64 {
					dir := prepare(b, binary, strings.ReplaceAll(common+shape.text, "SIZE", fmt.Sprint(size)))
					if err := os.WriteFile(filepath.Join(dir, "lines.tpl"), []byte(strings.Repeat("a line of plain text\n", size)), 0o600); err != nil {
						b.Fatal(err)
					}
					return float64(measure(b, totals, name, dir, binary, "plan"))
				}
				for b.Loop() {
					if ours := plan("plumb", plumb); size == shape.size {
						totals["ratio"] += plan("terraform", terraform) / ours
					}
				}
				report(b, totals)
			})
		}
	}
}

// BenchmarkApplyMemory reports the peak memory of applies that create and update every object.
func BenchmarkApplyMemory(b *testing.B) {
	plumb := testenv.Engine(b)
	for name, arguments := range map[string][]string{
		"text": {"count = 1000", `input = format("%s-%d-%020000d", var.v, count.index, 0)`},
		"objects": {"count = 5000", `input = { name = "${var.v}-${count.index}", port = count.index, ` +
			`tags = { for i in range(10) : "key${i}" => "value-${i}-${count.index}" }, list = [for i in range(10) : "item-${i}-${count.index}"] }`},
	} {
		b.Run(name, func(b *testing.B) {
			totals := map[string]float64{}
			for b.Loop() {
				dir := prepare(b, plumb, "variable \"v\" {}\n"+resource("a", arguments...))
				measure(b, totals, "create", dir, plumb, "apply", "-auto-approve", "-var=v=a")
				measure(b, totals, "update", dir, plumb, "apply", "-auto-approve", "-var=v=b")
				info, err := os.Stat(filepath.Join(dir, "terraform.tfstate"))
				if err != nil {
					b.Fatal(err)
				}
				totals["state-MiB"] += float64(info.Size()) / (1 << 20)
			}
			report(b, totals)
		})
	}
}
