package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/redact"
)

// WriteOnlyLeak is the rule write-only-leak.
var WriteOnlyLeak = &Rule{
	Name: "write-only-leak",
	Run:  findLeaks,
	Advice: finding.Advice{
		Title:     "A write-only value comes back",
		Why:       "A write-only value is promised to reach no plan, state or log. Terraform checks only that its own attribute is null, and stores or prints a copy anywhere else, in a sensitive attribute too.",
		Framework: "Read the value from req.Config, send it, and keep nothing of it but a salted hash. Take it out of what the API echoes and of its errors, and mask it with tflog.MaskLogStrings.",
		SDK:       "Read the value with GetRawConfigAt, send it, and pass it to no d.Set or d.SetId. Take it out of what the API echoes and of its errors, and log no request that holds it.",
		Plumb:     "Plumb makes the field null. Copy it to no other field and to no private key, and log no request that holds it.",
	},
}

// Secret is a value that was given to a write-only argument, and that is unlikely to turn up by chance.
type Secret struct {
	Value      string
	Type, Path string // of the argument
	// Exposed holds the paths, without indexes, of attributes that are meant to have it.
	Exposed []string
}

// findLeaks requires that a write-only attribute come back null, and that its value come back nowhere else:
// in no plan, state, diagnostic or log, under no quoting or encoding. A hash of it is no leak.
func findLeaks(p *Pass) {
	for _, c := range p.Calls {
		if !c.Method.Validates() && !c.CutShort() && c.Result.Value.Type() != cty.NilType {
			reportUnclearedAttributes(p, c)
		}
	}
	if len(p.WriteOnly) == 0 {
		return
	}
	for _, store := range []store{p.inState(), p.inPlan(), p.inDiagnostics(), p.inLog()} {
		for _, secret := range p.WriteOnly {
			store.search(p, secret)
		}
	}
}

func reportUnclearedAttributes(p *Pass, c Call) {
	for _, b := range contract.JudgeWriteOnly(p.Schema, c.Result.Value) {
		if path := ctyvalue.Pattern(b.Path); p.Schema.WriteOnlyAt(b.Path) {
			p.Report(Finding{Severity: Refused, Path: path, Summary: "The write-only attribute " + path + " is not null after " + c.Name()})
		}
	}
}

// store is somewhere that texts are kept or shown.
type store struct {
	template Finding // what a leak into it is reported as
	texts    []storedText
}

type storedText struct {
	redact.Text
	where string
	names string // of the attribute, without indexes; empty for another place
	grep  string // the command that finds a word in it, with %s for the word; may be empty
}

func (s *store) add(text, where, names, grep string) {
	s.texts = append(s.texts, storedText{redact.Read(text), where, names, grep})
}

// addObject adds the strings and map keys of an object, its identity and its private state.
func (s *store) addObject(p *Pass, o client.Object, grep, grepPrivate string) {
	for path, v := range cty.DeepValues(p.Schema.NullWriteOnly(o.Value)) {
		names := compare.Names(path)
		if ctyvalue.IsPlain(v, cty.String) {
			s.add(v.AsString(), p.Name+"."+ctyvalue.Pattern(path), names, grep)
		} else if ctyvalue.IsPresent(v) && ctyvalue.IsMapping(v.Type()) && len(path) > 0 {
			for key := range v.Elements() {
				s.add(key.AsString(), p.Name+"."+ctyvalue.Pattern(path), names, grep)
			}
		}
	}
	s.add(string(o.Identity.JSON), "the identity of "+p.Name, "", grep)
	s.add(string(o.Private), "the private state of "+p.Name, "", grepPrivate)
}

func (p *Pass) inState() store {
	const grepPrivate = `grep '"private"' terraform.tfstate | cut -d'"' -f4 | while read -r p; do echo "$p" | base64 -d; done | grep -aF %s`
	s := store{template: Finding{Summary: "The state holds a write-only value"}}
	if p.Event == Planned || p.Event == Replanned {
		s.template.Summary, s.template.Steps = "The plan holds a write-only value, from its refresh", []finding.Step{refreshStep}
	}
	s.addObject(p, p.Object, "grep -F %s terraform.tfstate", grepPrivate)
	return s
}

func (p *Pass) inPlan() store {
	const grep = "unzip -p saved tfplan | grep -aoF %s"
	save := finding.Step{Note: "Save the plan.", Commands: []string{"terraform plan -out=saved"}}
	s := store{template: Finding{Summary: "The plan holds a write-only value", Steps: []finding.Step{save}}}
	if p.Change != nil && p.Change.Action != plan.NoOp && p.Event != Applied {
		s.addObject(p, client.Object{Value: p.Change.After, Private: p.Change.Private}, grep, grep)
	}
	return s
}

func (p *Pass) inDiagnostics() store {
	s := store{template: Finding{Severity: Tolerated, Summary: "A diagnostic holds a write-only value"}}
	for _, c := range p.Calls {
		for _, d := range c.Diagnostics {
			if !c.CutShort() { // a crash is a finding of its own
				s.add(d.Summary+"\n"+d.Detail, "a diagnostic of "+c.Name(), "", "")
			}
		}
	}
	return s
}

func (p *Pass) inLog() store {
	s := store{template: Finding{Summary: "The provider's log holds a write-only value", Environment: "TF_LOG_PROVIDER=trace TF_LOG_PATH=log.txt"}}
	s.add(p.Log, "a line of the log", "", "grep -F %s log.txt")
	return s
}

func (s store) search(p *Pass, secret Secret) {
	f, lines := s.template, []string(nil)
	for _, text := range s.texts {
		form := text.Find(secret.Value)
		if form == "" || slices.ContainsFunc(secret.Exposed, func(path string) bool { return strings.HasPrefix(text.names+".", path+".") }) {
			continue
		}
		if lines == nil && text.grep != "" {
			f.Steps = append(slices.Clone(f.Steps), look(fmt.Sprintf(text.grep, wordToGrep(form, secret.Value))))
		}
		lines = append(lines, fmt.Sprintf("%s has the value of %s's %s", text.where, secret.Type, secret.Path))
	}
	if lines != nil {
		f.Path, f.Detail = secret.Path, strings.Join(slices.Compact(lines), "\n")
		f.Hint = "Keep only a version or a salted hash of the value, or name with Exposes an attribute that is meant to have it."
		p.Report(f)
	}
}

var shellSafeWord = regexp.MustCompile(`[A-Za-z0-9+/]+`)

// wordToGrep returns a part of a value's form. The ends of an encoded one are left off, as they depend on what is around it.
func wordToGrep(form, value string) string {
	const end = 3
	if len(form) > len(value) {
		form = form[end : len(form)-end]
	}
	return slices.MaxFunc(append(shellSafeWord.FindAllString(form, -1), ""), func(a, b string) int { return len(a) - len(b) })
}
