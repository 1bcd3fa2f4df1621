package render_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// TestMain lets the test binary be the shapes provider too.
func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != "" {
		if err := tf6server.Serve(shapesAddress, func() tfprotov6.ProviderServer { return shapes{} }); err != nil {
			panic(err)
		}
		return
	}
	m.Run()
}

// bench is one directory in which Terraform and Plumb take turns, so that both start from the same state.
type bench struct {
	*testing.T
	dir, terraform, plumb, cliConfig string
	ignored                          []string // keys of a plan, and words of a log line, in which the engines differ
}

func newBench(t *testing.T) *bench {
	b := &bench{t, t.TempDir(), testenv.Program(t, "terraform"), testenv.Engine(t), os.DevNull, nil}
	t.Parallel()
	return b
}

func (b *bench) write(name, content string) {
	b.Helper()
	path := filepath.Join(b.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		b.Fatal(err)
	}
}

func (b *bench) try(program string, args ...string) (string, error) {
	cmd := exec.CommandContext(b.Context(), program, args...)
	cmd.Dir, cmd.Env = b.dir, append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE="+b.cliConfig, "TF_INPUT=0")
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (b *bench) run(program string, args ...string) string {
	b.Helper()
	output, err := b.try(program, args...)
	if err != nil {
		b.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
	return output
}

func (b *bench) same(what string, terraform, plumb any) {
	b.Helper()
	if difference := cmp.Diff(terraform, plumb); difference != "" {
		b.Errorf("%s (-terraform +plumb):\n%s", what, difference)
	}
}

// plan compares the two saved plans, and leaves Terraform's in terraform.plan.
func (b *bench) plan(flags ...string) {
	b.Helper()
	var texts [2][]string
	var documents [2]map[string]any
	for i, program := range []string{b.terraform, b.plumb} {
		file := filepath.Base(program) + ".plan"
		texts[i] = planLines(b.run(program, append([]string{"plan", "-no-color", "-out=" + file}, flags...)...))
		text := b.run(program, "show", "-json", file)
		if err := new(tfjson.Plan).UnmarshalJSON([]byte(text)); err != nil {
			b.Errorf("terraform-json refuses the plan of %s: %v", program, err)
		}
		documents[i] = b.tidy(b.decode(text))
		dropMarksOfReplacements(documents[i])
	}
	b.same(fmt.Sprint("plan ", flags), strings.Join(texts[0], "\n"), strings.Join(texts[1], "\n"))
	b.same(fmt.Sprint("show -json of plan ", flags), documents[0], documents[1])
}

var factLine = regexp.MustCompile(`^(?: |[-+]/[-+] |Plan:|No changes|Changes to Outputs)`)

// planLines drops the paragraphs, which are Plumb's own, and all that follows the plan.
func planLines(text string) []string {
	for _, end := range []string{"\nSaved the plan", "\nWarning: Check", "\nWarning: Some objects", "\nWarning: Resource targeting", "\nmoved {"} {
		text, _, _ = strings.Cut(text, end)
	}
	if _, after, found := strings.Cut(text, "following symbols:"); found && strings.Contains(text, "development overrides") {
		text = after
	}
	var kept []string
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		insideResource := line == "" && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "    ")
		if insideResource || factLine.MatchString(line) {
			kept = append(kept, line)
		}
	}
	return kept
}

func (b *bench) decode(text string) map[string]any {
	b.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var document map[string]any
	if err := decoder.Decode(&document); err != nil {
		b.Fatalf("%v in %s", err, text)
	}
	return document
}

// dropMarksOfReplacements allows for Terraform, which in planned_values forgets what the schema says
// is sensitive about a replacement.
func dropMarksOfReplacements(document map[string]any) {
	changes, _ := document["resource_changes"].([]any)
	resources, _ := document["planned_values"].(map[string]any)["root_module"].(map[string]any)["resources"].([]any)
	replaced := map[any]bool{}
	for _, change := range changes {
		change := change.(map[string]any)
		replaced[change["address"]] = len(change["change"].(map[string]any)["actions"].([]any)) == 2
	}
	for _, resource := range resources {
		if resource := resource.(map[string]any); replaced[resource["address"]] {
			delete(resource, "sensitive_values")
		}
	}
}

// eachObject visits the objects of a document, the inner ones first.
func eachObject(value any, visit func(map[string]any)) {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			eachObject(member, visit)
		}
		visit(value)
	case []any:
		for _, element := range value {
			eachObject(element, visit)
		}
	}
}

