package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/check"
)

const userPage = `
-- docs/resources/user.md --
'''terraform
resource "forge_user" "a" { name = "someone" }
'''
`

const repositoryPage = `
-- docs/resources/repository.md --
'''hcl
resource "forge_repository" "a" {
  name  = "site"
  owner = "my-user"
}
'''
`

func note(body string) string {
	return "\n-- examples/resources/forge_note/resource.tf --\nresource \"forge_note\" \"a\" {\nname = \"main\"\n" + body + "\n}\n"
}

func TestEveryKindOfExampleIsChecked(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		subject, archive string
		sent, never      string // patterns for what creates were given
		warning          string
		varied           bool
	}{
		"a module in any layout": {subject: "forge_note", sent: `Name:app\w+ Text:from a sibling`, archive: `
-- examples/complete/app/main.tf --
resource "forge_note" "a" {
  name = local.name
  text = var.text
}
-- examples/complete/app/variables.tofu --
variable "text" { default = "from a sibling" }
locals { name = "app" }
`},
		"a page of the old website, with gaps, a newer argument and another provider's block": {subject: "forge_note", sent: `Name:page\w+ Text:hello`, archive: `
-- website/docs/r/note.html.markdown --
1. Write this:

   ~~~HCL
   provider "forge" {
     alias = "admin"
     host  = "forge.their-company.com"
   }

   resource "forge_note" "broken" {
     name = <your name>
   }

   resource "forge_note" "a" {
     provider = "forge.admin"
     name     = "page"
     text     = "hello"
     colour   = "red"
     ...
   }

   $ terraform apply
   ~~~
`},
		"a page that leaves out a required argument": {subject: "forge_note", sent: `Name:exname\w+ Text:part`, archive: `
-- docs/guides/notes.md --
'''
resource "forge_note" "a" {
  text = "part"
}
'''
`},
		"a test with a format": {subject: "forge_note", sent: `Name:tf-exrname\w+ Text:fixed 100% Filename: Labels:map\[n:3 owner:exowner\]`, archive: `
-- internal/provider/note_test.go --
package provider

const prefix = "fixed"

func config(rName, owner string) string {
	return providerConfig + fmt.Sprintf(´
resource "forge_note" "test" {
  name   = "tf-%[1]s"
  text   = "%[3]s 100%%"
  labels = { owner = %[2]q, n = %[4]d }
  %[5]s
}´, rName, owner, prefix, 3, extra())
}
`},
		"a test with a sum, and a block in another function": {subject: "forge_repository", sent: `Name:exname\w+ Owner:base\w+`, archive: `
-- repository_test.go --
package provider

func base() string { return "resource \"forge_user\" \"u\" {\n name = \"base\"\n}\n" }

func config(name string) string {
	return base() + ´resource "forge_repository" "test" {
  name  = "´ + name + ´"
  owner = forge_user.u.name
}´
}
`},
		"no example": {subject: "forge_note", sent: `Name:example\w+`},
		"variables without a value": {subject: "forge_note", sent: `Text:a-exundeclared Filename: Labels:map\[kept:yes one:exbare\]`, archive: note(`
text   = "a-${var.undeclared}"
labels = { one = var.bare, kept = "yes" }`) + `variable "bare" {}`},
		"other providers and modules": {subject: "forge_note", sent: `Text:ex\w* Filename: Labels:map\[vpc:ex\w+\]`, archive: note(`
count      = length(module.net.zones)
depends_on = [aws_instance.web]
text       = join(",", aws_instance.web[*].id)
labels     = { vpc = local.vpc }`) + `
locals { vpc = data.aws_vpc.main.id }
resource "aws_instance" "web" {}
`},
		"keys from a missing file and from another provider": {subject: "forge_key", sent: `PublicKey:ecdsa`, archive: `
-- examples/resources/forge_key/resource.tf --
resource "forge_key" "a" {
  name            = "deploy"
  public_key      = tls_private_key.a.public_key_openssh
  private_key_pem = file("private_key.pem")
}
`},
		"the public half of a private key": {subject: "forge_note", sent: `Text:ecdsa`, never: `PRIVATE`, archive: note(`text = tls_private_key.a.public_key_openssh`)},
		"a file of the repository": {subject: "forge_note", sent: `Text:from the file`, archive: note(`text = file("${path.module}/../../shared.txt")`) + `
-- examples/shared.txt --
from the file
`},
		"a misspelt reference": {subject: "forge_repository", sent: `Owner:near\w+`, archive: userPage + `
-- examples/resources/forge_repository/resource.tf --
resource "forge_user" "the_user" { name = "near" }
resource "forge_repository" "a" {
  name  = "site"
  owner = forge_user.user.name
}
`},
		"a reference to another page": {subject: "forge_repository", sent: `Owner:someone\w+`, archive: userPage + strings.Replace(repositoryPage, `"my-user"`, "forge_user.elsewhere.name", 1)},
		"an error that names what is missing": {
			subject: "forge_repository", sent: `Owner:someone\w+`, never: `Owner:ada `, archive: userPage + strings.Replace(repositoryPage, "my-user", "ada", 1),
		},
		"a bare 404, for a parent with a parent": {subject: "forge_secret", sent: `Repository:site\w+ RepositoryOwner:someone\w+`, archive: userPage + repositoryPage + `
-- docs/resources/secret.md --
'''terraform
resource "forge_secret" "a" {
  repository_owner = "my-org"
  repository       = "my-repo"
  name             = "TOKEN"
}
'''
`},
		"an identifier that is somebody's": {subject: "forge_badge", sent: `UserID:id-`, never: `UserID:1\b`, archive: userPage + `
-- docs/resources/badge.md --
'''terraform
resource "forge_badge" "a" {
  name    = "gold"
  user_id = 1
}
'''
`},
		"an identifier that is somebody's, in a main example": {subject: "forge_badge", sent: `UserID:id-`, never: `UserID:1\b`, archive: userPage + `
-- examples/resources/forge_badge/resource.tf --
resource "forge_badge" "a" {
  name    = "gold"
  user_id = 1
}
`},
		"an object with a kind and no name": {subject: "forge_mount", sent: `Type:disk Path:exa\w+`, archive: `
-- docs/mount.md --
'''hcl
resource "forge_mount" "a" { type = "disk" }
'''
`},
		"no example, and a parent": {subject: "forge_badge", sent: `UserID:id-`},
		"a bad block beside a good one": {subject: "forge_note", sent: `Name:main`, warning: "resource.tf:7", archive: note("") + `
resource "forge_note" "bad" {
  name = = "x"
}
`},
		"a main example that fails, and a page that works": {subject: "forge_key", sent: `Name:page`, warning: "it needs both keys", archive: `
-- examples/resources/forge_key/resource.tf --
resource "forge_key" "a" { name = "main" }
-- docs/resources/key.md --
'''terraform
resource "forge_key" "a" {
  name            = "page"
  public_key      = var.public_key
  private_key_pem = var.key
}
'''
`},
		"an example of which a part works": {varied: true, subject: "forge_note", sent: `Name:main`, warning: "the text is reserved", archive: note(`text = "reserved"`)},
		"an example that overrides the provider's settings": {varied: true, subject: "forge_note", sent: `Text:kept Filename: Labels:map\[\] Host: Token: `, warning: "the token is not for", archive: note(`
text  = "kept"
host  = "eu.example.com"
token = "theirs"`)},
		"a secret that is the word for any string": {varied: true, subject: "forge_note", sent: `Name:main`, warning: "only a part of the example", archive: note(`
text  = "reserved"
token = "example"`)},
		"a mirror of somebody's server": {subject: "forge_repository", sent: `MirrorURL:https://git-their-company-com.example.com/a.git`, never: `their-company\.com`,
			archive: userPage + strings.Replace(repositoryPage, "}", `  mirror_url = "https://git.their-company.com/a.git"`+"\n}", 1)},
		"hosts in a map and in a variable": {subject: "forge_note", sent: `Text:host=db-example-io.example.com `, never: `169\.254|\.io\b`, archive: note(`
text   = var.connection
labels = { endpoint = "169.254.169.254" }`) + `variable "connection" { default = "host=db.example.io port=1" }`},
		"hosts with no scheme": {subject: "forge_note", sent: `Text:ldap-theirs-com.example.com Filename: Labels:map\[server:db.example.com:5432\]`, archive: note(`
text   = "ldap.theirs.com"
labels = { server = "db:5432" }`)},
		"a file to read keeps its name": {subject: "forge_note", sent: `SourcePath:\S*plumb-check\d+/data.txt`, archive: note(`source_path = "./data.txt"`)},
		"a host that is computed": {subject: "forge_note", sent: `Name:page`, never: `their`, warning: "names the host their.com", archive: note(`text = join("", ["https:/", "/their.com"])`) + `
-- docs/note.md --
'''hcl
resource "forge_note" "a" { name = "page" }
'''
`},
		"files outside the repository, and hidden ones": {subject: "forge_note", sent: `Name:main`, never: `sesame`, archive: note(`
text   = file("../../../../outside.txt")
labels = { a = core::file("../../../.git/config"), b = templatefile("t.tpl", {}), c = filebase64(join("/", ["..", "..", "..", ".git", "config"])) }`) + `
-- .git/config --
sesame
-- ../outside.txt --
sesame
-- examples/resources/forge_note/t.tpl --
${file("../../../.git/config")}
`},
		"a path on this machine": {varied: true, subject: "forge_note", sent: `Filename:\S*plumb-check\d+/profile`, never: `~|PLUMB-CHECK|Filename:[^/ A-Z]`, archive: note(`filename = "~/.profile"`)},
		"a provisioner": {subject: "forge_note", sent: `Name:main`, archive: note(`text = terraform_data.a.id`) + `
resource "terraform_data" "a" {
  provisioner "local-exec" { command = "exit 1" }
}
`},
		"a command that the user wrote": {subject: "forge_command", sent: `Command:make`, archive: `
-- check.hcl --
resource "forge_command" "a" {
  name    = "a"
  command = "make"
}
`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, options := &forge{}, check.Options{Examples: repositoryOf(t, c.archive), Types: []string{c.subject}}
			if c.varied {
				options.Budget = "60"
			}
			report, err := f.check(t, options)
			if err != nil || len(report.Findings) > 0 || report.Coverage[0].Uncovered != "" {
				t.Fatalf("%v, with %+v", err, report)
			}
			if !regexp.MustCompile(c.sent).MatchString(f.sent()) || c.never != "" && regexp.MustCompile(c.never).MatchString(f.sent()) {
				t.Errorf("want %s and not %s in:\n%s", c.sent, c.never, f.sent())
			}
			if warnings := strings.Join(report.Warnings, "\n"); !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("the warnings are %q, want %q", warnings, c.warning)
			}
			equal(t, f.hosts, []string{""})
		})
	}
}

