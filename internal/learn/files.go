package learn

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"github.com/plumb-tf/plumb/internal/recording"
)

func examplePath(typeName string) string   { return "examples/resources/" + typeName + "/resource.tf" }
func recordingPath(typeName string) string { return "testdata/recordings/" + typeName + ".json" }

// authoredExample returns a type's example if somebody has written or edited it. One that an earlier run
// wrote is the first step of its recording.
func (r *run) authoredExample(typeName string) (example []byte, isAuthored bool) {
	example, err := os.ReadFile(filepath.Join(r.project.Dir, examplePath(typeName)))
	if err != nil || r.project.IsGeneratedExample(examplePath(typeName)) {
		return nil, false
	}
	var earlier recording.Recording
	content, _ := os.ReadFile(filepath.Join(r.project.Dir, recordingPath(typeName)))
	if json.Unmarshal(content, &earlier) != nil || len(earlier.Steps) == 0 {
		return example, true
	}
	return example, string(bytes.ReplaceAll(example, []byte("\r\n"), []byte("\n"))) != earlier.Steps[0]
}

// save writes the facts, the files of the verified types, and all that is generated from the facts.
func (r *run) save() error {
	errs := []error{r.project.SaveLearned()}
	for _, c := range r.types {
		if c.Facts.Verified {
			for name, content := range c.files {
				errs = append(errs, writeFile(filepath.Join(r.project.Dir, name), content))
			}
			continue
		}
		if _, isAuthored := r.authoredExample(c.name); !isAuthored && !r.project.IsGeneratedExample(examplePath(c.name)) {
			errs = append(errs, removeFile(filepath.Join(r.project.Dir, examplePath(c.name))))
		}
		errs = append(errs, removeFile(filepath.Join(r.project.Dir, recordingPath(c.name))))
	}
	return errors.Join(append(errs, r.generate())...)
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return maybe.WriteFile(path, content, 0o666)
}

func removeFile(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
