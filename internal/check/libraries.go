package check

import (
	"debug/buildinfo"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
)

// Libraries returns those that a provider's executable links, or nil if that cannot be told.
func Libraries(executable string) (found []finding.Library) {
	info, err := buildinfo.ReadFile(executable)
	if err != nil {
		return nil
	}
	for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
		switch {
		case module.Path == "github.com/hashicorp/terraform-plugin-framework":
			found = append(found, finding.Framework)
		case strings.HasPrefix(module.Path, "github.com/hashicorp/terraform-plugin-sdk"):
			found = append(found, finding.SDKv2)
		case module.Path == "github.com/plumb-tf/plumb":
			found = append(found, finding.Plumb)
		}
	}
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