func TestConfigFileOfTheManual(t *testing.T) {
	t.Parallel()
	f, root := &forge{}, repositoryOf(t, userPage+note(`filename = "/srv/fixtures/a.txt"`)+`
-- examples/resources/forge_repository/resource.tf --
resource "forge_repository" "a" {
  name       = "site"
  owner      = "nobody"
  size       = 5
  mirror_url = "https://git.staging.internal/${var.team}"
}
`)
	report, err := f.check(t, check.Options{Examples: root, Config: "testdata/check.hcl", Types: []string{"forge_repository", "forge_command", "forge_note"}, Budget: "40"})
	if err != nil || len(report.Warnings) > 0 {
		t.Fatal(err, report.Warnings)
	}
	equal(t, f.hosts, []string{"forge.staging.internal"})
	equal(t, report.Coverage[0].Uncovered, "the -config file skips it")
	pinned := regexp.MustCompile(`forgeRepository.* Owner:tester\w+ MirrorURL:https://git.staging.internal/platform Size:<nil>}`)
	if n := strings.Count(f.sent(), "forgeRepository"); n < 5 || len(pinned.FindAllString(f.sent(), -1)) != n || !strings.Contains(f.sent(), "Filename:/srv/fixtures/a") {
		t.Errorf("it sent:\n%s", f.sent())
	}
}

func TestPagesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	page := "```hcl\nresource \"forge_note\" \"größe\" {\n  name = \"page\"\n  text = <<-EOT\n    größe\n  EOT\n}\n```"
	for _, text := range []string{page, "\ufeff" + strings.ReplaceAll(page, "\n", "\r\n"), "caf\xe9\n" + page, strings.TrimSuffix(page, "\n```")} {
		f, root := &forge{}, repositoryOf(t, "")
		write(t, filepath.Join(root, "docs", "note.md"), text)
		if _, err := f.check(t, check.Options{Examples: root, Types: []string{"forge_note"}}); err != nil || !strings.Contains(f.sent(), "Text:größe\n ") {
			t.Errorf("%q gave %v and %q", text, err, f.sent())
		}
	}
}

func TestLinkOutOfTheRepositoryIsNotFollowed(t *testing.T) {
	t.Parallel()
	f, root := &forge{}, repositoryOf(t, note(`text = file("link")`)+"-- ../outside.txt --\nsesame\n")
	if err := os.Symlink(filepath.Join(root, "..", "outside.txt"), filepath.Join(root, "examples", "resources", "forge_note", "link")); err != nil {
		t.Skip(err)
	}
	if _, err := f.check(t, check.Options{Examples: root, Types: []string{"forge_note"}}); err != nil || strings.Contains(f.sent(), "sesame") {
		t.Errorf("%v, and it sent %s", err, f.sent())
	}
}

