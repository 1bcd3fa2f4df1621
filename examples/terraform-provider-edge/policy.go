package main

import (
	"errors"

	"github.com/plumb-tf/plumb"
)

// Policy is the model of edge_policy.
type Policy struct {
	Object
	Name         string   `json:"name"`
	Priority     string   `json:"priority"`
	Order        *int     `json:"order" tf:",optional,computed"`
	Severities   []string `json:"severities" tf:",optional,set"`
	Applications *Rule    `json:"applications"` // a plain pointer, even when the configuration is unknown
}

// Describe declares what the tags cannot.
func (p *Policy) Describe(s *plumb.Schema) {
	plumb.Object(s, p).Doc("Decides how urgently the logs of some applications are handled.")
	plumb.String(s, &p.Name).Doc("Name to show.")
	plumb.String(s, &p.Priority).OneOf("low", "medium", "high").Modify(warnOfRevert[string]{})
	plumb.Int(s, p.Order).Doc("Position among the policies. The service puts a policy without one last.").Modify(warnOfRevert[int]{})
	plumb.String(s, plumb.Each(s, &p.Severities)).OneOf("debug", "verbose", "info", "warning", "error", "critical")
	plumb.Object(s, p.Applications).Doc("Applications that the policy covers. Without it, all are.")
}

// Rule selects applications by name.
type Rule struct {
	Names    []string `json:"names" tf:",set"`
	RuleType string   `json:"rule_type"`
}

// Describe applies wherever a Rule is used. The check runs as soon as both fields are known.
func (r *Rule) Describe(s *plumb.Schema) {
	plumb.String(s, &r.RuleType).OneOf("is", "is_not", "includes").Default("is")
	plumb.Check2(s, &r.Names, &r.RuleType, `The rule type "includes" takes one name.`, func(names []string, ruleType string) error {
		if ruleType == "includes" && len(names) != 1 {
			return errors.New(`must hold exactly one name when rule_type is "includes"`)
		}
		return nil
	})
}
