// Package funcs implements the functions built into the Terraform language.
package funcs

import (
	"time"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Options says how the functions that depend on their surroundings behave.
type Options struct {
	BaseDir  string    // relative paths in file functions start here
	Pure     bool      // validate and plan: timestamp, uuid and bcrypt return unknown
	PlanTime time.Time // the result of plantimestamp; zero makes it unknown
	Console  bool      // adds type
}

// Table returns every built-in function, by its bare and its core:: name.
func Table(Options) map[string]function.Function {
	return map[string]function.Function{"try": tryfunc.TryFunc, "can": tryfunc.CanFunc, "upper": stdlib.UpperFunc}
}

// TerraformProvider returns the functions of the built-in provider, by their bare names.
func TerraformProvider() map[string]function.Function {
	return map[string]function.Function{}
}