func TestLinkedDirectoriesAreReadOrNamed(t *testing.T) {
	t.Parallel()
	f, root := &forge{}, repositoryOf(t, strings.Replace(note(""), "examples/resources/forge_note", "shared/note", 1)+`
-- examples/resources/README --
-- ../outside/resource.tf --
resource "forge_user" "a" { name = "outside" }
`)
	for link, target := range map[string]string{
		"examples/resources/forge_note": "../../shared/note", "examples/resources/forge_user": "../../../outside",
		"examples/loop": "..", "shared/note/back": "../../examples",
	} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skip(err)
		}
	}
	report, err := f.check(t, check.Options{Examples: root, Types: []string{"forge_note", "forge_user"}})
	if err != nil || !strings.Contains(f.sent(), "Name:main") || strings.Contains(f.sent(), "outside") {
		t.Errorf("%v, and it sent %s", err, f.sent())
	}
	if warnings := fmt.Sprint(report.Warnings); !strings.Contains(warnings, "forge_user is not read") || strings.Contains(warnings, "forge_note is not read") {
		t.Errorf("the warnings are %s", warnings)
	}
}

func TestExamplesInAHiddenDirectoryAreRead(t *testing.T) {
	t.Parallel()
	f, root := &forge{}, repositoryOf(t, strings.Replace(note(""), "examples/", ".ci/examples/", 1))
	if _, err := f.check(t, check.Options{Examples: filepath.Join(root, ".ci", "examples"), Types: []string{"forge_note"}}); err != nil || !strings.Contains(f.sent(), "Name:main") {
		t.Errorf("%v, and it sent %s", err, f.sent())
	}
}

func TestUnreadableDirectoryBesideTheExamplesIsPassedOver(t *testing.T) {
	t.Parallel()
	f, root := &forge{}, repositoryOf(t, note(""))
	if err := os.Mkdir(filepath.Join(root, "data"), 0); err != nil {
		t.Fatal(err)
	}
	if _, err := f.check(t, check.Options{Examples: root, Types: []string{"forge_note"}}); err != nil || !strings.Contains(f.sent(), "Name:main") {
		t.Errorf("%v, and it sent %s", err, f.sent())
	}
}

func TestIdentifierOfAnObjectThatCannotBeMadeIsNotSent(t *testing.T) {
	t.Parallel()
	f, root := &forge{}, repositoryOf(t, `
-- check.hcl --
type "forge_user" { skip = true }
-- docs/badge.md --
'''hcl
resource "forge_badge" "a" {
  name    = "gold"
  user_id = 1
}
'''
`)
	_, err := f.check(t, check.Options{Examples: root, Types: []string{"forge_badge"}})
	fails(t, err, "could check no resource type")
	if strings.Contains(f.sent(), "UserID:1}") {
		t.Errorf("it sent %s", f.sent())
	}
}

