package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// readable spells a provider's JSON log entry as Terraform's log does. Any other line stays as it is.
func readable(line []byte) string {
	var entry map[string]json.RawMessage
	if json.Unmarshal(line, &entry) != nil || entry["@message"] == nil {
		return string(line)
	}
	text := func(key string) string {
		var s string
		if json.Unmarshal(entry[key], &s) != nil {
			return string(entry[key])
		}
		return s
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s [%s] %s: %s", text("@timestamp"), strings.ToUpper(text("@level")), cmp.Or(text("@module"), "provider"), text("@message"))
	for _, key := range slices.Sorted(maps.Keys(entry)) {
		if value := text(key); !strings.HasPrefix(key, "@") {
			if strings.ContainsAny(value, " \n") {
				value = string(entry[key])
			}
			fmt.Fprintf(&out, " %s=%s", key, value)
		}
	}
	return out.String()
}
