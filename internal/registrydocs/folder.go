package registrydocs

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Keep, anywhere in a page that a person wrote, says that it is meant to be there.
const Keep = "<!-- plumb docs: keep -->"

// maxPageSize is the size at which the Terraform Registry cuts a page off.
const maxPageSize = 500_000

// Status is how a file differs from what the provider calls for.
type Status string

// The statuses. Update settles the first three, and never touches a Foreign page.
const (
	Missing  Status = "missing"
	Stale    Status = "stale"
	LeftOver Status = "left over"
	Foreign  Status = "not generated"
)

// Difference is a file of the docs directory that is not as it should be.
type Difference struct {
	Path string
	Status
}

// Compare returns the differences between the pages and a directory. Guides are not its concern. What is
// left over comes first: where case is ignored, it may be the same file as a page that is to be written.
// It fails if a page that is Plumb's to write is too large to publish.
func (pages Pages) Compare(dir string) ([]Difference, error) {
	names := slices.Collect(maps.Keys(pages))
	for _, kind := range []section{resources, dataSources, ephemerals, lists, actions, functions} {
		entries, err := os.ReadDir(filepath.Join(dir, kind.dir))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			// The registries also show a page with the older extension, beside the generated one.
			if ext := path.Ext(entry.Name()); (ext == ".md" || ext == ".markdown") && !entry.IsDir() {
				names = append(names, path.Join(kind.dir, entry.Name()))
			}
		}
	}
	slices.Sort(names)
	var leftOver, differences []Difference
	var tooLarge []string
	for _, name := range slices.Compact(names) {
		content, err := os.ReadFile(filepath.Join(dir, name))
		var status Status
		text := clean(string(content))
		page := inheriting(pages[name], text)
		switch {
		case errors.Is(err, fs.ErrNotExist) && isLink(filepath.Join(dir, name)):
			status = Foreign
		case errors.Is(err, fs.ErrNotExist) && pages[name] != "":
			status = Missing
		case err != nil:
			return nil, err
		case pages[name] != "" && text == clean(page): // it is current
		case strings.Count(text, Keep) > strings.Count(pages[name], Keep):
			continue
		case !strings.HasPrefix(text, generated) || isLink(filepath.Join(dir, name)):
			status = Foreign
		case pages[name] == "":
			leftOver = append(leftOver, Difference{name, LeftOver})
			continue
		default:
			status = Stale
		}
		if status != Foreign && len(page) >= maxPageSize {
			tooLarge = append(tooLarge, fmt.Sprintf("%s (%d bytes)", name, len(page)))
		}
		if status != "" {
			differences = append(differences, Difference{name, status})
		}
	}
	if len(tooLarge) > 0 {
		return nil, fmt.Errorf("the Terraform Registry cuts a page off at %d bytes, and these would be longer: %s. Nothing was written. "+
			"Shorten their examples or descriptions, or write such a page yourself with the line %s", maxPageSize, strings.Join(tooLarge, ", "), Keep)
	}
	return append(leftOver, differences...), nil
}

// subcategoryLine takes in the indented lines onto which YAML lets a value run.
var subcategoryLine = regexp.MustCompile(`(?m)^subcategory:.*(\n +.*)*$`)

// inheriting gives a page the subcategory of the one that it replaces. No schema says which it is.
func inheriting(page, old string) string {
	frontMatter, _, _ := strings.Cut(old, "\n---")
	if chosen := subcategoryLine.FindString(frontMatter); chosen != "" {
		return strings.Replace(page, "\n"+noSubcategory, "\n"+chosen, 1)
	}
	return page
}

func isLink(file string) bool {
	_, err := os.Readlink(file)
	return err == nil
}

// Update settles one difference.
func (pages Pages) Update(dir string, d Difference) error {
	file := filepath.Join(dir, d.Path)
	switch d.Status {
	case Foreign:
		return nil
	case LeftOver:
		return os.Remove(file)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	old, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Half a page might lack its first line, and then pass for a person's.
	draft := file + ".plumb-draft"
	defer os.Remove(draft)
	if err := os.WriteFile(draft, []byte(inheriting(pages[d.Path], clean(string(old)))), 0o666); err != nil {
		return err
	}
	return os.Rename(draft, file)
}