func TestNoNumberIsGuessedForAnotherObject(t *testing.T) {
	t.Parallel()
	const page = "-- docs/ticket.md --\n'''hcl\nresource \"forge_ticket\" \"a\" {\nname = \"a\"\nmilestone = 1\nreviewers = [1, 2]\n}\n'''\n"
	const own = "-- check.hcl --\nresource \"forge_ticket\" \"a\" {\nname = \"a\"\nboard_ids = [\"7\"]\n}\n"
	for _, archive := range []string{page, own} {
		f := &forge{}
		report, err := f.check(t, check.Options{Examples: repositoryOf(t, archive), Types: []string{"forge_ticket"}, Budget: "200"})
		if err != nil || f.trespassed {
			t.Fatalf("%v, and it sent:\n%s", err, f.sent())
		}
		unreached := fmt.Sprint(report.Coverage[0].Unreached)
		if !strings.Contains(unreached, "milestone no number is guessed") || strings.Contains(unreached, "max_users") {
			t.Errorf("it did not reach %s", unreached)
		}
	}
}

func TestWhereTheProviderBlockComesFrom(t *testing.T) {
	file := func(body string) string {
		return "\n-- examples/provider/provider.tf --\nprovider \"forge\" {\n" + body + "\n}\n"
	}
	quoted := "\n-- docs/index.md --\n'''hcl\nprovider \"forge\" {\n  host = \"localhost\"\n}\n'''\n"
	t.Setenv("TF_VAR_forge_host", "from-variable")
	for name, c := range map[string]struct {
		archive, dir string
		own          bool
		host, said   string
	}{
		"a named directory":             {archive: file(`host = "forge.mine.com"`), dir: "examples", host: "forge.mine.com"},
		"a variable with no value":      {archive: file(`host = var.host`), dir: "examples"},
		"a variable that is set":        {archive: file(`host = var.forge_host`) + `variable "forge_host" {}`, dir: "examples", host: "from-variable"},
		"a repository":                  {archive: file(`host = "localhost"`), host: "localhost"},
		"a repository, with a host":     {archive: file(`host = "forge.theirs.com"`), said: "is not used, as it names the host forge.theirs.com"},
		"a repository's docs":           {archive: file(`host = "localhost"`) + quoted, said: "is quoted by the docs"},
		"a host in a variable":          {archive: file(`host = "https://${var.tenant}"`) + `variable "tenant" { default = "forge.theirs.com" }`, said: "names the host forge.theirs.com"},
		"the end of a host":             {archive: file(`host = local.site`) + `locals { site = "${"a"}.theirs.com" }`, said: "theirs.com"},
		"a private address":             {archive: file(`host = var.address`) + `variable "address" { default = "10.0.0.5" }`, said: "names the host 10.0.0.5"},
		"a name and a port":             {archive: file(`host = local.node`) + `locals { node = "db:5432" }`, said: "names the host db"},
		"a computed host":               {archive: file(`host = join(".", ["theirs", "com"])`), said: "calls the function join"},
		"a local that reads a file":     {archive: file(`host = "localhost"`) + `locals { a = file("../../../outside.txt") }`, said: "calls the function file"},
		"a token with a dot":            {archive: file("host = \"localhost\"\ntoken = \"hvs.secret\""), host: "localhost"},
		"an outdated argument":          {archive: file(`api_key = var.key`) + `variable "key" { sensitive = true }`, dir: "examples", host: "none", said: "api_key"},
		"the default":                   {archive: file(`host = "localhost"`) + quoted, own: true, host: "localhost"},
		"the default, with a test host": {archive: file(`host = "forge.test"`), own: true, host: "none", said: "give -config="},
		"the default, with a variable":  {archive: file("host = \"localhost\"\ntoken = var.token") + `variable "token" {}`, own: true, host: "localhost"},
		"the user's file, with a typo":  {archive: "\n-- check.hcl --\nprovider \"forge\" { host = var.hots }", host: "none", said: "refers to var.hots"},
		"a directory with a go.mod":     {archive: file(`host = "forge.mine.com"`) + "-- examples/go.mod --\n", dir: "examples", host: "forge.mine.com"},
		"the default, with a host":      {archive: file(`host = "forge.mine.com"`), own: true, host: "none", said: "give -config="},
		"the user's file":               {archive: file(`host = "localhost"`) + "-- check.hcl --\nprovider \"forge\" { host = \"forge.mine.com\" }", host: "forge.mine.com"},
		"the example's own file":        {archive: `provider "forge" { host = "localhost" }`, dir: "examples"},
		"an example's variable":         {archive: `variable "v" { default = "changed" }` + file(`host = var.v`) + `variable "v" { default = "localhost" }`, dir: "examples", host: "localhost"},
	} {
		t.Run(name, func(t *testing.T) {
			f, root := &forge{}, repositoryOf(t, note("text = var.v")+c.archive)
			_, err := f.check(t, check.Options{Examples: filepath.Join(root, c.dir), InOwnRepository: c.own, Types: []string{"forge_note"}})
			if said := fmt.Sprint(f.notes, err); !strings.Contains(said, c.said) || (err != nil) != (c.host == "none") {
				t.Errorf("want %q in %s", c.said, said)
			}
			equal(t, strings.Join(f.hosts, " and "), strings.TrimPrefix(c.host, "none"))
		})
	}
}

