package state

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%s. Mend the file, or restore it from its .backup", fmt.Sprintf(format, args...))
}

// diagnose says why data is not format 4. The decoder's own error may quote a secret.
func diagnose(data []byte, err error) error {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) ||
		len(data) > 1 && (data[0] == 0) != (data[1] == 0) {
		return errors.New("it is encoded as UTF-16, as PowerShell's > writes. Save it as UTF-8")
	}
	var head struct {
		Version    *int   `json:"version"`
		Writer     string `json:"terraform_version"`
		Encryption string `json:"encryption_version"`
	}
	if json.Unmarshal(data, &head, reading) == nil {
		switch {
		case head.Encryption != "":
			return errors.New("OpenTofu has encrypted it, and Plumb reads only plain state. Use OpenTofu, or have it decrypt the state")
		case head.Version == nil:
			return errors.New(`it has no "version", so it is not a state file. Check the path`)
		case *head.Version > formatVersion:
			return fmt.Errorf("it has format %d, and this Plumb reads format %d. Use the program that wrote it (version %q), or a newer Plumb",
				*head.Version, formatVersion, head.Writer)
		case *head.Version < formatVersion:
			return fmt.Errorf("it has format %d, from before Terraform 0.12. Have Terraform upgrade it to format %d", *head.Version, formatVersion)
		}
	}
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return damaged("it is cut short at line %d", line(int64(len(data))))
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return damaged("line %d is not valid JSON: %v", line(syntax.ByteOffset), syntax.Err)
	}
	if meaning, ok := errors.AsType[*json.SemanticError](err); ok {
		return damaged("line %d has the wrong kind of value for %q", line(meaning.ByteOffset), meaning.JSONPointer)
	}
	return damaged("it is not valid JSON")
}
