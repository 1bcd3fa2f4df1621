package gosource

import (
	"strconv"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
)

// Tag returns the struct tag, in backticks, that gives a field an attribute's name and these options,
// followed by the other keys, such as api:"-". It is empty if the field needs none.
func Tag(goName, name string, options []string, others ...string) string {
	text := strings.Join(append([]string{""}, options...), ",")
	if attrtree.SnakeCase(goName) != name {
		text = name + text
		if !strings.Contains(name, "_") {
			text += "," // or a name such as key would be taken for an option
		}
	}
	if text != "" {
		others = append([]string{"tf:" + strconv.Quote(text)}, others...)
	}
	if len(others) == 0 {
		return ""
	}
	return "`" + strings.Join(others, " ") + "`"
}
