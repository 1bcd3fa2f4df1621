package learn

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/install"
	"github.com/plumb-tf/plumb/internal/openapi"
	"github.com/plumb-tf/plumb/internal/scaffold"
	"github.com/plumb-tf/plumb/internal/testsupport/quirky"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func draft(t *testing.T) openapi.Start {
	return must(openapi.New(quirky.Document(t), "quirky", "example.com/test/quirky"))
}

func optionsFor(server *quirky.Server) Options {
	variables := map[string]string{"QUIRKY_ENDPOINT": server.Endpoint, "QUIRKY_HEADER": "X-Token: " + quirky.Token}
	return Options{
		Getenv:   func(name string) string { return variables[name] },
		Approve:  func(_, _ string) error { return nil },
		Progress: func(string) {},
	}
}

// files returns the contents of all files in a directory.
func files(t *testing.T, dir string) map[string]string {
	contents := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			contents[path] = string(must(os.ReadFile(filepath.Join(dir, path))))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func TestFailureChangesNothing(t *testing.T) {
	for want, c := range map[string]struct {
		spoil       func(*Options)
		mayHaveSent bool
	}{
		"set QUIRKY_ENDPOINT": {spoil: func(o *Options) { o.Getenv = func(string) string { return "" } }},
		"matches none":        {spoil: func(o *Options) { o.Types = []string{"quirky_projects"} }},
		"not approved":        {spoil: func(o *Options) { o.Approve = func(_, _ string) error { return errors.New("not approved") } }},
		"accepted nothing": {mayHaveSent: true, spoil: func(o *Options) {
			endpoint := o.Getenv("QUIRKY_ENDPOINT")
			o.Getenv = func(name string) string { return map[string]string{"QUIRKY_ENDPOINT": endpoint}[name] }
		}},
		"does not compile": {mayHaveSent: true, spoil: func(o *Options) {
			o.Types = []string{"quirky_project"}
			o.Build = func(context.Context) (client.Factory, error) { return nil, errors.New("does not compile") }
		}},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			dir, server := t.TempDir(), quirky.Start(t)
			for name, content := range draft(t).Files {
				if err := writeFile(filepath.Join(dir, name), content); err != nil {
					t.Fatal(err)
				}
			}
			before, options := files(t, dir), optionsFor(server)
			c.spoil(&options)
			if _, err := Run(t.Context(), must(openapi.Load(dir)), options); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got the error %v", err)
			}
			if server.Requests() > 0 && !c.mayHaveSent {
				t.Errorf("the server got %d requests", server.Requests())
			}
			if diff := cmp.Diff(before, files(t, dir)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

const ruleExample = `resource "quirky_project" "example" {
  name = "example-project"
  tier = "gold"
}

resource "quirky_project_rule" "example" {
  project_id = quirky_project.example.id
  name       = "example-rule"
  action     = "example-action"
  comment    = "example-comment"
}
`

func TestFromDocumentToRecordedTest(t *testing.T) {
	testenv.Slow(t)
	server := quirky.Start(t)
	t.Setenv("QUIRKY_ENDPOINT", server.Endpoint)
	t.Setenv("QUIRKY_HEADER", "X-Token: "+quirky.Token)
	project := scaffold.Project{Name: "quirky", Parent: t.TempDir(), Plumb: must(scaffold.Clone(must(filepath.Abs("../..")))), Environ: os.Environ(), Generated: draft(t).Files}
	must(project.Write(t.Context()))
	dir := filepath.Join(project.Parent, project.Module())
	options := optionsFor(server)
	options.Build = func(ctx context.Context) (client.Factory, error) {
		return must(install.New(install.Options{Dir: dir, DataDir: t.TempDir(), Environ: os.Environ()})).Open(ctx, ".")
	}

	report := must(Run(t.Context(), must(openapi.Load(dir)), options))
	verified := map[string]bool{}
	for _, v := range report.Resources {
		verified[v.Type] = v.Verified && v.Reason == ""
	}
	if diff := cmp.Diff(map[string]bool{"quirky_account": false, "quirky_people_alias": false, "quirky_people_name": false, "quirky_project": true, "quirky_project_rule": true, "quirky_settings": false}, verified); diff != "" {
		t.Fatal(diff, report.Table())
	}
	written := files(t, dir)
	// No probe has a word for what an update does to the quota. The events must stay, although made-up ones are dropped.
	var leftOut []string
	for _, match := range regexp.MustCompile("Without `(\\w+)`").FindAllStringSubmatch(written["RESOURCES.md"], -1) {
		leftOut = append(leftOut, match[1])
	}
	if diff := cmp.Diff([]string{"deadline", "nickname", "quota"}, leftOut); diff != "" {
		t.Error(diff, written["RESOURCES.md"])
	}
	if diff := cmp.Diff(ruleExample, written[examplePath("quirky_project_rule")]); diff != "" {
		t.Error(diff)
	}
	for name, content := range written {
		if strings.Contains(content, quirky.Token) || strings.Contains(content, quirky.Secret) {
			t.Errorf("%s has a secret", name)
		}
		if strings.HasSuffix(name, "_gen.go") && strings.Contains(content, `Resource("quirky_settings"`) {
			t.Errorf("%s serves a type that is not verified", name)
		}
	}

	requests := server.Requests()
	goTest := func() (string, error) {
		cmd := exec.CommandContext(t.Context(), "go", "test", "-v", "-count=1", "-run=TestRecorded", ".")
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	if output, err := goTest(); err != nil || strings.Count(output, "--- PASS: TestRecorded/") != 2 || server.Requests() != requests {
		t.Errorf("the recorded test sent %d requests to the server: %v\n%s", server.Requests()-requests, err, output)
	}
	recorded := recordingPath("quirky_project_rule")
	if err := writeFile(filepath.Join(dir, recorded), []byte(strings.Replace(written[recorded], `"action": "example-action"`, `"action": "other"`, 1))); err != nil {
		t.Fatal(err)
	}
	if output, err := goTest(); err == nil || !strings.Contains(output, "the recording does not have PUT") {
		t.Errorf("the recorded test passes a request that differs: %v\n%s", err, output)
	}
}
