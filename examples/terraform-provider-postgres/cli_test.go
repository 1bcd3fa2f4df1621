package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pgtest"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func TestCLIGivesTheSameVerdicts(t *testing.T) {
	tests := []string{"TestRole", "TestGrant", "TestInheritActsOnMemberships", "TestPasswordsThatSASLprepChanges",
		"TestNamesStayTextAndAreRenamedInPlace", "TestHalfMadeDatabaseIsNotLost", "TestFunctionAndDataSource", "TestQuoteIdentifier"}
	for _, cli := range []string{"terraform", "tofu"} {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, "initdb")
			cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^("+strings.Join(tests, "|")+")$")
			cmd.Env = append(cmd.Environ(), "PLUMBTEST_CLI="+testenv.Program(t, cli))
			if output, err := cmd.CombinedOutput(); err != nil || bytes.Count(output, []byte("--- PASS")) != len(tests) {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

// install has the CLI launch the provider as a program, and returns the provider block.
func install(t *testing.T, w *clitest.Workspace, server *pgtest.Server) string {
	dir := t.TempDir()
	if err := os.Symlink(must(os.Executable()), filepath.Join(dir, "terraform-provider-postgres")); err != nil {
		t.Fatal(err)
	}
	settings := filepath.Join(dir, "settings.tfrc")
	write(t, settings, fmt.Sprintf("provider_installation {\n dev_overrides {\n %q = %q\n }\n}\n", address, dir))
	w.Serve(address, nil)
	w.Env = []string{"TF_CLI_CONFIG_FILE=" + settings}
	return providerBlock(server, Config{})
}

func TestCLIKeepsThePasswordNowhere(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *clitest.Workspace) {
		const password = "correct-horse-battery"
		server, role := pgtest.Shared(t), "secretive "+w.CLI
		config := install(t, w, server) + strings.Replace(example("resources/postgres_role/resource.tf"), `= "app"`, `= "`+role+`"`, 1)
		w.Env = append(w.Env, "TF_VAR_password="+password, "TF_LOG=trace")

		w.Write(strings.Replace(config, "64MB", "plenty", 1)).TryApply().Fails("invalid value for parameter").Omits(password)
		w.Write(config).Run("plan", "-out=saved").OK().Omits(password)
		w.Run("show", "-json", "saved").Says("password_wo").Omits(password)
		w.Run("apply", "saved").Says("1 added", "Create returned").Omits(password)
		expectLogin(t, server, role, password, true)

		state := string(must(os.ReadFile(filepath.Join(w.Dir, "terraform.tfstate"))))
		if strings.Contains(state, password) || strings.Contains(state, "SCRAM") || strings.Contains(server.Log(), password) {
			t.Error("the password is in the state or in the server's log")
		}
	})
}

// OpenTofu 1.11 has neither identities nor queries.
func TestCLIQueriesAndImportsByIdentity(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *clitest.Workspace) {
		if w.CLI != "terraform" {
			t.Skip("only Terraform has this")
		}
		server := pgtest.Shared(t)
		server.Exec(t, "postgres", `CREATE ROLE "team_A/""1""" LOGIN`, `ALTER ROLE "team_A/""1""" SET datestyle = 'iso'`,
			"CREATE ROLE team_b", "CREATE ROLE teamster", `CREATE DATABASE "te/am"`, `GRANT CREATE ON DATABASE "te/am" TO team_b`)
		w.Write(install(t, w, server) + `
			resource "postgres_schema" "s" {
			  database = "te/am"
			  name     = "public"
			}
			import {
			  to       = postgres_schema.s
			  identity = { database = "te/am", name = "public" }
			}
			resource "postgres_grant" "g" {
			  role       = "team_b"
			  database   = "te/am"
			  privileges = ["CREATE"]
			}
			import {
			  to       = postgres_grant.g
			  identity = { role = "team_b", database = "te/am" }
			}`)
		write(t, filepath.Join(w.Dir, "team.tfquery.hcl"), example("list-resources/postgres_role/list-resource.tfquery.hcl"))

		w.Run("query", "-generate-config-out=found.tf").OK().Says(`team_A/"1"`, "team_b").Omits("teamster")
		w.Apply().Says("4 imported, 0 added, 0 changed")
		w.State().Get("postgres_role.team_0").Has("login", "true").Has("settings", `{"DateStyle": "iso"}`)
		w.Settled()
	})
}

func TestCLIDocsAreCurrent(t *testing.T) {
	t.Parallel()
	here := must(os.Getwd())
	docs := exec.Command(testenv.Program(t, "go"), "run", "-C", "../..", "./cmd/plumb", "-chdir="+here, "docs", "-check")
	if output, err := docs.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
