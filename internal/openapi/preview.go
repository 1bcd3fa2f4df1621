package openapi

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Build compiles the provider as it would be after Write, and changes nothing in its directory. It returns
// the program, which it puts into the directory scratch.
func (c *Changes) Build(ctx context.Context, scratch string, environ []string) (program string, err error) {
	replace := map[string]string{} // to the go command, an empty path deletes the file
	for _, f := range c.Files {
		if !strings.HasSuffix(f.Path, ".go") {
			continue
		}
		replace[f.Path] = ""
		if f.Content != nil {
			replace[f.Path] = filepath.Join(scratch, f.Path)
			if err := os.WriteFile(replace[f.Path], f.Content, 0o600); err != nil {
				return "", err
			}
		}
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": replace}) // strings cannot fail
	overlayFile, program := filepath.Join(scratch, "overlay.json"), filepath.Join(scratch, "provider.exe")
	if err := os.WriteFile(overlayFile, overlay, 0o600); err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-overlay", overlayFile, "-o", program, ".")
	cmd.Dir, cmd.Env = c.dir, slices.Concat(environ, []string{"PWD=" + c.dir})
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n\n%s", err, bytes.TrimSpace(output))
	}
	return program, nil
}
