package parity

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func running(command string, more ...string) string {
	return "provisioner \"local-exec\" {\ncommand = " + command + "\n" + strings.Join(more, "\n") + "\n}"
}

// withFiles returns a directory with a configuration and the files that it reads. The edit "changed" rewrites run.sh and adds new.sh.
func withFiles(t *testing.T, binary, text string) *workspace {
	return newWorkspace(t, binary, txtar.Parse([]byte("-- main.tf --\n"+text+`
-- run.sh --
echo reviewed > ran
-- outer.tftpl --
${file("run.sh")}
-- @changed/run.sh --
echo changed > ran
-- @changed/new.sh --
`)))
}

func (w *workspace) content(name string) string {
	content, _ := os.ReadFile(filepath.Join(w.dir, name))
	return string(content)
}

var fileCalls = []string{
	`file("run.sh")`, `filebase64("run.sh")`, `filemd5("run.sh")`, `filesha1("run.sh")`, `filesha256("run.sh")`, `filesha512("run.sh")`,
	`filebase64sha256("run.sh")`, `core::filebase64sha512("run.sh")`, `fileexists("new.sh")`, `join(" ", fileset(".", "*.sh"))`,
	`templatefile("run.sh", {})`, `templatefile("outer.tftpl", {})`,
}

func TestCLIAFileThatChangedAfterThePlanIsRefused(t *testing.T) {
	for _, call := range fileCalls {
		t.Run(call, func(t *testing.T) {
			t.Parallel()
			for _, binary := range []string{testenv.Program(t, "terraform"), testenv.Engine(t)} {
				w := withFiles(t, binary, "locals { script = "+call+" }\n"+resource("a", running(`"echo '${local.script}' > ran"`)))
				w.expect(0, "", "plan", "-out=tfplan")
				w.edit("@changed/")
				w.expect(1, `"severity":"error"`, "apply", "tfplan")
				if ran := w.content("ran"); ran != "" {
					t.Errorf("%s ran the provisioner: %s", binary, ran)
				}
			}
		})
	}
}

// Terraform lets most of these through.
func TestNothingIsAppliedOnceAFileHasChanged(t *testing.T) {
	testenv.Slow(t)
	const token = "variable \"token\" {\nephemeral = true\ndefault = \"t\"\n}\n"
	for name, text := range map[string]string{
		"provisioner":         resource("a", running(`file("run.sh")`)),
		"computed path":       resource("a", `for_each = toset(["run"])`, running(`file("${each.key}.sh")`)),
		"try":                 resource("a", running(`try(file("run.sh"), "true")`)),
		"missing at first":    resource("a", running(`try(file("new.sh"), "true")`)),
		"unknown variable":    resource("a", running(`templatefile("outer.tftpl", { id = self.id })`)),
		"unknown variables":   resource("a", running(`templatefile("run.sh", jsondecode("{\"id\": \"${self.id}\"}"))`)),
		"unknown loop":        resource("a", running(`join("", [for part in split("-", self.id) : file("run.sh")])`)),
		"ephemeral beside it": token + resource("a", running(`templatefile("outer.tftpl", { token = var.token })`)),
		"argument":            resource("a", `input = file("run.sh")`),
		"output":              `output "o" { value = file("run.sh") }`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := withFiles(t, testenv.Engine(t), text+"\n"+resource("unrelated"))
			w.expect(0, "", "plan", "-out=tfplan")
			w.edit("@changed/")
			w.expect(1, "A file has changed since the plan", "apply", "tfplan")
			if strings.Contains(w.content("terraform.tfstate"), "terraform_data") || w.content("ran") != "" {
				t.Error("something was applied")
			}
			w.expect(0, "", "plan", "-out=tfplan")
			if !strings.Contains(text, "new.sh") { // which is empty, and so no command
				w.expect(0, "", "apply", "tfplan")
			}
		})
	}
	for name, next := range map[string]string{"destroy": "-destroy", "replace": "-replace=terraform_data.a"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := withFiles(t, testenv.Engine(t), resource("a", running(`file("run.sh")`, "when = destroy")))
			w.expect(0, "", "apply", "-auto-approve")
			w.expect(0, "", "plan", "-out=tfplan", next)
			w.edit("@changed/")
			w.expect(1, `file(\"run.sh\") does not give`, "apply", "tfplan")
		})
	}
}

func TestSavedPlanHasNothingOfAnEphemeralArgument(t *testing.T) {
	w := withFiles(t, testenv.Engine(t), `
variable "secrets" {
  ephemeral = true
  type      = list(string)
}
locals {
  direct = fileexists(var.secrets[0])
  looped = [for secret in var.secrets : fileexists("${secret}.txt")]
}`)
	unpacked := func() []byte {
		w.expect(0, "", "plan", "-out=tfplan", `-var=secrets=["hunter2"]`)
		_, packed, _ := strings.Cut(w.content("tfplan"), "\n")
		unpacker, err := gzip.NewReader(strings.NewReader(packed))
		w.must(err)
		plain, err := io.ReadAll(unpacker)
		w.must(err)
		return plain
	}
	if plain := unpacked(); bytes.Contains(plain, []byte("hunter2")) || bytes.Contains(plain, []byte("salt")) {
		t.Errorf("the plan has a record of the calls: %q", plain)
	}
	w.must(os.WriteFile(filepath.Join(w.dir, "more.tf"), []byte(`locals { read = file("run.sh") }`), 0o600))
	sum := sha256.Sum256([]byte(w.content("run.sh")))
	if plain := unpacked(); !bytes.Contains(plain, []byte("salt")) || bytes.Contains(plain, sum[:]) {
		t.Errorf("want a salted digest of the file: %q", plain)
	}
}
