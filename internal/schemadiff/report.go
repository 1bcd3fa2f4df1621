package schemadiff

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// String says where the change is, and what it is.
func (c Change) String() string {
	subject := strings.TrimSpace(c.In + " " + c.Name)
	if c.Path != "" {
		subject += ": " + c.Path
	}
	return subject + " " + c.Message
}

// Text returns the changes for a person to read, the breaking ones last.
func Text(changes []Change) string {
	if len(changes) == 0 {
		return "No changes.\n"
	}
	var compatible, breaking []string
	for _, c := range changes {
		if c.IsBreaking() {
			breaking = append(breaking, fmt.Sprintf("  %s %v\n", c, c.Breaks))
		} else {
			compatible = append(compatible, fmt.Sprintf("  %s\n", c))
		}
	}
	section := func(title string, lines []string) string {
		if len(lines) == 0 {
			return ""
		}
		return title + ":\n" + strings.Join(lines, "") + "\n"
	}
	return section("Compatible changes", compatible) + section("Breaking changes", breaking) + fmt.Sprintf("%d breaking, %d compatible.\n", len(breaking), len(compatible))
}

// JSON writes the changes for a program to read.
func JSON(w io.Writer, changes []Change) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		FormatVersion string   `json:"format_version"`
		Breaking      bool     `json:"breaking"`
		Changes       []Change `json:"changes"`
	}{"1.0", slices.ContainsFunc(changes, Change.IsBreaking), append([]Change{}, changes...)})
}
