// Package job is what each half of the checker is given.
package job

import (
	"path"
	"slices"
	"time"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/secrets"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Job is a provider to check, and how.
type Job struct {
	Start    client.Factory
	Schema   *client.Schema
	Source   tfaddr.Provider    // its Type is the provider's local name in reproducers
	Subjects []finding.Subject  // those that are selected, sorted
	Secrets  *secrets.Set       // of the examples; each half adds those that it meets
	Examples *source.Repository // never nil
	// Lenient makes a broken example a warning of the offline half, and not an error.
	Lenient  bool
	Timeout  time.Duration          // for one validation
	Progress func(finding.Progress) // never nil; not to be called concurrently
	// Learned, if it is not nil, gets the values that the offline half found valid. The live half starts from them.
	Learned map[finding.Subject]generate.Known

	// Only the live half uses these.
	Budget string // as -budget has it; empty for the default
	Seed   uint64
	Config string // the file that -config names; may be empty
	// InOwnRepository is set if Examples is the working directory, and the user has not named it.
	InOwnRepository bool
	Scratch         string // a temporary directory for the files that examples name
	// TakeOver names the types that may change and destroy an object which the check did not make.
	TakeOver []string
}

// Object returns the schema of a subject's block, or nil if the provider has no such block.
func (j Job) Object(s finding.Subject) *schema.Object {
	var found *schema.Resource
	switch s.Kind {
	case finding.Provider:
		return j.Schema.Config()
	case finding.Resource:
		found = j.Schema.Resource(s.Type)
	case finding.DataSource:
		found = j.Schema.DataSource(s.Type)
	case finding.Ephemeral:
		found = j.Schema.Ephemeral(s.Type)
	}
	if found == nil {
		return nil
	}
	return found.Object
}

// Only returns the job with just the subjects of some kinds.
func (j Job) Only(kinds ...finding.Kind) Job {
	j.Subjects = slices.DeleteFunc(slices.Clone(j.Subjects), func(s finding.Subject) bool { return !slices.Contains(kinds, s.Kind) })
	return j
}

// Subjects returns those of a provider that match one of the globs, or all if there is no glob.
// A subject matches by its name, with or without a prefix such as "data." before it.
func Subjects(s *client.Schema, globs ...string) []finding.Subject {
	all := []finding.Subject{finding.ProviderBlock}
	for kind, names := range map[finding.Kind][]string{
		finding.Resource: s.ResourceNames(), finding.DataSource: s.DataSourceNames(), finding.Ephemeral: s.EphemeralNames(), finding.Function: s.FunctionNames(),
	} {
		for _, name := range names {
			all = append(all, finding.Subject{Kind: kind, Type: name})
		}
	}
	slices.SortFunc(all, finding.Subject.Compare)
	return slices.DeleteFunc(all, func(subject finding.Subject) bool {
		return len(globs) > 0 && !slices.ContainsFunc(globs, func(glob string) bool {
			bare, _ := path.Match(glob, subject.Type)
			prefixed, _ := path.Match(glob, subject.String())
			return bare || prefixed
		})
	})
}
