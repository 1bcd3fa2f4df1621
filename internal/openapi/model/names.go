package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
	"github.com/plumb-tf/plumb/internal/wire"
)

// reserved are the names that Terraform keeps for itself at the top of a resource or data source.
var reserved = []string{"count", "for_each", "depends_on", "provider", "lifecycle", "connection", "provisioner"}

var signs = strings.NewReplacer("+1", "plus_1", "-1", "minus_1")

// Snake returns a name of the API in snake case. It is empty if the name has no ASCII letter or digit.
func Snake(name string) string {
	return strings.Join(gosource.Words(attrtree.SnakeCase(name)), "_")
}

// AttributeName returns what a top-level attribute is called that has this name in the API.
func AttributeName(name string) string {
	if name = nestedName(name); slices.Contains(reserved, name) {
		return name + "_value"
	}
	return name
}

func nestedName(name string) string {
	if len(name) == 2 {
		name = signs.Replace(name)
	}
	if name = cmp.Or(Snake(name), "field"); name[0] <= '9' {
		return "_" + name
	}
	return name
}

// Path joins the names of nested fields as the api tag of package rest writes them.
func Path(names ...string) string {
	var path wire.Path
	for _, name := range names {
		path = path.Child(name)
	}
	return string(path)
}
