package engine_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// In a shape, SIZE is the number of elements and of instances, and LINES is as many lines of text.
// The elements have two types in turn, so that to compare their types pair by pair allocates.
const growthLocals = `
variable "on" { default = true }
locals {
  indexes = [for i, _ in split("", format("%SIZEs", "")) : i]
  names   = [for i in local.indexes : "n${i}"]
  mixed   = [for i in local.indexes : [i, "n${i}"][i % 2]]
  objects = [for i in local.indexes : { name = local.mixed[i] }]
  by_name = { for i in local.indexes : "n${i}" => local.objects[i] }
  groups  = { a = local.names, b = reverse(local.names) }
  users   = { for i in local.indexes : "n${i}" => { group = ["a", "b"][i % 2] } }
}
`

func local(expression string) string { return "locals { result = " + expression + " }\n" }

func eachUser(input string) string {
	return "resource \"terraform_data\" \"b\" {\nfor_each = local.users\ninput = " + input + "\n}\n"
}

func eachModule(arguments, body string) string {
	return "module \"m\" {\nsource = \"./m\"\ncount = SIZE\nname = \"n${count.index}\"\n" + arguments + "\n}\n-- m/main.tf --\nvariable \"name\" {}\n" + body
}

const counted = "resource \"terraform_data\" \"a\" { count = SIZE }\n"

var growthShapes = map[string]string{
	"conditional/objects":   local("var.on ? local.objects : []"),
	"conditional/map":       local("var.on ? local.by_name : {}"),
	"conditional/nested":    local("var.on ? { a = local.objects } : { a = [] }"),
	"conditional/typed":     local(`[var.on ? local.mixed : toset([]), var.on ? local.mixed : tolist([1]), var.on ? local.by_name : tomap({ a = { name = 1 } })]`),
	"conditional/unknown":   local(`toset(timestamp() == "" ? local.mixed : null)`),
	"conditional/failing":   local("can(var.on ? local.objects : [1])"),
	"conditional/resource":  "resource \"terraform_data\" \"a\" { for_each = local.users }\n" + local("var.on ? terraform_data.a : {}"),
	"conditional/instances": eachUser(`length(each.value.group == "a" ? local.objects : [])`),

	"convert/nested":   local("tolist([local.mixed, []])"),
	"convert/shapes":   local(`tolist([for i in local.indexes : { "k${i}" = local.mixed[i] }])`),
	"convert/failing":  local("can(tolist(concat(local.mixed, [{}])))"),
	"convert/map":      local("convert(tomap(local.by_name), map(map(string)))"),
	"convert/defaults": local(`convert(tolist(local.objects), list(object({ name = string, port = optional(number, 1) })))`),
	"coalesce":         local(`[coalesce(local.objects, []), coalesce(local.mixed...), lookup(tomap({ a = tolist(["a"]) }), "b", local.mixed)]`),
	"concat":           local("concat([for x in local.mixed : tolist([x])]...)"),
	"setunion":         local("setunion([for x in local.mixed : [x]]...)"),
	"setproduct":       local(`setproduct(local.mixed, ["a"])`),

	"search/key":      eachUser("contains(local.groups[local.users[each.key].group], each.key)"),
	"search/value":    local(`[for user in [for name in local.names : { name = name, peers = local.names }] : contains(user.peers, user.name)]`),
	"search/chosen":   eachUser(`contains(each.value.group == "a" ? local.names : [], each.key)`),
	"search/derived":  eachUser(`contains(setunion(local.groups[each.value.group], ["x"]), each.key)`),
	"search/objects":  eachUser("contains(local.objects, { name = each.key })"),
	"search/secret":   eachUser("contains(sensitive(local.groups[each.value.group]), each.key)"),
	"search/absent":   eachUser(`try(index(local.indexes, -length(each.key)), 0)`),
	"search/unknown":  counted + eachUser("contains(terraform_data.a[*].id, each.key)"),
	"search/awaited":  counted + eachUser("contains(terraform_data.a[*].id, terraform_data.a[index(local.names, each.key)].id)"),
	"search/prefixed": counted + eachUser(`contains([for i, a in terraform_data.a : "${i}:${a.id}"], each.key)`),
	"loop":            local("[for i in local.indexes : (local.objects[*].name)[i]]"),

	"module/toset":    eachModule("all = local.names", "variable \"all\" {}\nlocals { set = toset(var.all) }\n"+local("contains(local.set, var.name)")),
	"module/constant": eachModule("", `locals { set = toset([for i, _ in split("", format("%SIZEs", "")) : "n${i}"]) }`+"\n"+local("contains(local.set, var.name)")),
	"module/typed": eachModule(`all = { name = count.index, names = local.groups[["a", "b"][count.index % 2]] }`,
		`variable "all" { type = object({ name = string, names = set(string), port = optional(number, 1) }) }`+"\n"+local("contains(var.all.names, var.name)")),
	"module/output": eachModule("all = local.names",
		"variable \"all\" { type = set(string) }\noutput \"all\" { value = var.all == null ? [] : tolist(var.all) }"),

	"template/file":    local(`templatefile("lines.tpl", {})`) + "-- lines.tpl --\nLINES",
	"template/string":  `locals { text = file("lines.tpl") }` + "\n" + local(`templatestring(local.text, {})`) + "-- lines.tpl --\nLINES",
	"template/heredoc": "locals {\na = <<-END\nLINESEND\n}\n",
}

// planOfShape returns a function that plans a shape at some size.
func planOfShape(t testing.TB, shape string, size int) func() {
	source := strings.NewReplacer("SIZE", strconv.Itoa(size), "LINES", strings.Repeat("  a line of plain text\n", size)).Replace(growthLocals + shape)
	files, dir := splitFiles(source), t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "lines.tpl"), files["lines.tpl"], 0o600); err != nil {
		t.Fatal(err)
	}
	return func() {
		c, diags := config.LoadSnapshot(files)
		if !diags.HasErrors() {
			_, diags = engine.New(c, engine.Options{Dir: dir, Parallelism: 1}).Plan(t.Context(), state.New(), engine.PlanOptions{})
		}
		if diags.HasErrors() {
			t.Fatal(describe(diags))
		}
	}
}

func TestAPlanGrowsNoFasterThanItsConfiguration(t *testing.T) {
	testenv.Slow(t)
	for name, shape := range growthShapes {
		t.Run(name, func(t *testing.T) {
			allocated := func(size int) float64 {
				plan := planOfShape(t, shape, size)
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				plan()
				runtime.ReadMemStats(&after)
				return float64(after.TotalAlloc - before.TotalAlloc)
			}
			if growth := allocated(1200) / allocated(300); growth > 5 {
				t.Errorf("4 times the size allocates %.1f times the memory", growth)
			}
		})
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(growthShapes)) {
		for _, size := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for plan := planOfShape(b, growthShapes[name], size); b.Loop(); {
					plan()
				}
			})
		}
	}
}
