package document

import (
	"slices"
	"strings"
)

// The files that a document refers to are copied into a provider's repository, and a stranger's document could name
// one with credentials. No directory is a boundary: split documents use ../common, and a download lies beside other
// downloads. So a file is judged by what it holds.

// annotations may stand beside the parts in a file, or be all that a part has.
var annotations = strings.Fields(`description summary title example examples default format nullable readOnly writeOnly deprecated required
	pattern minimum maximum minLength maxLength externalDocs info servers tags security $schema $id $comment`)

// describesAPI reports whether a file holds only parts of a description, alone or in groups such as components.schemas.
func describesAPI(root *node) bool {
	verdicts := map[*node]bool{} // YAML's aliases make cycles, and repeat nodes without limit
	var judge func(n *node) bool
	judge = func(n *node) bool {
		if verdict, known := verdicts[n]; known {
			return verdict
		}
		verdicts[n] = true
		members := slices.Clone(n.items)
		for key, member := range n.entries() {
			if !slices.Contains(annotations, key) && !strings.HasPrefix(key, "x-") {
				members = append(members, member)
			}
		}
		isValue := n.kind != nullNode && n.kind < listNode
		verdicts[n] = isPart(n) || !isValue && !slices.ContainsFunc(members, func(member *node) bool { return !judge(member) })
		return verdicts[n]
	}
	return judge(root)
}

// isPart recognises a document, a schema, a parameter, a body, a response, an operation or a security scheme.
func isPart(n *node) bool {
	has := func(kind nodeKind, keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return n.get(key).is(kind) })
	}
	isType := func(name string) bool {
		return kindOf(name) != Any || slices.Contains([]string{"null", "file", "apiKey", "oauth2", "openIdConnect"}, name) || name == "http" && has(stringNode, "scheme")
	}
	return checkVersion(n) == nil || slices.ContainsFunc(n.get("type").strings(), isType) || n.get("const") != nil ||
		has(stringNode, "$ref", "operationId") || has(stringNode, "in") && has(stringNode, "name") ||
		has(listNode, "allOf", "oneOf", "anyOf", "enum") || has(mapNode, "responses", "schema")
}