// tidy drops what is ignored, and sorts the lists that Terraform gives in no fixed order.
func (b *bench) tidy(document map[string]any) map[string]any {
	eachObject(document, func(object map[string]any) {
		for _, key := range append(b.ignored, "timestamp") {
			delete(object, key)
		}
		for _, key := range []string{"relevant_attributes", "replace_paths", "child_modules"} {
			list, _ := object[key].([]any)
			slices.SortFunc(list, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		}
	})
	return document
}

func (b *bench) text(args ...string) {
	b.Helper()
	plumb, _, _ := strings.Cut(b.run(b.plumb, args...), "\nWarning: Provider development overrides")
	b.same(fmt.Sprint(args), b.run(b.terraform, args...), plumb)
}

func (b *bench) state() {
	b.Helper()
	b.text("show", "-no-color")
	b.json("show", "-json")
}

func (b *bench) json(args ...string) {
	b.Helper()
	b.same(fmt.Sprint(args), b.tidy(b.decode(b.run(b.terraform, args...))), b.tidy(b.decode(b.run(b.plumb, args...))))
}

var (
	varying     = regexp.MustCompile(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|"@timestamp":"[^"]*"|after \d+s|"elapsed_seconds":\d+`)
	ownWords    = regexp.MustCompile(`"detail":"(?:[^"\\]|\\.)*"|"signature":.*"return_type":"\w+"|Terraform|Plumb`)
	progress    = regexp.MustCompile(`^(?:\S+(?: \(.*\))?: (?:Creat|Modif|Destr|Read|Refresh|Provision|Prepar|Import)|\S+ \(local-exec\)|\w+ complete!)`)
	excerptLine = regexp.MustCompile(`^(?:Error: |Warning: |  on |  with | +\d+: |    [├│])`)
)

// log compares the lines of a command in any order. Plumb runs first, and the state is put back for Terraform.
func (b *bench) log(args ...string) {
	b.Helper()
	stateFile := filepath.Join(b.dir, "terraform.tfstate")
	before, _ := os.ReadFile(stateFile) // there may be none yet
	lines := func(program string) []string {
		output, err := b.try(program, args...)
		kept := []string{fmt.Sprint("failed: ", err != nil)}
		for line := range strings.Lines(ownWords.ReplaceAllString(varying.ReplaceAllString(output, "*"), "*")) {
			if slices.ContainsFunc(b.ignored, func(word string) bool { return strings.Contains(line, word) }) {
				continue
			}
			if strings.HasPrefix(line, "{") && !strings.Contains(line, `"type":"version"`) || progress.MatchString(line) || excerptLine.MatchString(line) {
				kept = append(kept, line)
			}
		}
		slices.Sort(kept)
		return kept
	}
	plumb := lines(b.plumb)
	b.write("terraform.tfstate", string(before))
	b.same(fmt.Sprint(args), lines(b.terraform), plumb)
}

// TestCLIScenarios runs the script at the head of each archive. "plan", "state", "text", "json" and
// "log" compare Plumb with Terraform, but for what "ignore" names;
// "terraform" runs it alone; "use" and "remove" change the files.
func TestCLIScenarios(t *testing.T) {
	paths, err := filepath.Glob("testdata/scenarios/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			b := newBench(t)
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files := map[string]string{}
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
				b.write(file.Name, files[file.Name])
			}
			b.run(b.terraform, "init", "-plugin-dir="+testenv.Mirror(t))
			for line := range bytes.Lines(archive.Comment) {
				if words := strings.Fields(string(line)); len(words) > 0 && words[0] != "#" {
					b.step(words[0], words[1:], files)
				}
			}
		})
	}
}

func (b *bench) step(verb string, args []string, files map[string]string) {
	switch verb {
	case "plan":
		b.plan(args...)
	case "state":
		b.state()
	case "text":
		b.text(args...)
	case "json":
		b.json(args...)
	case "ignore":
		b.ignored = args
	case "log":
		b.log(args...)
	case "terraform":
		b.run(b.terraform, args...)
	case "use":
		b.write("main.tf", files[args[0]])
	case "remove":
		if err := os.Remove(filepath.Join(b.dir, args[0])); err != nil {
			b.Fatal(err)
		}
	default:
		b.Fatalf("unknown step %q", verb)
	}
}
