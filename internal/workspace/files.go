package workspace

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/config"
)

// Parse returns the configuration that consists of these texts, by their slash-separated paths.
func Parse(files map[string]string) (*config.Config, hcl.Diagnostics) {
	snapshot := make(map[string][]byte, len(files))
	for name, text := range files {
		snapshot[name] = []byte(text)
	}
	return config.LoadSnapshot(snapshot)
}

// Files returns the texts of a configuration, to edit and give to [Parse].
func Files(c *config.Config) map[string]string {
	files := make(map[string]string, len(c.Files))
	for name, file := range c.Files {
		files[name] = string(file.Bytes)
	}
	return files
}
