package main

import (
	"errors"
	"net/netip"
	"slices"

	"github.com/plumb-tf/plumb"
)

type Firewall struct {
	Name  string `tf:",replace"`
	Rules []Rule `tf:",unordered"`
}

type Rule struct {
	ID       string `tf:",computed"`
	Name     string `tf:",key"`
	FromPort uint16
	ToPort   *uint16
	Source   *netip.Prefix
}

func (r *Rule) Describe(s *plumb.Schema) {
	plumb.Check2(s, r.ToPort, &r.FromPort, "The range may not run backwards.", func(to, from uint16) error {
		if to < from {
			return errors.New("must not be less than from_port")
		}
		return nil
	})
}

func (f Firewall) String() string { return "firewall-" + f.Name }

func serveFirewall(f *Firewall) {
	for i, rule := range f.Rules {
		if rule.ID == "" {
			f.Rules[i].ID = "rule-" + rule.Name
		}
	}
	slices.Reverse(f.Rules)
}
