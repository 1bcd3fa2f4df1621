package check

import (
	"bytes"
	"io"
	"os"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
)

// servingPackages has, for each library, the module and the package that serves a provider.
var servingPackages = []struct {
	library      finding.Library
	module, path string
}{
	{finding.Framework, "terraform-plugin-framework", "internal/fwserver"},
	{finding.SDKv2, "terraform-plugin-sdk/v2", "helper/schema"},
	{finding.SDKv2, "terraform-plugin-sdk", "helper/schema"}, // its first version, for which the fixes are the same
	{finding.Plumb, "plumb-tf/plumb", "internal/provider/server"},
}

// Libraries returns those that a provider's executable links, or nil if that cannot be told. It looks for the
// names of their functions, which even a stripped binary has. Its build information would be quicker to read,
// but packagers' tools damage that.
func Libraries(executable string) (found []finding.Library) {
	file, err := os.Open(executable)
	if err != nil {
		return nil
	}
	defer file.Close()
	// A name is there many times, so one that is split between two chunks does not matter.
	for chunk := make([]byte, 1<<20); err == nil; {
		var n int
		n, err = io.ReadFull(file, chunk)
		for _, p := range servingPackages {
			if !slices.Contains(found, p.library) && bytes.Contains(chunk[:n], []byte(p.module+"/"+p.path+".")) {
				found = append(found, p.library)
			}
		}
	}
	slices.Sort(found)
	return found
}

// librariesOf narrows a provider's libraries down for one of its types. SDKv2 gives each resource and data
// source an id that is optional and computed, which the other libraries seldom do, and it has no other kinds of type.
func librariesOf(j job.Job, subject finding.Subject, linked []finding.Library) []finding.Library {
	if len(linked) < 2 || subject.Kind == finding.Provider || !slices.Contains(linked, finding.SDKv2) {
		return linked
	}
	if subject.Kind == finding.Resource || subject.Kind == finding.DataSource {
		if id := j.Object(subject).Field("id"); id != nil && id.Optional && id.Computed {
			return []finding.Library{finding.SDKv2}
		}
	}
	return slices.DeleteFunc(slices.Clone(linked), func(library finding.Library) bool { return library == finding.SDKv2 })
}
