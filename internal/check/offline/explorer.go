package offline

import (
	"hash/maphash"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/redact"
	"github.com/plumb-tf/plumb/internal/schema"
)

// asker has the provider validate a configuration.
type asker func(of finding.Subject, config cty.Value, cost int) complaints

// explorer checks one subject.
type explorer struct {
	*lore
	job      job.Job
	subject  finding.Subject
	ask      asker
	function *signature // nil for a block

	places   []values.Path // every one, parents first, with one element for each collection
	baseline *values.Tree
	controls []*values.Tree  // valid configurations that together set every place that was reached
	reached  map[string]bool // patterns
	stubborn map[string]bool // places for which a repair found no value

	answers               map[uint64]complaints
	trials, spent, budget int
	halt                  class // hung or stopped, once nothing more can be asked
	cut, legacy           bool
	uncovered             string
	warnings              []string
	secrets               redact.Redactor

	findings  []finding.Finding
	settled   map[outcome]bool
	accidents []accident
}

func newExplorer(j job.Job, subject finding.Subject, body *schema.Object, ask asker) *explorer {
	return &explorer{
		lore: newLore(values.Root(body)), job: j, subject: subject, ask: ask,
		reached: map[string]bool{}, stubborn: map[string]bool{}, answers: map[uint64]complaints{}, settled: map[outcome]bool{},
	}
}

// validate asks the provider, unless it has been asked the same before.
func (x *explorer) validate(t *values.Tree) complaints {
	key := fingerprint(t)
	if answer, asked := x.answers[key]; asked {
		return answer
	}
	if x.halt != 0 {
		return complaints{{class: stopped}}
	}
	cost := x.cost(t)
	answer := x.ask(x.subject, t.Value(), cost)
	x.answers[key] = answer
	x.trials++
	x.spent += cost
	switch worst := answer.worst(); worst {
	case stopped:
		x.halt, x.uncovered = worst, answer[0].summary
	case hung:
		x.halt = worst
	case crashed:
		x.spent += restartCost
	}
	return answer
}

func (x *explorer) valid(t *values.Tree) bool { return len(x.validate(t)) == 0 }

var seed = maphash.MakeSeed()

func fingerprint(t *values.Tree) uint64 {
	if t.IsOpaque() {
		switch v := t.Value(); {
		case !ctyvalue.IsPresent(v):
			return maphash.Comparable(seed, v.IsKnown())
		case v.Type() == cty.String:
			return maphash.String(seed, "string "+v.AsString())
		case v.Type() == cty.Number:
			return maphash.String(seed, v.AsBigFloat().Text('p', 0))
		default:
			return maphash.String(seed, v.GoString())
		}
	}
	type keyed struct {
		key  string
		part uint64
	}
	var sum uint64
	for key, part := range t.Parts() {
		sum += maphash.Comparable(seed, keyed{key, fingerprint(part)})
	}
	return sum
}
