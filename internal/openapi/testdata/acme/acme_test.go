package main

import (
	"testing"

	"github.com/plumb-tf/plumb/plumbtest"
)

func (s *server) requireSent(t *testing.T, request, want string) {
	t.Helper()
	if got := s.bodies[request]; got != want {
		t.Errorf("%s sent %s, want %s", request, got, want)
	}
}

func TestProject(t *testing.T) {
	const project, config = "acme_project.p", `
variable "name" { default = "site" }
variable "kind" { default = "app" }
variable "template" { default = "go" }

resource "acme_project" "p" {
  owner        = "red"
  name         = var.name
  kind         = var.kind
  template     = var.template
  color        = "#FF00AA"
  time_to_live = "1h"
  topics       = ["b", "a"]
  events       = ["push"]
  maintainers  = ["ann"]
  settings     = jsonencode({ a = [1] })
  labels       = { x = "y" }
  password     = "correct-horse"
}

data "acme_project" "one" {
  owner = "red"
  name  = acme_project.p.name
}

data "acme_projects" "all" {
  team       = "red"
  depends_on = [acme_project.p]
}`
	w, s := setUp(t)
	w.Apply(config, plumbtest.Creates(project), plumbtest.Equal(project+".count_value", 3), plumbtest.Equal(project+".color", "#FF00AA"),
		plumbtest.Equal(project+".owner_details.login", "red"), plumbtest.Equal("data.acme_project.one.color", "ff00aa"),
		plumbtest.Equal("data.acme_projects.all.items[*].id", []int{7}))
	w.Apply(config, plumbtest.Var("name", "shop"), plumbtest.Updates(project), plumbtest.Equal(project+".revision", 2))
	w.Plan(config, plumbtest.Var("name", "shop"), plumbtest.Var("template", "rust"), plumbtest.Replaces(project))
	w.Plan(config, plumbtest.Var("name", "shop"), plumbtest.Var("kind", "library"), plumbtest.Error("the API would keep the old value"))
	w.Plan(config, plumbtest.Var("name", "Shop"), plumbtest.Error("^[a-z]+$"))
	// Only what the server was seen to add is ignored.
	s.objects["/projects/red/shop"]["events"] = []any{"push", "ping", "delete"}
	w.Plan(config, plumbtest.Var("name", "shop"), plumbtest.Updates(project))
}

func TestRefusedConfigurations(t *testing.T) {
	w, _ := setUp(t)
	for arguments, want := range map[string]string{"public = false\nmirror = \"m\"": "public", `color = "red"`: "{6}", "count_value = 10": "9"} {
		w.Plan("resource \"acme_project\" \"p\" {\nowner = \"red\"\nname = \"a\"\n"+arguments+"\n}", plumbtest.Error(want))
	}
	w.Plan(`resource "acme_settings" "s" {}`, plumbtest.Error("acme_settings"))
	w.Apply(`resource "acme_role" "r" { name = "system-a" }`, plumbtest.Error("that name is reserved"))
}

func TestVariantsAndRecursion(t *testing.T) {
	const config = `
variable "target" { default = { type = "web", url = "u", to = null } }

resource "acme_project_hook" "h" {
  owner   = "red"
  project = "site"
  target  = var.target
  rule    = { match = "a", rules = jsonencode([{ match = "b" }]) }
}`
	w, s := setUp(t)
	w.Apply(config)
	s.requireSent(t, "POST /projects/red/site/hooks", `{"rule":{"match":"a","rules":[{"match":"b"}]},"target":{"type":"web","url":"u"}}`)
	w.Import("acme_project_hook.h", plumbtest.ImportID("red/site/1"))
	w.Apply(config, plumbtest.Var("target", map[string]string{"type": "mail", "to": "t"}), plumbtest.Updates("acme_project_hook.h"))
	w.Plan(config, plumbtest.Var("target", map[string]string{"type": "mail", "url": "u"}), plumbtest.Error("type"))
}

func TestEnvelopesAndWaiting(t *testing.T) {
	const config = `
variable "text" { default = "a" }

resource "acme_server" "s" { size = 2 }

resource "acme_monitor" "m" {
  query = var.text
  type  = "log"
}

resource "acme_role" "r" {
  name   = "ops"
  policy = var.text
}

resource "acme_secret" "s" {
  name  = "a b"
  value = "secret-${var.text}"
}`
	w, s := setUp(t)
	w.Apply(config, plumbtest.Equal("acme_role.r.accessor", "a1"))
	if s.requireSent(t, "POST /servers", `{"server":{"size":2}}`); s.polls != 2 {
		t.Errorf("the action was asked for %d times, want 2", s.polls)
	}
	w.Apply(config, plumbtest.Var("text", "b"), plumbtest.Updates("acme_monitor.m"), plumbtest.Updates("acme_role.r"), plumbtest.Updates("acme_secret.s"))
	s.requireSent(t, "PATCH /monitors/1", `{"data":{"attributes":{"query":"b","type":"log"},"id":"1","type":"monitors"}}`)
	w.Import("acme_role.r", plumbtest.ImportID("ops"))
}

func TestOddNamesReachTheAPI(t *testing.T) {
	w, s := setUp(t)
	w.Apply(`
resource "acme_odd_s" "o" {
  a_b_c       = "$${x}\"\n` + "`" + `"
  x_y_z       = "1"
  line_break  = "` + "`" + `"
  user_name   = "2"
  user_name_2 = 3
  field       = "4"
  plus_1      = 5
  field_2     = "6"
}`)
	s.requireSent(t, "POST /odd\"$`s", "{\"+1\":5,\"-\":\"6\",\"a\\\"b`c\":\"${x}\\\"\\n`\",\"line\\nbreak\":\"`\",\"userName\":\"2\",\"user_name\":3,\"x,y.z=-\":\"1\",\"名前\":\"4\"}")
}
