package example

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/offline"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Catalog makes the examples of one check. It is not safe for concurrent use.
type Catalog struct {
	// Configured says how the provider gets its configuration.
	Configured string

	job           job.Job
	resourceNames []string
	settings      settings
	providers     []source.Declaration // the provider blocks, and then what they need
	shared        []source.Declaration // the variables and locals of the provider's file, which examples may use too
	dir           string               // of that file

	keys     keys
	small    map[string][]*Example // by type; the smallest first
	building []string              // the types whose examples are being built for another's
	usages   map[string][]usage    // by argument
	// failed has the dependencies that need no other object and could not be created, by their text. Many examples have the same.
	failed map[string]failedBlock
}

// NewCatalog reads the user's file and the provider's.
func NewCatalog(j job.Job) (*Catalog, error) {
	c := &Catalog{job: j, keys: newKeys(), resourceNames: j.Schema.ResourceNames(), small: map[string][]*Example{}, failed: map[string]failedBlock{}}
	// The schema gives this word to any string, a secret too. To hide it would garble every report.
	j.Secrets.Publish(naming.Text(values.Sample(values.Shape{Type: cty.String, Field: &schema.Field{}}, 0)))
	if err := c.readSettings(); err != nil {
		return nil, err
	}
	return c, c.chooseProviders()
}

// IsSkipped reports whether the user's file leaves a type out.
func (c *Catalog) IsSkipped(subject finding.Subject) bool { return c.settings.types[subject].skip }

// mostCandidates bounds the examples that are tried for one type. Tests may have hundreds.
const mostCandidates = 12

// Candidates yields the examples of a type, the likeliest to work first, for as long as they are wanted. One that
// comes with an error tells only where it is from. The last is made from the schema.
func (c *Catalog) Candidates(ctx context.Context, subject finding.Subject, wanted func(source.Origin) bool) iter.Seq2[*Example, error] {
	return func(yield func(*Example, error) bool) {
		seen := map[string]bool{}
		for found := range c.blocks(subject) {
			if found.Origin > source.MainExample && len(seen) >= mostCandidates || !wanted(found.Origin) {
				break
			}
			e, err := c.build(ctx, subject, found)
			if err == nil {
				if seen[e.Text()] {
					continue
				}
				seen[e.Text()] = true
			}
			if !yield(e, err) {
				return
			}
		}
		if wanted(source.Generated) {
			yield(c.build(ctx, subject, c.generated(ctx, subject)))
		}
	}
}

// blocks yields those of the user's file or, if it has none of the type, those of the repository.
func (c *Catalog) blocks(subject finding.Subject) iter.Seq[source.Found] {
	var own []source.Found
	for _, d := range c.settings.declared {
		if strings.HasPrefix(d.Address, subject.String()+".") {
			own = append(own, source.Found{Declaration: d, Origin: source.UserFile, Scope: c.settings.declared})
		}
	}
	if len(own) > 0 {
		return slices.Values(own)
	}
	return c.job.Examples.Blocks(subject)
}

// generated returns the small configuration that the offline half would start from.
func (c *Catalog) generated(ctx context.Context, subject finding.Subject) source.Found {
	block := repro.Block{Subject: subject, Name: "example", Schema: c.job.Object(subject), Value: offline.Valid(ctx, c.job, subject)}
	declared, _ := source.Parse("", 1, repro.HCL(c.job.Source.Type, block))
	return source.Found{Declaration: declared[len(declared)-1], Origin: source.Generated}
}

// longestChain bounds the chain of types whose examples each need that of the next.
const longestChain = 5

// smallExamples returns the examples of a type that another example may have added to it: the written ones, or else
// the generated one. The smallest is first, as it has the fewest ways to fail.
func (c *Catalog) smallExamples(ctx context.Context, typeName string) []*Example {
	subject := finding.Subject{Kind: finding.Resource, Type: typeName}
	if all, built := c.small[typeName]; built {
		return slices.DeleteFunc(slices.Clone(all), func(e *Example) bool { return c.failed[e.target.Arguments()].isFinal })
	}
	if slices.Contains(c.building, typeName) || len(c.building) == longestChain || c.IsSkipped(subject) {
		return nil
	}
	c.building = append(c.building, typeName)
	defer func() { c.building = c.building[:len(c.building)-1] }()
	var all []*Example
	for e, err := range c.Candidates(ctx, subject, func(origin source.Origin) bool { return origin < source.Test || len(all) == 0 }) {
		if err == nil && e.target.Body.Attributes["count"] == nil && e.target.Body.Attributes["for_each"] == nil {
			all = append(all, e)
		}
	}
	size := func(e *Example) (n int) {
		for _, d := range e.declarations() {
			n += 1 + len(c.arguments(d))
		}
		return n
	}
	slices.SortStableFunc(all, func(a, b *Example) int { return size(a) - size(b) })
	c.small[typeName] = all
	return all
}