func TestTroubleIsReportedBeforeAnyWork(t *testing.T) {
	t.Parallel()
	settings := func(text string) string { return note("") + "-- check.hcl --\n" + text }
	for want, c := range map[string]struct {
		archive, subject string
		down             bool
	}{
		"the token has expired":                             {archive: settings(`provider "forge" { token = "old-token" }`)},
		"cannot be configured: Cannot read":                 {archive: note(""), down: true},
		"resource.tf:3: Unsupported argument":               {archive: note("colour = 1")},
		`is not for this provider, which is called "forge"`: {archive: settings(`provider "froge" { host = "forge.test" }`)},
		`check.hcl:1: the provider has no`:                  {archive: settings(`type "forge_notes" {}`)},
		`has no argument txet. Did you mean`:                {archive: settings(`type "forge_note" { pin = ["txet"] }`)},
		"name is required, so it cannot be":                 {archive: settings(`type "forge_note" { exclude = ["name"] }`)},
		"has no top-level argument id":                      {archive: settings(`type "forge_note" { values = { id = 1 } }`)},
		"check.hcl:1: Unsupported argument":                 {archive: settings(`type "forge_note" { pins = [] }`)},
		"check.hcl:1: pin must be inside":                   {archive: settings(`pin = []`)},
		"check.hcl:1: this is none of the":                  {archive: settings(`module "a" {}`)},
		"the -config file skips it":                         {archive: settings(`type "forge_note" { skip = true }`)},
		"may run a program on this machine. To":             {subject: "forge_command"},
	} {
		f := &forge{down: c.down}
		report, err := f.check(t, check.Options{Examples: repositoryOf(t, c.archive), Types: []string{when(c.subject == "", "forge_note") + c.subject}})
		fails(t, err, want)
		equal(t, len(f.created)+len(report.Coverage), 0)
	}
}

func TestBrokenExampleIsToldFirstAndCostsOnlyItsType(t *testing.T) {
	t.Parallel()
	f := &forge{}
	report, err := f.check(t, check.Options{Examples: repositoryOf(t, note("text = ")+userPage), Types: []string{"forge_note", "forge_user"}})
	fails(t, err, "forge_note: ")
	if notes := strings.Join(f.notes, "\n"); !strings.Contains(notes, "An example of forge_note cannot be used") || !strings.Contains(notes, "1 from the docs") {
		t.Errorf("the notes are %s", notes)
	}
	equal(t, []bool{report.Coverage[0].Uncovered == "", report.Coverage[1].Uncovered == ""}, []bool{false, true})
}
