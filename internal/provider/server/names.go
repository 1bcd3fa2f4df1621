package server

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// CheckNames finds the types that were meant to have the provider's prefix. Terraform takes a type's
// first word for its provider, so users would have to name the provider in each block. That works, and
// published names are kept for ever, so nothing here keeps the provider from being served.
func (s *Server) CheckNames() (faults []error) {
	p := s.provider
	var names []string
	for _, d := range slices.Concat(p.Resources, p.DataSources, p.Ephemerals, p.Lists, p.Actions) {
		names = append(names, d.Name)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	provider := path.Base(p.Address)
	// The provider google-beta has the types of google.
	family, _, _ := strings.Cut(provider, "-")
	for _, prefix := range slices.Compact([]string{provider, family}) {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, prefix+"_") }) {
			continue
		}
		for _, name := range names {
			_, hasTwin := slices.BinarySearch(names, prefix+"_"+name)
			if name != provider && name != family && (hasTwin || !strings.Contains(name, "_")) {
				implied, _, _ := strings.Cut(name, "_")
				faults = append(faults, fmt.Errorf("the type %s lacks the prefix of the provider's others, so Terraform would look for it in a provider named %s; name it %s_%[1]s", name, implied, prefix))
			}
		}
		break
	}
	return faults
}
