package jsonout

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

type check struct {
	Address   checkAddress `json:"address"`
	Status    state.Status `json:"status"`
	Instances []check      `json:"instances,omitempty"`
	Problems  []problem    `json:"problems,omitempty"`
}

type checkAddress struct {
	Key     json.RawMessage `json:"instance_key,omitempty"`
	Kind    string          `json:"kind,omitempty"`
	Mode    string          `json:"mode,omitempty"`
	Module  string          `json:"module,omitempty"`
	Name    string          `json:"name,omitempty"`
	Display string          `json:"to_display"`
	Type    string          `json:"type,omitempty"`
}

type problem struct {
	Message string `json:"message"`
}

func newChecks(stored []state.Check) []check {
	var checks []check
	for _, block := range stored {
		c := check{Address: splitAddress(block.Kind, block.Block), Status: block.Status}
		for _, object := range block.Instances {
			at := splitAddress(block.Kind, object.Address)
			result := check{Address: checkAddress{Key: at.Key, Module: at.Module, Display: at.Display}, Status: object.Status}
			for _, failure := range slices.Sorted(slices.Values(object.Failures)) {
				result.Problems = append(result.Problems, problem{failure})
			}
			c.Instances = append(c.Instances, result)
		}
		slices.SortFunc(c.Instances, compareChecks)
		checks = append(checks, c)
	}
	slices.SortFunc(checks, compareChecks)
	return checks
}

func compareChecks(a, b check) int { return cmp.Compare(a.Address.Display, b.Address.Display) }

func splitAddress(kind, text string) checkAddress {
	at := checkAddress{Kind: kind, Display: text}
	if kind == "resource" {
		if r, err := addr.ParseInstance(text); err == nil {
			at.Key, at.Mode, at.Module, at.Type, at.Name = keyJSON(r.Key), r.Mode.String(), r.Module.String(), r.Type, r.Name
		}
		return at
	}
	if kind == "output" {
		at.Kind = "output_value"
	}
	// The address ends in KIND.NAME.
	parts := strings.Split(text, ".")
	at.Module, at.Name = strings.Join(parts[:max(0, len(parts)-2)], "."), parts[len(parts)-1]
	return at
}
