//go:build unix

package install

import (
	"os"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
)

func TestOrderOfSources(t *testing.T) {
	p := newProject(t)
	p.finds("", "error: Terraform's and OpenTofu's job")
	p.publish("home/.terraform.d/plugins", openTofuHost, "1.0.0", "1.10.0", "1.9.0", "2.0.0-rc1")
	p.finds("", "home/.terraform.d/plugins 1.10.0")
	p.finds("2.0.0-rc1", "home/.terraform.d/plugins 2.0.0-rc1")
	p.finds("> 3", "error: has 1.0.0, 1.10.0")

	p.publish("skipped", terraformHost, "9.0.0")
	p.publish("mirror", terraformHost, "0.1.0")
	p.write("home/.tofurc", `provider_installation {
	  filesystem_mirror {
	    path    = "skipped"
	    exclude = ["registry.terraform.io/HashiCorp/*"]
	  }
	  filesystem_mirror {
	    path    = "skipped"
	    include = ["example.com/*/*"]
	  }
	  filesystem_mirror {
	    path    = "mirror"
	    include = ["*/widget"]
	  }
	  network_mirror { url = "unused" }
	  direct {}
	}`)
	p.finds("", "mirror 0.1.0")
	p.finds("9.0.0", "error: ruled out")

	p.publish("data/providers", terraformHost, "0.0.1")
	p.environ = append(p.environ, "TF_DATA_DIR=data")
	p.finds("", "data/providers 0.0.1")

	p.write("dev/terraform-provider-widgets", "another")
	p.write("dev/terraform-provider-widget_dev", "dev")
	p.write("home/.terraformrc", "\uFEFFprovider_installation {\r\n dev_overrides {\r\n \"hashicorp/widget\" = \"dev\"\r\n }\r\n}\r\n")
	if warnings := p.finds("> 3", "dev").Warnings(); len(warnings) != 1 || warnings[0].Summary != "Provider development overrides are in effect" {
		t.Errorf("got %v", warnings)
	}

	p.environ = append(p.environ, `TF_REATTACH_PROVIDERS={"registry.opentofu.org/hashicorp/widget":{"Protocol":"grpc","Addr":{"Network":"unix","String":"`+p.path("gone")+`"}}}`)
	if _, err := must(p.finder().Find(t.Context(), widget, nil))(t.Context(), client.StartOptions{}); err == nil || !strings.Contains(err.Error(), "TF_REATTACH_PROVIDERS does not answer") {
		t.Errorf("got %v", err)
	}

	p.write("a=b", "by type")
	p.write("c", "by address")
	p.overrides = []string{"widget=a=b", "other/widget=c"}
	if warnings := p.finds("> 3", "by type").Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0].Detail, "other/widget") {
		t.Errorf("got %v", warnings)
	}
	p.overrides = append(p.overrides, "hashicorp/widget=c")
	p.finds("", "by address")
	if got, problem := p.init("", false); got.Source != "-provider hashicorp/widget=c" {
		t.Errorf("got %+v %s", got, problem)
	}
}

func TestSettingsFile(t *testing.T) {
	p := newProject(t)
	p.publish("mirror", terraformHost, "1.0.0")
	p.write("dev/terraform-provider-widget", "dev")
	p.environ = append(p.environ, "TF_CLI_CONFIG_FILE=rc")
	if warnings := p.finds("", "error: Missing required provider").Warnings(); len(warnings) != 1 {
		t.Errorf("got %v", warnings)
	}
	for text, want := range map[string]string{
		`{"provider_installation": [{"filesystem_mirror": [{"path": "mirror"}], "direct": [{}]}]}`: "mirror 1.0.0",
		`{"provider_installation": {"dev_overrides": {"hashicorp/widget": "dev"}, "direct": {}}}`:  "dev",
		`provider_installation {`:                                                       "error: Invalid CLI configuration: rc",
		`provider_installation = 1`:                                                     "error: must be a block",
		"provider_installation {\n mirror {} }":                                         `error: line 2: "mirror" is not`,
		`provider_installation { filesystem_mirror {} }`:                                "error: needs a path",
		`provider_installation { filesystem_mirror { path = "m", include = ["a/b*"]} }`: `error: "a/b*" is not`,
		`provider_installation { dev_overrides { "a/b/c/d" = "dev" } }`:                 "error: not a source address",
		`provider_installation { dev_overrides { "hashicorp/widget" = "mirror" } }`:     "error: holds no executable",
	} {
		p.write("rc", text)
		p.finds("", want)
	}
}

func TestBadOptions(t *testing.T) {
	for words, options := range map[string]Options{
		"not NAME=PATH":  {Overrides: []string{"./provider"}},
		"neither":        {Overrides: []string{"a_b=c"}},
		"given twice":    {Overrides: []string{"a=b", "A=c"}},
		"must be the JS": {Environ: []string{"TF_REATTACH_PROVIDERS={"}},
	} {
		if _, err := New(options); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("want %q, got %v", words, err)
		}
	}
}

func TestGoPackage(t *testing.T) {
	p := newProject(t)
	p.environ = os.Environ()
	p.write("go.mod", "module example.com/m\n\ngo 1.26\n")
	p.write("lib/lib.go", "package lib")
	// The program is no provider, so starting it reports what it printed.
	for _, c := range []struct{ path, body, want string }{
		{"cmd", `println("first")`, "It printed:\n\nfirst"},
		{"./cmd", `println("second")`, "It printed:\n\nsecond"},
		{"example.com/m/cmd", `println("second")`, "It printed:\n\nsecond"},
		{"cmd", `oops`, "undefined: oops"},
		{"lib", "", "is a library"},
		{"./absent", "", "neither a file nor a Go package"},
	} {
		p.write("cmd/main.go", "package main\nfunc main() {"+c.body+"}")
		p.overrides = []string{"widget=" + c.path}
		factory, err := p.finder().Find(t.Context(), addr.ImpliedProvider("widget"), nil)
		if err == nil {
			_, err = factory(t.Context(), client.StartOptions{})
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: want %q, got %v", c.path, c.want, err)
		}
	}
}

func TestFindsTheCLIConfiguration(t *testing.T) {
	mirrorIn := func(dir string) string {
		return "provider_installation {\n filesystem_mirror { path = \"" + dir + "\" }\n}\n"
	}
	p := newProject(t)
	p.publish("listed", terraformHost, "1.0.0")
	p.publish("named", terraformHost, "2.0.0")
	p.write("home/.terraformrc", "disable_checkpoint = true\n")
	p.write("home/.terraform.d/a.tfrc.bak", mirrorIn("named"))
	p.write("home/.terraform.d/mirror.tfrc", mirrorIn("listed"))
	p.finds("", "listed 1.0.0")

	// A relative name starts where the program did, and the directory is then not read.
	p.write("start/cli.tfrc", mirrorIn("named"))
	p.environ, p.startDir = append(p.environ, "TF_CLI_CONFIG_FILE=cli.tfrc"), p.path("start")
	p.finds("", "named 2.0.0")
}
