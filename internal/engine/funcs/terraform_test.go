package funcs

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func terraform(t *testing.T, dir string, args ...string) ([]byte, error) {
	cmd := exec.Command(testenv.Program(t, "terraform"), args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
	return cmd.Output()
}

func TestCLIRecording(t *testing.T) {
	all := cases()
	got := askTerraform(t, all)
	if *record {
		var file strings.Builder
		file.WriteString("# Recorded from Terraform by: go test -run TestCLIRecording -record\n")
		for _, src := range all {
			file.WriteString(src + separator + got[src] + "\n")
		}
		if err := os.WriteFile(resultsFile, []byte(file.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want := recorded()
	for _, src := range all {
		if got[src] != want[src] {
			t.Errorf("%s\nTerraform %s\n recorded %s", src, got[src], want[src])
		}
	}
}

// Terraform parses a whole file again for each diagnostic in it.
const casesPerFile = 40

// askTerraform plans all cases together, without those that fail, until the plan succeeds.
func askTerraform(t *testing.T, all []string) map[string]string {
	dir, results := workDir(t), map[string]string{}
	for {
		pending := slices.DeleteFunc(slices.Clone(all), func(src string) bool { return results[src] != "" })
		writeConfiguration(t, dir, pending, len(all))
		log, err := terraform(t, dir, "plan", "-json", "-input=false", "-out=plan")
		if err == nil {
			for i, v := range plannedValues(filepath.Join(dir, "plan")) {
				results[pending[i]] = showResult(v)
			}
			return results
		}
		failures := map[string][]string{}
		for line := range bytes.Lines(log) {
			var message struct{ Diagnostic *tfjson.Diagnostic }
			if json.Unmarshal(line, &message) != nil || message.Diagnostic == nil || message.Diagnostic.Severity != "error" {
				continue
			}
			var file int
			at := message.Diagnostic.Range
			if at == nil || !strings.HasPrefix(at.Filename, "cases") {
				t.Fatalf("an error belongs to no case: %s", line)
			}
			must(fmt.Sscanf(at.Filename, "cases%d.tf", &file))
			src := pending[file*casesPerFile+at.Start.Line-2]
			before := must(os.ReadFile(filepath.Join(dir, at.Filename)))[:at.Start.Byte]
			failures[src] = append(failures[src], showError(src, message.Diagnostic.Summary, len(before)-bytes.LastIndexByte(before, '\n')-1))
		}
		if len(failures) == 0 {
			t.Fatalf("%v: %s", err, log)
		}
		for src, errs := range failures {
			results[src] = joinErrors(errs)
		}
	}
}

func writeConfiguration(t *testing.T, dir string, pending []string, most int) {
	files := map[string]string{"locals.tf": string(must(os.ReadFile("testdata/locals.tf")))}
	for i := range most/casesPerFile + 1 {
		files[fmt.Sprintf("cases%d.tf", i)] = ""
	}
	var groups, examples []string
	for group := range slices.Chunk(pending, casesPerFile) {
		name := fmt.Sprintf("cases%d", len(groups))
		groups = append(groups, "local."+name)
		var body strings.Builder
		for _, src := range group {
			body.WriteString(replaceUnknowns(src, &examples) + ",\n")
		}
		files[name+".tf"] = fmt.Sprintf("locals { %s = [for u in [local.u] : [\n%s]][0] }\n", name, body.String())
	}
	files["main.tf"] = fmt.Sprintf(`
terraform {
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}
variable "ephemeral" {
  default   = "e"
  ephemeral = true
}
resource "terraform_data" "examples" { input = [%s] }
locals {
  u       = terraform_data.examples.output
  pending = terraform_data.examples.output[0]
  untyped = jsondecode(terraform_data.examples.id)
  results = concat(%s)
}
resource "terraform_data" "sensitivity" { input = local.results }
output "values" {
  value     = local.results
  sensitive = true
}
`, strings.Join(append([]string{`""`}, examples...), ",\n"), strings.Join(groups, ", "))
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// replaceUnknowns writes, for each unknown(EXAMPLE), a planned output of the example's type.
// The text keeps its length, so that the places of errors stay the same.
func replaceUnknowns(src string, examples *[]string) string {
	out := []byte(src)
	_ = hclsyntax.VisitAll(parse(src), func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name == "unknown" {
			example := src[call.OpenParenRange.End.Byte:call.CloseParenRange.Start.Byte]
			if !slices.Contains(*examples, example) {
				*examples = append(*examples, example)
			}
			at := call.Range()
			copy(out[at.Start.Byte:at.End.Byte], fmt.Sprintf("%-*s", at.End.Byte-at.Start.Byte, fmt.Sprintf("u[%d]", 1+slices.Index(*examples, example))))
		}
		return nil
	})
	return string(out)
}

// plannedValues reads the plan file itself, since its JSON form drops the types and
// refinements of unknown values. The numbers are those of its protobuf fields.
func plannedValues(path string) []cty.Value {
	archive := must(zip.OpenReader(path))
	defer archive.Close()
	plan := must(fs.ReadFile(archive, "tfplan"))
	values := decodeValue(fields(plan, 4, 2, 2, 1)[0], cty.DynamicPseudoType)
	var sensitive []cty.Path
	for _, encoded := range fields(plan, 3, 9, 4) {
		var path cty.Path
		for _, step := range fields(encoded, 1) {
			if names := fields(step, 1); names != nil {
				path = path.GetAttr(string(names[0]))
			} else {
				key := fields(step, 2, 1)[0]
				path = path.Index(decodeValue(key, must(msgpack.ImpliedType(key))))
			}
		}
		sensitive = append(sensitive, path[1:])
	}
	return marks.Apply(values, marks.Sensitive, sensitive).AsValueSlice()
}

func decodeValue(encoded []byte, ty cty.Type) cty.Value { return must(msgpack.Unmarshal(encoded, ty)) }

// fields returns every value at a path of field numbers in a protobuf message.
func fields(message []byte, path ...protowire.Number) (found [][]byte) {
	if len(path) == 0 {
		return [][]byte{message}
	}
	for len(message) > 0 {
		number, kind, n := protowire.ConsumeTag(message)
		if number == path[0] {
			inner, _ := protowire.ConsumeBytes(message[n:])
			found = append(found, fields(inner, path[1:]...)...)
		}
		message = message[n+protowire.ConsumeFieldValue(number, kind, message[n:]):]
	}
	return found
}

func TestCLISignatures(t *testing.T) {
	var metadata tfjson.MetadataFunctions
	if err := json.Unmarshal(must(terraform(t, t.TempDir(), "metadata", "functions", "-json")), &metadata); err != nil {
		t.Fatal(err)
	}
	declared, table := joined(fixed(), inDirectory(Options{}), inPhase(Options{})), Table(Options{})
	for name, want := range metadata.Signatures {
		if _, ok := table[name]; !ok {
			t.Errorf("%s is missing", name)
			continue
		}
		f := declared[strings.TrimPrefix(name, "core::")]
		got, wantParams := f.Params(), want.Parameters
		if (f.VarParam() == nil) != (want.VariadicParameter == nil) || len(got) != len(wantParams) {
			t.Errorf("%s takes another number of arguments", name)
			continue
		}
		if f.VarParam() != nil {
			got, wantParams = append(got, *f.VarParam()), append(wantParams, want.VariadicParameter)
		}
		for i, p := range wantParams {
			if !sameParameter(got[i], p) {
				t.Errorf("%s: got %+v, want %+v", name, got[i], *p)
			}
		}
	}
	for name := range table {
		// Terraform knows list and map only to refuse them.
		if bare := strings.TrimPrefix(name, "core::"); metadata.Signatures[name] == nil && bare != "list" && bare != "map" {
			t.Errorf("Terraform has no %s", name)
		}
	}
}

func sameParameter(got function.Parameter, want *tfjson.FunctionParameter) bool {
	return got.Name == want.Name && got.AllowNull == want.IsNullable && (got.Type.IsCapsuleType() || got.Type.Equals(want.Type))
}
