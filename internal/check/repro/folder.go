package repro

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
)

// Requirements returns the terraform block that gives the provider its local name, source.Type.
func Requirements(source tfaddr.Provider) string {
	return fmt.Sprintf("terraform {\n  required_providers {\n    %s = { source = %s }\n  }\n}\n", source.Type, quote(source.ForDisplay()))
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9_]+`)

const maxNameLength = 120

// Write makes a folder under dir for each finding, and sets its Reproducer. main.tf is the first
// step. Where later steps change it, step-N/main.tf is each one's. README.txt tells the steps.
// The files in the directory inputs that a step names as "./NAME" are copied too.
func Write(dir string, source tfaddr.Provider, findings []finding.Finding, inputs string) error {
	taken := map[string]int{}
	for i, f := range findings {
		name := strings.Trim(unsafeInName.ReplaceAllString(strings.ToLower(f.Place()), "-"), "-")
		name = name[:min(len(name), maxNameLength)] + "." + string(f.Rule)
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprintf("%s.%d", name, taken[name])
		}
		folder := filepath.Join(dir, name)
		if err := writeFolder(folder, source, f, inputs); err != nil {
			return fmt.Errorf("cannot write a reproducer: %w", err)
		}
		findings[i].Reproducer = folder
	}
	return nil
}

func writeFolder(dir string, source tfaddr.Provider, f finding.Finding, inputs string) error {
	failures := []error{os.MkdirAll(filepath.Dir(dir), 0o755)}
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		// They tell of the user's systems, and a run there leaves a state with the secrets beside them.
		failures = append(failures, os.MkdirAll(filepath.Dir(path), 0o700), os.Chmod(dir, 0o700), os.WriteFile(path, []byte(text), 0o600), os.Chmod(path, 0o600))
	}
	files, _ := os.ReadDir(inputs) // there may be no such directory
	configs := 0
	for _, step := range f.Steps {
		if step.Config != "" {
			configs++
		}
		for _, file := range files {
			if file.Type().IsRegular() && strings.Contains(step.Config, quote("./"+file.Name())) {
				content, err := os.ReadFile(filepath.Join(inputs, file.Name()))
				failures = append(failures, err)
				write(file.Name(), string(content))
			}
		}
	}
	var readme strings.Builder
	fmt.Fprintf(&readme, "%s\n\nInstall the provider with terraform init, or name it in dev_overrides. Then, in this folder:\n", f)
	first := true
	for i, step := range f.Steps {
		fmt.Fprintf(&readme, "\n%d. %s\n", i+1, step.Note)
		if step.Config != "" {
			config := Requirements(source) + "\n" + step.Config
			if first {
				write("main.tf", config)
			}
			first = false
			if configs > 1 {
				own := fmt.Sprintf("step-%d/main.tf", i+1)
				write(own, config)
				fmt.Fprintf(&readme, "     cp %s main.tf\n", own)
			}
		}
		for _, command := range step.Commands {
			fmt.Fprintf(&readme, "     %s\n", command)
		}
	}
	fmt.Fprintf(&readme, "\n%s\n\n%s\n", f.Detail, rules.AdviceFor(f).Explanation(f.Libraries...))
	write("README.txt", readme.String())
	return errors.Join(failures...)
}
