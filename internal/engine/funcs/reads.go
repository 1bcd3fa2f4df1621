package funcs

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/calls"
	"github.com/plumb-tf/plumb/internal/engine/marks"
)

// noteRead tells the evaluation's log what a function has read, at the place that its first arguments name.
func (c Call) noteRead(function string, arguments int, fixed bool, result cty.Value, failure error) error {
	read := calls.File{Function: function, Fixed: fixed, Sensitive: c.mayHave(marks.Sensitive, arguments), Ephemeral: c.mayHave(marks.Ephemeral, arguments)}
	for _, arg := range c.Args[:arguments] {
		arg, _ = arg.Unmark()
		if !ctyvalue.IsPlain(arg, cty.String) {
			return nil
		}
		read.Args = append(read.Args, arg.AsString())
	}
	return calls.Read(c.scope, read, result, failure)
}

// Reread returns the function that makes a recorded call again, with relative paths starting in baseDir.
func Reread(baseDir string) func(function string, args []string) (cty.Value, error) {
	functions := fileFunctions(directory(baseDir))
	functions["templatefile"] = functions["file"] // the record is of the template's text
	return func(function string, args []string) (cty.Value, error) {
		f, found := functions[function]
		if !found {
			return cty.NilVal, fmt.Errorf("%s reads no file", function)
		}
		values := make([]cty.Value, len(args))
		for i, arg := range args {
			values[i] = cty.StringVal(arg)
		}
		return f.Call(values)
	}
}
